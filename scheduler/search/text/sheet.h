// Calls of built-ins that rules put together by hand, with their values on a goal's rows and on the
// task's unlabelled inputs. Values are worked out when they are first asked for.
#pragma once

#include <deque>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/search/split.h"

namespace levin::search {

struct Recipe {
  bool is_leaf() const { return function == nullptr && code == nullptr; }

  // The built-in that it calls, if it is one call.
  FunctionPtr function;
  // Or else a term in the goal's variables and then the arguments, and the code for that.
  std::optional<Term> term;
  std::unique_ptr<const CompiledTerm> code;
  absl::InlinedVector<const Recipe*, 3> arguments;
  // Of a literal or a variable.
  Type type;
  std::optional<Value> literal;
  size_t slot = 0;
  int cost = 0;
  // By row. See Sheet::At.
  mutable std::vector<Value> values;
};

using Recipes = std::vector<const Recipe*>;

// What is left of each output, by row.
using Rests = std::span<const Value>;

class Sheet {
 public:
  explicit Sheet(Split& split);

  Split& split() { return split_; }
  // The goal's rows, and then a few unlabelled ones that its term would have to serve as well.
  std::span<const size_t> rows() const { return rows_; }
  std::span<const size_t> unlabelled() const { return rows().subspan(split_.row_count()); }
  // One past the last of all the unlabelled rows, which are numbered on from the table's.
  size_t row_end() const;

  // The variables of that type. One that may be null stands for its text, or the empty one.
  Recipes Inputs(Type type);
  const Recipe* Text(std::u32string_view text);
  const Recipe* Number(int64_t number, Type type = Type::Int());
  // Null if an argument is, or if the vocabulary lacks that built-in.
  const Recipe* Call(std::string_view builtin, std::initializer_list<const Recipe*> arguments);
  // `term` has a variable past the goal's for each argument, and its cost leaves those out.
  const Recipe* Of(const Solution& term, std::initializer_list<const Recipe*> arguments = {});
  // `map` or `concat-map` of a built-in.
  const Recipe* Each(std::string_view mapper, std::string_view builtin, const Recipe* list);
  // Item `index` of a list, counting from the end if it is negative.
  const Recipe* Item(int64_t index, const Recipe* list);

  // A failure for a null recipe, and for one not yet worked out once the steps have run out. The
  // value lives as long as the Split.
  Value At(const Recipe* recipe, size_t row);
  // A copy of the characters of a text, which is paid for. Empty for a failure.
  std::u32string Characters(Value text);
  bool NeverFails(const Recipe* recipe);
  // Whether the recipe's text is how each of `rests` starts, or ends, and is not always empty.
  bool Fits(const Recipe* recipe, Rests rests, bool at_end = false);
  // The bits that speak against it, for failing on unlabelled rows or giving odd text there.
  int Unease(const Recipe& recipe);
  Solution ToSolution(const Recipe& recipe) const;

 private:
  const Value* Frame(size_t row) const;
  std::string PatternAt(const Recipe& recipe, size_t row);
  Recipe* Add(int cost, std::initializer_list<const Recipe*> arguments);
  const Recipe* Literal(Value value, Type type);

  Split& split_;
  std::vector<size_t> rows_;
  // How many rows, from the first, have their values kept.
  size_t kept_rows_;
  std::deque<Recipe> recipes_;
};

}  // namespace levin::search
