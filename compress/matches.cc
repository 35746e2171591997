#include "compress/matches.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "compress/abstraction.h"

namespace levin::compress {
namespace {

constexpr std::uint32_t kNoBucket = ~std::uint32_t{0};
constexpr std::uint32_t kInnerHeads = 16;

std::uint32_t ChoiceValue(const Node& node, NodeId id) {
  if (node.IsLeaf()) return id;
  return node.kind == Kind::kLambda ? node.right : 0;
}

// A small number, equal for two nodes if one Choice covers both.
std::uint32_t Head(const Node& node, NodeId id) {
  if (node.IsLeaf()) return kInnerHeads + id;
  if (node.kind == Kind::kLambda && node.right != 0) return kInnerHeads + node.right;
  return (node.traits * 2U) + (node.kind == Kind::kLambda ? 1 : 0);
}

}  // namespace

Matcher::Matcher(const Corpus& corpus, const Pattern& pattern, int max_arity, bool higher_order)
    : corpus_(corpus),
      forest_(corpus.forest()),
      pattern_(pattern),
      max_arity_(max_arity),
      higher_order_(higher_order),
      arena_(2),  // The list of no subtrees, at 0, is its own tail.
      used_(arena_.size()),
      bucket_of_head_(kInnerHeads + corpus.id_limit(), kNoBucket) {}

std::vector<Match> Matcher::Start(std::span<const NodeId> roots) const {
  std::vector<Match> matches;
  matches.reserve(roots.size());
  for (const NodeId root : roots) {
    const int saving = forest_[root].cost - forest_.costs().name;
    if (saving > 0) matches.push_back({root, corpus_.occurrences(root), saving, root, 0, 0});
  }
  return matches;
}

void Matcher::Divide(std::span<const Match> matches, Cost least_saving, Split& split) {
  split.branches.clear();
  split.matches.clear();
  const Cost saving = AddNodeBranches(matches, least_saving, split);
  if (!pattern_.choices().empty()) AddHoleBranches(matches, saving - least_saving, split);
  std::ranges::sort(split.branches, [](const Branch& a, const Branch& b) {
    return std::tie(b.saving, a.first) < std::tie(a.saving, b.first);
  });
}

// Returns the total saving of `matches`.
Cost Matcher::AddNodeBranches(std::span<const Match> matches, Cost least_saving, Split& split) {
  buckets_.clear();
  if (per_match_.size() < matches.size()) per_match_.resize(matches.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Match& match = matches[i];
    const Node& node = forest_[match.next];
    std::uint32_t& number = bucket_of_head_[Head(node, match.next)];
    if (number == kNoBucket) {
      number = static_cast<std::uint32_t>(buckets_.size());
      buckets_.push_back({.example = match.next});
    }
    per_match_[i] = number;
    Bucket& bucket = buckets_[number];
    ++bucket.size;
    bucket.occurrences += match.occurrences;
    bucket.saving += match.TotalSaving();
    if (node.kind == Kind::kApply) {
      const int left_cost = forest_[node.left].cost;
      bucket.left_cost += left_cost;
      bucket.right_cost += node.cost - left_cost;
    }
  }

  const VariableSet bound = BoundVariables(pattern_.next_gap().depth);
  std::uint32_t kept = 0;
  Cost saving = 0;
  for (Bucket& bucket : buckets_) {
    saving += bucket.saving;
    const Node& node = forest_[bucket.example];
    bucket_of_head_[Head(node, bucket.example)] = kNoBucket;
    const bool escapes = node.IsLeaf() && (node.free & ~bound) != 0;
    if (escapes || bucket.saving < least_saving || bucket.occurrences < 2) {
      bucket.cursor = kNoBucket;
      continue;
    }
    // The smaller side tells the matches apart in fewer steps.
    const bool right_first = bucket.right_cost < bucket.left_cost;
    split.branches.push_back({.choice = {.kind = node.kind,
                                         .traits = node.traits,
                                         .right_first = right_first,
                                         .value = ChoiceValue(node, bucket.example)},
                              .saving = bucket.saving,
                              .occurrences = bucket.occurrences,
                              .size = bucket.size,
                              .first = kept});
    bucket.cursor = kept;
    kept += bucket.size;
  }
  if (kept == 0) return saving;
  split.matches.resize(kept);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    std::uint32_t& cursor = buckets_[per_match_[i]].cursor;
    if (cursor != kNoBucket) split.matches[cursor++] = matches[i];
  }
  return saving;
}

// A hole is worth a branch if it loses at most `margin` of the matches' total saving.
void Matcher::AddHoleBranches(std::span<const Match> matches, Cost margin, Split& split) {
  const std::span<const Site> parameters = pattern_.parameters();
  Site site = pattern_.next_gap();
  ListPassedSets(matches, site);
  for (const VariableSet passed : passed_sets_) {
    site.passed = passed;
    for (std::uint32_t i = 0; i < parameters.size(); ++i) {
      if (CountVariables(parameters[i].passed) != CountVariables(passed) ||
          parameters[i].applied != site.applied) {
        continue;
      }
      const bool is_alike = site.depth == parameters[i].depth && passed == parameters[i].passed;
      const Choice reuse{.kind = Kind::kHole, .value = i, .passed = passed};
      AddBranch(matches, reuse, margin, split, [&](const Match& match) {
        const NodeId argument = arena_[match.arguments + i];
        if (is_alike) return argument == match.next ? match.saving : 0;
        return Fits(forest_[match.next], site) &&
                       SameArgument(forest_, argument, parameters[i], match.next, site)
                   ? match.saving
                   : 0;
      });
    }
    if (parameters.size() == max_arity_) continue;
    const Choice fresh{.kind = Kind::kHole,
                       .value = static_cast<std::uint32_t>(parameters.size()),
                       .passed = passed};
    const int overhead = ArgumentOverhead(forest_, site);
    AddBranch(matches, fresh, margin, split, [&](const Match& match) {
      return match.saving - forest_[match.next].cost - overhead;
    });
  }
}

// `saving_after` is not positive for the matches that it loses. Those that do not fit go too.
template <typename SavingAfter>
void Matcher::AddBranch(std::span<const Match> matches, const Choice& choice, Cost margin,
                        Split& split, SavingAfter saving_after) {
  Site site = pattern_.next_gap();
  site.passed = choice.passed;
  Branch branch{.choice = choice, .first = static_cast<std::uint32_t>(split.matches.size())};
  for (std::uint32_t i = 0; i < matches.size(); ++i) {
    const Match& match = matches[i];
    int saving = saving_after(match);
    if (saving <= 0 || !Fits(forest_[match.next], site)) saving = 0;
    margin -= Cost{match.occurrences} * (match.saving - saving);
    if (margin < 0) return;
    if (saving == 0) continue;
    per_match_[branch.size++] = i;
    branch.occurrences += match.occurrences;
    branch.saving += Cost{match.occurrences} * saving;
  }
  if (branch.occurrences < 2) return;
  for (const std::uint32_t i : std::span(per_match_).first(branch.size)) {
    split.matches.push_back(matches[i]);
  }
  split.branches.push_back(branch);
}

// Passing a variable that no match needs is waste, so only unions of their needs are tried.
void Matcher::ListPassedSets(std::span<const Match> matches, Site gap) {
  passed_sets_.assign(1, 0);
  if (!higher_order_ || gap.depth == 0) return;
  const auto listed = [&](VariableSet set) {
    return std::ranges::find(passed_sets_, set) != passed_sets_.end();
  };
  const auto add = [&](VariableSet needed) {
    if (listed(needed)) return;
    for (std::size_t i = passed_sets_.size(); i-- > 0;) {
      const VariableSet both = passed_sets_[i] | needed;
      if (CountVariables(both) <= kMaxPassed && !listed(both)) passed_sets_.push_back(both);
    }
  };
  for (const Match& match : matches) add(forest_[match.next].free & BoundVariables(gap.depth));
}

void Matcher::Advance(std::span<Match> matches, const Choice& choice) {
  if (choice.kind == Kind::kLambda) {
    for (Match& match : matches) match.next = forest_[match.next].left;
    return;
  }
  if (choice.kind == Kind::kApply) {
    Reserve(2 * matches.size());
    for (Match& match : matches) {
      const Node& node = forest_[match.next];
      arena_[used_] = choice.right_first ? node.left : node.right;
      arena_[used_ + 1] = match.later;
      match.next = choice.right_first ? node.right : node.left;
      match.later = static_cast<std::uint32_t>(used_);
      used_ += 2;
    }
    return;
  }
  const std::size_t arity = pattern_.parameters().size();
  if (choice.kind == Kind::kHole && choice.value == arity) {
    Reserve((arity + 1) * matches.size());
    Site site = pattern_.next_gap();
    site.passed = choice.passed;
    const int overhead = ArgumentOverhead(forest_, site);
    for (Match& match : matches) {
      for (std::size_t i = 0; i < arity; ++i) arena_[used_ + i] = arena_[match.arguments + i];
      arena_[used_ + arity] = match.next;
      match.arguments = static_cast<std::uint32_t>(used_);
      match.saving -= forest_[match.next].cost + overhead;
      used_ += arity + 1;
    }
  }
  for (Match& match : matches) {
    match.next = arena_[match.later];
    match.later = arena_[match.later + 1];
  }
}

bool Matcher::HasNeedlessParameter(std::span<const Match> matches) const {
  const std::span<const Site> sites = pattern_.parameters();
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const auto argument = [&](const Match& match) { return arena_[match.arguments + i]; };
    const NodeId first = argument(matches.front());
    const bool closed = (forest_[first].free & ~BoundVariables(sites[i].depth)) == 0;
    if (closed &&
        std::ranges::all_of(matches, [&](NodeId other) { return other == first; }, argument)) {
      return true;
    }
    VariableSet unused = sites[i].passed;
    for (auto match = matches.begin(); unused != 0; ++match) {
      if (match == matches.end()) return true;
      unused &= ~forest_[argument(*match)].free;
    }
    for (std::size_t j = 0; j < i; ++j) {
      if (CountVariables(sites[i].passed) == CountVariables(sites[j].passed) &&
          std::ranges::all_of(matches, [&](const Match& match) {
            return SameArgument(forest_, argument(match), sites[i], arena_[match.arguments + j],
                                sites[j]);
          })) {
        return true;
      }
    }
  }
  return false;
}

bool Matcher::SizesAllow(std::span<const Match> matches, Cost least_saving) {
  if (pattern_.parameters().size() < max_arity_) return true;
  const auto cost = [&](NodeId id) { return forest_[id].cost; };
  // Sizes that share a slot only loosen the bound.
  const std::size_t slots = std::bit_ceil(2 * matches.size());
  saving_by_size_.assign(slots, 0);
  for (const Match& match : matches) {
    if (!std::ranges::equal(Arguments(match), Arguments(matches.front()), {}, cost, cost)) {
      return true;
    }
    Cost& saving = saving_by_size_[Mix(0, match.saving) & (slots - 1)];
    saving += match.TotalSaving();
    if (saving >= least_saving && saving > match.saving) return true;
  }
  return false;
}

void Matcher::Reserve(std::size_t words) {
  if (used_ + words > arena_.size()) arena_.resize((used_ + words) * 3 / 2);
}

}  // namespace levin::compress
