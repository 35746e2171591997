// Unix stream sockets at paths of any length.
#pragma once

#include <filesystem>

#include "config/io/file_descriptor.h"
#include "scheduler/engine/query.h"

namespace levin {

// `chosen`, or the bank's default if that is empty.
std::filesystem::path SocketPath(const Location& location, const std::filesystem::path& chosen);

FileDescriptor OpenUnixSocket();

// False if no process listens there. Throws InputError if the path cannot be used.
bool ConnectTo(int socket, const std::filesystem::path& path);

// Makes a file that only its owner can open, in place of any that a dead process left. Throws
// StateError if a live one listens there, and InputError if the path cannot be used.
void ListenAt(int socket, const std::filesystem::path& path);

}  // namespace levin
