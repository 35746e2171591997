#include "scheduler/learning/library.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/reverse_graph.hpp>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "fmt/core.h"

namespace levin {
namespace {

// Takes time in step with the result, not with the graph.
template <typename Graph>
std::vector<uint32_t> ReachableFrom(const Graph& graph, const std::vector<uint32_t>& sources) {
  std::map<size_t, boost::default_color_type> colours;
  boost::queue<size_t> queue;
  boost::breadth_first_visit(graph, sources.begin(), sources.end(), queue,
                             boost::default_bfs_visitor(), boost::make_assoc_property_map(colours));
  std::vector<uint32_t> reached;
  reached.reserve(colours.size());
  for (const auto& [vertex, colour] : colours) reached.push_back(vertex);
  return reached;
}

}  // namespace

std::string_view ToString(LibraryEntry::Origin origin) {
  if (origin == LibraryEntry::Origin::kDefined) return "defined";
  return origin == LibraryEntry::Origin::kSolution ? "solution" : "mined";
}

// A vertex is an entry's position, and an edge runs from caller to callee.
struct Library::CallGraph {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS> edges;
};

Library::Library() : calls_(std::make_unique<CallGraph>()) {}

Library::Library(const Library& other)
    : entries_(other.entries_),
      positions_(other.positions_),
      scope_(other.scope_),
      reserved_(other.reserved_),
      calls_(std::make_unique<CallGraph>(*other.calls_)) {}

Library::Library(Library&& other) noexcept = default;
Library& Library::operator=(Library&& other) noexcept = default;
Library::~Library() = default;

std::string Library::Add(LibraryEntry entry) {
  const std::vector<std::string> wanted = std::exchange(entry.names, {});
  const bool may_shadow = entry.origin == LibraryEntry::Origin::kDefined || entry.hides_builtin;
  const auto [place, is_new] = positions_.try_emplace(entry.function->id(), entries_.size());
  if (is_new) {
    const size_t vertex = boost::add_vertex(calls_->edges);
    for (const FunctionPtr& callee : Callees(entry.function->code())) {
      boost::add_edge(vertex, positions_.at(callee->id()), calls_->edges);
    }
    entries_.push_back(std::move(entry));
  }

  LibraryEntry& added = entries_[place->second];
  const auto bind = [&](const std::string& name) {
    added.names.push_back(name);
    scope_.Bind(name, added.function);
  };
  std::string first;
  for (const std::string& name : wanted) {
    const FunctionPtr holder = scope_.Find(name);
    if (holder == nullptr || (may_shadow && !holder->is_defined())) {
      bind(name);
    } else if (holder->id() != added.function->id()) {
      continue;
    }
    if (first.empty()) first = name;
  }
  if (first.empty()) {
    first = FreeName(wanted.front());
    bind(first);
  }
  scope_.Bind(added.name(), added.function);
  return first;
}

void Library::Release(const std::string& name) {
  const LibraryEntry* holder = Find(name);
  if (holder == nullptr) return;
  LibraryEntry& entry = Edit(holder->function->id());
  std::erase(entry.names, name);
  if (entry.names.empty()) entry.names.push_back(FreeName(name + "-old"));
  scope_.Unbind(name);
  scope_.Bind(entry.name(), entry.function);
}

void Library::Prefer(const std::string& name) {
  LibraryEntry& entry = Edit(Find(name)->function->id());
  const auto preferred = std::ranges::find(entry.names, name);
  std::rotate(entry.names.begin(), preferred, preferred + 1);
  scope_.Bind(entry.name(), entry.function);
}

std::string Library::FreeName(std::string_view wanted) const {
  const auto numbered = [&](size_t number) {
    return number == 1 ? std::string(wanted) : fmt::format("{}-{}", wanted, number);
  };
  const auto is_free = [&](size_t number) {
    const std::string name = numbered(number);
    return scope_.Find(name) == nullptr &&
           (reserved_ == nullptr || reserved_->Find(name) == nullptr);
  };
  // Bisects, since thousands of problems in different folders may want one name.
  size_t taken = 0;
  size_t free = 1;
  while (!is_free(free)) taken = std::exchange(free, free * 2);
  while (free - taken > 1) {
    const size_t middle = (taken + free) / 2;
    (is_free(middle) ? free : taken) = middle;
  }
  return numbered(free);
}

Library Library::Sorted() const {
  std::vector<const LibraryEntry*> order;
  order.reserve(entries_.size());
  for (const LibraryEntry& entry : entries_) order.push_back(&entry);
  std::ranges::sort(order, {}, [](const LibraryEntry* entry) {
    const bool is_defined = entry->origin == LibraryEntry::Origin::kDefined;
    const std::string_view name = is_defined ? std::string_view(entry->name()) : "";
    return std::tuple(!is_defined, name, entry->sweep, entry->function->id());
  });
  Library sorted;
  for (const LibraryEntry* entry : order) sorted.AddWithCallees(*this, *entry);
  return sorted;
}

Library Library::Only(std::span<const uint64_t> ids) const {
  Library part;
  for (const uint64_t id : Dependencies(ids)) part.Add(*Find(id));
  return part;
}

void Library::AddWithCallees(const Library& source, const LibraryEntry& entry) {
  if (Find(entry.function->id()) != nullptr) return;
  for (const FunctionPtr& callee : Callees(entry.function->code())) {
    AddWithCallees(source, *source.Find(callee->id()));
  }
  Add(entry);
}

const LibraryEntry* Library::Find(uint64_t id) const {
  const auto found = positions_.find(id);
  return found == positions_.end() ? nullptr : &entries_[found->second];
}

const LibraryEntry* Library::Find(std::string_view name) const {
  const FunctionPtr function = scope_.Find(name);
  return function == nullptr ? nullptr : Find(function->id());
}

std::vector<uint64_t> Library::Dependents(std::span<const uint64_t> ids) const {
  return IdsAt(ReachableFrom(boost::make_reverse_graph(calls_->edges), PositionsOf(ids)));
}

std::vector<uint64_t> Library::Dependencies(std::span<const uint64_t> ids) const {
  return IdsAt(ReachableFrom(calls_->edges, PositionsOf(ids)));
}

std::vector<uint64_t> Library::Callers(uint64_t id) const {
  const auto [first, last] = boost::inv_adjacent_vertices(positions_.at(id), calls_->edges);
  std::vector<uint32_t> callers;
  std::copy_if(first, last, std::back_inserter(callers),
               [&](size_t caller) { return !entries_[caller].retired; });
  return IdsAt(callers);
}

std::vector<uint32_t> Library::PositionsOf(std::span<const uint64_t> ids) const {
  std::vector<uint32_t> positions;
  positions.reserve(ids.size());
  for (const uint64_t id : ids) positions.push_back(positions_.at(id));
  return positions;
}

std::vector<uint64_t> Library::IdsAt(const std::vector<uint32_t>& positions) const {
  std::vector<uint64_t> ids;
  ids.reserve(positions.size());
  for (const uint32_t position : positions) ids.push_back(entries_[position].function->id());
  return ids;
}

}  // namespace levin
