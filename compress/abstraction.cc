#include "compress/abstraction.h"

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>

#include "compress/argument.h"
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

class Rewriter {
 public:
  Rewriter(Forest& forest, const Abstraction& abstraction, const Corpus& corpus)
      : forest_(forest),
        name_(abstraction.name),
        sites_(ParameterSites(forest, abstraction.body)),
        cover_(corpus) {
    for (const NodeId root : corpus.roots()) {
      bound_ = 0;
      if (!Match(abstraction.body, root, {})) continue;
      int saving = forest[root].cost - forest[name_].cost;
      for (std::size_t i = 0; i < sites_.size(); ++i) {
        saving -= forest[binding_[i]].cost + ArgumentOverhead(forest, sites_[i].passed);
      }
      cover_.Add(root, saving, std::span(bindings_.emplace_back(binding_)).first(sites_.size()));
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
  using Binding = std::array<NodeId, kMaxArity>;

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
    return Match(pattern.left, node.left, LeftSite(forest_, node, site)) &&
           (node.kind == Kind::kLambda || Match(pattern.right, node.right, RightSite(node, site)));
  }

  bool Bind(std::uint32_t parameter, NodeId id, Site site) {
    if (!Fits(forest_[id], site)) return false;
    if ((bound_ >> parameter & 1U) != 0) {
      return SameArgument(forest_, binding_[parameter], sites_[parameter], id, site);
    }
    bound_ |= 1U << parameter;
    binding_[parameter] = id;
    return true;
  }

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
  Binding binding_{};
  unsigned bound_ = 0;  // The parameters that `binding_` has so far.
  std::deque<Binding> bindings_;
  absl::flat_hash_map<NodeId, NodeId> rewritten_;
};

NodeId Instantiate(Forest& forest, NodeId id, std::span<const NodeId> arguments, int depth) {
  const Node node = forest[id];
  if (!node.has_holes) return id;
  if (node.kind == Kind::kHole) {
    return FromArgument(forest, arguments[node.left], {.depth = depth, .passed = node.free});
  }
  if (node.kind == Kind::kLambda) ++depth;
  return forest.MapChildren(
      id, [&](NodeId child) { return Instantiate(forest, child, arguments, depth); });
}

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

Inliner::Inliner(Forest& forest, const Abstraction& abstraction)
    : forest_(forest), abstraction_(abstraction) {}

std::optional<NodeId> Inliner::operator()(NodeId tree) {
  const NodeId result = Inline(tree);
  return found_partial_call_ ? std::nullopt : std::optional(result);
}

NodeId Inliner::Inline(NodeId id) {
  // A tree that is older than the name cannot hold it.
  if (id < abstraction_.name) return id;
  if (const auto known = inlined_.find(id); known != inlined_.end()) return known->second;
  if (!IsCall(forest_, id, abstraction_)) {
    if (id == abstraction_.name) found_partial_call_ = true;
    const NodeId result = forest_.MapChildren(id, [this](NodeId child) { return Inline(child); });
    return inlined_[id] = result;
  }
  std::vector<NodeId> arguments(abstraction_.arity);
  NodeId call = id;
  for (NodeId& argument : std::views::reverse(arguments)) {
    argument = Inline(forest_[call].right);
    call = forest_[call].left;
  }
  return inlined_[id] = Instantiate(forest_, abstraction_.body, arguments, 0);
}

}  // namespace levin::compress
