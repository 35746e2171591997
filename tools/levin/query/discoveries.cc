#include "tools/levin/query/discoveries.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "config/document/json.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/printer.h"
#include "tools/levin/query/sample_call.h"

namespace levin {
namespace {

constexpr int64_t kStepsPerShownValue = 20'000;
constexpr int kShownTerms = 12;
constexpr int kNumbersTested = 100;
constexpr int kShownCalls = 3;

// Names the rarer answer of a test, with the inputs that get it.
std::string RarerAnswer(Evaluator& test, std::span<const Datum> inputs, Type parameter) {
  std::array<std::vector<std::string>, 2> by_answer;
  for (const Datum& input : inputs) {
    const Value answer = test.Run(std::span(&input, 1));
    if (!answer.failed())
      by_answer[answer.AsBool() ? 1 : 0].push_back(ToJsonText(input.value(), parameter));
  }
  const bool truth =
      by_answer[0].empty() || (!by_answer[1].empty() && by_answer[1].size() <= by_answer[0].size());
  std::vector<std::string>& shown = by_answer[truth ? 1 : 0];
  if (shown.empty()) return "fails on simple inputs";
  if (shown.size() > kShownTerms) {
    shown.resize(kShownTerms);
    shown.emplace_back("...");
  }
  return fmt::format("{} for {}", truth, fmt::join(shown, ", "));
}

std::string TestedValues(Evaluator& test, Type parameter) {
  std::vector<Datum> inputs;
  if (parameter == Type::Int()) {
    for (int n = 0; n < kNumbersTested; ++n) inputs.push_back(Datum::Int(n));
  } else {
    for (char32_t c = ' '; c <= '~'; ++c) inputs.push_back(Datum::Char(c));
  }
  return RarerAnswer(test, inputs, parameter);
}

std::string FirstTerms(Evaluator& sequence, Type result) {
  std::vector<std::string> terms;
  for (int n = 0; n < kShownTerms; ++n) {
    const Datum input = Datum::Int(n);
    const Value value = sequence.Run(std::span(&input, 1));
    terms.push_back(value.failed() ? "fails" : ToJsonText(value, result));
  }
  return fmt::format("0, 1, 2, ... give {}", fmt::join(terms, ", "));
}

}  // namespace

std::vector<Discovery> RankDiscoveries(const Snapshot& snapshot) {
  const Library& library = snapshot.library();
  const auto positions_called_by = [&](const Term& term) {
    std::vector<size_t> positions;
    for (const FunctionPtr& callee : Callees(term)) {
      if (const LibraryEntry* entry = library.Find(callee->id()))
        positions.push_back(entry - library.entries().data());
    }
    return positions;
  };
  std::vector<Discovery> discoveries;
  std::vector<std::vector<size_t>> callees;
  for (const LibraryEntry& entry : library.entries()) {
    discoveries.push_back({.entry = &entry, .opened = {}});
    callees.push_back(positions_called_by(entry.function->code()));
  }

  std::vector<const ProblemView*> last_visitor(discoveries.size());
  for (const auto& view : snapshot.problems) {
    if (view->status != Status::kSolved || view->program() == nullptr) continue;
    for (std::vector<size_t> waiting = positions_called_by(*view->program()); !waiting.empty();) {
      const size_t at = waiting.back();
      waiting.pop_back();
      if (std::exchange(last_visitor[at], view.get()) == view.get()) continue;
      waiting.insert(waiting.end(), callees[at].begin(), callees[at].end());
      const LibraryEntry& entry = *discoveries[at].entry;
      if (entry.origin != LibraryEntry::Origin::kDefined &&
          entry.sweep < view->best_programs->solved_sweep) {
        discoveries[at].opened.push_back(view.get());
      }
    }
  }
  std::ranges::stable_sort(discoveries, std::greater(),
                           [](const Discovery& discovery) { return discovery.opened.size(); });
  return discoveries;
}

std::vector<std::string> SampleValues(const FunctionPtr& function, const Scope& scope) {
  const Type type = Ground(function->type());
  if (function->arity() == 1 && type.result().is_scalar()) {
    const Type parameter = type.parameters().front();
    Evaluator evaluator(Term::Reference(function), kStepsPerShownValue);
    if (type.result() == Type::Bool() && (parameter == Type::Int() || parameter == Type::Char()))
      return {TestedValues(evaluator, parameter)};
    if (parameter == Type::Int()) return {FirstTerms(evaluator, type.result())};
  }
  std::vector<std::string> lines;
  for (int seed = 0; seed < kShownCalls; ++seed) {
    const std::optional<SampleCall> sample = FindSampleCall(function, seed);
    if (!sample) break;
    std::string line = fmt::format("{} gives {}", Print(sample->call, scope),
                                   ToJsonText(sample->value.value(), sample->type));
    if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace levin
