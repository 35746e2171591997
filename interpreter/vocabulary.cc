#include "interpreter/vocabulary.h"

namespace levin {

uint64_t SymbolOf(const Term& term) {
  switch (term.kind()) {
    case Term::Kind::kCall:
      return term.function()->symbol();
    case Term::Kind::kLiteral:
      return term.hash();
    case Term::Kind::kLambda:
      return SymbolOf(term.body());
    default:
      return kVariableSymbol;
  }
}

}  // namespace levin
