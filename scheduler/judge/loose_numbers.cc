#include "scheduler/judge/loose_numbers.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "interpreter/evaluator.h"
#include "interpreter/parts.h"
#include "scheduler/judge/variants.h"

namespace levin {
namespace {

constexpr int64_t kFarthestReach = int64_t{1} << 24;
constexpr size_t kExamplesPlantedIn = 8;
constexpr int64_t kPlantedSteps = 100'000;

// How many steps from its value a number can go, one way, and still fit. Nothing if without end.
std::optional<int64_t> Reach(absl::FunctionRef<bool(int64_t)> fits) {
  int64_t good = 0;
  int64_t bad = 1;
  for (; fits(bad); bad *= 4) {
    if (bad >= kFarthestReach) return std::nullopt;
    good = bad;
  }
  while (bad - good > 1) {
    const int64_t middle = std::midpoint(good, bad);
    (fits(middle) ? good : bad) = middle;
  }
  return good;
}

// `value` with `number` in the place of one of its scalars of that type: the one that `skip` counts
// down to.
Datum Plant(Value value, Type type, const Term& number, size_t& skip) {
  if (type == number.literal_type()) return skip-- == 0 ? number.literal() : Datum(value);
  if (type.is_scalar() || type == Type::Str()) return Datum(value);
  const Parts parts(value, type);
  std::vector<Datum> planted;
  for (const auto [part, part_type] : parts)
    planted.push_back(Plant(part, part_type, number, skip));
  return parts.With(planted);
}

std::optional<std::vector<Datum>> FindTellingInput(const Term& program, const Task& task,
                                                   const Term& extreme, const Term& number) {
  Evaluator first(program, kPlantedSteps);
  Evaluator second(extreme, kPlantedSteps);
  for (size_t tries = 0; tries < kExamplesPlantedIn * kExamplesPlantedIn; ++tries) {
    if (tries % kExamplesPlantedIn >= task.examples.size()) continue;
    std::vector<Datum> inputs = task.examples[tries % kExamplesPlantedIn].inputs;
    size_t skip = tries / kExamplesPlantedIn;
    for (size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = Plant(inputs[i].value(), task.type.parameters()[i], number, skip);
    const Value a = first.Run(inputs);
    const Value b = second.Run(inputs);
    if (!a.failed() && !b.failed() && !Equal(a, b)) return inputs;
  }
  return std::nullopt;
}

}  // namespace

std::vector<LooseNumber> FindLooseNumbers(const TypedTerm& program, const Task& task,
                                          absl::FunctionRef<bool(const Term&)> fits) {
  std::vector<LooseNumber> numbers;
  search::ForEachNumber(program, [&](const search::NumberSite& site) {
    if (std::ranges::count(task.constants, site.literal) != 0) return;
    const int64_t value = site.literal.literal().value().AsInt();
    // This many steps away, as far as an integer goes.
    const auto moved = [&](int64_t steps) {
      return static_cast<int64_t>(
          std::clamp<__int128_t>(value + (__int128_t{steps} * site.step), INT64_MIN, INT64_MAX));
    };
    const auto down = Reach([&](int64_t steps) { return fits(site.with(moved(-steps))); });
    const auto up = Reach([&](int64_t steps) { return fits(site.with(moved(steps))); });
    if (down == 0 && up == 0) return;
    LooseNumber number{site.literal, site.parent, {}, {}, {}, {}};
    if (down) number.least = Datum::Int(moved(-*down));
    if (up) number.most = Datum::Int(moved(*up));
    for (const int64_t steps : {-down.value_or(1), up.value_or(1)}) {
      if (steps != 0) number.extremes.push_back(site.with(moved(steps)));
    }
    const int64_t middle = std::midpoint(-down.value_or(1), up.value_or(1));
    const bool is_limit = site.parent != nullptr && site.parent->type().result() == Type::Bool();
    for (const Term& extreme : number.extremes) {
      for (const int64_t steps : {middle, middle + 1, middle - 1}) {
        if (!is_limit || number.telling_input) break;
        const Term planted = Term::Literal(Datum::Int(moved(steps)), site.literal.literal_type());
        number.telling_input = FindTellingInput(program.term, task, extreme, planted);
      }
    }
    numbers.push_back(std::move(number));
  });
  return numbers;
}

}  // namespace levin
