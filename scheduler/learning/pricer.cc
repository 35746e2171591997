#include "scheduler/learning/pricer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

#include "interpreter/behaviour.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

// Below this, setting up several searches would cost more than running them.
constexpr uint64_t kLeastSharedSteps = uint64_t{1} << 17;
// The part of a deep budget that ignores all that was learnt.
constexpr double kPlainFraction = 0.25;

// A convincing program no longer than this is not worth searching for again.
constexpr double kShortProgramBits = 24;
// Each version of the library revisits convincing programs of about this many tasks, drawn anew.
constexpr size_t kConvincingRevisits = 256;
// Once the examples are blamed, the search for an exact program goes on with a part of each large
// budget: a smaller one where mistakes are common.
constexpr double kConvincedPart = 1.0 / 8;
constexpr double kNoisyConvincedPart = 1.0 / 64;
constexpr double kLeastCutSteps = 1 << 20;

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

Pricer::Pricer(const Knowledge& knowledge, LearningOptions options)
    : knowledge_(knowledge),
      plain_(std::make_shared<const Vocabulary>(knowledge.PlainVocabulary())) {
  for (const LibraryEntry& entry : knowledge.library().entries())
    solutions_[entry.owner()].push_back(entry.function->id());
  CollectOffers(knowledge.library(), options);
  if (options.weights) weights_ = Weights(knowledge.library());
}

// The entries that rest on any version of the task's solution.
absl::flat_hash_set<uint64_t> Pricer::Barred(TaskKey key) const {
  std::vector<uint64_t> own;
  const auto add = [&](TaskKey owner) {
    if (solutions_.contains(owner))
      std::ranges::copy(solutions_.at(owner), std::back_inserter(own));
  };
  add(key);
  std::ranges::for_each(knowledge_.tasks().at(key).other_versions, add);
  const std::vector<uint64_t> barred = knowledge_.library().Dependents(own);
  return {barred.begin(), barred.end()};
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
    weights_.Fit(traits, vocabulary);
    made = std::make_shared<const Vocabulary>(std::move(vocabulary));
  }
  return made;
}

std::vector<Pricing> Pricer::Pricings(TaskKey key, uint64_t steps, Pass pass) {
  const Answers& answers = knowledge_.tasks().at(key).answers;
  double part = 1;
  if (answers.best() != nullptr && answers.best()->verdict.blames_examples()) {
    part = std::clamp(kLeastCutSteps / static_cast<double>(steps),
                      knowledge_.summary().noisy ? kNoisyConvincedPart : kConvincedPart, 1.0);
  }
  if (empty()) return {{plain_, part}};
  const size_t count = std::min(SelectionSize(steps), offers_.size());
  const auto learnt = Without(VocabularyFor(TraitsOf(*answers.task()), count), Barred(key));
  if (pass == Pass::kLibrary || steps < kLeastSharedSteps) return {{learnt, part}};
  return {{learnt, part * (1 - kPlainFraction)}, {plain_, part * kPlainFraction}};
}

bool Pricer::DeservesPass(TaskKey key) const {
  if (empty()) return false;
  const auto found = knowledge_.tasks().find(key);
  if (found == knowledge_.tasks().end() || !found->second.answers.programs()->convincing())
    return true;
  return found->second.answers.best()->verdict.bits > kShortProgramBits &&
         Mix(knowledge_.summary().version, key) % knowledge_.tasks().size() < kConvincingRevisits;
}

}  // namespace levin
