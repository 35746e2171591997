// Hindley-Milner type inference.
//
// An `expected` type is unified with the term's own, so variables in it are left to inference. A
// `get` on a tuple whose size nothing settles is taken to be on the smallest that has the field.
#pragma once

#include <optional>
#include <vector>

#include "interpreter/term.h"
#include "interpreter/type.h"

namespace levin {

// A term with the type of every node. The types share one numbering of their variables.
struct TypedTerm {
  Term term;
  Type type;
  std::vector<TypedTerm> children;
};

// The most general type of a closed term. Throws InputError, naming the types that clash.
Type InferType(const Term& term, std::optional<Type> expected = std::nullopt);
TypedTerm Annotate(const Term& term, std::optional<Type> expected = std::nullopt);

// As InferType, but an ill-typed term gives nothing.
std::optional<Type> TryInferType(const Term& term, std::optional<Type> expected = std::nullopt);

// The most general type that is an instance of both, whose variables are unrelated.
std::optional<Type> Unify(Type a, Type b);

}  // namespace levin
