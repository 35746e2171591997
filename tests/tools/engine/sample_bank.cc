#include "tests/tools/engine/sample_bank.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>

#include "boost/json/serialize.hpp"
#include "interpreter/hash.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using Numbers = std::vector<int64_t>;
using ListFunction = std::function<Numbers(Numbers)>;

std::string ProblemOf(const ListFunction& function, SampleTests tests = SampleTests::kRight) {
  constexpr int kExamples = 8;
  Random random(1);
  std::string text = "examples:\n";
  for (int row = 0; row < kExamples + 2; ++row) {
    Numbers input(3 + random.Below(4));
    for (int64_t& item : input) item = static_cast<int64_t>(random.Below(50));
    Numbers output = function(input);
    if (row >= kExamples && tests == SampleTests::kCorrupted) output.push_back(77);
    text += fmt::format("{}  - {{input: [{}], output: [{}]}}\n", row == kExamples ? "tests:\n" : "",
                        fmt::join(input, ", "), fmt::join(output, ", "));
  }
  return text;
}

ListFunction Mapping(const std::function<int64_t(int64_t)>& change) {
  return [change](Numbers numbers) {
    std::ranges::transform(numbers, numbers.begin(), change);
    return numbers;
  };
}

ListFunction RestBackwards(const ListFunction& then) {
  return [then](const Numbers& numbers) { return then({numbers.rbegin(), numbers.rend() - 1}); };
}

boost::json::value SummaryOf(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Exit exit = Levin(std::move(arguments));
  if (exit.status != 0) throw std::runtime_error(exit.err);
  return exit.Json();
}

}  // namespace

std::string AdditionProblem(int64_t amount) {
  return fmt::format("constants: [{}]\n", amount) +
         ProblemOf(Mapping([amount](int64_t x) { return x + amount; }));
}

std::string HopelessProblem(uint64_t seed) {
  Random random(seed);
  return ProblemOf(Mapping([&](int64_t) { return static_cast<int64_t>(random.Below(1000)); }));
}

void WriteSampleBank(TempBank& bank, SampleTests tests, uint64_t shuffle) {
  std::vector<std::pair<std::string, std::string>> files = {
      {"tie", "examples: [{input: 2, output: 4}]"},
      {"hopeless-1", HopelessProblem(1)},
      {"hopeless-2", HopelessProblem(2)}};
  const std::map<std::string, ListFunction> steps = {
      {"same", Mapping([](int64_t x) { return x; })},
      {"double", Mapping([](int64_t x) { return x + x; })},
      {"square", Mapping([](int64_t x) { return x * x; })},
      {"next", Mapping([](int64_t x) { return x + 1; })},
      {"previous", Mapping([](int64_t x) { return x - 1; })},
      {"pronic", Mapping([](int64_t x) { return x * x + x; })}};
  for (const auto& [name, step] : steps) {
    files.emplace_back(name, ProblemOf(step, tests));
    files.emplace_back(name + "-backwards", ProblemOf(RestBackwards(step), tests));
  }
  Random random(shuffle);
  for (size_t i = 1; shuffle != 0 && i < files.size(); ++i) {
    std::swap(files[i], files[random.Below(i + 1)]);
  }
  for (const auto& [name, text] : files) {
    bank.Write(fmt::format("{}/{}.yaml", shuffle == 0 ? 0 : random.Below(100), name), text);
  }
}

boost::json::value LearnFor(const TempBank& bank, int sweeps, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"learn", bank.path(), "--sweeps", std::to_string(sweeps)});
  return SummaryOf(std::move(flags));
}

boost::json::value StatusOf(const TempBank& bank) {
  return SummaryOf({"status", "--bank", bank.path()});
}

std::string WhatWasLearnt(const boost::json::value& summary) {
  std::vector<std::string> lines;
  for (const boost::json::value& problem : summary.at("problems").as_array()) {
    const std::filesystem::path id(std::string_view(problem.at("id").as_string()));
    lines.push_back(fmt::format("{} {} {}", id.filename().string(), serialize(problem.at("steps")),
                                serialize(problem.at("program"))));
  }
  for (const boost::json::value& entry : summary.at("library").as_array()) {
    lines.push_back(serialize(entry));
  }
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace levin::test
