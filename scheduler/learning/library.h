#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/function.h"
#include "interpreter/scope.h"
#include "scheduler/learning/guide/features.h"

namespace levin {

// A function that a user defined or that was learnt, with its history.
struct LibraryEntry {
  enum class Origin : uint8_t { kDefined, kSolution, kMined };

  FunctionPtr function;
  Origin origin = Origin::kMined;
  // Its name, and then any earlier names, which still run.
  std::vector<std::string> names;
  // Fingerprint(function), for a learned entry.
  uint64_t behaviour = 0;
  // The Hash(Task) of the task that it is the current solution of, or 0. The task may be gone, so
  // the entry remembers what its examples were like, and how sure the solution was: whether
  // it was convincing, and the whole bits of output that it explained beyond its own length.
  uint64_t task = 0;
  Features features = {};
  bool convincing = false;
  int32_t margin = 0;
  // What its callers pay for the problems that it nearly solves. See disputes.h.
  int32_t disputed_bits = 0;
  // For an old version, the task whose solution took its place.
  uint64_t former_task = 0;
  // The sweep that found it.
  uint32_t sweep = 0;
  // A retired entry still runs, but no search uses it and nothing current calls it.
  bool retired = false;
  // Whether it was stored before a built-in took one of its names. Stored text still means it.
  bool hides_builtin = false;

  const std::string& name() const { return names.front(); }
  // Whether it was a task's solution until a different one took its place.
  bool is_old_version() const { return origin == Origin::kSolution && task == 0; }
  // The task that it is or was the solution of, or 0.
  uint64_t owner() const { return is_old_version() ? former_task : task; }

  friend bool operator==(const LibraryEntry&, const LibraryEntry&) = default;
};

// "defined", "solution" or "mined".
std::string_view ToString(LibraryEntry::Origin origin);

// The functions that programs may call besides the built-ins, and their names.
class Library {
 public:
  Library();
  Library(const Library& other);
  Library(Library&& other) noexcept;
  Library& operator=(Library&& other) noexcept;
  ~Library();

  // Adds `entry` under those of its names that are free, or else under its first with a suffix. A
  // user's definition may take a built-in's name. If the function is here already, its entry only
  // gains the names. Requires at least one name, and that everything it calls is here. Returns the
  // first name that it was given.
  std::string Add(LibraryEntry entry);
  // Takes `name` from its entry, if any. One that has no other gets the like of "name-old".
  void Release(const std::string& name);
  // Makes `name`, which an entry has, the one that it goes by.
  void Prefer(const std::string& name);
  // For changing anything but the entry's function and names.
  LibraryEntry& Edit(uint64_t id) { return entries_[positions_.at(id)]; }
  // For a library that is to take the place of `earlier`: no suffix will make one of its names.
  void Reserve(const Library& earlier) { reserved_ = std::make_shared<Scope>(earlier.scope_); }
  // `wanted` if it means nothing yet, or else the like of "wanted-2".
  std::string FreeName(std::string_view wanted) const;

  // The same entries in order of sweep, callees first, whatever order they were added in.
  Library Sorted() const;
  // Only the entries `ids`, and what they call.
  Library Only(std::span<const uint64_t> ids) const;

  // By Function::id(), or by any of its names. Null if there is none. Valid until the next Add.
  const LibraryEntry* Find(uint64_t id) const;
  const LibraryEntry* Find(std::string_view name) const;

  // Every entry comes after those that it calls. Retired ones are included.
  std::span<const LibraryEntry> entries() const { return entries_; }
  const Scope& scope() const { return scope_; }

  // The entries that call any of `ids`, directly or not, and those of `ids` themselves. As ids, in
  // the order of entries().
  std::vector<uint64_t> Dependents(std::span<const uint64_t> ids) const;
  // Likewise for the entries that they call.
  std::vector<uint64_t> Dependencies(std::span<const uint64_t> ids) const;
  // The current entries that call `id` directly.
  std::vector<uint64_t> Callers(uint64_t id) const;

 private:
  struct CallGraph;

  void AddWithCallees(const Library& source, const LibraryEntry& entry);
  std::vector<uint32_t> PositionsOf(std::span<const uint64_t> ids) const;
  std::vector<uint64_t> IdsAt(const std::vector<uint32_t>& positions) const;

  std::vector<LibraryEntry> entries_;
  absl::flat_hash_map<uint64_t, uint32_t> positions_;
  Scope scope_;
  std::shared_ptr<const Scope> reserved_;
  std::unique_ptr<CallGraph> calls_;
};

}  // namespace levin
