#include "scheduler/learning/knowledge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpreter/behaviour.h"
#include "scheduler/learning/description.h"
#include "scheduler/learning/guide/guide.h"

namespace levin {

bool KnownTask::present() const {
  return std::ranges::any_of(problems, [](const auto& problem) {
    return problem.second.state == ProblemName::State::kPresent;
  });
}

bool KnownTask::HasName(const Library& library, const ProblemName& name) const {
  const LibraryEntry* named = library.Find(name.given);
  return named != nullptr && named->function->id() == entry;
}

void KnownTask::SetProblem(const Library& library, const std::string& id, const std::string& wanted,
                           ProblemName::State state) {
  ProblemName& name = problems[id];
  if (name.wanted != wanted) name = {wanted, ""};
  name.state = state;
  if (state == ProblemName::State::kPresent && answers.best() != nullptr && !HasName(library, name))
    answers.set_fresh(true);
}

Knowledge::Knowledge(Background background, Library library, Tasks tasks, Summary summary,
                     Guide guide)
    : background_(std::make_shared<const Background>(std::move(background))),
      library_(std::move(library)),
      tasks_(std::move(tasks)),
      summary_(std::move(summary)) {
  SetGuide(std::move(guide));
  Reprice();
}

Vocabulary Knowledge::PlainVocabulary() const {
  Vocabulary vocabulary = background_->vocabulary;
  vocabulary.mistake_rate = std::exp2(-summary_.mistake_bits);
  return vocabulary;
}

Vocabulary Knowledge::PricedEntries() const {
  Vocabulary vocabulary = PlainVocabulary();
  for (const LibraryEntry& entry : library_.entries()) {
    if (entry.origin == LibraryEntry::Origin::kDefined) continue;
    vocabulary.functions.push_back({entry.function, CallBits(entry, library_.entries().size())});
  }
  return vocabulary;
}

void Knowledge::Reprice() {
  PriceList prices(PricedEntries());
  for (const LibraryEntry& entry : library_.entries()) {
    if (entry.origin != LibraryEntry::Origin::kDefined)
      prices.NoteLearned(*entry.function, entry.origin == LibraryEntry::Origin::kSolution);
  }
  prices_ = std::make_shared<const PriceList>(std::move(prices));
}

bool Knowledge::OwnsEntry(TaskKey key) const {
  const LibraryEntry* entry = library_.Find(tasks_.at(key).entry);
  return entry != nullptr && entry->task == key;
}

void Knowledge::Disown(TaskKey key, TaskKey heir) {
  if (OwnsEntry(key)) {
    LibraryEntry& entry = library_.Edit(tasks_.at(key).entry);
    entry.task = 0;
    entry.former_task = heir;
    // A wrong guess stays one even if it was also mined. If it is a real pattern it is mined again.
    if (!SureRoleOf(entry.function)) entry.origin = LibraryEntry::Origin::kSolution;
  }
  tasks_.at(key).entry = 0;
}

void Knowledge::SettleRetirement(bool reuse) {
  std::vector<uint64_t> wanted;
  for (const Background::Definition& definition : background_->definitions) {
    wanted.push_back(definition.function->id());
  }
  for (const auto& [key, known] : tasks_) {
    const Candidate* best = known.answers.best();
    if (best == nullptr) continue;
    for (const FunctionPtr& callee : Callees(best->program)) wanted.push_back(callee->id());
  }
  for (const LibraryEntry& entry : library_.entries()) {
    if (entry.retired ? entry.task != 0 && reuse
                      : entry.task != 0 || entry.origin == LibraryEntry::Origin::kMined) {
      wanted.push_back(entry.function->id());
    }
  }
  for (const LibraryEntry& entry : library_.entries())
    library_.Edit(entry.function->id()).retired = true;
  for (const uint64_t id : library_.Dependencies(wanted)) library_.Edit(id).retired = false;
  DropUncalled();
  Reprice();
}

void Knowledge::DropUncalled() {
  std::vector<uint64_t> kept;
  for (const LibraryEntry& entry : library_.entries()) {
    const bool is_learnt =
        entry.origin != LibraryEntry::Origin::kDefined && !entry.is_old_version();
    if (is_learnt || !entry.retired) kept.push_back(entry.function->id());
  }
  for (const auto& [key, known] : tasks_) {
    if (known.entry != 0) kept.push_back(known.entry);
    for (const Candidate& candidate : known.answers.programs()->Candidates()) {
      for (const FunctionPtr& callee : Callees(candidate.program)) kept.push_back(callee->id());
    }
  }
  library_ = library_.Only(kept);
}

void Knowledge::SetGuide(Guide guide) { guide_ = std::make_shared<const Guide>(std::move(guide)); }

void Knowledge::NotePromotion(LearningOptions options, bool added_entries) {
  if (std::exchange(summary_.learnt_with, options) != options || added_entries) ++summary_.version;
}

}  // namespace levin
