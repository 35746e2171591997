#include "scheduler/learning/pricing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

#include "interpreter/behaviour.h"

namespace levin {
namespace {

// Below this, setting up several searches would cost more than running them.
constexpr uint64_t kLeastSharedSteps = uint64_t{1} << 17;
// The part of a deep budget that ignores all that was learnt.
constexpr double kPlainFraction = 0.25;

// The prior probability of calling any entry at all, and the most that one entry gets of it.
constexpr double kLibraryMass = 0.25;
constexpr double kLargestPart = 1.0 / 8;

// Factors of an entry's prior weight.
constexpr double kMinedMerit = 2;
constexpr double kUnconvincingMerit = 0.5;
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

absl::flat_hash_map<uint64_t, FunctionPtr> ByFingerprint(const Vocabulary& vocabulary) {
  absl::flat_hash_map<uint64_t, FunctionPtr> functions;
  for (const auto& [function, bits] : vocabulary.functions) {
    if (function->is_defined() || function->kind() == Function::Kind::kBuiltin) {
      functions.emplace(Fingerprint(function), function);
    }
  }
  return functions;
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

Pricer::Pricer(Vocabulary plain, const Library& library, LearningOptions options)
    : plain_(std::make_shared<const Vocabulary>(std::move(plain))) {
  CollectOffers(library, options);
  if (options.weights) evidence_ = Evidence(library);
}

void Pricer::CollectOffers(const Library& library, LearningOptions options) {
  std::vector<const LibraryEntry*> callable;
  for (const LibraryEntry& entry : library.entries()) {
    const bool allowed =
        (entry.origin == LibraryEntry::Origin::kMined && options.mining) ||
        (entry.origin == LibraryEntry::Origin::kSolution && entry.task != 0 && options.reuse);
    if (allowed && !entry.retired && !IsTrivial(*entry.function)) callable.push_back(&entry);
  }
  if (callable.empty()) return;
  std::ranges::sort(callable, {}, [](const LibraryEntry* entry) { return entry->function->id(); });

  const absl::flat_hash_map<uint64_t, FunctionPtr> known = ByFingerprint(*plain_);
  for (const LibraryEntry* entry : callable) {
    const auto twin = known.find(entry->behaviour);
    if (twin != known.end() && BehaveAlike(entry->function, twin->second)) continue;
    Offer offer{entry->function, 1, std::nullopt, MaterialsOf(entry->function->type())};
    if (entry->origin == LibraryEntry::Origin::kMined) {
      offer.merit *= kMinedMerit;
    } else if (!entry->convincing) {
      offer.merit *= kUnconvincingMerit;
    }
    if (options.weights) {
      offer.merit *= std::sqrt(
          1 + std::ranges::count_if(library.Callers(entry->function->id()),
                                    [&](uint64_t id) { return library.Find(id)->convincing; }));
      if (entry->origin == LibraryEntry::Origin::kSolution) offer.source = entry->traits;
    }
    offers_.push_back(std::move(offer));
  }
}

// The `count` likeliest entries, which share kLibraryMass by their weights.
std::vector<Vocabulary::PricedFunction> Pricer::Select(Traits traits, size_t count) const {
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
    selection.push_back({offers_[index].function, -std::log2(kLibraryMass * part)});
  }
  return selection;
}

std::shared_ptr<const Vocabulary> Pricer::VocabularyFor(Traits traits, size_t count) {
  std::shared_ptr<const Vocabulary>& made = made_[{traits, count}];
  if (made == nullptr) {
    Vocabulary vocabulary = *plain_;
    std::ranges::move(Select(traits, count), std::back_inserter(vocabulary.functions));
    evidence_.Fit(traits, vocabulary);
    made = std::make_shared<const Vocabulary>(std::move(vocabulary));
  }
  return made;
}

std::vector<Pricing> Pricer::Share(Traits traits, uint64_t steps, Pass pass,
                                   const absl::flat_hash_set<uint64_t>& barred) {
  if (empty()) return {{plain_, 1}};
  const size_t count = std::min(SelectionSize(steps), offers_.size());
  const std::shared_ptr<const Vocabulary> learnt = Without(VocabularyFor(traits, count), barred);
  if (pass == Pass::kLibrary || steps < kLeastSharedSteps) return {{learnt, 1}};
  return {{learnt, 1 - kPlainFraction}, {plain_, kPlainFraction}};
}

}  // namespace levin
