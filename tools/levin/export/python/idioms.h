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

// The best pattern for Fill, over the arguments: a special case, or else that of the built-in's
// row. In a comprehension, $0 is the first argument's body instead, $8 its variables, and $9 a
// variable for an item of the result. $7 is a key by which to order values. A pattern evaluates
// every argument exactly once, so that it raises wherever levin fails. Names that start with an
// underscore are in helpers.py.
std::string_view PatternAt(const Site& site);

// The pattern for the opposite of a test, or empty if there is none better than `not`.
std::string_view OppositeOf(std::string_view pattern);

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

bool IsUnorderedInPython(Type type);

// What a built-in that compares is given first, or what that gives if it is a function.
Type ComparedType(const TypedTerm& call);

// Whether `call` compares values that may hold tuples.
bool ComparesTuples(const TypedTerm& call);

}  // namespace levin::exports::python
