#include "scheduler/learning/weights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "interpreter/inference.h"

namespace levin {
namespace {

constexpr size_t kMaxSamples = 512;
// How many of the most similar solutions a task learns from.
constexpr size_t kNeighbours = 64;
// What a solution counts for if it is not convincing, and if its task is wholly unlike this one.
constexpr double kUnconvincingWeight = 0.3;
constexpr double kUnlikeWeight = 0.25;
// The prior, as uses that were both expected and seen.
constexpr double kPriorUses = 1;
constexpr double kPriorPairs = 1;
// No amount of evidence moves a price further than this, or below kLeastBits.
constexpr double kMaxDiscount = 4;
constexpr double kMaxSurcharge = 2;
constexpr double kLeastBits = 1.5;
// Prices are rounded to whole bits by the search, so weaker affinities would mean nothing.
constexpr double kWeakestAffinity = 0.75;

constexpr size_t kKindCount = Type::kSorts;
using PerKind = std::array<double, kKindCount>;

void CollectChoices(const TypedTerm& node, uint64_t parent, uint32_t position,
                    std::vector<Weights::Choice>& choices) {
  if (node.term.kind() == Term::Kind::kLambda) {
    CollectChoices(node.children.front(), parent, position, choices);
    return;
  }
  const uint64_t symbol = SymbolOf(node.term);
  // The search takes an unconstrained type to be int.
  choices.push_back({parent, position, symbol, Ground(node.type).sort()});
  for (uint32_t i = 0; i < node.children.size(); ++i) {
    CollectChoices(node.children[i], symbol, i, choices);
  }
}

// Weighted counts of choices.
struct ChoiceTally {
  using Place = std::pair<uint64_t, uint32_t>;

  void Add(const Weights::Choice& choice, double weight) {
    const size_t kind = choice.kind;
    needs[kind] += weight;
    uses[choice.symbol][kind] += weight;
    if (choice.parent == 0) return;
    const Place place(choice.parent, choice.position);
    needs_at[place][kind] += weight;
    pairs[{place, choice.symbol}] += weight;
  }

  PerKind needs = {};
  absl::flat_hash_map<uint64_t, PerKind> uses;
  absl::flat_hash_map<Place, PerKind> needs_at;
  std::map<std::pair<Place, uint64_t>, double> pairs;
};

// A price that is being fitted.
struct FreePrice {
  uint64_t symbol;
  Type gives;
  double* bits;

  double PriorFor(size_t kind) const {
    const bool fits = gives.is_variable() || gives.sort() == kind;
    return fits ? std::exp2(-*bits) : 0;
  }
};

// Scales each probability by the ratio of its uses to those that the prior expects. That is one
// step of iterative scaling; more would only undo the prior.
void FitPrices(const ChoiceTally& tally, Vocabulary& vocabulary) {
  std::vector<FreePrice> prices;
  prices.reserve(vocabulary.functions.size() + vocabulary.constants.size());
  for (auto& [function, bits] : vocabulary.functions) {
    prices.push_back({function->symbol(), function->type().result(), &bits});
  }
  for (auto& [term, bits] : vocabulary.constants) {
    prices.push_back({SymbolOf(term), InferType(term), &bits});
  }

  // Variables and other literals keep their prices, so the rest only share out their own uses.
  PerKind mass = {};
  PerKind filled = {};
  for (const FreePrice& price : prices) {
    const auto found = tally.uses.find(price.symbol);
    for (size_t kind = 0; kind < kKindCount; ++kind) {
      mass[kind] += price.PriorFor(kind);
      if (found != tally.uses.end()) filled[kind] += found->second[kind];
    }
  }
  for (const FreePrice& price : prices) {
    const auto found = tally.uses.find(price.symbol);
    double seen = kPriorUses;
    double expected = kPriorUses;
    for (size_t kind = 0; kind < kKindCount; ++kind) {
      if (mass[kind] > 0) expected += filled[kind] * price.PriorFor(kind) / mass[kind];
      if (found != tally.uses.end()) seen += found->second[kind];
    }
    const double change = std::clamp(std::log2(expected / seen), -kMaxDiscount, kMaxSurcharge);
    *price.bits = std::max(*price.bits + change, std::min(*price.bits, kLeastBits));
  }
}

// Likewise for each child at each place, against its rate wherever that kind of value is needed.
void FitAffinities(const ChoiceTally& tally, Vocabulary& vocabulary) {
  for (const auto& [pair, seen] : tally.pairs) {
    const auto& [place, child] = pair;
    const PerKind& needs_here = tally.needs_at.at(place);
    const PerKind& uses = tally.uses.at(child);
    double expected = 0;
    for (size_t kind = 0; kind < kKindCount; ++kind) {
      if (needs_here[kind] > 0) expected += needs_here[kind] * uses[kind] / tally.needs[kind];
    }
    const double bits = std::log2((expected + kPriorPairs) / (seen + kPriorPairs));
    if (std::abs(bits) >= kWeakestAffinity) {
      vocabulary.affinities.push_back({place.first, place.second, child, bits});
    }
  }
}

}  // namespace

Weights::Weights(const Library& library) {
  std::vector<const LibraryEntry*> solutions;
  for (const LibraryEntry& entry : library.entries()) {
    if (entry.task != 0) solutions.push_back(&entry);
  }
  std::ranges::sort(solutions, {}, [](const LibraryEntry* entry) {
    return std::pair(!entry->convincing, entry->function->id());
  });
  // The first solution of every kind of task comes before the second of any.
  absl::flat_hash_map<Traits, size_t> seen;
  std::vector<std::pair<size_t, size_t>> turns;
  turns.reserve(solutions.size());
  for (size_t i = 0; i < solutions.size(); ++i) turns.emplace_back(seen[solutions[i]->traits]++, i);
  std::ranges::sort(turns);
  turns.resize(std::min(turns.size(), kMaxSamples));

  for (const auto& [turn, index] : turns) {
    const LibraryEntry& entry = *solutions[index];
    Sample sample{entry.traits, entry.convincing ? 1 : kUnconvincingWeight, {}};
    CollectChoices(Annotate(entry.function->code(), entry.function->type()), 0, 0, sample.choices);
    samples_.push_back(std::move(sample));
  }
}

void Weights::Fit(Traits traits, Vocabulary& vocabulary) const {
  if (empty()) return;
  std::vector<std::pair<double, const Sample*>> nearest;
  nearest.reserve(samples_.size());
  for (const Sample& sample : samples_) {
    const double likeness = std::lerp(kUnlikeWeight, 1, Similarity(traits, sample.traits));
    nearest.emplace_back(sample.weight * likeness, &sample);
  }
  std::ranges::stable_sort(nearest, {}, [](const auto& near) { return -near.first; });
  nearest.resize(std::min(nearest.size(), kNeighbours));

  ChoiceTally tally;
  for (const auto& [weight, sample] : nearest) {
    for (const Choice& choice : sample->choices) tally.Add(choice, weight);
  }
  FitPrices(tally, vocabulary);
  FitAffinities(tally, vocabulary);
}

}  // namespace levin
