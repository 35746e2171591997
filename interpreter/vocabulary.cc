#include "interpreter/vocabulary.h"

#include "interpreter/parts.h"

namespace levin {
namespace {

constexpr uint64_t kDoubtSymbol = kVariableSymbol + 1;

}  // namespace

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

double LiteralBits(Value value, Type type) {
  // Saying that a literal comes next.
  constexpr double kOpeningBits = 4;
  if (type.is_scalar()) return kOpeningBits + type.scalar().bits(value);
  double bits = kOpeningBits;
  for (const auto [part, part_type] : Parts(value, type))
    bits += LiteralBits(part, part_type) - kOpeningBits + 1;
  return bits;
}

PriceList::PriceList(const Vocabulary& vocabulary) {
  bits_.reserve(vocabulary.functions.size() + vocabulary.constants.size() + 2);
  bits_.emplace(kDoubtSymbol, vocabulary.doubt_bits);
  bits_.emplace(kVariableSymbol, vocabulary.variable_bits);
  for (const auto& [function, bits] : vocabulary.functions) bits_.emplace(function->symbol(), bits);
  for (const auto& [term, bits] : vocabulary.constants) bits_.emplace(term.hash(), bits);
}

double PriceList::RepeatBits(const Term& program) const {
  const Term& body = program.body();
  if (body.kind() != Term::Kind::kCall || program != Term::Reference(body.function())) return 0;
  const auto found = bits_.find(~body.function()->symbol());
  return found == bits_.end() ? 0 : found->second;
}

double PriceList::doubt_bits() const { return bits_.at(kDoubtSymbol); }

double PriceList::NodeBits(const Term& term) const {
  const Term::Kind kind = term.kind();
  if (kind == Term::Kind::kLambda || kind == Term::Kind::kApply || kind == Term::Kind::kHole)
    return 0;
  if (const auto found = bits_.find(SymbolOf(term)); found != bits_.end()) return found->second;
  return kind == Term::Kind::kLiteral ? LiteralBits(term.literal().value(), term.literal_type())
                                      : kUnlistedBits;
}

double PriceList::Bits(const Term& term) const {
  // A list or tuple among the constants has one price for the whole.
  if (term.kind() == Term::Kind::kCall) {
    if (const auto found = bits_.find(term.hash()); found != bits_.end()) return found->second;
  }
  double bits = NodeBits(term);
  for (const Term& child : term.children()) bits += Bits(child);
  return bits;
}

}  // namespace levin
