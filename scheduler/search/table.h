#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/search/entry.h"
#include "scheduler/search/grammar.h"
#include "scheduler/search/step_meter.h"
#include "scheduler/search/storage.h"

namespace levin::search {

// A set of a table's rows, one bit each.
using Rows = uint64_t;
inline constexpr size_t kMaxRows = 64;

// Requires 1 <= count <= kMaxRows.
constexpr Rows FirstRows(size_t count) { return ~Rows{0} >> (kMaxRows - count); }

// The variables in scope, and some rows of values for them.
struct Context {
  std::vector<TypeId> variables;
  // How many of the variables, at the end, the innermost lambda binds.
  size_t innermost = 0;
  int capture_cost = 0;
  // Row after row. The values must outlive the table.
  std::vector<Value> frames;
  size_t rows = 0;
  // The same for the task's unlabelled inputs, the most telling first. Only in its own table.
  std::vector<Value> unlabelled;
  // Whether the rows are made-up probes, rather than all the cases that matter.
  bool probing = false;
  // Values that a lambda might be passed besides the variables' parts: one per row, or none.
  TypeId hint_type = kNoType;
  std::vector<Value> hints;
  uint64_t seed = 0;
  // The task whose examples the rows are drawn from, if they are.
  const Task* task = nullptr;
};

// The terms of one context, built bottom-up by type and cost. Of the terms that have the same value
// on every row, only the first and cheapest is kept.
//
// Levels are built on demand, and so are the tables for lambda bodies. The const functions may be
// called from any number of threads.
class Table {
 public:
  Table(const Grammar& grammar, Context context);

  // Builds every level of `type` up to `cost`, and whatever those need. False means that the meter
  // ran out of steps or room first, which may leave one level part built.
  bool Build(TypeId type, int cost, StepMeter& meter);
  // The same for all types, and for the lambda bodies that terms somewhat past `cost` would have.
  bool BuildAll(int cost, StepMeter& meter);
  // The table for bodies of lambdas with that signature. The const form gives null if it is unmade.
  Table& Body(int signature, StepMeter& meter);
  const Table* Body(int signature) const { return bodies_[signature].get(); }

  const Grammar& grammar() const { return grammar_; }
  const Context& context() const { return context_; }
  size_t rows() const { return context_.rows; }
  Rows all_rows() const { return FirstRows(rows()); }
  uint32_t variable_count() const { return context_.variables.size(); }
  const Value* frame(size_t row) const { return context_.frames.data() + (row * variable_count()); }
  const Entry& Variable(size_t slot) const { return variables_[slot]; }
  // Whether `production` can be the lambda itself: its parameters are those of the innermost one.
  bool CanReference(const Production& production) const;

  // Every term of `type` that costs no more than this is stored, or has an equal that is.
  int complete(TypeId type) const { return columns_[type].complete; }
  // No term of `type` costs less.
  int least_cost(TypeId type) const { return columns_[type].least_cost; }
  int LeastCost(const Slot& slot) const;
  // The highest cost with a level, which may be part built.
  int top(TypeId type) const { return static_cast<int>(columns_[type].levels.size()) - 1; }
  std::span<const Entry* const> Level(TypeId type, int cost) const {
    return columns_[type].levels[cost];
  }

  // The stored term whose values on all rows have this HashRows, or null.
  const Entry* Find(TypeId type, uint64_t hash) const;
  // What the table and its bodies' tables have charged to workers' memory.
  size_t bytes() const;

 private:
  struct Column {
    std::vector<std::vector<const Entry*>> levels{1};
    int complete = 0;
    int least_cost = kMaxCost + 1;
    absl::flat_hash_map<uint64_t, const Entry*> by_values;
  };

  int VariableCost(size_t slot) const;
  void FindLeastCosts();
  bool BuildOperands(const Production& production, int cost, bool bodies_only, StepMeter& meter);
  void Consider(const Entry& draft, TypeId type, StepMeter& meter);
  const Entry* Store(const Entry& draft, std::span<const Value> values, const Machine& machine);

  const Grammar& grammar_;
  Context context_;
  std::vector<Entry> variables_;
  std::vector<Column> columns_;
  std::vector<std::unique_ptr<Table>> bodies_;
  Storage storage_;
  size_t bytes_ = 0;
  // The cost of the terms whose lambda bodies are next to be built ahead, and the steps due to
  // that.
  int lead_ = 0;
  int64_t lead_credit_ = 0;
};

// Hashes the values on the given rows.
uint64_t HashRows(const Value* values, Rows rows);

// Calls `visit` with the number of each row in the set, until it returns false.
template <typename Visit>
bool AllRows(Rows rows, const Visit& visit) {
  for (; rows != 0; rows &= rows - 1) {
    if (!visit(static_cast<size_t>(std::countr_zero(rows)))) return false;
  }
  return true;
}

}  // namespace levin::search
