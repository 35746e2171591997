#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scheduler/search/split.h"

namespace levin::search {

// The nearest values of a named type within one of that type, from the left.
std::vector<Value> SubtreesOf(Value node, Type type);

// A fold of one stored tree, whose functions are yet to be found. They see the variables of the
// goal, then a place for the tree, which they may not use, and then their fields.
class TreeFold {
 public:
  TreeFold(Split& split, const Entry& source, Type subject);

  Split& split() { return split_; }
  Type subject() const { return subject_; }
  Type result() const { return result_; }
  // Smallest tree first.
  std::span<const size_t> rows() const { return rows_; }
  Value tree(size_t row) const { return source_.values[row]; }
  size_t VariantOf(Value node) const;
  // With the result's type in place of each subtree's.
  std::span<const Type> FieldTypes(size_t variant) const;

  // The variables of `node`'s function, given the results for its subtrees.
  std::vector<Value> Frame(size_t row, Value node, std::span<const Value> results);
  Context ContextOf(size_t variant, std::span<const std::vector<Value>> frames) const;

  // Until it is set, a body rebuilds its node if it can, and is otherwise a constant.
  void Set(size_t variant, Solution body) { bodies_[variant] = std::move(body); }
  // The body for `variant` must cost less than this.
  int BoundFor(size_t variant) const;

  // The fold as a function of the goal's variables and a tree, perhaps with a hole for one body.
  Term AsFunction(std::optional<size_t> open = std::nullopt) const;
  // Runs that function on any tree. The value is in the meter's machine.
  Value Run(const CompiledTerm& code, size_t row, Value node);
  bool IsRight(const CompiledTerm& code, size_t row);
  void Offer();

 private:
  int Cost() const;
  Solution Default(size_t variant) const;
  Value WithResults(Value value, Type type, std::span<const Value>& results);

  Split& split_;
  const Entry& source_;
  Type subject_;
  Type result_;
  FunctionPtr function_;
  std::vector<size_t> rows_;
  std::vector<Solution> bodies_;
};

}  // namespace levin::search
