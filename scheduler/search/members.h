// The functions that a tuple, a record or a declared type brings to a search.
#pragma once

#include <vector>

#include "interpreter/function.h"

namespace levin::search {

// Whether the type contains itself, and a lambda can take all its fields.
bool CanBeFolded(Type type);

// Whether `function` stands for a family that has members for each type.
bool ComesWithTypes(const Function& function);

struct Member {
  FunctionPtr function;
  // Its type on the subject. Only a case analysis and a fold keep a variable, for their result.
  Type type;
};

// Requires a subject without variables.
std::vector<Member> MembersFor(Type subject, Function::Kind family);

}  // namespace levin::search
