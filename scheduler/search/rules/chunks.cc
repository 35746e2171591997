// (concat xss): outputs whose lengths share a factor may be made of chunks of that length.
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

void InvertChunks(Split& split) {
  constexpr size_t kLongestChunk = 4;
  const Production* concat = split.Role("concat");
  if (concat == nullptr || split.row_count() < 3) return;
  const size_t first_size = split.output(std::countr_zero(split.goal().rows)).size();
  if (split.EveryRow([&](size_t row) { return split.output(row).size() == first_size; })) return;
  for (size_t length = 2; length <= kLongestChunk; ++length) {
    if (!split.EveryRow([&](size_t row) { return split.output(row).size() % length == 0; }))
      continue;
    const Goal goal = split.Subgoal(concat->RoleSlot(0).type, [&](size_t row) {
      std::vector<Value> chunks;
      for (size_t at = 0; at < split.output(row).size(); at += length)
        chunks.push_back(split.output(row).Slice(at, length));
      return split.Sequence(chunks);
    });
    if (const auto chunks = split.Solve(goal, concat->cost, 0.7))
      split.Offer(Compose(*concat, split.grammar(), {*chunks}));
  }
}

}  // namespace

const Rule kChunksRule{.fits = IsList, .apply = InvertChunks, .share = 1};

}  // namespace levin::search
