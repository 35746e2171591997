#pragma once

#include <algorithm>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "scheduler/learning/best_programs.h"

namespace levin {

// The tasks that have progress but no problem, by the id of the last that had each.
class DormantTasks {
 public:
  void Add(TaskKey key, const std::string& id) { tasks_.emplace(id, key); }
  // Ignores one that is not there.
  void Remove(TaskKey key, const std::string& id) {
    const auto [first, last] = tasks_.equal_range(id);
    const auto found =
        std::find_if(first, last, [&](const auto& one) { return one.second == key; });
    if (found != last) tasks_.erase(found);
  }

  auto All() const { return std::views::values(tasks_); }
  // Oldest first.
  std::vector<TaskKey> Of(const std::string& id) const {
    std::vector<TaskKey> keys;
    for (auto [old, end] = tasks_.equal_range(id); old != end; ++old) keys.push_back(old->second);
    return keys;
  }

 private:
  std::multimap<std::string, TaskKey> tasks_;
};

}  // namespace levin
