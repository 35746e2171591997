#include "scheduler/search/obstacle.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "scheduler/search/attempt_setup.h"

namespace levin {
namespace {

std::optional<std::string> FindContradiction(const Task& task) {
  absl::flat_hash_map<uint64_t, size_t> first_with;
  for (size_t i = 0; i < task.examples.size(); ++i) {
    const Example& example = task.examples[i];
    uint64_t inputs = 0;
    for (const Datum& input : example.inputs) inputs = Mix(inputs, Hash(input.value()));
    const size_t first = first_with.try_emplace(inputs, i).first->second;
    const Example& earlier = task.examples[first];
    if (earlier.inputs == example.inputs && earlier.output != example.output) {
      return fmt::format("examples {} and {} give different outputs for the same input", first + 1,
                         i + 1);
    }
  }
  return std::nullopt;
}

// A polymorphic function only passes on what it is given, so each kind of value must come from
// somewhere.
bool LacksSourceOf(Type like, const Task& task, const Vocabulary& vocabulary) {
  const auto has_kind = [&](Type type) {
    return Holds(type, [&](Type inner) { return inner.sort() == like.sort(); });
  };
  const auto is_source = [&](const Term& constant) { return has_kind(InferType(constant)); };
  return has_kind(task.type.result()) && !vocabulary.open_literals &&
         std::ranges::none_of(task.type.parameters(), has_kind) &&
         std::ranges::none_of(task.constants, is_source) &&
         std::ranges::none_of(vocabulary.constants, is_source, &Vocabulary::PricedConstant::term) &&
         std::ranges::none_of(vocabulary.functions, [&](const auto& priced) {
           return has_kind(priced.function->type());
         });
}

}  // namespace

std::optional<std::string> FindObstacle(const Task& task, const Vocabulary& vocabulary) {
  if (auto contradiction = FindContradiction(task)) return contradiction;
  // A sketch may call what the vocabulary lacks.
  if (task.sketch) return std::nullopt;
  if (vocabulary.functions.empty()) return "there are no primitives or definitions to call";
  if (LacksSourceOf(Type::Char(), task, vocabulary)) return "no primitive returns str";
  if (LacksSourceOf(Type::Tuple({}), task, vocabulary)) return "no primitive returns a tuple";
  Effort unlimited;
  unlimited.steps = UINT64_MAX;
  const search::AttemptSetup setup(task, vocabulary, unlimited);
  const search::TypeId goal = setup.goal().type;
  if (search::Table(setup.grammar(), setup.context()).least_cost(goal) <= search::kMaxCost)
    return std::nullopt;
  const std::string type = ToString(task.type.result());
  return setup.grammar().productions(goal).empty()
             ? fmt::format("no primitive returns {}", type)
             : fmt::format("no primitive that returns {} can be given its arguments", type);
}

}  // namespace levin
