// Functions that call each other. A function is addressed by its content, so it cannot hold a call
// of one that calls it back. Instead, each member of a group takes those before it as parameters,
// and calls only itself and those after it. That is Bekić's construction.
#pragma once

#include <span>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

struct GroupMember {
  // A lambda, in which calls of `stand_in` and of the other members' stand-ins may occur.
  Term code;
  FunctionPtr stand_in;
};

struct TiedGroup {
  // What each member but the first is made of, each after those that it calls.
  std::vector<FunctionPtr> helpers;
  // One for each member. Each calls only the helpers and those before it.
  std::vector<FunctionPtr> functions;
};

// Each function has a type that fits its stand-in's. Throws InputError if there is none. The size
// of the result doubles with each member.
TiedGroup TieGroup(std::span<const GroupMember> members);

}  // namespace levin
