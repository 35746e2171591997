// How each built-in is said in Python.
#pragma once

#include <string_view>
#include <vector>

#include "interpreter/inference.h"

namespace levin::exports::python {

// What the conditions around an expression have established: that certain lists are not empty.
class Facts {
 public:
  // `depth` is the number of variables in scope.
  void Assume(const Term& condition, bool truth, size_t depth);
  bool HasItems(const Term& list, size_t depth) const;

 private:
  struct Fact {
    Term list;
    size_t depth;
  };
  std::vector<Fact> facts_;
};

// A call of a built-in, where it stands.
struct Site {
  const TypedTerm& call;
  const Facts& facts;
  size_t depth;
};

struct Idiom {
  std::string_view builtin;
  // For Fill, over the arguments. In a comprehension, $0 is the first argument's body instead, $8
  // its variables, and $9 a variable for an item of the result.
  std::string_view pattern;
  // Null if it always applies.
  bool (*applies)(const Site& site) = nullptr;
  // Whether it gives an iterable of items even where the result is text, which must then be joined.
  bool gives_items = false;
  // The pattern for the opposite, if it has a better one than `not`.
  std::string_view negated = {};
};

// The best idiom, or null. The constructors, `get`, `not` and the lazy built-ins have none, as they
// shape the code around them.
const Idiom* FindIdiom(const Site& site);

// A built-in that is a `for` loop. Its function is its first argument.
struct Loop {
  std::string_view builtin;
  // Which arguments are the first total and what is looped over.
  size_t start;
  size_t source;
  // Which of the function's parameters are the total and the item.
  size_t total;
  size_t item;
  std::string_view items;
};

// Null if the built-in is not one.
const Loop* FindLoop(std::string_view builtin);

// Whether some translation of the built-in takes its arguments in another order than from the left.
bool ReordersArguments(std::string_view builtin);

// Whether the first argument of `call` may be spliced into a comprehension or a loop.
bool HasPlainFunction(const TypedTerm& call);

// Whether the value of `term` may hold a closure made within it. Such a term must stay out of
// loops: a Python closure that outlives its round sees the variables of later ones.
bool MayHoldClosure(const TypedTerm& term);

// Whether an integer is sure to be at least 0.
bool IsNatural(const Term& number);

// Whether `call` compares values that may hold tuples.
bool ComparesTuples(const TypedTerm& call);

// Whether `type` or any type within it is of that kind.
bool Holds(Type type, Type::Kind kind);

}  // namespace levin::exports::python
