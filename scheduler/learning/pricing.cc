#include "scheduler/learning/pricing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "interpreter/behaviour.h"

namespace levin {
namespace {

// Below this, setting up several searches would cost more than running them.
constexpr uint64_t kLeastSharedSteps = uint64_t{1} << 17;
// Parts of a deep budget. The rest goes to the balanced pricing.
constexpr double kPlainFraction = 0.25;
constexpr double kLeaningFraction = 0.25;

// The prior probability of calling any entry at all, and the most that one entry gets of it.
constexpr double kBalancedMass = 0.25;
constexpr double kLeaningMass = 1;
constexpr double kLargestPart = 1.0 / 8;
// What leaning to the library adds to the price of the background.
constexpr double kLeaningSurcharge = 2;

// Factors of an entry's prior weight.
constexpr double kMinedMerit = 2;
constexpr double kUntrustedMerit = 0.5;
constexpr double kUnlikeMerit = 0.4;
constexpr double kForeignMerit = 0.05;

// How many entries a search may call: 16 at small budgets, and twice as many for each factor of 8.
size_t SelectionSize(uint64_t steps) {
  return size_t{16} << ((std::bit_width(steps >> 18) + 1) / 3);
}

// Whether a search writes `function` as easily as a call of it.
bool IsTrivial(const Function& function) {
  const Term& body = function.arity() == 0 ? function.code() : function.code().body();
  return std::ranges::all_of(
      body.children(), [](const Term& child) { return child.kind() == Term::Kind::kVariable; });
}

absl::flat_hash_set<uint64_t> BehavioursOf(const Vocabulary& vocabulary) {
  absl::flat_hash_set<uint64_t> behaviours;
  for (const auto& [function, bits] : vocabulary.functions) {
    if (function->is_defined() || function->kind() == Function::Kind::kBuiltin) {
      behaviours.insert(Fingerprint(function));
    }
  }
  return behaviours;
}

std::shared_ptr<const Vocabulary> Without(std::shared_ptr<const Vocabulary> vocabulary,
                                          const absl::flat_hash_set<uint64_t>& barred) {
  const auto is_barred = [&](const Vocabulary::PricedFunction& priced) {
    return barred.contains(priced.function->id());
  };
  if (barred.empty() || std::ranges::none_of(vocabulary->functions, is_barred)) return vocabulary;
  auto rest = std::make_shared<Vocabulary>(*vocabulary);
  std::erase_if(rest->functions, is_barred);
  return rest;
}

}  // namespace

Pricer::Pricer(std::shared_ptr<const Background> background, const Library& library,
               LearningOptions options) {
  const Vocabulary* plain = &background->vocabulary;
  plain_ = std::shared_ptr<const Vocabulary>(std::move(background), plain);
  CollectOffers(library, options);
  if (options.weights) evidence_ = Evidence(library);
}

void Pricer::CollectOffers(const Library& library, LearningOptions options) {
  std::vector<const LibraryEntry*> callable;
  for (const LibraryEntry& entry : library.entries()) {
    const bool allowed = (entry.origin == LibraryEntry::Origin::kMined && options.mining) ||
                         (entry.origin == LibraryEntry::Origin::kSolution && options.reuse);
    if (allowed && !entry.retired && !IsTrivial(*entry.function)) callable.push_back(&entry);
  }
  if (callable.empty()) return;
  std::ranges::sort(callable, {}, [](const LibraryEntry* entry) { return entry->function->id(); });

  const absl::flat_hash_set<uint64_t> known = BehavioursOf(*plain_);
  for (const LibraryEntry* entry : callable) {
    if (known.contains(entry->behaviour)) continue;
    Offer offer{entry->function, 1, std::nullopt, MaterialsOf(entry->function->type())};
    if (entry->origin == LibraryEntry::Origin::kMined) {
      offer.merit *= kMinedMerit;
    } else if (!entry->trusted) {
      offer.merit *= kUntrustedMerit;
    }
    if (options.weights) {
      offer.merit *= std::sqrt(1 + library.Callers(entry->function->id()).size());
      if (entry->origin == LibraryEntry::Origin::kSolution) offer.source = entry->traits;
    }
    offers_.push_back(std::move(offer));
  }
}

// The `count` likeliest entries, which share the probability `mass` by their weights.
std::vector<Vocabulary::PricedFunction> Pricer::Select(Traits traits, size_t count,
                                                       double mass) const {
  std::vector<std::pair<double, size_t>> ranked;
  ranked.reserve(offers_.size());
  for (size_t i = 0; i < offers_.size(); ++i) {
    const Offer& offer = offers_[i];
    double weight = offer.merit;
    if (offer.source) weight *= std::lerp(kUnlikeMerit, 1, Similarity(traits, *offer.source));
    if ((offer.needs & ~traits) != 0) weight *= kForeignMerit;
    ranked.emplace_back(weight, i);
  }
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<ptrdiff_t>(count), std::greater());
  ranked.resize(count);

  double total = 0;
  for (const auto& [weight, index] : ranked) total += weight;
  std::vector<Vocabulary::PricedFunction> selection;
  selection.reserve(count);
  for (const auto& [weight, index] : ranked) {
    const double part = std::min(weight / total, kLargestPart);
    selection.push_back({offers_[index].function, -std::log2(mass * part)});
  }
  return selection;
}

std::shared_ptr<const Vocabulary> Pricer::VocabularyFor(Traits traits, size_t count, Lean lean) {
  std::shared_ptr<const Vocabulary>& made = made_[{traits, count, lean}];
  if (made != nullptr) return made;

  Vocabulary vocabulary = *plain_;
  const size_t background_size = vocabulary.functions.size();
  const double mass = lean == Lean::kBalanced ? kBalancedMass : kLeaningMass;
  for (auto& priced : Select(traits, count, mass))
    vocabulary.functions.push_back(std::move(priced));
  if (lean == Lean::kBalanced) {
    evidence_.Fit(traits, vocabulary);
  } else {
    for (size_t i = 0; i < background_size; ++i) vocabulary.functions[i].bits += kLeaningSurcharge;
  }
  made = std::make_shared<const Vocabulary>(std::move(vocabulary));
  return made;
}

std::vector<Pricing> Pricer::Share(Traits traits, uint64_t steps, Pass pass,
                                   const absl::flat_hash_set<uint64_t>& barred) {
  if (empty()) return {{plain_, 1}};
  const size_t count = std::min(SelectionSize(steps), offers_.size());
  std::vector<Pricing> pricings = {
      {Without(VocabularyFor(traits, count, Lean::kBalanced), barred), 1}};
  if (steps < kLeastSharedSteps) return pricings;

  const auto add = [&](std::shared_ptr<const Vocabulary> vocabulary, double fraction) {
    pricings.front().fraction -= fraction;
    pricings.push_back({std::move(vocabulary), fraction});
  };
  if (count > 0) {
    add(Without(VocabularyFor(traits, count, Lean::kToLibrary), barred),
        kLeaningFraction + (pass == Pass::kLibrary ? kPlainFraction : 0));
  }
  if (pass == Pass::kDeep) add(plain_, kPlainFraction);
  return pricings;
}

}  // namespace levin
