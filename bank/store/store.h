#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "bank/store/database.h"
#include "bank/store/event.h"
#include "bank/store/held_file.h"
#include "bank/store/lock.h"
#include "bank/store/rows.h"

namespace levin {

// Reads the store in a state directory, even while it is being written. One thread at a time.
// Every method throws StateError if the store is damaged.
class StoreReader {
 public:
  // Null if there is no store yet. Throws StateError if it is of a newer format.
  static std::unique_ptr<StoreReader> Open(const std::filesystem::path& directory);
  explicit StoreReader(Database database) : database_(std::move(database)) {}

  // All of one commit.
  Rows Read() const;
  RunState LastRun() const;
  // Up to `limit` events with a `seq` above `since`, led by a "gap" if some of those were pruned.
  std::vector<Event> EventsSince(uint64_t since, size_t limit) const;
  // 0 if there are no events.
  uint64_t LastEvent() const;
  // Whether any event has this id.
  bool Mentions(std::string_view id) const;
  // Whether the bank had problems when it was last seen.
  bool KnowsProblems() const;

 private:
  Database database_;
};

// The one writer of a state directory.
class StoreWriter {
 public:
  static constexpr uint64_t kEventsKept = 100'000;

  // Locks the directory and makes a store if there is none. Throws StateError, leaving the store as
  // it was, if it is locked, read-only, damaged or of a newer format. `may_be_away` is asked when
  // the directory has gone from its path but still exists, and says whether to keep writing to it.
  explicit StoreWriter(const std::filesystem::path& directory,
                       std::function<bool()> may_be_away = {});

  // Throws StateError if the files have been deleted, replaced, moved or written to by another.
  // SQLite would go on committing to what no one can open again. Commit checks this too.
  void CheckFiles();

  // Stores all of it, or none and throws StateError. Requires that the events are numbered on from
  // the last.
  enum class Outlives : uint8_t { kProcess, kPowerCut };
  void Commit(const Rows& changed, std::span<const Event> events,
              Outlives outlives = Outlives::kProcess);

  // Rewrites the files so that nothing deleted lingers in free pages or in the log. False if a
  // reader held on to the log for too long.
  [[nodiscard]] bool Scrub();

 private:
  // What tells of other programs' writes.
  struct Sighting {
    Database::Folding folding;
    Stamp file;
    // Differs once another connection has committed, or emptied the log.
    uint64_t commits = 0;
  };

  Sighting Look() const;
  void NoteOwnWrite();

  std::filesystem::path directory_;
  std::function<bool()> may_be_away_;
  StateLock lock_;
  Database database_;
  HeldFile lock_file_;
  HeldFile store_file_;
  HeldFile log_file_;
  Sighting seen_;
};

}  // namespace levin
