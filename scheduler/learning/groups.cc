#include "scheduler/learning/groups.h"

#include <algorithm>
#include <cassert>

#include "absl/container/flat_hash_map.h"

namespace levin {
namespace {

// A solution this much longer than what it explains is little more than a table of its examples.
constexpr int kLeastMargin = -40;

}  // namespace

bool IsWorthJointSearch(const Knowledge& knowledge, TaskKey key) {
  const KnownTask& known = knowledge.tasks().at(key);
  return !known.answers.programs()->trusted() ||
         (knowledge.OwnsEntry(key) && !knowledge.library().Callers(known.entry).empty());
}

double Kinship(const Knowledge& knowledge, const std::set<TaskKey>& keys) {
  absl::flat_hash_map<uint64_t, double> served;
  for (const TaskKey key : keys) {
    const KnownTask& known = knowledge.tasks().at(key);
    if (known.entry != 0 && known.answers.programs()->convincing()) ++served[known.entry];
  }
  double pairs = 1;
  double tasks = 1;
  for (const auto& [entry, count] : served) {
    pairs += count * count;
    tasks += count;
  }
  return pairs / tasks;
}

Group GroupOf(const Knowledge& knowledge, LearningOptions options, std::span<const TaskKey> keys) {
  assert(!keys.empty());
  Group group{
      .members = {}, .library = {}, .uses_parts = options.mining, .uses_weights = options.weights};
  for (const TaskKey key : keys) {
    const KnownTask& known = knowledge.tasks().at(key);
    Group::Member& member = group.members.emplace_back(known.answers.task());
    if (knowledge.OwnsEntry(key)) member.solution = known.entry;
    if (const Candidate* best = known.answers.best()) {
      const bool is_exact = best->verdict.fit == Verdict::Fit::kExact;
      member.best_bits = is_exact ? knowledge.prices()->Bits(best->program) : best->verdict.bits;
    }
  }
  for (const LibraryEntry& entry : knowledge.library().entries()) {
    if (entry.retired || entry.is_old_version()) continue;
    if (entry.origin == LibraryEntry::Origin::kMined && options.mining) {
      group.library.push_back({entry.function, entry.task == 0 ? 0.0 : entry.margin});
    } else if (entry.origin == LibraryEntry::Origin::kSolution && options.reuse &&
               entry.margin > kLeastMargin) {
      group.library.push_back({entry.function, static_cast<double>(entry.margin)});
    }
  }
  // The order of the entries may depend on when they were found.
  std::ranges::sort(group.library, {},
                    [](const Group::Entry& entry) { return entry.function->id(); });
  return group;
}

}  // namespace levin
