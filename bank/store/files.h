// The files of a state directory: their names, their modes and the store's format.
#pragma once

#include <filesystem>
#include <string_view>

#include "bank/store/database.h"

namespace levin {

// In a bank, unless another place is named.
inline constexpr std::string_view kStateDirectory = ".levin";
inline constexpr std::string_view kStoreFile = "store.db";
inline constexpr std::string_view kStoreLog = "store.db-wal";
inline constexpr std::string_view kParsedFile = "parsed";

bool LacksStore(const std::filesystem::path& directory);

// Throws StateError if the file holds anything but a store of this format or an older one.
Database OpenStoreFile(const std::filesystem::path& directory, Database::Access access);

// The same, but it makes a store if there is none, brings an old one up to this format, and shuts
// other users out. Requires the directory's StateLock.
Database OpenStoreToWrite(const std::filesystem::path& directory);

}  // namespace levin
