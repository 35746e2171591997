#pragma once

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "scheduler/search/table.h"

namespace levin::search {

// One of several equal parts of an enumeration.
struct Slice {
  uint64_t index = 0;
  uint64_t count = 1;
};

// Makes the terms of one type and cost from a table's entries, without allocating.
//
// An operand whose level is not stored is itself made on the fly, so any cost can be reached in
// constant memory. This is both how a table gets its next level and how the search tests ahead.
class Enumerator {
 public:
  // Sees a term that lives until it returns. Returning false ends the enumeration.
  using Visit = absl::FunctionRef<bool(const Entry&)>;

  // Enumerators with the same calls and each slice of a count make every term once between them.
  explicit Enumerator(StepMeter& meter, Slice slice = {}) : meter_(meter), slice_(slice) {}

  // Visits each new term, with Entry::first worked out. False means that it ended early.
  // Given a `length`, it may leave out lists that cannot have that length on row 0.
  bool Generate(const Table& table, TypeId type, int cost, Visit visit,
                std::optional<size_t> length = std::nullopt) {
    return Generate({.table = table,
                     .evaluate = true,
                     .sliced = slice_.count > 1,
                     .visit = visit,
                     .length = length},
                    type, cost);
  }

  // The same, but only the terms whose operands are all stored, which alone can be stored in turn.
  bool GenerateFromStored(const Table& table, TypeId type, int cost, Visit visit) {
    return Generate({.table = table,
                     .evaluate = true,
                     .sliced = false,
                     .visit = visit,
                     .stored_only = true,
                     .may_fail = true},
                    type, cost);
  }

  // Visits the stored terms if the level is complete, and else new ones, without evaluating them.
  // Only an outermost loop may be `sliced`.
  bool ForEach(const Table& table, TypeId type, int cost, bool sliced, Visit visit);

 private:
  struct Request {
    const Table& table;
    bool evaluate;
    bool sliced;
    Visit visit;
    bool stored_only = false;
    // Whether terms that fail on row 0 are of use, as they are under an `if` and in a table.
    bool may_fail = false;
    std::optional<size_t> length = std::nullopt;
  };
  class Call;

  bool Generate(const Request& request, TypeId type, int cost);
  bool Generate(const Request& request, const Production& production, int cost);
  bool VisitLeaf(const Request& request, Entry leaf);
  // This slice's part of a run of `size` terms.
  std::pair<uint64_t, uint64_t> PartOf(uint64_t size, bool sliced);

  StepMeter& meter_;
  Slice slice_;
  uint64_t runs_ = 0;
};

}  // namespace levin::search
