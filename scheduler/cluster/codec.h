#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "bank/problem.h"
#include "scheduler/cluster/transport.h"
#include "scheduler/work/job.h"

namespace levin {

// Writes and reads the work that passes between rank 0 and one other rank. There is one at each
// end, and messages must be read in the order in which they were written. A function, task,
// vocabulary or job crosses the link once, and is referred to by number after that.
//
// Both ends are the same build, so there are no versions, and messages are trusted.
class Codec {
 public:
  // These append to `message`, or read it from `offset` on.
  void Write(const Assignment& assignment, Words& message);
  void Write(const Outcome& outcome, Words& message);
  void Write(const Problem& problem, Words& message);
  Assignment ReadAssignment(const Words& message, size_t offset);
  Outcome ReadOutcome(const Words& message, size_t offset);
  Problem ReadProblem(const Words& message);

 private:
  class Writer;
  class Reader;
  struct Sent {
    std::weak_ptr<const void> object;
    uint64_t number = 0;
  };

  // With the built-ins, which never cross. Many messages call no function, so they are added late.
  absl::flat_hash_map<uint64_t, FunctionPtr>& Functions();
  // Notes the objects that no longer exist here, so that the other end can drop its copies.
  void CollectExpired();

  absl::flat_hash_map<uint64_t, FunctionPtr> functions_;
  absl::flat_hash_map<const void*, Sent> sent_;
  uint64_t sent_count_ = 0;
  size_t collect_at_ = 0;
  std::vector<uint64_t> expired_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<const void>> received_;
};

}  // namespace levin
