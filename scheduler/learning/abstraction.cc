#include "scheduler/learning/abstraction.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/learning/catalogue.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/generalisation.h"
#include "scheduler/learning/mining/mining.h"
#include "scheduler/learning/naming.h"
#include "scheduler/learning/relinker.h"
#include "scheduler/learning/shared_parts.h"
#include "scheduler/search/joint/parts.h"

namespace levin {
namespace {

constexpr size_t kMaxMinedTasks = 256;
constexpr size_t kMostGeneralisations = 1000;
// What an output must say, beyond the literals of its program, for one example to be evidence.
constexpr double kLargeOutputBits = 16;
constexpr MiningOptions kMining = {.max_abstractions = 8,
                                   .max_arity = 3,
                                   .call_bits = kLeastCallBits,
                                   .reached_bits = 4,
                                   .steps = 2'000'000};

// Programs on their way through the miner, and where each group came from.
struct MiningBatch {
  void AddTask(KnownTask& known) {
    const Task& task = *known.answers.task();
    TaskPrograms group{UnobservedType(task), {}};
    for (const Candidate& kept : known.answers.programs()->programs)
      group.programs.push_back(Unobserved(task, kept.program));
    groups.push_back(std::move(group));
    tasks.push_back(&known);
  }

  // The groups of `tasks` come first, and then those of `entries`.
  std::vector<TaskPrograms> groups;
  std::vector<KnownTask*> tasks;
  std::vector<FunctionPtr> entries;
};

bool HasPrograms(const KnownTask& known) {
  return known.answers.task() != nullptr && known.answers.best() != nullptr;
}

// Flukes have patterns of their own. But a program that works out a large output exactly is no
// fluke, however little one example says of other inputs, unless it only spells the output. With
// several examples it would be convincing, had it not a case for each.
bool IsEvidence(const Answers& answers) {
  if (answers.programs()->convincing()) return true;
  if (!answers.programs()->exact() || answers.task()->examples.size() > 1) return false;
  double spelt = 0;
  Walk(answers.best()->program, [&](const Term& node) {
    if (node.kind() == Term::Kind::kLiteral)
      spelt += LiteralBits(node.literal().value(), node.literal_type());
  });
  const Task& task = *answers.task();
  return std::ranges::any_of(task.examples, [&](const Example& example) {
    return LiteralBits(example.output.value(), task.type.result()) >= spelt + kLargeOutputBits;
  });
}

// A hash of the set of built-ins that a program calls, itself or through the patterns that it uses.
uint64_t KindOf(const Term& program) {
  std::set<uint64_t> symbols;
  const auto add = [&](const Term& node) {
    if (node.kind() == Term::Kind::kCall && !node.function()->is_defined())
      symbols.insert(node.function()->symbol());
  };
  Walk(program, add);
  for (const FunctionPtr& callee : AllCallees(program)) Walk(callee->code(), add);
  return std::accumulate(symbols.begin(), symbols.end(), uint64_t{0}, Mix);
}

// Tasks that share an entry count once, or a bank's repeats would look like a pattern. Nor is
// a disputed solution mined, since its callers would get round the price.
std::vector<TaskKey> SampleTasks(const Knowledge& knowledge, std::span<const TaskKey> recent) {
  const absl::flat_hash_set<TaskKey> is_recent(recent.begin(), recent.end());
  std::vector<std::tuple<size_t, bool, uint64_t, TaskKey>> order;
  for (const auto& [key, known] : knowledge.tasks()) {
    if (HasPrograms(known) && IsEvidence(known.answers) && knowledge.OwnsEntry(key) &&
        knowledge.library().Find(known.entry)->disputed_bits == 0) {
      order.emplace_back(0, !is_recent.contains(key), Mix(knowledge.summary().version, key), key);
    }
  }
  std::ranges::sort(order);
  // The kinds of program take turns, or the commonest would fill the sample.
  absl::flat_hash_map<uint64_t, size_t> turns;
  for (auto& [turn, old, shuffle, key] : order)
    turn = turns[KindOf(knowledge.tasks().at(key).answers.best()->program)]++;
  std::ranges::sort(order);
  order.resize(std::min(order.size(), kMaxMinedTasks));
  std::vector<TaskKey> keys;
  keys.reserve(order.size());
  for (const auto& [turn, old, shuffle, key] : order) keys.push_back(key);
  std::ranges::sort(keys);
  return keys;
}

// Later abstractions may shorten earlier ones, and solutions whose tasks are gone. A guess that has
// been superseded is evidence of nothing.
void AddEntriesWithoutTasks(const Knowledge& knowledge, MiningBatch& batch) {
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (!entry.retired && !entry.is_old_version() &&
        entry.origin != LibraryEntry::Origin::kDefined && entry.function->arity() > 0 &&
        !knowledge.tasks().contains(entry.task)) {
      batch.entries.push_back(entry.function);
    }
  }
  std::ranges::sort(batch.entries, {}, &Function::id);
  batch.entries.resize(std::min(batch.entries.size(), kMaxMinedTasks));
  for (const FunctionPtr& function : batch.entries) {
    batch.groups.push_back({Ground(function->type()), {function->code()}});
  }
}

// A program that is wholly an abstraction shows that code, rather than a call of it.
Term Spelt(const Term& program) {
  const FunctionPtr delegate = Delegate(program);
  return delegate != nullptr && program == Term::Reference(delegate) ? delegate->code() : program;
}

void TakeRewrites(const PriceList& prices, std::span<KnownTask* const> tasks,
                  std::span<const TaskPrograms> rewritten) {
  for (size_t i = 0; i < tasks.size(); ++i) {
    Answers& answers = tasks[i]->answers;
    auto next = rewritten[i].programs.begin();
    answers.Revise([&](const Candidate& earlier) {
      const Term& program = *next++;
      const Task& task = *answers.task();
      if (prices.Bits(program) >= prices.Bits(Unobserved(task, earlier.program))) return earlier;
      return answers.Rewrite(earlier, Observed(task, Spelt(program)), prices).value_or(earlier);
    });
  }
}

void RewriteTasks(Knowledge& knowledge, std::span<const FunctionPtr> functions,
                  absl::FunctionRef<bool(TaskKey, const KnownTask&)> chosen) {
  if (functions.empty()) return;
  MiningBatch batch;
  for (auto& [key, known] : knowledge.tasks()) {
    if (HasPrograms(known) && chosen(key, known)) batch.AddTask(known);
  }
  TakeRewrites(*knowledge.prices(), batch.tasks,
               RewriteWith(functions, batch.groups, *knowledge.prices()));
}

void AddMined(Library& library, const FunctionPtr& function) {
  if (library.Find(function->id()) == nullptr) {
    library.Add({.function = function,
                 .names = {NameForMined(library, function)},
                 .behaviour = Fingerprint(function)});
  }
  LibraryEntry& entry = library.Edit(function->id());
  if (entry.origin == LibraryEntry::Origin::kDefined) return;
  entry.origin = LibraryEntry::Origin::kMined;
  entry.retired = false;
}

// The built-ins that the search has, or has something like.
absl::flat_hash_set<uint64_t> RolesFilled(const Knowledge& knowledge) {
  absl::flat_hash_set<uint64_t> roles;
  const auto add = [&](const FunctionPtr& function) {
    if (const auto role = RoleOf(function)) roles.insert(role->builtin->symbol());
  };
  for (const auto& [function, bits] : knowledge.background().vocabulary.functions) add(function);
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (!entry.retired && !entry.is_old_version() && entry.origin != LibraryEntry::Origin::kDefined)
      add(entry.function);
  }
  return roles;
}

// `program` without the mined entries that are mere patterns, which would hide what it is.
Term Unpatterned(const Knowledge& knowledge, const Term& program) {
  return Inline(program, [&](const Function& callee) {
    const LibraryEntry& entry = *knowledge.library().Find(callee.id());
    return entry.origin == LibraryEntry::Origin::kMined && entry.task == 0 &&
           !SureRoleOf(entry.function);
  });
}

// Adds `function` if calling it in `form`, which behaves like the task's best program, pays for it.
bool TryRole(Knowledge& knowledge, KnownTask& known, const Term& form,
             const FunctionPtr& function) {
  Vocabulary vocabulary = knowledge.PricedEntries();
  vocabulary.functions.insert(vocabulary.functions.begin(), {function, MinedCallBits(function)});
  const PriceList prices(vocabulary);
  const TaskPrograms group{known.answers.task()->type, {form}};
  const Term program = RewriteWith({{function}}, {{group}}, prices).front().programs.front();
  const Candidate best = *known.answers.best();
  const double bits = prices.Bits(program);
  if (Spelt(program) != program || bits >= prices.Bits(best.program) ||
      bits + DefinitionBits(function, prices) >=
          prices.Bits(Unpatterned(knowledge, best.program))) {
    return false;
  }
  AddMined(knowledge.library(), function);
  knowledge.Reprice();
  known.answers.Revise([&](const Candidate& earlier) {
    if (earlier.program != best.program) return earlier;
    return known.answers.Rewrite(earlier, program, *knowledge.prices()).value_or(earlier);
  });
  return true;
}

// The best program, and its mirror image if the search could have written that.
std::vector<Term> FormsOf(const Knowledge& knowledge, const KnownTask& known) {
  const Term program = Unpatterned(knowledge, known.answers.best()->program);
  const bool can_negate =
      std::ranges::count(knowledge.background().vocabulary.functions, FindBuiltin("not"),
                         &Vocabulary::PricedFunction::function) != 0;
  if (!can_negate || Mirrored(program) == program) return {program};
  return {program, Mirrored(program)};
}

}  // namespace

void UseAbstractions(Knowledge& knowledge) {
  std::vector<FunctionPtr> functions;
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (entry.origin == LibraryEntry::Origin::kMined && !entry.retired) {
      functions.push_back(entry.function);
    }
  }
  RewriteTasks(knowledge, functions,
               [](TaskKey, const KnownTask& known) { return known.answers.fresh(); });
}

bool RecogniseRoles(Knowledge& knowledge, std::span<const TaskKey> recent,
                    const Checkpoint& checkpoint) {
  // A background that has most of the built-ins leaves little to recognise.
  if (2 * knowledge.background().vocabulary.functions.size() > Builtins().size()) return true;
  absl::flat_hash_set<uint64_t> roles = RolesFilled(knowledge);
  absl::flat_hash_set<uint64_t> tried;
  std::vector<FunctionPtr> added;
  for (const TaskKey key : recent) {
    KnownTask& known = knowledge.tasks().at(key);
    if (!HasPrograms(known) || !known.answers.programs()->convincing() ||
        tried.size() > kMostGeneralisations)
      continue;
    if (!checkpoint()) return false;
    for (const Term& form : FormsOf(knowledge, known)) {
      for (const FunctionPtr& function : Generalisations(form)) {
        const FunctionPtr role =
            tried.insert(function->id()).second ? SureRoleOf(function) : nullptr;
        if (role && !roles.contains(role->symbol()) && TryRole(knowledge, known, form, function)) {
          roles.insert(role->symbol());
          added.push_back(function);
        }
      }
    }
  }
  RewriteTasks(knowledge, added, [](TaskKey, const KnownTask&) { return true; });
  return true;
}

void AdmitSharedParts(Knowledge& knowledge) {
  const std::vector<FunctionPtr> parts = SharedParts(knowledge);
  for (const FunctionPtr& part : parts) AddMined(knowledge.library(), part);
  knowledge.Reprice();
  RewriteTasks(knowledge, parts, [](TaskKey, const KnownTask& known) {
    return Contains(known.answers.best()->program.body(), Term::Kind::kLambda);
  });
}

bool MineLibrary(Knowledge& knowledge, std::span<const TaskKey> recent,
                 const Checkpoint& checkpoint) {
  const std::vector<TaskKey> sample = SampleTasks(knowledge, recent);
  MiningBatch batch;
  for (const TaskKey key : sample) batch.AddTask(knowledge.tasks().at(key));
  AddEntriesWithoutTasks(knowledge, batch);
  const std::optional<MiningResult> result =
      MineAbstractions(batch.groups, *knowledge.prices(), kMining, checkpoint);
  if (!result) return false;
  if (result->abstractions.empty()) return true;

  std::vector<FunctionPtr> functions;
  for (const MinedAbstraction& abstraction : result->abstractions) {
    AddMined(knowledge.library(), abstraction.function);
    functions.push_back(abstraction.function);
  }
  knowledge.Reprice();
  TakeRewrites(*knowledge.prices(), batch.tasks, result->tasks);
  RewriteTasks(knowledge, functions, [&](TaskKey key, const KnownTask&) {
    return !std::ranges::binary_search(sample, key);
  });

  Relinker relinker;
  for (size_t i = 0; i < batch.entries.size(); ++i) {
    const Function& entry = *batch.entries[i];
    const Term& code = result->tasks[batch.tasks.size() + i].programs.front();
    if (code != entry.code() && TryInferType(code, entry.type()) == entry.type()) {
      relinker.Forward(entry.id(), Function::Define(Spelt(code), entry.type()));
    }
  }
  std::move(relinker).Apply(knowledge);
  return true;
}

void RetireUnpaying(Knowledge& knowledge) {
  const std::vector<Catalogue::Usage> usage = MeasureUsage(knowledge);
  Relinker relinker;
  // An entry that a dissolved one calls gains uses, so it is judged again next time.
  absl::flat_hash_set<uint64_t> spared;
  for (size_t i = usage.size(); i-- > 0;) {
    const LibraryEntry& entry = knowledge.library().entries()[i];
    const uint64_t id = entry.function->id();
    if (entry.origin != LibraryEntry::Origin::kMined || entry.retired || entry.task != 0 ||
        usage[i].saved_bits > 0 || spared.contains(id)) {
      continue;
    }
    relinker.Dissolve(id);
    knowledge.library().Edit(id).retired = true;
    for (const FunctionPtr& callee : Callees(entry.function->code())) spared.insert(callee->id());
  }
  std::move(relinker).Apply(knowledge);
}

}  // namespace levin
