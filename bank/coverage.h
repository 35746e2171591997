#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "bank/listing.h"

namespace levin {

// How much of a bank has been read. A problem that is not covered must not be taken for deleted.
struct Coverage {
  // Whether the directory has vanished, as on an unmounted disk.
  bool missing = false;
  // The directory that was last read.
  FileIdentity directory;
  // How many new files have not been read: yet, or else because the bank is `full`.
  size_t unread = 0;
  // Whether the problems have reached MaxBankBytes.
  bool full = false;
  // As in a Listing.
  std::map<std::string, int> unreadable;

  bool loading() const { return unread > 0 && !full; }
  bool complete() const { return !missing && unread == 0 && unreadable.empty(); }
  // What a user should be told, apart from `loading`.
  std::vector<std::string> Warnings() const;

  friend bool operator==(const Coverage&, const Coverage&) = default;
};

}  // namespace levin
