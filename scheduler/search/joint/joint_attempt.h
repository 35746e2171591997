#pragma once

#include <cstddef>
#include <memory>

#include "interpreter/vocabulary.h"
#include "scheduler/judge/prices.h"
#include "scheduler/search/attempt.h"
#include "scheduler/search/joint/group.h"

namespace levin {
namespace search {
class JointSearch;
}  // namespace search

struct GroupFindings {
  // Each fits all of its member's examples.
  std::vector<GroupFinding> programs;
  uint64_t steps = 0;
  bool stopped = false;
};

// One search for all the members of a group. Every program that it comes up with is tried on all of
// them, by a single look-up where they share their inputs. It is run, and repeats, like an Attempt.
class JointAttempt {
 public:
  // `vocabulary` is the plain one, without the library.
  JointAttempt(std::shared_ptr<const Group> group, std::shared_ptr<const Vocabulary> vocabulary,
               std::shared_ptr<const PriceList> prices, Effort effort);
  ~JointAttempt();

  GroupFindings Prepare(const Checkpoint& checkpoint);
  size_t share_count() const;
  GroupFindings RunShare(size_t share, const Checkpoint& checkpoint) const;

 private:
  std::unique_ptr<search::JointSearch> search_;
};

}  // namespace levin
