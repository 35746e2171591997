#pragma once

#include <set>
#include <string>

#include "scheduler/learning/best_programs.h"

namespace levin {

class Knowledge;

// What has been erased, for whoever else keeps traces of it.
struct Erased {
  std::set<TaskKey> tasks;
  // Of problems, and of library entries.
  std::set<std::string> ids;
  std::set<std::string> names;
};

// Erases what was learnt from the problem whose id is `word`, or else the function of that name.
// `tasks` are any further ones that the problem had. A best program that calls what is erased gets
// the code, since its own examples need it; any other program that shows a trace of it is dropped.
// So is the guide, which the next promotion trains again.
// Throws InputError for a definition or the solution of a present problem.
Erased Erase(Knowledge& knowledge, const std::string& word, std::set<TaskKey> tasks);

}  // namespace levin
