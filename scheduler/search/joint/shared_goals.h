#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "scheduler/search/joint/harvest.h"

namespace levin::search {

// A program that a share has come up with, which is run on as few rows as will do.
class Proposal {
 public:
  static constexpr size_t kMostRows = 64;

  Proposal(absl::FunctionRef<Value(size_t row)> run, absl::FunctionRef<Term()> spell)
      : run_(run), spell_(spell) {}

  Value operator[](size_t row) {
    if ((known_ >> row & 1) == 0) values_[row] = run_(row);
    known_ |= uint64_t{1} << row;
    return values_[row];
  }
  // A closed lambda.
  Term Program() const { return spell_(); }

 private:
  absl::FunctionRef<Value(size_t row)> run_;
  absl::FunctionRef<Term()> spell_;
  uint64_t known_ = 0;
  std::array<Value, kMostRows> values_;
};

// The outputs that many members want on the same inputs, arranged so that one look tells which of
// them a program serves. Any number of threads may look.
class SharedGoals {
 public:
  virtual ~SharedGoals() = default;

  // The inputs, row after row. The first `table_rows` are enough to tell programs apart.
  std::span<const Value> frames() const { return frames_; }
  size_t table_rows() const { return table_rows_; }

  // The fraction of the members' examples that the rows stand for.
  virtual double coverage() const { return 1; }

  // Offers the program, or one made from it, to each member that it serves.
  virtual void Match(Proposal& proposal, Harvest& harvest) const = 0;

 protected:
  void SetRows(std::vector<Value> frames, size_t table_rows) {
    frames_ = std::move(frames);
    table_rows_ = table_rows;
  }

 private:
  std::vector<Value> frames_;
  size_t table_rows_ = 0;
};

// The goals of the members that have the commonest inputs, or null if hardly any share one. The
// group must outlive them.
std::unique_ptr<SharedGoals> GoalsOnCommonInputs(const Group& group, StepMeter& meter);

}  // namespace levin::search
