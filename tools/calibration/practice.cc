#include "tools/calibration/practice.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"

namespace levin {
namespace {

constexpr size_t kPracticeTests = 12;

}  // namespace

PracticeGrammar::PracticeGrammar(const std::string& text) {
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (line.front() == '#') continue;
    const std::pair<std::string, std::string> rule = absl::StrSplit(line, absl::MaxSplits(": ", 1));
    for (const absl::string_view alternative : absl::StrSplit(rule.second, " | "))
      alternatives_[rule.first].emplace_back(alternative);
  }
}

std::string PracticeGrammar::Expand(std::string text, char sign, Random& random) const {
  const std::string opening = {sign, '{'};
  for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    const size_t length = text.find('}', at) - at + 1;
    const std::vector<std::string>& choices = alternatives_.at(text.substr(at + 2, length - 3));
    text.replace(at, length, choices[random.Below(choices.size())]);
  }
  return text;
}

std::optional<PracticeProblem> PracticeGrammar::Draw(uint64_t seed) const {
  Random random(seed);
  const std::vector<std::string> fields = absl::StrSplit(Expand("%{problem}", '%', random), " ; ");
  const size_t examples = std::stoul(fields.at(0));
  const Term program = Parse(Expand(fields.at(1), '$', random), Scope());
  Evaluator evaluator(program);
  PracticeProblem problem;
  std::vector<Example>& rows = problem.task.examples;
  const size_t wanted = examples + kPracticeTests;
  for (size_t row = 0; row < 2 * wanted && rows.size() < wanted; ++row) {
    const Term input = Parse(Expand(fields.at(2), '$', random), Scope());
    if (row == 0)
      problem.task.type = InferType(program, Type::Function({InferType(input)}, Type::Variable(0)));
    const std::vector<Datum> inputs = {EvaluateConstant(input).value()};
    const Value output = evaluator.Run(inputs);
    if (!output.failed() && std::ranges::count(rows, inputs, &Example::inputs) == 0)
      rows.push_back({inputs, Datum(output)});
  }
  if (rows.size() < wanted) return std::nullopt;
  problem.tests.assign(rows.end() - kPracticeTests, rows.end());
  rows.resize(examples);
  if (seed % 2 == 0) return problem;
  std::vector<std::vector<Datum>> unlabelled;
  unlabelled.reserve(kPracticeTests);
  for (const Example& test : problem.tests) unlabelled.push_back(test.inputs);
  problem.task.unlabelled = MakeUnlabelled(std::move(unlabelled), problem.task.type);
  return problem;
}

}  // namespace levin
