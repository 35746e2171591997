#include "scheduler/learning/learner.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "scheduler/learning/arrivals.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/promotion.h"
#include "scheduler/learning/rebase.h"
#include "scheduler/learning/totals.h"

namespace levin {
namespace {

// A convincing program no longer than this is not worth searching for again.
constexpr double kShortProgramBits = 24;
// Each version of the library revisits convincing programs of about this many tasks, drawn anew.
constexpr size_t kConvincingRevisits = 256;
// Once the examples are blamed, the search for an exact program goes on with a part of each large
// budget: a smaller one where mistakes are common.
constexpr double kConvincedPart = 1.0 / 8;
constexpr double kNoisyConvincedPart = 1.0 / 64;
constexpr double kLeastCutSteps = 1 << 20;

bool IsCurrentMined(const LibraryEntry* entry) {
  return entry != nullptr && entry->origin == LibraryEntry::Origin::kMined && !entry->retired;
}

// The current mined entries of `library` that are none in `other`, under any of their names.
std::vector<uint64_t> MinedOnlyIn(const Library& library, const Library& other) {
  std::vector<uint64_t> ids;
  for (const LibraryEntry& entry : library.entries()) {
    const auto is_in_other = [&](const std::string& name) {
      return IsCurrentMined(other.Find(name));
    };
    if (IsCurrentMined(&entry) && std::ranges::none_of(entry.names, is_in_other)) {
      ids.push_back(entry.function->id());
    }
  }
  return ids;
}

void Date(KnownTask& known, uint32_t solved_sweep, uint32_t improved_sweep) {
  BestPrograms dated = *known.best_programs;
  dated.solved_sweep = solved_sweep;
  dated.improved_sweep = improved_sweep;
  known.best_programs = std::make_shared<const BestPrograms>(std::move(dated));
}

}  // namespace

struct Promotion {
  LearningOptions options;
  // The state of the library, and of each task, when the job was planned.
  uint64_t generation;
  std::map<TaskKey, std::shared_ptr<const BestPrograms>> best_programs;
  Knowledge knowledge;
};

// The knowledge, and what is derived from it.
class Learner::State {
 public:
  State(std::span<const Record> records, LearningOptions options)
      : options(options), knowledge(ReadRecords(records)) {
    Recount();
  }

  // Calls `change`, which may do anything to one task, and keeps the totals right.
  void EditTask(TaskKey key, absl::FunctionRef<void(KnownTask&)> change) {
    KnownTask& known = knowledge.tasks[key];
    const std::shared_ptr<const BestPrograms> before = known.best_programs;
    totals.Count(known, -1);
    change(known);
    totals.Count(known, 1);
    if (known.best_programs == before) return;
    unsaved_tasks.insert(key);
    catalogue = nullptr;
  }

  // Puts `next` in the place of the knowledge. It has no new tasks.
  Changes Replace(Knowledge next) {
    Changes changes;
    changes.promoted = MinedOnlyIn(next.library, knowledge.library);
    for (const uint64_t id : MinedOnlyIn(knowledge.library, next.library)) {
      const LibraryEntry* entry = next.library.Find(knowledge.library.Find(id)->name());
      if (entry != nullptr && entry->retired) changes.retired.push_back(entry->function->id());
    }
    for (const auto& [key, known] : next.tasks) {
      const KnownTask& earlier = knowledge.tasks.at(key);
      if (known.best_programs != earlier.best_programs) changes.tasks.push_back(key);
      if (renamed || known.best_programs != earlier.best_programs || known.entry != earlier.entry ||
          known.fresh != earlier.fresh || known.granted != earlier.granted ||
          known.unjudged != earlier.unjudged) {
        unsaved_tasks.insert(key);
      }
    }
    NoteDepartures(knowledge.library, next.library, former_names);
    if (!saved_library) saved_library = std::move(knowledge.library);
    knowledge = std::move(next);
    knowledge.library = knowledge.library.Sorted();
    ++generation;
    pricer.reset();
    catalogue = nullptr;
    Recount();
    return changes;
  }

  Pricer& CurrentPricer() {
    if (!pricer) pricer.emplace(PlainVocabulary(knowledge), knowledge.library, options);
    return *pricer;
  }

  LearningOptions options;
  Knowledge knowledge;
  FormerNames former_names;
  // Counts the changes of the library.
  uint64_t generation = 0;
  Totals totals;
  std::optional<Pricer> pricer;
  std::shared_ptr<const Catalogue> catalogue;

  // What TakeRecords has yet to report: the library as it last saw it, if that has changed since.
  std::optional<Library> saved_library;
  bool renamed = false;
  std::set<TaskKey> unsaved_tasks;

 private:
  void Recount() {
    totals = {};
    for (const auto& [key, known] : knowledge.tasks) totals.Count(known, 1);
    for (const LibraryEntry& entry : knowledge.library.entries()) {
      if (IsCurrentMined(&entry) && !knowledge.tasks.contains(entry.task)) {
        totals.bits += DefinitionBits(entry.function, *knowledge.prices);
      }
    }
  }
};

Learner::Learner(Background background, LearningOptions options, std::span<const Record> records)
    : state_(std::make_unique<State>(records, options)) {
  SetBackground(std::move(background));
}

Learner::Learner(std::span<const Record> records)
    : state_(std::make_unique<State>(records, LearningOptions{.frozen = true})) {}

Learner::~Learner() = default;

Changes Learner::SetBackground(Background background) {
  Knowledge next = state_->knowledge;
  if (!Rebase(next, std::make_shared<const Background>(std::move(background)))) {
    state_->knowledge.background = next.background;
    Reprice(state_->knowledge);
    state_->pricer.reset();
    return {};
  }
  state_->renamed = true;
  return state_->Replace(std::move(next));
}

Changes Learner::Import(std::span<const Record> records) {
  Knowledge next = state_->knowledge;
  if (!ImportLibrary(next, ReadRecords(records).library)) return {};
  return state_->Replace(std::move(next));
}

TaskKey Learner::AddTask(std::shared_ptr<const Task> task, std::string name) {
  const TaskKey key = Hash(*task);
  state_->EditTask(key, [&](KnownTask& known) {
    known.name = ToValidName(name);
    known.names.insert(known.name);
    if (known.best_programs->best() != nullptr && !known.granted.contains(known.name))
      known.fresh = true;
    known.present = true;
    if (known.task != nullptr) return;
    known.task = std::move(task);
    known.traits = TraitsOf(*known.task);
    if (!std::exchange(known.unjudged, false)) return;
    std::vector<Candidate> programs;
    for (const Candidate& earlier : known.best_programs->Candidates()) {
      if (TryInferType(earlier.program, known.task->type)) {
        programs.push_back(Rejudge(state_->knowledge, known, earlier, earlier.program));
      }
    }
    SetPrograms(known, std::move(programs));
    state_->unsaved_tasks.insert(key);
  });
  return key;
}

void Learner::NoteAbsence(TaskKey key) {
  state_->EditTask(key, [](KnownTask& known) { known.present = false; });
}

Changes Learner::RemoveTask(TaskKey key) {
  if (!state_->knowledge.tasks.contains(key)) return {};
  Knowledge next = state_->knowledge;
  Forget(next, key);
  Changes changes = state_->Replace(std::move(next));
  changes.tasks.push_back(key);
  state_->unsaved_tasks.insert(key);
  return changes;
}

std::vector<TaskKey> Learner::Tasks() const {
  std::vector<TaskKey> keys;
  keys.reserve(state_->knowledge.tasks.size());
  for (const auto& [key, known] : state_->knowledge.tasks) keys.push_back(key);
  return keys;
}

std::shared_ptr<const BestPrograms> Learner::BestProgramsOf(TaskKey key) const {
  const auto found = state_->knowledge.tasks.find(key);
  return found == state_->knowledge.tasks.end() ? NoPrograms() : found->second.best_programs;
}

std::vector<Pricing> Learner::Pricings(TaskKey key, uint64_t steps, Pass pass) const {
  const Knowledge& knowledge = state_->knowledge;
  const KnownTask& known = knowledge.tasks.at(key);
  absl::flat_hash_set<uint64_t> barred;
  if (const LibraryEntry* own = OwnEntry(knowledge, key)) {
    for (const uint64_t id : knowledge.library.Dependents({{own->function->id()}}))
      barred.insert(id);
  }
  std::vector<Pricing> pricings = state_->CurrentPricer().Share(known.traits, steps, pass, barred);
  const Candidate* best = known.best_programs->best();
  if (best != nullptr && best->verdict.blames_examples()) {
    const double part = std::clamp(kLeastCutSteps / static_cast<double>(steps),
                                   knowledge.noisy ? kNoisyConvincedPart : kConvincedPart, 1.0);
    for (Pricing& pricing : pricings) pricing.fraction *= part;
  }
  return pricings;
}

uint64_t Learner::version() const { return state_->knowledge.version; }

bool Learner::DeservesPass(TaskKey key, uint64_t version) const {
  if (version == state_->knowledge.version || state_->CurrentPricer().empty()) return false;
  const std::shared_ptr<const BestPrograms> best_programs = BestProgramsOf(key);
  if (!best_programs->convincing()) return true;
  const Knowledge& knowledge = state_->knowledge;
  return best_programs->best()->verdict.bits > kShortProgramBits &&
         Mix(knowledge.version, key) % knowledge.tasks.size() < kConvincingRevisits;
}

std::shared_ptr<const PriceList> Learner::prices() const { return state_->knowledge.prices; }

Changes Learner::Absorb(TaskKey key, std::vector<Candidate> found, const PriceList& judged_by,
                        uint32_t sweep) {
  Changes changes;
  if (found.empty() || !state_->knowledge.tasks.contains(key)) return changes;
  state_->EditTask(key, [&](KnownTask& known) {
    const std::shared_ptr<const BestPrograms> before = known.best_programs;
    if (!AddPrograms(state_->knowledge, state_->former_names, known, std::move(found), judged_by))
      return;
    changes.tasks = {key};

    const Candidate* best = known.best_programs->best();
    if (best == nullptr ||
        (before->best() != nullptr && !Better(best->verdict, before->best()->verdict))) {
      return;
    }
    changes.improved = {key};
    Date(known, before->best() == nullptr ? sweep : before->solved_sweep, sweep);
  });
  return changes;
}

std::shared_ptr<Promotion> Learner::PlanPromotion() const {
  const State& state = *state_;
  const LearningOptions& options = state.options;
  if (options.frozen || !(options.reuse || options.mining || options.weights)) return nullptr;
  const bool switched =
      options != state.knowledge.learnt_with && !state.knowledge.library.entries().empty();
  const bool noisy = options.weights && state.totals.IsNoisy();
  if (state.totals.fresh == 0 && !switched && noisy == state.knowledge.noisy) return nullptr;

  auto promotion =
      std::make_shared<Promotion>(Promotion{options, state.generation, {}, state.knowledge});
  promotion->knowledge.noisy = noisy;
  for (const auto& [key, known] : state.knowledge.tasks)
    promotion->best_programs[key] = known.best_programs;
  return promotion;
}

bool Learner::Run(Promotion& promotion, const Checkpoint& checkpoint) {
  return Promote(promotion.knowledge, promotion.options, checkpoint);
}

Changes Learner::Apply(Promotion& promotion, uint32_t sweep) {
  if (promotion.generation != state_->generation) return {};
  const Knowledge& current = state_->knowledge;
  Knowledge next = std::move(promotion.knowledge);
  NoteDepartures(current.library, next.library, state_->former_names);
  std::erase_if(next.tasks, [&](const auto& task) { return !current.tasks.contains(task.first); });
  for (const auto& [key, known] : current.tasks) {
    KnownTask& updated = next.tasks[key];
    updated.present = known.present;
    const std::shared_ptr<const BestPrograms>& planned = promotion.best_programs[key];
    const bool was_added =
        updated.task != known.task || updated.name != known.name || updated.names != known.names;
    if (!was_added && planned == known.best_programs) continue;
    std::vector<Candidate> news(known.best_programs->Candidates().begin(),
                                known.best_programs->Candidates().end());
    if (!was_added) {
      std::erase_if(news,
                    [&](const Candidate& candidate) { return planned->Has(candidate.program); });
    } else {
      const KnownTask promoted = std::exchange(updated, known);
      updated.entry = promoted.entry;
      updated.granted = promoted.granted;
      updated.best_programs = NoPrograms();
    }
    AddPrograms(next, state_->former_names, updated, std::move(news), *current.prices);
    Date(updated, known.best_programs->solved_sweep, known.best_programs->improved_sweep);
  }
  for (const uint64_t id : MinedOnlyIn(next.library, current.library))
    next.library.Edit(id).sweep = sweep;
  return state_->Replace(std::move(next));
}

std::shared_ptr<const Catalogue> Learner::catalogue() const {
  if (state_->catalogue == nullptr) {
    state_->catalogue = std::make_shared<const Catalogue>(
        Catalogue{state_->knowledge.library, MeasureUsage(state_->knowledge)});
  }
  return state_->catalogue;
}

double Learner::description_bits() const { return state_->totals.bits; }

size_t Learner::program_count() const { return state_->totals.programs; }

const Scope& Learner::scope() const { return state_->knowledge.library.scope(); }

std::vector<Record> Learner::TakeRecords() {
  State& state = *state_;
  std::vector<Record> records;
  if (const std::optional<Library> saved = std::exchange(state.saved_library, std::nullopt)) {
    records = LibraryRecords(*saved, state.knowledge.library, std::exchange(state.renamed, false));
    records.push_back(SummaryRecord(state.knowledge));
  }
  for (const TaskKey key : std::exchange(state.unsaved_tasks, {})) {
    records.push_back(TaskRecord(state.knowledge, key));
  }
  return records;
}

}  // namespace levin
