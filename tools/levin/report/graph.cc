#include "tools/levin/report/graph.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "tools/levin/export/dot.h"

namespace levin::report {
namespace {

constexpr size_t kMaxNodes = 44;
constexpr size_t kMaxCallers = 6;

// The most used entries, each with a few of its callers. If nothing is used, any entries.
std::vector<const LibraryEntry*> ChooseNodes(const Catalogue& catalogue) {
  const Library& library = catalogue.library;
  std::vector<size_t> order(library.entries().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return catalogue.usage[i].uses; });

  std::vector<const LibraryEntry*> nodes;
  const auto add = [&](const LibraryEntry* entry) {
    if (entry->retired || nodes.size() == kMaxNodes) return;
    if (std::ranges::find(nodes, entry) == nodes.end()) nodes.push_back(entry);
  };
  for (const size_t i : order) {
    if (catalogue.usage[i].uses == 0 || nodes.size() == kMaxNodes) break;
    add(&library.entries()[i]);
    std::vector<uint64_t> callers = library.Callers(library.entries()[i].function->id());
    callers.resize(std::min(callers.size(), kMaxCallers));
    for (const uint64_t caller : callers) add(library.Find(caller));
  }
  if (nodes.empty()) {
    for (const LibraryEntry& entry : library.entries()) add(&entry);
  }
  return nodes;
}

std::string DescribeGraph(const std::vector<const LibraryEntry*>& nodes) {
  std::string dot = R"(digraph library {
  graph [rankdir=RL, bgcolor=transparent, nodesep=0.1, ranksep=0.4];
  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11, height=0.34];
  edge [arrowsize=0.6];
)";
  for (size_t i = 0; i < nodes.size(); ++i) {
    dot += fmt::format("  {0} [id=function{0}, class={1}, label={2}];\n", i,
                       ToString(nodes[i]->origin), exports::QuoteDot(nodes[i]->name()));
    for (const FunctionPtr& callee : Callees(nodes[i]->function->code())) {
      const auto target = std::ranges::find(
          nodes, callee->id(), [](const LibraryEntry* entry) { return entry->function->id(); });
      if (target != nodes.end()) dot += fmt::format("  {} -> {};\n", i, target - nodes.begin());
    }
  }
  return dot + "}\n";
}

// A file that lives in memory. Unlike a pipe it cannot fill up, or break when its reader dies.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("levin", MFD_CLOEXEC)) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  bool Write(std::string_view text) const {
    return pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text);
  }
  std::string Read() const {
    std::string text(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(descriptor_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  int descriptor_;
};

// Graphviz is run rather than linked, so that no other command pays for loading it.
std::optional<std::string> RunDot(std::string_view graph) {
  const MemoryFile input;
  const MemoryFile output;
  if (!input.Write(graph)) return std::nullopt;

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output.descriptor(), STDOUT_FILENO);
  std::string program = "dot";
  std::string format = "-Tsvg";
  const std::array<char*, 3> arguments = {program.data(), format.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);

  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return output.Read();
}

}  // namespace

Graph DrawLibrary(const Catalogue& catalogue) {
  const std::vector<const LibraryEntry*> nodes = ChooseNodes(catalogue);
  if (nodes.empty()) return {.svg = {}, .names = {}, .note = "The library is empty."};

  const std::string document = RunDot(DescribeGraph(nodes)).value_or("");
  const size_t start = document.find("<svg");
  if (start == std::string::npos) {
    return {.svg = {}, .names = {}, .note = "Not drawn: Graphviz's dot is missing, or it failed."};
  }
  Graph graph;
  graph.svg = document.substr(start);
  for (const LibraryEntry* entry : nodes) graph.names.push_back(entry->name());
  const size_t total =
      std::ranges::count(catalogue.library.entries(), false, &LibraryEntry::retired);
  if (total > nodes.size()) {
    graph.note = fmt::format(
        "{} of {} functions: the most used and their callers. For all, run "
        "levin export --to dot.",
        nodes.size(), total);
  }
  return graph;
}

}  // namespace levin::report
