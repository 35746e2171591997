#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/hash.h"
#include "interpreter/machine.h"
#include "interpreter/task.h"

namespace levin {

// Open tasks of one type that are searched together, and what has been learnt that may serve them.
struct Group {
  struct Member {
    // See CanJoinGroup.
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

  // That of the programs that are searched for, which leave out any call of the observer.
  Type type() const;
  // The function through which the examples show a program's results, or null.
  const Function* observer() const;
  // The longer a member's program is, the likelier the member is to be drawn.
  uint32_t DrawMember(Random& random) const;
};

// Whether any program of the right type may answer the task: it has no sketch of its own.
bool CanJoinGroup(const Task& task);

// What an example would show of a program's result.
inline Value Shown(Value result, const Function* observer, Machine& machine) {
  return observer == nullptr || result.failed() ? result : observer->Call(machine, &result);
}

// A program for one member.
struct GroupFinding {
  uint32_t member;
  Term program;
};

}  // namespace levin
