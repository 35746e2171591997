#pragma once

#include <functional>
#include <memory>

#include "bank/scanner.h"

namespace levin {

// Follows a bank on a thread of its own, from where `scanner` left off, until it is destroyed.
//
// A problem file is reported within milliseconds of being closed. One that has gone or is still
// open, and the settings, are read a moment later, in case an editor is half way through saving.
// Changes that inotify misses, as on a network disk, are found by scans that take 0.2% of a core.
class BankWatcher {
 public:
  // Called on the watcher's thread, never with empty changes. It must not throw.
  using Listener = std::function<void(BankChanges)>;

  BankWatcher(BankScanner scanner, Listener listener);
  ~BankWatcher();

  // Reads these files at once, reports any change, and calls `then` on the watcher's thread.
  void Reread(BankScanner::Paths files, std::function<void()> then);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace levin
