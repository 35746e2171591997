#include "scheduler/learning/guide/choices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "interpreter/inference.h"

namespace levin {
namespace {

// Prices are rounded to whole bits by the search, so weaker affinities would mean nothing.
constexpr double kWeakestAffinity = 0.75;

using PerSort = std::array<double, Type::kSorts>;

// The prior counts as one use that was both expected and seen.
double ShiftFor(double expected, double seen) { return std::log2((expected + 1) / (seen + 1)); }

void CollectChoices(const TypedTerm& node, uint64_t parent, uint32_t position,
                    std::vector<Choice>& choices) {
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

}  // namespace

Precedent::Precedent(const Term& program, Type type, double weight) : weight(weight) {
  CollectChoices(Annotate(program, type), 0, 0, choices);
}

double UseCounts::Shift(size_t index) const { return ShiftFor(expected[index], seen[index]); }

Prior::Prior(const Vocabulary& vocabulary) {
  const auto add = [&](uint64_t symbol, Type gives, double bits) {
    indexes_.emplace(symbol, symbols_.size());
    symbols_.push_back(symbol);
    for (size_t sort = 0; sort < Type::kSorts; ++sort) {
      const bool fits = gives.is_variable() || gives.sort() == sort;
      probabilities_[sort].push_back(fits ? std::exp2(-static_cast<float>(bits)) : 0);
    }
  };
  for (const auto& [function, bits] : vocabulary.functions)
    add(function->symbol(), function->type().result(), bits);
  for (const auto& [term, bits] : vocabulary.constants) add(SymbolOf(term), InferType(term), bits);
  for (std::vector<float>& row : probabilities_) {
    const float mass = std::accumulate(row.begin(), row.end(), 0.0F);
    for (float& probability : row) probability = mass > 0 ? probability / mass : 0;
  }
}

// Variables and other literals keep their prices, so the rest only share out their own uses.
UseCounts Prior::Count(std::span<const Precedent> precedents) const {
  UseCounts uses{std::vector<float>(symbols_.size()), std::vector<float>(symbols_.size())};
  std::array<float, Type::kSorts> needs = {};
  for (const Precedent& precedent : precedents) {
    for (const Choice& choice : precedent.choices) {
      const auto index = indexes_.find(choice.symbol);
      if (index == indexes_.end()) continue;
      uses.seen[index->second] += static_cast<float>(precedent.weight);
      needs[choice.sort] += static_cast<float>(precedent.weight);
    }
  }
  for (size_t sort = 0; sort < Type::kSorts; ++sort) {
    for (size_t i = 0; needs[sort] > 0 && i < symbols_.size(); ++i)
      uses.expected[i] += needs[sort] * probabilities_[sort][i];
  }
  return uses;
}

// Each child's uses at a place are set against its rate wherever that sort of value is needed.
std::vector<Vocabulary::Affinity> FitAffinities(std::span<const Precedent* const> precedents) {
  using Place = std::pair<uint64_t, uint32_t>;
  PerSort needs = {};
  absl::flat_hash_map<uint64_t, PerSort> uses;
  absl::flat_hash_map<Place, PerSort> needs_at;
  absl::flat_hash_map<std::pair<Place, uint64_t>, double> pairs;
  for (const Precedent* precedent : precedents) {
    for (const auto& [parent, position, symbol, sort] : precedent->choices) {
      needs[sort] += precedent->weight;
      uses[symbol][sort] += precedent->weight;
      if (parent == 0) continue;
      needs_at[{parent, position}][sort] += precedent->weight;
      pairs[{{parent, position}, symbol}] += precedent->weight;
    }
  }
  std::vector<Vocabulary::Affinity> affinities;
  for (const auto& [pair, seen] : pairs) {
    const auto& [place, child] = pair;
    const PerSort& needs_here = needs_at.at(place);
    const PerSort& child_uses = uses.at(child);
    double expected = 0;
    for (size_t sort = 0; sort < Type::kSorts; ++sort) {
      if (needs_here[sort] > 0) expected += needs_here[sort] * child_uses[sort] / needs[sort];
    }
    const double bits = ShiftFor(expected, seen);
    if (std::abs(bits) >= kWeakestAffinity)
      affinities.push_back({place.first, place.second, child, bits});
  }
  std::ranges::sort(affinities, {}, [](const Vocabulary::Affinity& affinity) {
    return std::tuple(affinity.parent, affinity.position, affinity.child);
  });
  return affinities;
}

}  // namespace levin
