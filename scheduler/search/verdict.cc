#include "scheduler/search/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "interpreter/behaviour.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "scheduler/search/examiner.h"
#include "scheduler/search/nearby.h"
#include "scheduler/search/setting.h"

namespace levin {
namespace {

bool Mentions(Type type, Type part) {
  return type == part || std::ranges::any_of(type.arguments(), [&](Type argument) {
           return Mentions(argument, part);
         });
}

// A polymorphic function only passes on what it is given, so characters must come from somewhere.
bool LacksCharacters(const Task& task, const Vocabulary& vocabulary) {
  const auto has_text = [](Type type) { return Mentions(type, Type::Char()); };
  const auto is_text = [&](const Term& constant) { return has_text(InferType(constant)); };
  return has_text(task.type.result()) && !vocabulary.open_literals &&
         std::ranges::none_of(task.type.parameters(), has_text) &&
         std::ranges::none_of(task.constants, is_text) &&
         std::ranges::none_of(vocabulary.constants, is_text, &Vocabulary::PricedConstant::term) &&
         std::ranges::none_of(vocabulary.functions, [&](const auto& priced) {
           return has_text(priced.function->type());
         });
}

}  // namespace

Verdict Judge(const Task& task, const Term& program, const PriceList& prices) {
  return search::Examiner(task).Examine(program, prices).verdict;
}

bool Better(const Verdict& a, const Verdict& b) {
  const auto rank = [](const Verdict& verdict) {
    const bool is_miss = verdict.fit == Verdict::Fit::kMiss;
    return std::tuple(is_miss ? verdict.misses.size() : 0, verdict.bits, verdict.misses.size());
  };
  return rank(a) < rank(b);
}

uint64_t StepsToSettle(const Verdict& verdict, uint64_t steps) {
  // About the doublings in which enumeration gets through all the shorter programs.
  const double to_exhaust = std::ceil(4.5 + (0.7 * verdict.bits));
  const double found = std::log2(static_cast<double>(steps));
  const double doublings =
      verdict.trusted ? std::min(to_exhaust, std::max(found + (verdict.margin < 100 ? 3 : 2), 18.0))
                      : std::max({found + 4, 20.0, std::min(to_exhaust, 28.0)});
  return uint64_t{1} << static_cast<int>(std::clamp(doublings, found, std::max(found, 62.0)));
}

std::optional<std::vector<Datum>> FindDisagreement(const Task& task, const Term& a, const Term& b) {
  constexpr size_t kTries = 100;
  constexpr int64_t kStepLimit = 100'000;
  Evaluator first(a, kStepLimit);
  Evaluator second(b, kStepLimit);
  const auto smallest_among = [&](const std::vector<std::vector<Datum>>& inputs) {
    std::optional<std::vector<Datum>> smallest;
    size_t least = SIZE_MAX;
    for (const std::vector<Datum>& input : inputs) {
      size_t weight = 0;
      for (const Datum& argument : input) weight += Weight(argument.value());
      if (weight >= least) continue;
      const Value x = first.Run(input);
      const Value y = second.Run(input);
      if (x.failed() || y.failed() || Equal(x, y)) continue;
      smallest = input;
      least = weight;
    }
    return smallest;
  };
  if (auto nearby = smallest_among(search::NearbyInputs(task, kTries))) return nearby;
  Random random(0);
  std::vector<std::vector<Datum>> arbitrary(kTries);
  for (std::vector<Datum>& input : arbitrary) {
    for (const Type type : task.type.parameters()) input.push_back(RandomDatum(type, random));
  }
  return smallest_among(arbitrary);
}

std::optional<std::string> FindObstacle(const Task& task, const Vocabulary& vocabulary) {
  // A sketch may call what the vocabulary lacks.
  if (task.sketch) return std::nullopt;
  if (LacksCharacters(task, vocabulary)) return "no primitive returns str";
  Effort unlimited;
  unlimited.steps = UINT64_MAX;
  const search::Setting setting(task, vocabulary, unlimited);
  const search::TypeId goal = setting.goal().type;
  if (search::Table(setting.grammar(), setting.context()).least_cost(goal) <= search::kMaxCost)
    return std::nullopt;
  const std::string type = ToString(task.type.result());
  return setting.grammar().productions(goal).empty()
             ? fmt::format("no primitive returns {}", type)
             : fmt::format("no primitive that returns {} can be given its arguments", type);
}

}  // namespace levin
