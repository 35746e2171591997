#pragma once

#include <functional>
#include <memory>

#include "bank/scanner.h"

namespace levin {

// Follows a bank on a thread of its own, from where `scanner` left off, until it is destroyed.
//
// A good file is reported within milliseconds of being closed. One that has gone or is invalid is
// reported a moment later, in case an editor is half way through saving it.
class BankWatcher {
 public:
  // Called on the watcher's thread, never with empty changes. It must not throw.
  using Listener = std::function<void(BankChanges)>;

  BankWatcher(BankScanner scanner, Listener listener);
  ~BankWatcher();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace levin
