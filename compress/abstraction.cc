#include "compress/abstraction.h"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>

#include "compress/cover.h"

namespace levin::compress {
namespace {

// Finds the site of each parameter's leftmost hole.
void FindSites(const Forest& forest, NodeId id, Site site, std::vector<Site>& sites) {
  const Node& node = forest[id];
  if (!node.has_holes) return;
  if (node.kind == Kind::kHole) {
    sites.resize(std::max<std::size_t>(sites.size(), node.left + 1));
    site.passed = node.free;
    sites[node.left] = site;
    return;
  }
  if (node.kind == Kind::kApply) FindSites(forest, node.right, RightSite(node, site), sites);
  FindSites(forest, node.left, LeftSite(forest, node, site), sites);
}

std::vector<Site> ParameterSites(const Forest& forest, NodeId body) {
  std::vector<Site> sites;
  FindSites(forest, body, {}, sites);
  return sites;
}

bool IsHigherOrder(std::span<const Site> sites) {
  return std::ranges::any_of(sites, [](Site site) { return site.passed != 0; });
}

// The traits of the name and of the inner applications in a call.
Traits CallTraits(const Forest& forest, std::span<const Site> sites) {
  if (forest.calls() == Calls::kStrict) return kFragment;
  return IsHigherOrder(sites) ? kSealed : 0;
}

using Binding = std::array<NodeId, kMaxArity>;

// Matches a finished body against subtrees.
class BodyMatcher {
 public:
  // Without `must_fit`, a hole also takes a subtree that could not be an argument.
  BodyMatcher(const Forest& forest, NodeId body, bool must_fit)
      : forest_(forest), body_(body), must_fit_(must_fit), sites_(ParameterSites(forest, body)) {}

  bool Matches(NodeId root) {
    bound_ = 0;
    return Match(body_, root, {});
  }
  // The subtree under each parameter, in the last match.
  [[nodiscard]] const Binding& binding() const { return binding_; }

 private:
  bool Match(NodeId pattern_id, NodeId id, Site site) {
    if (pattern_id == id) return true;
    const Node& pattern = forest_[pattern_id];
    if (pattern.kind == Kind::kHole) {
      site.passed = pattern.free;
      return Bind(pattern.left, id, site);
    }
    const Node& node = forest_[id];
    // Seals are not part of a program's text, so a body that was read back has none.
    if (pattern.IsLeaf() || pattern.kind != node.kind ||
        (pattern.traits | kSealed) != (node.traits | kSealed)) {
      return false;
    }
    if (!Match(pattern.left, node.left, LeftSite(forest_, node, site))) return false;
    return node.kind == Kind::kLambda ? pattern.right == node.right
                                      : Match(pattern.right, node.right, RightSite(node, site));
  }

  bool Bind(std::uint32_t parameter, NodeId id, Site site) {
    if (must_fit_ && !Fits(forest_[id], site)) return false;
    if ((bound_ >> parameter & 1U) != 0) {
      return SameArgument(forest_, binding_[parameter], sites_[parameter], id, site);
    }
    bound_ |= 1U << parameter;
    binding_[parameter] = id;
    return true;
  }

  const Forest& forest_;
  NodeId body_;
  bool must_fit_;
  std::vector<Site> sites_;
  Binding binding_{};
  unsigned bound_ = 0;  // The parameters that `binding_` has so far.
};

class Rewriter {
 public:
  Rewriter(Forest& forest, const Abstraction& abstraction, const Corpus& corpus)
      : forest_(forest),
        name_(abstraction.name),
        sites_(ParameterSites(forest, abstraction.body)),
        cover_(corpus) {
    BodyMatcher matcher(forest, abstraction.body, true);
    for (const NodeId root : corpus.roots()) {
      if (!matcher.Matches(root)) continue;
      const Binding& binding = bindings_.emplace_back(matcher.binding());
      int saving = forest[root].cost - forest[name_].cost;
      for (std::size_t i = 0; i < sites_.size(); ++i) {
        saving -= forest[binding[i]].cost + ArgumentOverhead(forest, sites_[i]);
      }
      cover_.Add(root, saving, std::span(binding).first(sites_.size()));
    }
  }

  NodeId Rewrite(NodeId id) {
    if (cover_.SavingIn(id) == 0) return id;
    if (const auto known = rewritten_.find(id); known != rewritten_.end()) return known->second;
    const NodeId result =
        cover_.Replaces(id)
            ? Call(cover_.ArgumentsAt(id))
            : forest_.MapChildren(id, [this](NodeId child) { return Rewrite(child); });
    return rewritten_[id] = result;
  }

 private:
  NodeId Call(std::span<const NodeId> subtrees) {
    const Traits inner = CallTraits(forest_, sites_);
    NodeId call = name_;
    for (std::size_t i = 0; i < subtrees.size(); ++i) {
      const NodeId argument = ToArgument(forest_, Rewrite(subtrees[i]), sites_[i]);
      call = forest_.Apply(call, argument, i + 1 < subtrees.size() ? inner : 0);
    }
    return call;
  }

  Forest& forest_;
  NodeId name_;
  std::vector<Site> sites_;
  Cover cover_;
  std::deque<Binding> bindings_;
  absl::flat_hash_map<NodeId, NodeId> rewritten_;
};

}  // namespace

Abstraction Define(Forest& forest, NodeId body) {
  const std::vector<Site> sites = ParameterSites(forest, body);
  const Traits traits = sites.empty() ? kMayFail : CallTraits(forest, sites);
  return {.name = forest.NewSymbol(forest.costs().name, traits),
          .body = body,
          .arity = static_cast<int>(sites.size())};
}

std::vector<int> PassedCounts(const Forest& forest, const Abstraction& abstraction) {
  std::vector<int> counts;
  for (const Site site : ParameterSites(forest, abstraction.body)) {
    counts.push_back(CountVariables(site.passed));
  }
  return counts;
}

bool IsCall(const Forest& forest, NodeId id, const Abstraction& abstraction) {
  for (int i = 0; i < abstraction.arity; ++i) {
    if (forest[id].kind != Kind::kApply) return false;
    id = forest[id].left;
  }
  return id == abstraction.name;
}

std::vector<Program> Rewrite(Forest& forest, const Abstraction& abstraction,
                             std::span<const Program> programs) {
  const Corpus corpus(forest, programs);
  Rewriter rewriter(forest, abstraction, corpus);
  std::vector<Program> rewritten(programs.begin(), programs.end());
  for (Program& program : rewritten) program.tree = rewriter.Rewrite(program.tree);
  return rewritten;
}

std::uint64_t CountMatches(const Forest& forest, const Abstraction& abstraction,
                           std::span<const Program> programs) {
  const Corpus corpus(forest, programs);
  BodyMatcher matcher(forest, abstraction.body, false);
  std::uint64_t count = 0;
  for (const NodeId root : corpus.roots()) {
    if (matcher.Matches(root)) count += corpus.occurrences(root);
  }
  return count;
}

Inliner::Inliner(Forest& forest, const Abstraction& abstraction)
    : forest_(forest),
      abstraction_(abstraction),
      sites_(ParameterSites(forest, abstraction.body)) {}

std::optional<NodeId> Inliner::operator()(NodeId tree) {
  const NodeId result = Inline(tree);
  return failed_ ? std::nullopt : std::optional(result);
}

NodeId Inliner::Inline(NodeId id) {
  // A tree that is older than the name cannot hold it.
  if (id < abstraction_.name) return id;
  if (const auto known = inlined_.find(id); known != inlined_.end()) return known->second;
  if (!IsCall(forest_, id, abstraction_)) {
    if (id == abstraction_.name) failed_ = true;
    const NodeId result = forest_.MapChildren(id, [this](NodeId child) { return Inline(child); });
    return inlined_[id] = result;
  }
  std::vector<NodeId> arguments(abstraction_.arity);
  NodeId call = id;
  for (NodeId& argument : std::views::reverse(arguments)) {
    argument = Inline(forest_[call].right);
    call = forest_[call].left;
  }
  return inlined_[id] = Instantiate(abstraction_.body, arguments, 0);
}

NodeId Inliner::Instantiate(NodeId id, std::span<const NodeId> arguments, int depth) {
  const Node node = forest_[id];
  if (!node.has_holes) return id;
  if (node.kind == Kind::kHole) {
    const Site site{.depth = depth, .applied = sites_[node.left].applied, .passed = node.free};
    const std::optional<NodeId> subtree = FromArgument(forest_, arguments[node.left], site);
    failed_ = failed_ || !subtree;
    return subtree.value_or(id);
  }
  if (node.kind == Kind::kLambda) ++depth;
  return forest_.MapChildren(id,
                             [&](NodeId child) { return Instantiate(child, arguments, depth); });
}

}  // namespace levin::compress
