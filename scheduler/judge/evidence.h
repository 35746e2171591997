// What outputs would cost to write down with no program: the bits that a program can explain.
#pragma once

#include <span>
#include <vector>

#include "interpreter/task.h"

namespace levin::search {

// The length of `output` under a simple code that may copy items, and runs of them, from `inputs`.
double OutputBits(Value output, Type type, std::span<const Value> inputs);

// OutputBits for each example, or less where the output repeats an earlier one.
std::vector<double> EvidenceBits(const Task& task);

// The bits of `wanted` as a literal, or as one slip in `given` if that is shorter.
double CorrectionBits(Value given, Value wanted, Type type);

// How much of `wanted` a value gets right, from 0 to 1: the items that match from either end, or
// the leading digits of a number.
double Closeness(Value value, Value wanted);

}  // namespace levin::search
