#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/task.h"

namespace levin {

// Open tasks of one type that are searched together, and what has been learnt that may serve them.
struct Group {
  struct Member {
    // It has no sketch.
    std::shared_ptr<const Task> task;
    // The Function::id() of its own solution, or 0. No program for it may rest on that.
    uint64_t solution = 0;
    // Only a program whose nodes cost less than this is of use.
    double best_bits = std::numeric_limits<double>::infinity();
  };

  // At least one.
  std::vector<Member> members;
  // The learned functions that programs may call.
  struct Entry {
    FunctionPtr function;
    // For a solution, the bits of output that it explains beyond its own length.
    double margin = 0;
  };
  std::vector<Entry> library;
  // Whether to use the parts of those functions too, and to prefer what they are made of.
  bool uses_parts = true;
  bool uses_weights = true;

  Type type() const { return members.front().task->type; }
};

// A program for one member.
struct GroupFinding {
  uint32_t member;
  Term program;
};

}  // namespace levin
