#pragma once

#include <string>
#include <vector>

#include "scheduler/learning/learner.h"

namespace levin::report {

struct Graph {
  // An <svg> element, or empty.
  std::string svg;
  // The node with the id "functionN" is the entry names[N].
  std::vector<std::string> names;
  // What is missing from the picture, and why.
  std::string note;
};

// Has Graphviz's `dot` draw the most used entries and their callers: as many as can be read at
// once.
Graph DrawLibrary(const Catalogue& catalogue);

}  // namespace levin::report
