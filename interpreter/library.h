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

namespace levin {

// A function that a user defined or that was learnt, with its history.
struct LibraryEntry {
  enum class Origin : uint8_t { kDefined, kSolution, kMined };

  FunctionPtr function;
  Origin origin = Origin::kMined;
  // Its name, and then any earlier names, which still run.
  std::vector<std::string> names;
  // The Hash(Task) of the task that it solves, if it is a solution.
  uint64_t task = 0;
  // The sweep that found it.
  uint32_t sweep = 0;
  // A retired entry still runs, but no search uses it and nothing current calls it.
  bool retired = false;

  const std::string& name() const { return names.front(); }
};

// "defined", "solution" or "mined".
std::string_view ToString(LibraryEntry::Origin origin);

// The functions that programs may call besides the built-ins, and their names. Entries are never
// removed, so a name never comes to mean something else.
class Library {
 public:
  // Adds `entry` under those of its names that are free, or else under its first with a suffix. A
  // user's definition may take a built-in's name. If the function is here already, the entry only
  // gains the names. Requires at least one name, and that everything it calls is here.
  const LibraryEntry& Add(LibraryEntry entry);
  // Gives an entry a new name, with a suffix if that is taken.
  void Rename(uint64_t id, std::string_view name);
  void SetRetired(uint64_t id, bool retired);

  // By Function::id(), or by any of its names. Null if there is none. Valid until the next Add.
  const LibraryEntry* Find(uint64_t id) const;
  const LibraryEntry* Find(std::string_view name) const;

  // Oldest first, so that every entry comes after those that it calls. Retired ones are included.
  std::span<const LibraryEntry> entries() const { return entries_; }
  const Scope& scope() const { return scope_; }

  // The entries that call any of `ids`, directly or not, and those of `ids` themselves. Oldest
  // first, as ids.
  std::vector<uint64_t> Dependents(std::span<const uint64_t> ids) const;
  // Likewise for the entries that they call.
  std::vector<uint64_t> Dependencies(std::span<const uint64_t> ids) const;
  // The current entries that call `id` directly.
  std::vector<uint64_t> Callers(uint64_t id) const;

  Library();
  Library(const Library& other);
  Library& operator=(Library other);
  ~Library();

 private:
  struct CallGraph;

  std::string FreeName(std::string_view wanted) const;
  void BindNames(const LibraryEntry& entry);

  std::vector<LibraryEntry> entries_;
  absl::flat_hash_map<uint64_t, uint32_t> positions_;
  Scope scope_;
  std::unique_ptr<CallGraph> calls_;
};

}  // namespace levin
