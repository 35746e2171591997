// What outputs would cost to write down with no program: the bits that a program can explain.
#pragma once

#include <span>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

// The length of `output` under a code that may copy items, and runs of them, from `inputs`.
double OutputBits(Value output, Type type, std::span<const Value> inputs);

// The length of each example's output under the same code, as it learns from those before.
std::vector<double> EvidenceBits(const Task& task);

// The length of `wanted` under the same code, for a reader who knows what a program has `given`.
double CorrectionBits(Value given, Value wanted, Type type);

// How much of `wanted` a value gets right, from 0 to 1: the items that match from either end, or
// the leading digits of a number.
double Closeness(Value value, Value wanted);

}  // namespace levin::search
