#include "scheduler/learning/learner.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "scheduler/learning/adoption.h"
#include "scheduler/learning/arrivals.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/problem_names.h"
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

// Gives a task its examples, and judges what has waited for them.
void Attach(const Knowledge& knowledge, KnownTask& known, std::shared_ptr<const Task> task) {
  if (known.task != nullptr || task == nullptr) return;
  known.task = std::move(task);
  known.sketch = known.task->sketch ? known.task->sketch->hash() : 0;
  known.traits = TraitsOf(*known.task);
  if (!std::exchange(known.unjudged, false)) return;
  std::vector<Candidate> programs;
  for (const Candidate& earlier : known.best_programs->Candidates()) {
    if (TryInferType(earlier.program, known.task->type))
      programs.push_back(Rejudge(knowledge, known, earlier, earlier.program));
  }
  SetPrograms(known, std::move(programs));
}

void SetProblem(const Library& library, KnownTask& known, const std::string& id,
                const std::string& wanted, ProblemName::State state) {
  ProblemName& name = known.problems[id];
  if (name.wanted != wanted) name = {wanted, ""};
  name.state = state;
  if (state == ProblemName::State::kPresent && known.best_programs->best() != nullptr &&
      !HasName(library, known, name)) {
    known.fresh = true;
  }
}

// Takes over the best program of `version`, if it fits as well as it did there.
void Inherit(const Knowledge& knowledge, KnownTask& known, const KnownTask& version) {
  const Candidate* best = version.best_programs->best();
  if (best == nullptr || known.best_programs->best() != nullptr ||
      (known.sketch != 0 && known.sketch != version.sketch) ||
      !TryInferType(best->program, known.task->type)) {
    return;
  }
  Candidate candidate = Rejudge(knowledge, known, *best, best->program);
  if (!FitsAsWell(candidate.verdict, best->verdict)) return;
  SetPrograms(known, {std::move(candidate)});
  Date(known, version.best_programs->solved_sweep, version.best_programs->improved_sweep);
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
      : options(options), knowledge(ReadRecords(records)), pins(ReadPins(records)) {
    for (const auto& [key, known] : knowledge.tasks) {
      for (const auto& [id, name] : known.problems) versions[id].push_back(key);
    }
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
      if (known.best_programs != earlier.best_programs || known.entry != earlier.entry ||
          known.fresh != earlier.fresh || known.problems != earlier.problems ||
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

  // Notes that a task is about to go.
  void Unlist(TaskKey key) {
    const auto found = knowledge.tasks.find(key);
    if (found == knowledge.tasks.end()) return;
    for (const auto& [id, name] : found->second.problems) std::erase(versions[id], key);
    unsaved_tasks.insert(key);
    catalogue = nullptr;
  }

  // The entries that a search on the task may not call: those that rest on its own solutions.
  absl::flat_hash_set<uint64_t> Barred(TaskKey key) const {
    std::vector<uint64_t> own;
    const auto add = [&](TaskKey owner) {
      const auto found = solutions.find(owner);
      if (found != solutions.end()) std::ranges::copy(found->second, std::back_inserter(own));
    };
    add(key);
    std::ranges::for_each(knowledge.tasks.at(key).other_versions, add);
    const std::vector<uint64_t> barred = knowledge.library.Dependents(own);
    return {barred.begin(), barred.end()};
  }

  Pricer& CurrentPricer() {
    if (!pricer) pricer.emplace(PlainVocabulary(knowledge), knowledge.library, options);
    return *pricer;
  }

  LearningOptions options;
  Knowledge knowledge;
  Pins pins;
  // The tasks that each problem has had, the latest last.
  absl::flat_hash_map<std::string, std::vector<TaskKey>> versions;
  // The entries that are or were each task's solution.
  absl::flat_hash_map<TaskKey, std::vector<uint64_t>> solutions;
  FormerNames former_names;
  // Counts the changes of the library.
  uint64_t generation = 0;
  Totals totals;
  std::optional<Pricer> pricer;
  std::shared_ptr<const Catalogue> catalogue;

  // What TakeRecords has yet to report: the library as it last saw it, if that has changed since.
  std::optional<Library> saved_library;
  bool rebased = false;
  std::set<TaskKey> unsaved_tasks;
  std::set<std::string> unsaved_pins;

 private:
  void Recount() {
    totals = {};
    for (const auto& [key, known] : knowledge.tasks) totals.Count(known, 1);
    solutions.clear();
    for (const LibraryEntry& entry : knowledge.library.entries()) {
      const TaskKey owner = IsSuperseded(entry) ? entry.former_task : entry.task;
      if (owner != 0) solutions[owner].push_back(entry.function->id());
      const bool is_called_version = IsSuperseded(entry) && !entry.retired;
      if (is_called_version || (IsCurrentMined(&entry) && !knowledge.tasks.contains(entry.task))) {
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
  state_->rebased = true;
  return state_->Replace(std::move(next));
}

Changes Learner::Import(std::span<const Record> records) {
  Knowledge next = state_->knowledge;
  if (!ImportLibrary(next, ReadRecords(records).library)) return {};
  return state_->Replace(std::move(next));
}

TaskKey Learner::AddProblem(std::shared_ptr<const Task> task, const std::string& id,
                            std::string_view name) {
  const TaskKey key = Hash(*task);
  Knowledge& knowledge = state_->knowledge;
  std::vector<TaskKey>& versions = state_->versions[id];
  const bool is_new = std::erase(versions, key) == 0;
  for (const TaskKey version : versions) {
    state_->EditTask(version, [&](KnownTask& known) {
      known.problems.at(id).state = ProblemName::State::kEdited;
    });
  }
  state_->EditTask(key, [&](KnownTask& known) {
    if (known.unjudged || (is_new && known.best_programs != NoPrograms()))
      state_->unsaved_tasks.insert(key);
    Attach(knowledge, known, std::move(task));
    SetProblem(knowledge.library, known, id, ToValidName(name), ProblemName::State::kPresent);
    for (const TaskKey version : std::views::reverse(versions)) {
      known.other_versions.insert(version);
      Inherit(knowledge, known, knowledge.tasks.at(version));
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
  if (!knowledge.tasks.contains(key)) return {};
  state_->Unlist(key);
  Changes changes;
  if (OwnEntry(knowledge, key) == nullptr) {
    state_->totals.Count(knowledge.tasks.extract(key).mapped(), -1);
  } else {
    Knowledge next = knowledge;
    DropTask(next, key);
    PassOnSharedEntries(next);
    SettleRetirement(next, false);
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
  for (const TaskKey key : erasure.tasks) state_->Unlist(key);
  for (const std::string& id : erasure.ids) {
    Unpin(id);
    std::erase_if(state_->versions[id], [&](TaskKey key) {
      return !next.tasks.contains(key) || !next.tasks.at(key).problems.contains(id);
    });
  }
  erasure.changes = state_->Replace(std::move(next));
  erasure.changes.retired.clear();
  return erasure;
}

void Learner::Pin(const std::string& id, TaskKey key) {
  if (state_->pins.contains(id)) return;
  const KnownTask& known = state_->knowledge.tasks.at(key);
  const Candidate* best = known.best_programs->best();
  if (best == nullptr) throw InputError(fmt::format("{} has no program to pin", id));
  state_->pins[id] = Function::Define(best->program, known.task->type);
  state_->unsaved_pins.insert(id);
  state_->catalogue = nullptr;
}

bool Learner::Unpin(const std::string& id) {
  if (state_->pins.erase(id) == 0) return false;
  state_->unsaved_pins.insert(id);
  state_->catalogue = nullptr;
  return true;
}

Changes Learner::Rename(const std::string& from, const std::string& to) {
  Knowledge next = state_->knowledge;
  RenameEntry(next, from, to);
  return state_->Replace(std::move(next));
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
  std::vector<Pricing> pricings =
      state_->CurrentPricer().Share(known.traits, steps, pass, state_->Barred(key));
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
  for (const auto& [key, planned] : promotion.best_programs) {
    if (!current.tasks.contains(key)) DropTask(next, key);
  }
  for (const auto& [key, known] : current.tasks) {
    KnownTask& updated = next.tasks[key];
    Attach(next, updated, known.task);
    updated.other_versions = known.other_versions;
    for (const auto& [id, name] : known.problems)
      SetProblem(next.library, updated, id, name.wanted, name.state);
    const auto planned = promotion.best_programs.try_emplace(key, NoPrograms()).first->second;
    if (planned == known.best_programs) continue;
    std::vector<Candidate> news;
    std::ranges::copy_if(known.best_programs->Candidates(), std::back_inserter(news),
                         [&](const Candidate& one) { return !planned->Has(one.program); });
    AddPrograms(next, state_->former_names, updated, std::move(news), *current.prices);
    Date(updated, known.best_programs->solved_sweep, known.best_programs->improved_sweep);
  }
  for (const uint64_t id : MinedOnlyIn(next.library, current.library))
    next.library.Edit(id).sweep = sweep;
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

const Scope& Learner::scope() const { return state_->knowledge.library.scope(); }

std::vector<Record> Learner::TakeRecords() {
  State& state = *state_;
  std::vector<Record> records;
  if (const std::optional<Library> saved = std::exchange(state.saved_library, std::nullopt)) {
    records = LibraryRecords(*saved, state.knowledge, std::exchange(state.rebased, false));
    records.push_back(SummaryRecord(state.knowledge));
  }
  for (const TaskKey key : std::exchange(state.unsaved_tasks, {})) {
    records.push_back(TaskRecord(state.knowledge, key));
  }
  for (const std::string& id : std::exchange(state.unsaved_pins, {}))
    records.push_back(PinRecord(id, catalogue()->PinOf(id)));
  return records;
}

}  // namespace levin
