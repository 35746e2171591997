#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

class Function;
using FunctionPtr = std::shared_ptr<const Function>;

// An immutable program tree. Copies share their nodes, and any thread may read them.
//
// Variables are de Bruijn indices that count parameters, not lambdas: in (lambda (a b) ...), b is 0
// and a is 1. Calls are always saturated. A function passed by name, as in (map inc xs), is the
// lambda that calls it; the parser and the printer convert between the two.
class Term {
 public:
  enum class Kind : uint8_t {
    kVariable,  // index()
    kLiteral,   // literal() of literal_type(): a scalar or text
    kCall,      // function() on children()
    kRecurse,   // the definition that holds this term, on children()
    kApply,     // children()[0], a function value, on the other children
    kLambda,    // arity() parameters around body()
    kHole,      // a sketch's `?`
  };

  static Term Variable(uint32_t index);
  static Term Literal(Datum value, Type type);
  static Term Int(int64_t number) { return Literal(Datum::Int(number), Type::Int()); }
  // Requires one argument per parameter.
  static Term Call(FunctionPtr function, std::vector<Term> arguments);
  static Term Recurse(std::vector<Term> arguments);
  static Term Apply(Term function, std::vector<Term> arguments);
  // With no parameters, this delays `body`: (lambda () e) is run by applying it to nothing.
  static Term Lambda(uint32_t arity, Term body);
  static Term Hole();
  // The expression for any data value: a literal, or constructors such as `list` around literals.
  static Term Quote(Value value, Type type);
  // The variables of a lambda of that arity, in order, as its body sees them.
  static std::vector<Term> Parameters(uint32_t arity);
  // The lambda that passes its parameters straight to `function`.
  static Term Reference(const FunctionPtr& function);

  Kind kind() const;
  uint32_t index() const;
  uint32_t arity() const;
  const Datum& literal() const;
  Type literal_type() const;
  const FunctionPtr& function() const;
  std::span<const Term> children() const;
  const Term& body() const { return children().front(); }
  // The same node over other children.
  Term WithChildren(std::vector<Term> children) const;

  // A hash of the structure, the same in every process. Names play no part.
  uint64_t hash() const;
  // The number of nodes, and the number on the longest path.
  uint32_t size() const;
  uint32_t height() const;
  // One more than the highest free variable; 0 for a closed term.
  uint32_t free_variables() const;

  friend bool operator==(const Term& a, const Term& b);

 private:
  struct Node;
  explicit Term(Node node);

  std::shared_ptr<const Node> node_;
};

// Calls `visit` on every node, parents first. It does not enter the functions that are called.
void Walk(const Term& term, absl::FunctionRef<void(const Term&)> visit);

// The learned and defined functions that `term` calls directly, each once, in order of appearance.
std::vector<FunctionPtr> Callees(const Term& term);

// Whether, and how often, the free variable `index` occurs in `term`.
bool Uses(const Term& term, uint32_t index);
size_t CountUses(const Term& term, uint32_t index);

// Whether any node of `term` is of that kind.
bool Contains(const Term& term, Term::Kind kind);

}  // namespace levin
