#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/learning/learner.h"
#include "scheduler/learning/promotion.h"

namespace levin::test {

using NamedCode = std::vector<std::pair<std::string, std::string>>;

// A few list and number built-ins, without `map` or `filter`, and `definitions`.
Background SmallBackground(const NamedCode& definitions = {});

// A learner that is told programs instead of searching for them, and a store for its records.
class Classroom {
 public:
  explicit Classroom(LearningOptions options = {}, Background background = SmallBackground());

  // Adds or edits a problem. Its examples are what `reference` gives on seeded inputs, but for a
  // `wrong` last output.
  TaskKey Pose(const std::string& name, std::string_view type, std::string_view reference,
               std::optional<Datum> wrong = std::nullopt);
  // As if its file had gone.
  void Delete(const std::string& name);
  // As if a search had found `program` for the task of that name.
  Changes Tell(const std::string& name, std::string_view program);
  Changes Tell(const std::string& name, const Term& program);
  // Poses a task, and tells its reference program.
  TaskKey Solve(const std::string& name, std::string_view type, std::string_view program);
  Changes Promote();

  // Everything that a store would hold by now.
  std::vector<Record> Records();
  // Goes on as a new process would, from the records alone.
  void Restart(LearningOptions options = {}, Background background = SmallBackground());

  Learner& learner() { return *learner_; }
  TaskKey Key(const std::string& name) const { return Hash(*tasks_.at(name)); }
  // The task's best program, or empty.
  std::string Program(const std::string& name) const;
  // The value of a closed expression of type int.
  int64_t Evaluate(std::string_view expression) const;
  // Requires that there is one.
  LibraryEntry Entry(std::string_view name) const;
  // The names of the entries that are not retired, in alphabetical order.
  std::vector<std::string> Current() const;
  // The cheapest price of a function in a large attempt on the task, if it is offered at all.
  std::optional<double> Price(const std::string& task, std::string_view function) const;
  // Every entry and program, as text.
  std::string Describe() const;

 private:
  std::unique_ptr<Learner> learner_;
  std::map<std::string, std::shared_ptr<const Task>> tasks_;
  std::map<std::string, std::string> store_;
  uint32_t sweep_ = 1;
};

}  // namespace levin::test
