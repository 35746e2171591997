#include "scheduler/learning/learner.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/learning/adoption.h"
#include "scheduler/learning/arrivals.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/pricer.h"
#include "scheduler/learning/problem_names.h"
#include "scheduler/learning/promotion.h"
#include "scheduler/learning/totals.h"

namespace levin {
namespace {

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

}  // namespace

// The knowledge, and what is derived from it.
class Learner::State {
 public:
  State(std::span<const Record> records, LearningOptions options)
      : options(options), knowledge(ReadRecords(records)), pins(ReadPins(records)) {
    for (auto& [key, known] : knowledge.tasks()) {
      for (const auto& [id, name] : known.problems) versions[id].push_back(key);
      if (options.frozen && known.entry != 0) known.answers.Freeze();
    }
    Recount();
  }

  // Calls `change`, which may do anything to one task, and keeps the totals right.
  void EditTask(TaskKey key, absl::FunctionRef<void(KnownTask&)> change) {
    KnownTask& known = knowledge.tasks()[key];
    const std::shared_ptr<const BestPrograms> before = known.answers.programs();
    totals.Count(known, -1);
    change(known);
    totals.Count(known, 1);
    if (known.answers.programs() == before) return;
    unsaved.NoteTask(key);
    catalogue = nullptr;
  }

  // Puts `next` in the place of the knowledge. It has no new tasks.
  Changes Replace(Knowledge next) {
    Changes changes;
    const Library& library = knowledge.library();
    changes.promoted = MinedOnlyIn(next.library(), library);
    for (const uint64_t id : MinedOnlyIn(library, next.library())) {
      const LibraryEntry* entry = next.library().Find(library.Find(id)->name());
      if (entry != nullptr && entry->retired) changes.retired.push_back(entry->function->id());
    }
    for (const auto& [key, known] : next.tasks()) {
      if (known.answers.programs() != knowledge.tasks().at(key).answers.programs())
        changes.tasks.push_back(key);
    }
    NoteDepartures(library, next.library(), former_names);
    unsaved.NoteReplacement(knowledge, next);
    knowledge = std::move(next);
    knowledge.library() = knowledge.library().Sorted();
    ++generation;
    pricer.reset();
    catalogue = nullptr;
    Recount();
    return changes;
  }

  Pricer& CurrentPricer() { return pricer ? *pricer : pricer.emplace(knowledge, options); }

  LearningOptions options;
  Knowledge knowledge;
  Pins pins;
  // The tasks that each problem has had, the latest last. Some may have been dropped.
  absl::flat_hash_map<std::string, std::vector<TaskKey>> versions;
  FormerNames former_names;
  // Counts the changes of the library.
  uint64_t generation = 0;
  Totals totals;
  std::optional<Pricer> pricer;
  std::shared_ptr<const Catalogue> catalogue;
  UnsavedRecords unsaved;

 private:
  void Recount() {
    totals = {};
    for (const auto& [key, known] : knowledge.tasks()) totals.Count(known, 1);
    for (const LibraryEntry& entry : knowledge.library().entries()) {
      const bool is_called_version = entry.is_old_version() && !entry.retired;
      if (is_called_version || (IsCurrentMined(&entry) && !knowledge.tasks().contains(entry.task)))
        totals.bits += DefinitionBits(entry.function, *knowledge.prices());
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
  if (next.Rebase(std::move(background))) return state_->Replace(std::move(next));
  state_->knowledge = std::move(next);
  state_->pricer.reset();
  return {};
}

Changes Learner::Import(std::span<const Record> records) {
  Knowledge next = state_->knowledge;
  if (!next.Import(ReadRecords(records))) return {};
  return state_->Replace(std::move(next));
}

TaskKey Learner::AddProblem(std::shared_ptr<const Task> task, const std::string& id,
                            std::string_view name) {
  const TaskKey key = Hash(*task);
  Knowledge& knowledge = state_->knowledge;
  std::vector<TaskKey>& versions = state_->versions[id];
  std::erase_if(versions, [&](TaskKey version) {
    return version == key || !knowledge.tasks().contains(version) ||
           !knowledge.tasks().at(version).problems.contains(id);
  });
  for (const TaskKey version : versions) {
    state_->EditTask(version, [&](KnownTask& known) {
      known.problems.at(id).state = ProblemName::State::kEdited;
    });
  }
  state_->EditTask(key, [&](KnownTask& known) {
    if (known.answers.unjudged() ||
        (!known.problems.contains(id) && known.answers.programs() != NoPrograms()))
      state_->unsaved.NoteTask(key);
    known.answers.Attach(std::move(task), *knowledge.prices());
    known.SetProblem(knowledge.library(), id, ToValidName(name), ProblemName::State::kPresent);
    for (const TaskKey version : std::views::reverse(versions)) {
      known.other_versions.insert(version);
      known.answers.Inherit(knowledge.tasks().at(version).answers, *knowledge.prices());
    }
  });
  versions.push_back(key);
  return key;
}

void Learner::RemoveProblem(TaskKey key, const std::string& id) {
  state_->EditTask(
      key, [&](KnownTask& known) { known.problems.at(id).state = ProblemName::State::kDeleted; });
}

Changes Learner::RemoveTask(TaskKey key) {
  Knowledge& knowledge = state_->knowledge;
  if (!knowledge.tasks().contains(key)) return {};
  Changes changes;
  if (!knowledge.OwnsEntry(key)) {
    state_->unsaved.NoteTask(key);
    state_->catalogue = nullptr;
    state_->totals.Count(knowledge.tasks().extract(key).mapped(), -1);
  } else {
    Knowledge next = knowledge;
    next.Disown(key, key);
    next.tasks().erase(key);
    PassOnSharedEntries(next);
    next.SettleRetirement(false);
    changes = state_->Replace(std::move(next));
  }
  changes.tasks.push_back(key);
  return changes;
}

Erasure Learner::Forget(const std::string& word, std::span<const TaskKey> tasks) {
  Knowledge next = state_->knowledge;
  Erasure erasure{Erase(next, word, {tasks.begin(), tasks.end()}), {}};
  if (Unpin(word)) erasure.ids.insert(word);
  if (erasure.ids.empty() && erasure.names.empty()) return erasure;
  for (const std::string& id : erasure.ids) Unpin(id);
  erasure.changes = state_->Replace(std::move(next));
  erasure.changes.retired.clear();
  return erasure;
}

void Learner::Pin(const std::string& id, TaskKey key) {
  if (state_->pins.contains(id)) return;
  const KnownTask& known = state_->knowledge.tasks().at(key);
  const Candidate* best = known.answers.best();
  if (best == nullptr) throw InputError(fmt::format("{} has no program to pin", id));
  state_->pins[id] = Function::Define(best->program, known.answers.task()->type);
  state_->unsaved.NotePin(id);
  state_->catalogue = nullptr;
}

bool Learner::Unpin(const std::string& id) {
  if (state_->pins.erase(id) == 0) return false;
  state_->unsaved.NotePin(id);
  state_->catalogue = nullptr;
  return true;
}

Changes Learner::Rename(const std::string& from, const std::string& to) {
  Knowledge next = state_->knowledge;
  RenameEntry(next, from, to);
  return state_->Replace(std::move(next));
}

std::shared_ptr<const BestPrograms> Learner::BestProgramsOf(TaskKey key) const {
  const auto found = state_->knowledge.tasks().find(key);
  return found == state_->knowledge.tasks().end() ? NoPrograms() : found->second.answers.programs();
}

std::vector<Pricing> Learner::Pricings(TaskKey key, uint64_t steps, Pass pass) const {
  return state_->CurrentPricer().Pricings(key, steps, pass);
}

const Knowledge& Learner::knowledge() const { return state_->knowledge; }

LearningOptions Learner::options() const { return state_->options; }

uint64_t Learner::version() const { return state_->knowledge.summary().version; }

bool Learner::IsFrozen(TaskKey key) const {
  return state_->knowledge.tasks().at(key).answers.frozen();
}

bool Learner::DeservesPass(TaskKey key, uint64_t version) const {
  return version != state_->knowledge.summary().version &&
         state_->CurrentPricer().DeservesPass(key);
}

std::shared_ptr<const PriceList> Learner::prices() const { return state_->knowledge.prices(); }

Changes Learner::Absorb(TaskKey key, std::vector<Candidate> found, const PriceList& judged_by,
                        uint32_t sweep) {
  Changes changes;
  if (found.empty() || !state_->knowledge.tasks().contains(key)) return changes;
  state_->EditTask(key, [&](KnownTask& known) {
    const std::shared_ptr<const BestPrograms> before = known.answers.programs();
    if (!AddPrograms(state_->knowledge, state_->former_names, known.answers, std::move(found),
                     judged_by))
      return;
    changes.tasks = {key};

    const Candidate* best = known.answers.best();
    if (best == nullptr ||
        (before->best() != nullptr && !Better(best->verdict, before->best()->verdict))) {
      return;
    }
    changes.improved = {key};
    known.answers.Date(before->best() == nullptr ? sweep : before->solved_sweep, sweep);
  });
  return changes;
}

std::shared_ptr<Promotion> Learner::PlanPromotion() const {
  const State& state = *state_;
  const LearningOptions& options = state.options;
  if (options.frozen || !(options.reuse || options.mining || options.weights)) return nullptr;
  const bool switched = options != state.knowledge.summary().learnt_with &&
                        !state.knowledge.library().entries().empty();
  const int mistake_bits = options.weights ? state.totals.MistakeBits() : kMistakeBits;
  if (state.totals.fresh == 0 && !switched &&
      mistake_bits == state.knowledge.summary().mistake_bits)
    return nullptr;
  return std::make_shared<Promotion>(state.knowledge, options, mistake_bits, state.generation);
}

Changes Learner::Apply(Promotion& promotion, uint32_t sweep) {
  if (promotion.generation() != state_->generation) return {};
  Knowledge next = std::move(promotion).Merge(state_->knowledge, state_->former_names);
  for (const uint64_t id : MinedOnlyIn(next.library(), state_->knowledge.library()))
    next.library().Edit(id).sweep = sweep;
  return state_->Replace(std::move(next));
}

std::shared_ptr<const Catalogue> Learner::catalogue() const {
  if (state_->catalogue == nullptr) {
    state_->catalogue =
        std::make_shared<const Catalogue>(MakeCatalogue(state_->knowledge, state_->pins));
  }
  return state_->catalogue;
}

double Learner::description_bits() const { return state_->totals.bits; }

size_t Learner::program_count() const { return state_->totals.programs; }

const Scope& Learner::scope() const { return state_->knowledge.library().scope(); }

std::vector<Record> Learner::TakeRecords() {
  return state_->unsaved.Take(state_->knowledge, state_->pins);
}

}  // namespace levin
