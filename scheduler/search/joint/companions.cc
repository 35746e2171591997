#include "scheduler/search/joint/companions.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "interpreter/code.h"
#include "scheduler/search/joint/parts.h"
#include "scheduler/search/sequence/relation.h"

namespace levin::search {
namespace {

using Joining = Remainder::Form;

constexpr int64_t kFailed = INT64_MIN;
// A companion may fail only before this place, and must be known up to the next.
constexpr size_t kFirstSurePlace = 2;
constexpr size_t kFewestPlaces = 20;
constexpr size_t kPlaces = 66;
// An increasing one is worked out further, to find the terms of a sequence among its own.
constexpr size_t kIncreasingPlaces = 1024;
// Sequences are as often counted from 1 or 2 as from 0.
constexpr int kMostShift = 2;
constexpr int64_t kStepsPerValue = 20'000;

bool IsSmall(Wide number) { return number > -(Wide{1} << 61) && number < (Wide{1} << 61); }

// The whole multiple of `known` that leaves least of `terms`, once straight lines are taken out.
int64_t BestFactor(std::span<const int64_t> terms, std::span<const int64_t> known, size_t first) {
  const auto bend = [](std::span<const int64_t> numbers, size_t i) {
    return static_cast<double>(numbers[i]) - (2 * static_cast<double>(numbers[i - 1])) +
           static_cast<double>(numbers[i - 2]);
  };
  double product = 0;
  double square = 0;
  for (size_t i = first + 2; i < terms.size(); ++i) {
    product += bend(terms, i) * bend(known, i);
    square += bend(known, i) * bend(known, i);
  }
  constexpr double kLargestFactor = 1000;
  if (square == 0 || std::abs(product) > kLargestFactor * square) return 0;
  if (std::abs(product) < square) return product < 0 ? -1 : 1;
  return std::llround(product / square);
}

// Fills in the rest from the last term back, as far as `undo` gives it. False if that is not as far
// as `first`.
template <typename Undo>
bool FillRest(Remainder& remainder, size_t first, const Undo& undo) {
  for (remainder.first = remainder.rest.size(); remainder.first > 0; --remainder.first) {
    const std::optional<Wide> rest = undo(remainder.first - 1);
    if (!rest || !IsSmall(*rest)) break;
    remainder.rest[remainder.first - 1] = static_cast<int64_t>(*rest);
  }
  return remainder.first <= first;
}

// `known` has the companion's values.
bool Undo(Remainder& remainder, std::span<const int64_t> terms, std::span<const int64_t> known,
          size_t first) {
  if (remainder.form == Joining::kComposition) {
    return FillRest(remainder, first, [&](size_t i) -> std::optional<Wide> {
      const auto place = std::ranges::lower_bound(known, terms[i]);
      if (place == known.end() || *place != terms[i]) return std::nullopt;
      return place - known.begin();
    });
  }
  if (known.size() < terms.size()) return false;
  remainder.factor = remainder.form == Joining::kSum ? BestFactor(terms, known, first) : 1;
  return remainder.factor != 0 && FillRest(remainder, first, [&](size_t i) -> std::optional<Wide> {
           if (known[i] == kFailed) return std::nullopt;
           if (remainder.form == Joining::kSum)
             return terms[i] - (Wide{remainder.factor} * known[i]);
           if (known[i] == 0 || terms[i] % known[i] != 0) return std::nullopt;
           return terms[i] / known[i];
         });
}

// The terms at `places`, where those come earlier.
std::vector<int64_t> EarlierTerms(std::span<const int64_t> terms, std::span<const int64_t> places) {
  std::vector<int64_t> earlier(std::min(terms.size(), places.size()), kFailed);
  for (size_t i = 0; i < earlier.size(); ++i) {
    if (places[i] >= 0 && std::cmp_less(places[i], i)) earlier[i] = terms[places[i]];
  }
  return earlier;
}

}  // namespace

Companions::Companions(const Stock& stock, const Table& table, size_t count, StepMeter& meter) {
  const TypeId integer = table.context().variables.front();
  for (int cost = 1; cost <= table.top(integer); ++cost) {
    for (const Entry* entry : table.Level(integer, cost)) {
      if (companions_.size() < count / 2 && entry->uses != 0)
        Add(Term::Lambda(1, ToTerm(*entry, 1, table.grammar())), 0, kPlaces, meter);
    }
  }
  for (const auto& [function, code, weight] : stock.items()) {
    if (companions_.size() >= count) break;
    if (Ground(function->type()) == Type::Function({Type::Int()}, Type::Int()))
      Add(Term::Reference(function), kMostShift, kIncreasingPlaces, meter);
  }
}

void Companions::Add(const Term& function, int most_shift, size_t most_values, StepMeter& meter) {
  const CompiledTerm code(function);
  Machine& machine = meter.machine();
  std::vector<int64_t> values;
  bool increases = true;
  while (values.size() < (increases ? most_values : kPlaces) && meter.Charge(1)) {
    const Value value = RunOnNumber(meter, kStepsPerValue, static_cast<int64_t>(values.size()),
                                    [&](const Value* place) { return code.Call(machine, place); });
    if (!value.is_small() && values.size() >= kFirstSurePlace) break;
    values.push_back(value.is_small() ? value.AsInt() : kFailed);
    increases = increases && (values.size() == 1 || values.back() > values[values.size() - 2]);
  }
  for (int shift = 0; shift <= most_shift && values.size() >= kFewestPlaces; ++shift) {
    uint64_t hash = 0;
    bool gives_earlier_places = values[kFirstSurePlace] < values[kFewestPlaces - 1];
    for (size_t i = kFirstSurePlace; i < kFewestPlaces; ++i) {
      hash = Mix(hash, values[i]);
      gives_earlier_places = gives_earlier_places && values[i] >= 0 && std::cmp_less(values[i], i);
    }
    const bool is_straight =
        values[kFewestPlaces - 1] - values[kFewestPlaces - 2] == 1 && increases;
    if (seen_.insert(hash).second) {
      companions_.push_back(
          {function, shift, values, gives_earlier_places, increases && shift == 0 && !is_straight});
    }
    values.erase(values.begin());
  }
}

std::vector<Remainder> Companions::Split(const Sequence& sequence, size_t first, size_t count,
                                         StepMeter& meter) const {
  const std::vector<int64_t>& terms = sequence.terms;
  Remainder draft{.rest = terms};
  if (!std::ranges::all_of(terms, IsSmall)) return {};
  // A heap of the simplest so far, by roughness and then by when they were made.
  std::vector<std::tuple<int, size_t, size_t>> ranked;
  std::vector<Remainder> kept{draft};
  size_t made = 0;
  const auto consider = [&](Joining form, std::span<const int64_t> known) {
    draft.form = form;
    meter.Charge(form == Joining::kSum ? terms.size() : 3);
    if (!Undo(draft, terms, known, first)) return;
    // Any term can be subtracted, but it is seldom chance that all can be divided or looked up.
    const int roughness =
        Roughness(std::span(draft.rest).subspan(first)) / (form == Joining::kSum ? 1 : 4);
    size_t slot = kept.size();
    if (ranked.size() == count) {
      if (roughness >= std::get<0>(ranked.front())) return;
      std::ranges::pop_heap(ranked);
      slot = std::get<2>(ranked.back());
      ranked.pop_back();
    }
    kept.resize(std::max(kept.size(), slot + 1));
    kept[slot] = draft;
    ranked.emplace_back(roughness, made++, slot);
    std::ranges::push_heap(ranked);
  };
  for (draft.companion = 0; draft.companion < companions_.size(); ++draft.companion) {
    const Companion& companion = companions_[draft.companion];
    draft.looks_back = false;
    consider(Joining::kSum, companion.values);
    consider(Joining::kProduct, companion.values);
    if (companion.increases) consider(Joining::kComposition, companion.values);
    if (!companion.gives_earlier_places) continue;
    draft.looks_back = true;
    const std::vector<int64_t> earlier = EarlierTerms(terms, companion.values);
    consider(Joining::kSum, earlier);
    consider(Joining::kProduct, earlier);
  }
  return kept;
}

Term Companions::Join(const Remainder& remainder, const Formula& formula, Term rest) const {
  if (remainder.form == Joining::kWhole) return rest;
  const Companion& companion = companions_[remainder.companion];
  if (remainder.form == Joining::kComposition) return At(companion.function, std::move(rest));
  Term known = At(companion.function, formula.Place(companion.shift));
  if (remainder.looks_back) known = Formula::Earlier(known);
  if (remainder.form == Joining::kProduct) return CallOf("*", {known, rest});
  return SumOf({{{remainder.factor, known}, {1, std::move(rest)}}});
}

}  // namespace levin::search
