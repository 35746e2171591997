#include "scheduler/learning/erasure.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/learning/guide/guide.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/learning/relinker.h"

namespace levin {
namespace {

// A literal that costs less to spell than this turns up by chance, and tells nothing.
constexpr double kTellingLiteralBits = 14;

class Eraser {
 public:
  explicit Eraser(Knowledge& knowledge) : knowledge_(knowledge), library_(knowledge.library()) {}

  // Returns whether anything was known of the problem.
  bool MarkProblem(const std::string& id, std::set<TaskKey> tasks) {
    for (auto& [key, known] : knowledge_.tasks()) {
      const auto problem = known.problems.extract(id);
      if (problem.empty()) continue;
      if (problem.mapped().state == ProblemName::State::kPresent) Refuse(id, id);
      tasks.insert(key);
      if (!known.HasName(library_, problem.mapped())) continue;
      erased_.names.insert(problem.mapped().given);
      library_.Release(problem.mapped().given);
    }
    for (const TaskKey key : tasks) MarkTask(key);
    if (!tasks.empty()) erased_.ids.insert(id);
    return !tasks.empty();
  }

  void MarkFunction(const std::string& name) {
    const LibraryEntry* entry = library_.Find(name);
    if (entry == nullptr) return;
    if (knowledge_.summary().defined.contains(entry->name()))
      throw InputError(fmt::format("levin.yaml defines {}: remove it from there first", name));
    const uint64_t function = entry->function->id();
    entries_.insert(function);
    for (const auto& [key, known] : knowledge_.tasks()) {
      if (known.entry != function) continue;
      for (const auto& [id, problem] : known.problems) {
        if (problem.state != ProblemName::State::kDeleted) Refuse(name, id);
      }
      MarkTask(key);
      for (const auto& [id, problem] : known.problems) erased_.ids.insert(id);
    }
    // The problems that it solved have their earlier versions too.
    for (const std::string& id : std::set(erased_.ids)) MarkProblem(id, {});
  }

  Erased Run() && {
    MarkEntries();
    for (const TaskKey key : erased_.tasks) knowledge_.tasks().erase(key);
    const std::vector<uint64_t> marked(entries_.begin(), entries_.end());
    for (const uint64_t id : library_.Dependents(marked)) traces_.insert(id);
    for (auto& [key, known] : knowledge_.tasks()) DropTraces(known);

    const Library before = library_;
    Relinker relinker;
    for (const uint64_t id : entries_) {
      relinker.Dissolve(id);
      Discard(id);
    }
    DiscardUnusedPatterns();
    std::move(relinker).Apply(knowledge_);
    knowledge_.SettleRetirement(false);
    knowledge_.SetGuide({});
    for (const LibraryEntry& entry : before.entries()) {
      if (library_.Find(entry.name()) == nullptr)
        erased_.names.insert(entry.names.begin(), entry.names.end());
    }
    return std::move(erased_);
  }

 private:
  [[noreturn]] static void Refuse(const std::string& word, const std::string& id) {
    throw InputError(fmt::format("cannot forget {} while the file of {} is there", word, id));
  }

  // A task that a present problem shares is that problem's data too.
  void MarkTask(TaskKey key) {
    if (knowledge_.IsPresent(key)) return;
    erased_.tasks.insert(key);
    const auto found = knowledge_.tasks().find(key);
    if (found == knowledge_.tasks().end()) return;
    for (const auto& [id, name] : found->second.problems) {
      if (name.state == ProblemName::State::kDeleted) erased_.ids.insert(id);
    }
    for (const Candidate& candidate : found->second.answers.programs()->Candidates())
      NoteTraces(candidate.program);
  }

  void MarkEntries() {
    for (const LibraryEntry& entry : library_.entries()) {
      if (erased_.tasks.contains(entry.task) || erased_.tasks.contains(entry.former_task))
        entries_.insert(entry.function->id());
      if (entries_.contains(entry.function->id())) NoteTraces(entry.function->code());
    }
  }

  void NoteTraces(const Term& program) {
    Walk(program, [&](const Term& node) {
      if (node.kind() == Term::Kind::kCall && node.function()->is_defined())
        called_.push_back(node.function()->id());
      if (node.kind() == Term::Kind::kLiteral &&
          knowledge_.prices()->Bits(node) >= kTellingLiteralBits) {
        traces_.insert(node.hash());
      }
    });
  }

  bool ShowsTrace(const Term& program) const {
    bool shows = false;
    Walk(program, [&](const Term& node) {
      const bool is_call = node.kind() == Term::Kind::kCall;
      shows = shows || traces_.contains(is_call ? node.function()->id() : node.hash());
    });
    return shows;
  }

  void DropTraces(KnownTask& known) const {
    known.answers.Revise([&](const Candidate& candidate) {
      const bool stays = &candidate == known.answers.best() || !ShowsTrace(candidate.program);
      return stays ? std::optional(candidate) : std::nullopt;
    });
    if (!entries_.contains(known.entry)) return;
    // It shared the entry, and will get one of its own.
    known.entry = 0;
    known.answers.set_fresh(true);
  }

  // As an old version, it goes once nothing calls it.
  void Discard(uint64_t id) {
    LibraryEntry& entry = library_.Edit(id);
    entry.origin = LibraryEntry::Origin::kSolution;
    entry.task = entry.former_task = 0;
  }

  // A mined entry may hold the data of any problem that it was mined from.
  void DiscardUnusedPatterns() {
    std::vector<uint64_t> wanted;
    for (const auto& [key, known] : knowledge_.tasks()) {
      if (known.answers.best() == nullptr) continue;
      for (const FunctionPtr& callee : Callees(known.answers.best()->program))
        wanted.push_back(callee->id());
    }
    const std::vector<uint64_t> used = library_.Dependencies(wanted);
    const std::vector<uint64_t> suspect = library_.Dependencies(called_);
    for (const LibraryEntry& entry : library_.entries()) {
      const uint64_t id = entry.function->id();
      if (entry.origin == LibraryEntry::Origin::kMined && entry.task == 0 &&
          std::ranges::count(used, id) == 0 &&
          (entry.retired || std::ranges::count(suspect, id) != 0)) {
        Discard(id);
      }
    }
  }

  Knowledge& knowledge_;
  Library& library_;
  Erased erased_;
  // The entries to erase, and what they and the erased programs call.
  std::set<uint64_t> entries_;
  std::vector<uint64_t> called_;
  // The hashes of their literals, and the ids of the entries that rest on them.
  absl::flat_hash_set<uint64_t> traces_;
};

}  // namespace

Erased Erase(Knowledge& knowledge, const std::string& word, std::set<TaskKey> tasks) {
  Eraser eraser(knowledge);
  if (!eraser.MarkProblem(word, std::move(tasks))) {
    if (knowledge.library().Find(word) == nullptr) return {};
    eraser.MarkFunction(word);
  }
  return std::move(eraser).Run();
}

}  // namespace levin
