// Made-up problems for the tests of the running engine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "boost/json/value.hpp"
#include "tests/tools/harness/temp_bank.h"

namespace levin::test {

// Adds `amount` to each item of a list. It is solved and trusted within a few sweeps.
std::string AdditionProblem(int64_t amount);
// Random outputs, which no program explains.
std::string HopelessProblem(uint64_t seed);

enum class SampleTests : uint8_t { kRight, kCorrupted };

// Writes problems that share structure, some hopeless ones, and one on which several programs tie.
// A `shuffle` other than 0 writes them in another order, into folders that list differently.
void WriteSampleBank(TempBank& bank, SampleTests tests = SampleTests::kRight, uint64_t shuffle = 0);

// Runs `levin learn` for `sweeps`, and returns its summary. Throws unless it succeeds.
boost::json::value LearnFor(const TempBank& bank, int sweeps, std::vector<std::string> flags = {});
boost::json::value StatusOf(const TempBank& bank);

// Each problem's program and steps, and the library, from a summary: all that must repeat.
std::string WhatWasLearnt(const boost::json::value& summary);

}  // namespace levin::test
