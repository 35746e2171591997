#include "scheduler/learning/problem_names.h"

#include <algorithm>
#include <utility>

#include "fmt/core.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

bool WantsName(const ProblemName& name) {
  return name.state != ProblemName::State::kEdited || !name.given.empty();
}

}  // namespace

NameGranter::NameGranter(Knowledge& knowledge)
    : knowledge_(knowledge), library_(knowledge.library()) {
  for (const auto& [key, known] : knowledge.tasks()) {
    for (const auto& [id, name] : known.problems) {
      if (name.state != ProblemName::State::kDeleted && known.HasName(library_, name))
        holders_[name.given] = id;
    }
  }
}

bool NameGranter::IsWanted(const KnownTask& known) {
  return std::ranges::any_of(known.problems,
                             [](const auto& problem) { return WantsName(problem.second); });
}

void NameGranter::Grant(TaskKey key, KnownTask& known, const LibraryEntry& entry) {
  known.entry = entry.function->id();
  // Present problems have first choice.
  for (const bool present : {true, false}) {
    for (auto& [id, name] : known.problems) {
      if ((name.state == ProblemName::State::kPresent) == present && WantsName(name))
        GrantTo(id, name, known, entry);
    }
  }
  ReleaseOtherVersions(key, known);
}

void NameGranter::GrantTo(const std::string& id, ProblemName& name, const KnownTask& known,
                          LibraryEntry entry) {
  const bool present = name.state == ProblemName::State::kPresent;
  if (present) {
    std::string inherited = TakeFromOtherVersions(id, known);
    if (name.given.empty()) name.given = std::move(inherited);
  } else if (known.present() && holders_.contains(name.given) && holders_[name.given] != id) {
    // The file has only been moved.
    name.given.clear();
  }
  if (!present && known.present() && name.given.empty()) return;
  name.given = Choose(id, name, known.entry);
  if (!known.HasName(library_, name)) library_.Release(name.given);
  entry.names = {name.given};
  library_.Add(std::move(entry));
  if (!present) return;
  holders_[name.given] = id;
  const LibraryEntry& added = *library_.Find(known.entry);
  if (added.origin != LibraryEntry::Origin::kDefined && !holders_.contains(added.name()))
    library_.Prefer(name.given);
}

std::string NameGranter::Choose(const std::string& id, const ProblemName& name,
                                uint64_t entry) const {
  const auto may_take = [&](const std::string& candidate) {
    const auto problem = holders_.find(candidate);
    if (candidate.empty() || (problem != holders_.end() && problem->second != id)) return false;
    const LibraryEntry* holder = library_.Find(candidate);
    if (holder == nullptr) return library_.scope().Find(candidate) == nullptr;
    if (holder->function->id() == entry) return true;
    if (holder->origin == LibraryEntry::Origin::kDefined) return false;
    return candidate == name.given || (name.state == ProblemName::State::kPresent &&
                                       holder->origin == LibraryEntry::Origin::kSolution &&
                                       !knowledge_.IsPresent(holder->task));
  };
  if (may_take(name.given)) return name.given;
  if (may_take(name.wanted)) return name.wanted;
  const LibraryEntry* own = library_.Find(entry);
  if (own != nullptr && own->name().starts_with(name.wanted + "-") && may_take(own->name()))
    return own->name();
  return library_.FreeName(name.wanted);
}

std::string NameGranter::TakeFromOtherVersions(const std::string& id, const KnownTask& known) {
  std::string taken;
  for (const TaskKey other : known.other_versions) {
    const auto version = knowledge_.tasks().find(other);
    if (version == knowledge_.tasks().end() || !version->second.problems.contains(id)) continue;
    ProblemName& name = version->second.problems.at(id);
    std::string given = std::exchange(name.given, {});
    if (!given.empty() && name.wanted == known.problems.at(id).wanted) taken = std::move(given);
  }
  return taken;
}

void NameGranter::ReleaseOtherVersions(TaskKey key, const KnownTask& known) {
  for (const TaskKey other : known.other_versions) {
    const auto found = knowledge_.tasks().find(other);
    if (found == knowledge_.tasks().end()) continue;
    KnownTask& version = found->second;
    const auto has_name = [&](const auto& problem) {
      return version.HasName(library_, problem.second);
    };
    if (version.present() || std::ranges::any_of(version.problems, has_name)) continue;
    if (version.entry != known.entry) knowledge_.Disown(other, key);
    version.entry = 0;
  }
}

void RenameEntry(Knowledge& knowledge, const std::string& from, const std::string& to) {
  Library& library = knowledge.library();
  const LibraryEntry* entry = library.Find(from);
  if (entry == nullptr) throw InputError(fmt::format("no library function is called {}", from));
  if (knowledge.summary().defined.contains(from))
    throw InputError(fmt::format("levin.yaml defines {}: rename it there", from));
  if (!IsValidName(to)) {
    throw InputError(fmt::format(
        "\"{}\" cannot be a name: it is a number or a keyword, or has a space, bracket or quote",
        to));
  }
  if (library.scope().Find(to) != nullptr && library.Find(to) != entry)
    throw InputError(fmt::format("another function is called {} already", to));

  library.Add({.function = entry->function, .names = {to}});
  library.Prefer(to);
  for (auto& [key, known] : knowledge.tasks()) {
    for (auto& [id, name] : known.problems) {
      if (from == to || name.given != from || !known.HasName(library, name)) continue;
      name.given = to;
      library.Release(from);
    }
  }
}

}  // namespace levin
