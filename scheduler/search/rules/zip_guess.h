#pragma once

#include "scheduler/search/rules/rule.h"

namespace levin::search {

// A call of `zip-with` on two stored lists, whose lambda is yet to be found.
struct ZipGuess {
  int cost() const { return production->cost + left->cost + right->cost; }
  Solution WithBody(const Solution& body, Split& split) const {
    return Compose(*production, split.grammar(),
                   {body, split.solver().ToSolution(*left), split.solver().ToSolution(*right)});
  }

  const Production* production;
  const Entry* left;
  const Entry* right;
};

}  // namespace levin::search
