// Made-up problems, whose answers are known.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "interpreter/hash.h"
#include "interpreter/task.h"

namespace levin {

struct PracticeProblem {
  Task task;
  std::vector<Example> tests;
};

class PracticeGrammar {
 public:
  // Reads text such as that of practice.grammar.
  explicit PracticeGrammar(const std::string& text);

  // The same for the same seed. For an odd one, the tests' inputs are in the task, unlabelled.
  // Nothing if the program fails on too many of the inputs.
  std::optional<PracticeProblem> Draw(uint64_t seed) const;

 private:
  // Expands the symbols that are marked with `sign`, until none is left.
  std::string Expand(std::string text, char sign, Random& random) const;

  std::map<std::string, std::vector<std::string>> alternatives_;
};

}  // namespace levin
