#include "scheduler/learning/pricer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>
#include <span>
#include <utility>

#include "interpreter/behaviour.h"
#include "interpreter/hash.h"
#include "scheduler/learning/adoption.h"
#include "scheduler/learning/training.h"

namespace levin {
namespace {

// Below this, setting up several searches would cost more than running them.
constexpr uint64_t kLeastSharedSteps = uint64_t{1} << 17;
// The part of a deep budget that ignores all that was learnt.
constexpr double kPlainFraction = 0.125;

// A convincing program no longer than this is not worth searching for again.
constexpr double kShortProgramBits = 24;
// Each version of the library revisits convincing programs of about this many tasks, drawn anew.
constexpr size_t kConvincingRevisits = 256;
// Once the examples are blamed, the search goes on with a part of each large budget: the chance
// that the program is wrong, and at least this where mistakes are rare.
constexpr double kConvincedPart = 1.0 / 8;
constexpr double kLeastCutSteps = 1 << 20;

// The prior probability of calling any entry at all, and the most that one entry gets of it.
constexpr double kLibraryMass = 0.25;
constexpr double kLargestPart = 1.0 / 8;

// Factors of an entry's prior weight.
constexpr double kMinedMerit = 2;
constexpr double kUnconvincingMerit = 0.5;
constexpr double kUnlikeMerit = 0.4;
constexpr double kForeignMerit = 0.05;
// For one whose code the search reaches as soon as a call of it.
constexpr double kShortMerit = 0.05;

// The rivals of a program that is no surer than this are offered too, down to this weight.
constexpr double kDoubtfulConfidence = 0.5;
constexpr double kLeastRivalWeight = 1.0 / 16;

// Below this, looking at a task's examples would cost more than it saves.
constexpr uint64_t kLeastGuidedSteps = uint64_t{1} << 18;
// The solutions that prices are fitted to, and the most similar of them that affinities are.
constexpr size_t kMostPrecedents = 512;
constexpr size_t kNeighbours = 64;
// No amount of evidence moves a price further than this, or below kLeastBits.
constexpr double kMaxDiscount = 4;
constexpr double kMaxSurcharge = 2;
constexpr double kLeastBits = 1.5;
constexpr double kLeastEntryBits = 3;
// The guide's part in a price, once it has seen very many solutions, and how many earn half that.
constexpr double kMostTrust = 0.75;
constexpr double kHalfTrustAt = 32;

double Shifted(double bits, double shift) {
  return std::max(bits + std::clamp(shift, -kMaxDiscount, kMaxSurcharge),
                  std::min(bits, kLeastBits));
}

// A bit for each sort within `type` that a search does not always have, and one for nested lists.
uint32_t MaterialsOf(Type type) {
  uint32_t materials = 0;
  if (type.is_list()) {
    if (type.element().is_list()) materials = 1U << Type::kSorts;
  } else if (!type.is_function() && !type.is_variable() && type != Type::Int() &&
             type != Type::Bool()) {
    materials = 1U << type.sort();
  }
  for (const Type argument : type.arguments()) materials |= MaterialsOf(argument);
  return materials;
}

// The indexes of the `count` greatest weights, the greatest first.
std::vector<size_t> Greatest(std::span<const double> weights, size_t count) {
  std::vector<size_t> indexes(weights.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  count = std::min(count, indexes.size());
  std::ranges::partial_sort(indexes, indexes.begin() + static_cast<ptrdiff_t>(count), {},
                            [&](size_t index) { return std::pair(-weights[index], index); });
  indexes.resize(count);
  return indexes;
}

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
  CollectOffers(options);
  if (options.weights) CollectPrecedents();
}

void Pricer::CollectPrecedents() {
  for (const LibraryEntry* solution : SampleSolutions(knowledge_.library(), kMostPrecedents)) {
    precedents_.push_back(PrecedentOf(*solution));
    precedent_tasks_.push_back(knowledge_.guide().Embed(solution->features));
  }
  if (precedents_.empty()) return;
  // What was mined from the solutions is still what they chose.
  const Library& library = knowledge_.library();
  for (const LibraryEntry& entry : library.entries()) {
    if (entry.origin != LibraryEntry::Origin::kMined || entry.retired || entry.task != 0) continue;
    const double weight = std::sqrt(library.Callers(entry.function->id()).size());
    precedents_.emplace_back(entry.function->code(), entry.function->type(), weight);
    precedent_tasks_.push_back(
        knowledge_.guide().Embed(FeaturesOf(Ground(entry.function->type()))));
  }
  const Prior prior(GuidedVocabulary(knowledge_));
  const UseCounts uses = prior.Count(precedents_);
  for (size_t i = 0; i < prior.symbols().size(); ++i)
    shifts_.emplace(prior.symbols()[i], uses.Shift(i));
}

// The offers that rest on any version of the task's solution.
absl::flat_hash_set<uint64_t> Pricer::Barred(TaskKey key) const {
  std::vector<uint64_t> own;
  const auto add = [&](TaskKey owner) {
    if (solutions_.contains(owner))
      std::ranges::copy(solutions_.at(owner), std::back_inserter(own));
  };
  add(key);
  const auto& versions = knowledge_.tasks().at(key).other_versions;
  std::ranges::for_each(versions, add);
  const std::vector<uint64_t> dependents = knowledge_.library().Dependents(own);
  absl::flat_hash_set<uint64_t> barred(dependents.begin(), dependents.end());
  const auto is_barred = [&](const FunctionPtr& callee) { return barred.contains(callee->id()); };
  for (const auto& [task, rival] : rivals_) {
    if (task == key || std::ranges::count(versions, task) != 0 ||
        std::ranges::any_of(Callees(rival->code()), is_barred))
      barred.insert(rival->id());
  }
  return barred;
}

void Pricer::CollectOffers(LearningOptions options) {
  const Library& library = knowledge_.library();
  std::vector<const LibraryEntry*> callable;
  for (const LibraryEntry& entry : library.entries()) {
    const bool allowed =
        (entry.origin == LibraryEntry::Origin::kMined && options.mining) ||
        (entry.origin == LibraryEntry::Origin::kSolution && entry.task != 0 && options.reuse);
    if (allowed && !entry.retired && !IsTrivial(*entry.function)) callable.push_back(&entry);
  }
  if (callable.empty()) return;
  std::ranges::sort(callable, {}, [](const LibraryEntry* entry) { return entry->function->id(); });

  const PriceList& prices = *knowledge_.prices();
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
    if (prices.Bits(entry->function->code()) <= prices.Bits(Term::Reference(entry->function)))
      offer.merit *= kShortMerit;
    if (options.weights) {
      offer.merit *= std::sqrt(
          1 + std::ranges::count_if(library.Callers(entry->function->id()),
                                    [&](uint64_t id) { return library.Find(id)->convincing; }));
      if (entry->origin == LibraryEntry::Origin::kSolution)
        offer.source = knowledge_.guide().Embed(entry->features);
    }
    offers_.push_back(offer);
    if (knowledge_.IsPresent(entry->task)) OfferRivals(entry->task, std::move(offer));
  }
}

// A task's examples may not tell which of its programs is right, where another task's do. A rival
// is no entry, so it is written out in the programs that call it.
void Pricer::OfferRivals(TaskKey key, Offer offer) {
  const Answers& answers = knowledge_.tasks().at(key).answers;
  const BestPrograms& found = *answers.programs();
  if (!found.exact() || found.best()->verdict.confidence > kDoubtfulConfidence) return;
  const double merit = offer.merit;
  for (const auto& [program, verdict] : std::span(found.programs).subspan(1)) {
    const double weight = std::exp2(found.best()->verdict.bits - verdict.bits);
    if (verdict.fit != Verdict::Fit::kExact || weight < kLeastRivalWeight) continue;
    offer.function = Generalise(*answers.task(), program);
    offer.merit = merit * std::min(weight, 1.0);
    if (knowledge_.library().Find(offer.function->id()) != nullptr) continue;
    offers_.push_back(offer);
    rivals_.emplace_back(key, offer.function);
  }
}

double Pricer::Shift(const Outlook& task, uint64_t symbol) const {
  const auto shift = shifts_.find(symbol);
  if (shift == shifts_.end()) return 0;
  return shift->second + GuidedShift(task, symbol);
}

// The open tasks are unlike the solved ones, or they would be solved too. So the guide's opinion is
// mixed with none, and counts for more as it has seen more.
double Pricer::GuidedShift(const Outlook& task, uint64_t symbol) const {
  if (!task.detailed) return 0;
  const Guide& guide = knowledge_.guide();
  const auto size = static_cast<double>(guide.trained_at());
  const double trust = kMostTrust * size / (size + kHalfTrustAt);
  return -std::log2(std::lerp(1, std::exp2(-guide.Shift(task.embedding, symbol)), trust));
}

// The `count` likeliest entries. They share kLibraryMass by their weights, but one that has proved
// itself is priced by its uses.
std::vector<Vocabulary::PricedFunction> Pricer::Select(const Outlook& task, size_t count) const {
  std::vector<double> weights;
  weights.reserve(offers_.size());
  for (const Offer& offer : offers_) {
    double weight = offer.merit;
    if (offer.source)
      weight *= std::lerp(kUnlikeMerit, 1, Guide::Likeness(task.embedding, *offer.source));
    if ((offer.materials & ~task.materials) != 0) weight *= kForeignMerit;
    weight *= std::exp2(-GuidedShift(task, offer.function->symbol()));
    weights.push_back(weight);
  }
  const std::vector<size_t> chosen = Greatest(weights, count);
  double total = 0;
  for (const size_t index : chosen) total += weights[index];
  std::vector<Vocabulary::PricedFunction> selection;
  selection.reserve(count);
  for (const size_t index : chosen) {
    const FunctionPtr& function = offers_[index].function;
    const double shift = Shift(task, function->symbol());
    const double shared = -std::log2(kLibraryMass * std::min(weights[index] / total, kLargestPart));
    const double earned = std::max(kPriorEntryBits + shift, kLeastEntryBits);
    selection.push_back({function, std::min(Shifted(shared, std::max(shift, 0.0)), earned)});
  }
  return selection;
}

Vocabulary Pricer::Price(const Outlook& task, size_t entries) const {
  Vocabulary vocabulary = *plain_;
  for (auto& [function, bits] : vocabulary.functions)
    bits = Shifted(bits, Shift(task, function->symbol()));
  for (auto& [term, bits] : vocabulary.constants) bits = Shifted(bits, Shift(task, SymbolOf(term)));
  std::ranges::move(Select(task, entries), std::back_inserter(vocabulary.functions));

  std::vector<double> weights(precedents_.size());
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] = precedents_[i].weight * Guide::Likeness(task.embedding, precedent_tasks_[i]);
  std::vector<const Precedent*> neighbours;
  for (const size_t index : Greatest(weights, kNeighbours))
    neighbours.push_back(&precedents_[index]);
  vocabulary.affinities = FitAffinities(neighbours);
  return vocabulary;
}

std::shared_ptr<const Vocabulary> Pricer::VocabularyFor(const Task& task, uint64_t steps) {
  const size_t entries = std::min(SelectionSize(steps), offers_.size());
  const bool detailed = steps >= kLeastGuidedSteps && !precedents_.empty();
  const auto make = [&] {
    const Features features = detailed ? FeaturesOf(task) : FeaturesOf(task.type);
    return std::make_shared<const Vocabulary>(
        Price({knowledge_.guide().Embed(features), MaterialsOf(task.type), detailed}, entries));
  };
  if (detailed) return make();
  std::shared_ptr<const Vocabulary>& shared = by_type_[{task.type, entries}];
  if (shared == nullptr) shared = make();
  return shared;
}

std::vector<Pricing> Pricer::Pricings(TaskKey key, uint64_t steps, Pass pass) {
  const Answers& answers = knowledge_.tasks().at(key).answers;
  double part = 1;
  if (answers.best() != nullptr && answers.best()->verdict.blames_examples()) {
    part = std::max({std::min(1.0, kLeastCutSteps / static_cast<double>(steps)),
                     1 - answers.best()->verdict.confidence,
                     knowledge_.prices()->ExpectsMistakes() ? 0 : kConvincedPart});
  }
  if (empty()) return {{plain_, part}};
  const auto learnt = Without(VocabularyFor(*answers.task(), steps), Barred(key));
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
