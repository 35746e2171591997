#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/search/text/sheet.h"

namespace levin::search {

// The inverse of `matches` and `replace-matches`: the patterns that cut stretches of the outputs
// from the inputs, perhaps in another case or shortened.
class Cuts {
 public:
  explicit Cuts(Sheet& sheet);

  // Those with which every rest starts, or ends. Of the ones that agree on the goal's rows it gives
  // the best by cost and unease.
  Recipes At(Rests rests, bool at_end);

 private:
  struct Alike {
    Recipes recipes;
    const Recipe* best = nullptr;
    int best_cost = 0;
    // Whether there were steps enough to weigh all of the recipes.
    bool is_settled = false;
  };

  void CutTokens(const Recipe* input);
  void JoinTokens(const Recipe* tokens, std::u32string_view separators);
  void CutByContext(const Recipe* input, size_t row, size_t start, size_t length);
  void CutStretches(const Recipe* input, size_t row);
  void Replace(const Recipe* input);
  void ReplaceWords(const Recipe* input);
  // The replacement of a few tokens that takes `text` furthest along the outputs, or null.
  const Recipe* MendFirstDifference(const Recipe* text, size_t row);

  // Whether every output has the first `length` characters of the cut, in any case.
  bool Occurs(const Recipe* cut, size_t length);
  void Consider(const Recipe* cut, bool shortened);
  // False if no case will do.
  bool AddInSomeCase(const Recipe* cut);
  const Alike& Settle(Alike& alike);

  Sheet& sheet_;
  Split& split_;
  // By row, without case.
  std::vector<std::u32string> outputs_;
  std::vector<Alike> found_;
  absl::flat_hash_map<uint64_t, size_t> by_values_;
};

}  // namespace levin::search
