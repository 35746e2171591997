// The examples and ground facts in a Prolog file, found without running it.
#pragma once

#include <boost/json/array.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/levin/import/formats.h"

namespace levin {

// Atoms are text. Lists, tuples and compound terms are arrays.
struct PrologFact {
  std::string predicate;
  boost::json::array arguments;
  // Those of the compound terms among the arguments.
  std::set<std::string> functors;
  int line = 0;
  bool holds = true;

  // Whether every argument is an atom or a number.
  bool IsFlat() const;
};

struct PrologFile {
  // Popper's pos(...) and neg(...) facts, and then those of each call to Metagol's `learn`.
  std::vector<std::vector<PrologFact>> example_sets;
  bool calls_metagol = false;
  // The other facts that are flat.
  std::vector<PrologFact> facts;

  LeftOut fact_lines;
  LeftOut rules;
  LeftOut unreadable_examples;
  LeftOut computed_examples;
};

// Takes the result of DecodeText. Throws LineError.
PrologFile ReadPrologFile(std::string_view text);

}  // namespace levin
