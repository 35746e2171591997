// Reads what has been learnt from a bank, whether or not an engine is running on it. Nothing here
// writes. Each function throws InputError if the bank is no directory, and StateError if the store
// is damaged or too new. A bank that has no store yet has learnt nothing.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "bank/store/event.h"
#include "bank/store/files.h"
#include "scheduler/engine/snapshot.h"

namespace levin {

class StoreReader;

struct Location {
  std::filesystem::path bank = ".";
  // Empty means the default.
  std::filesystem::path state;

  std::filesystem::path state_directory() const {
    return state.empty() ? bank / kStateDirectory : state;
  }
};

// Null if nothing has been learnt. Throws InputError if `state` is given and is no directory.
std::unique_ptr<StoreReader> OpenStore(const Location& location);

// The flags of a run that decide what its files and its store mean.
Overrides OverridesOf(const RunState& run);

// The files as they are now, each with the answers that were found for its present content.
std::shared_ptr<const Snapshot> LoadSnapshot(const Location& location);

// As LoadSnapshot, but it reads only the problem with that id or name, if any, so a large bank
// costs less. The library is whole, and the counts are of that problem alone.
std::shared_ptr<const Snapshot> LoadSnapshotOf(const Location& location, std::string_view id);

// The events that are kept, oldest first.
std::vector<Event> LoadHistory(const Location& location);

}  // namespace levin
