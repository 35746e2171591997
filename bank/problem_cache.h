#pragma once

#include <cstdint>
#include <span>

#include "bank/problem.h"

namespace levin {

// Keeps parsed problems from one process for the next. A key stands for one state of one file, and
// a `context` for the settings that it was parsed under.
class ProblemCache {
 public:
  struct Item {
    uint64_t key = 0;
    const Problem* problem = nullptr;
  };

  virtual ~ProblemCache() = default;

  // Makes ready what was saved in that context, and returns how many problems that is.
  virtual size_t Open(uint64_t context) = 0;
  // Null if there is none. Several threads may call this at once.
  virtual ProblemPtr Find(uint64_t key) const = 0;
  // Frees what Open took.
  virtual void Close() = 0;
  // Replaces all that was saved.
  virtual void Save(uint64_t context, std::span<const Item> items) = 0;
};

}  // namespace levin
