#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "scheduler/search/rules/rule.h"

namespace levin::search {

// Something that may stand somewhere in every output of a list goal.
struct Piece {
  // A stored term, or null for `literal`.
  const Entry* entry;
  Value literal;
  // Whether it is one item, rather than a list of them.
  bool is_item;
  // With that of joining it on.
  int cost;

  // The items that it gives on a row.
  Value At(size_t row) const {
    const Value* value = entry != nullptr ? &entry->values[row] : &literal;
    return is_item ? Value::Sequence(value, 1) : *value;
  }
};

struct Part {
  Solution solution;
  bool is_item;
};

// The pieces of a list goal, and how to put them together with the functions at hand.
class Pieces {
 public:
  explicit Pieces(Split& split);

  const std::vector<Piece>& stored() const { return stored_; }
  // The literals with which rest(row) starts, or ends, on every row.
  std::vector<const Piece*> LiteralsAt(absl::FunctionRef<Value(size_t row)> rest, bool at_end);
  // What the last piece saves, for having nothing joined on to it.
  int joint_cost() const { return (append_ != nullptr ? append_ : cons_)->cost; }

  Part PartOf(const Piece& piece) const;
  // Nothing if that takes a function that the grammar lacks.
  std::optional<Solution> Assemble(const std::vector<Part>& parts) const;

 private:
  void Collect(TypeId type, bool items);
  std::optional<Solution> Singleton(const Solution& item) const;

  Split& split_;
  const Production* cons_;
  const Production* append_;
  TypeId element_;
  std::vector<Piece> stored_;
  std::deque<Piece> literals_;
};

}  // namespace levin::search
