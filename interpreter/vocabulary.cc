#include "interpreter/vocabulary.h"

#include <cmath>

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
  constexpr double kCharacterBits = 4;
  if (type == Type::Bool()) return kOpeningBits + 1;
  if (type == Type::Char()) return kOpeningBits + kCharacterBits;
  if (!value.is_sequence()) {
    const auto number = static_cast<double>(value.AsInt());
    return kOpeningBits + std::log2(std::abs(number) + 1) + (number < 0 ? 2 : 0);
  }
  double bits = kOpeningBits;
  for (size_t i = 0; i < value.size(); ++i) {
    bits += LiteralBits(value[i], type.arguments()[type.is_list() ? 0 : i]) - kOpeningBits + 1;
  }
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
