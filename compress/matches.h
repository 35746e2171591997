#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compress/corpus.h"
#include "compress/pattern.h"

namespace levin::compress {

// A distinct subtree that a pattern matches so far.
struct Match {
  NodeId root;
  std::uint32_t occurrences;
  // What a call saves here if the gaps need no more parameters. Always positive.
  std::int32_t saving;
  NodeId next;              // The subtree under the pattern's next gap.
  std::uint32_t later;      // In the arena: a linked list of the subtrees under its other gaps.
  std::uint32_t arguments;  // In the arena: the subtree that each parameter stands for.

  [[nodiscard]] Cost TotalSaving() const { return Cost{occurrences} * saving; }
};

// A choice, and the matches that it leaves.
struct Branch {
  Choice choice;
  Cost saving = 0;  // The matches' total: no pattern in the branch saves more.
  std::uint64_t occurrences = 0;
  std::uint32_t size = 0;   // How many matches.
  std::uint32_t first = 0;  // Where they start in Split::matches.
};

// The ways to fill a pattern's next gap.
struct Split {
  std::vector<Branch> branches;
  std::vector<Match> matches;
};

// Follows the matches of a pattern as it grows and shrinks. One per thread.
class Matcher {
 public:
  Matcher(const Corpus& corpus, const Pattern& pattern, int max_arity, bool higher_order);

  // The matches of the empty pattern among `roots`.
  [[nodiscard]] std::vector<Match> Start(std::span<const NodeId> roots) const;

  // Lists the choices for the next gap that occur twice or more and may save `least_saving`, with
  // the most promising first.
  void Divide(std::span<const Match> matches, Cost least_saving, Split& split);

  // Moves matches past a choice that they all admit. Call it before the pattern takes the choice.
  void Advance(std::span<Match> matches, const Choice& choice);

  // Whether a parameter always gets the same closed argument, or the same as another parameter, or
  // is passed a variable that no argument uses. A pattern with cheaper calls has the same matches.
  [[nodiscard]] bool HasNeedlessParameter(std::span<const Match> matches) const;

  // Whether the matches' sizes still let a completion save `least_saving`. Once the parameters are
  // used up, two matches with equally large arguments can only stay together if they are equally
  // large themselves. This cuts off most patterns that have a long way to go.
  bool SizesAllow(std::span<const Match> matches, Cost least_saving);

  // Valid until the next Advance.
  [[nodiscard]] std::span<const NodeId> Arguments(const Match& match) const {
    return std::span(arena_).subspan(match.arguments, pattern_.parameters().size());
  }

  // Release frees what Advance has allocated since Mark.
  [[nodiscard]] std::size_t Mark() const { return used_; }
  void Release(std::size_t mark) { used_ = mark; }

 private:
  struct Bucket {
    NodeId example;
    std::uint32_t size = 0;
    std::uint32_t cursor = 0;
    std::uint64_t occurrences = 0;
    Cost saving = 0;
    Cost left_cost = 0;
    Cost right_cost = 0;
  };

  Cost AddNodeBranches(std::span<const Match> matches, Cost least_saving, Split& split);
  void AddHoleBranches(std::span<const Match> matches, Cost margin, Split& split);
  template <typename SavingAfter>
  void AddBranch(std::span<const Match> matches, const Choice& choice, Cost margin, Split& split,
                 SavingAfter saving_after);
  void ListPassedSets(std::span<const Match> matches, Site gap);
  void Reserve(std::size_t words);

  const Corpus& corpus_;
  const Forest& forest_;
  const Pattern& pattern_;
  std::size_t max_arity_;
  bool higher_order_;
  std::vector<std::uint32_t> arena_;
  std::size_t used_ = 0;
  // Scratch space.
  std::vector<std::uint32_t> bucket_of_head_;
  std::vector<std::uint32_t> per_match_;
  std::vector<Bucket> buckets_;
  std::vector<VariableSet> passed_sets_;
  std::vector<Cost> saving_by_size_;
};

}  // namespace levin::compress
