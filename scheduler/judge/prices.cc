#include "scheduler/judge/prices.h"

#include <cmath>

#include "interpreter/builtins.h"
#include "interpreter/parts.h"

namespace levin {

uint64_t EssentialParameters(std::string_view role, size_t arity) {
  if (arity == 0 || arity >= 64) return 0;
  const FunctionPtr builtin = FindBuiltin(role);
  const Builtin::Needs needs = builtin == nullptr ? Builtin::Needs::kAll : builtin->builtin().needs;
  if (needs == Builtin::Needs::kLast) return uint64_t{1} << (arity - 1);
  if (needs == Builtin::Needs::kFirst) return 1;
  return (uint64_t{1} << arity) - 1;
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
  table_.may_be_noisy = vocabulary.may_be_noisy;
  table_.mistake_rate = vocabulary.mistake_rate;
  table_.by_symbol.reserve(vocabulary.functions.size() + vocabulary.constants.size() + 1);
  table_.by_symbol.emplace(kVariableSymbol, vocabulary.variable_bits);
  for (const auto& [function, bits] : vocabulary.functions)
    table_.by_symbol.emplace(function->symbol(), bits);
  for (const auto& [term, bits] : vocabulary.constants) table_.by_symbol.emplace(term.hash(), bits);
}

double PriceList::RepeatBits(const Term& program) const {
  const Term& body = program.body();
  if (body.kind() != Term::Kind::kCall || program != Term::Reference(body.function())) return 0;
  const auto found = table_.repeats.find(body.function()->symbol());
  return found == table_.repeats.end() ? 0 : found->second;
}

double PriceList::doubt_bits() const {
  return table_.mistake_rate == 0 ? kRareDoubtBits : -std::log2(table_.mistake_rate);
}

bool PriceList::MayBeNoisy(const Task& task) const {
  return task.noise == Noise::kAsInBank ? table_.may_be_noisy : task.noise == Noise::kAuto;
}

double PriceList::NodeBits(const Term& term) const {
  const Term::Kind kind = term.kind();
  if (kind == Term::Kind::kLambda || kind == Term::Kind::kApply || kind == Term::Kind::kHole)
    return 0;
  if (const auto found = table_.by_symbol.find(SymbolOf(term)); found != table_.by_symbol.end())
    return found->second;
  return kind == Term::Kind::kLiteral ? LiteralBits(term.literal().value(), term.literal_type())
                                      : kUnlistedBits;
}

double PriceList::Bits(const Term& term) const {
  // A list or tuple among the constants has one price for the whole.
  if (term.kind() == Term::Kind::kCall) {
    if (const auto found = table_.by_symbol.find(term.hash()); found != table_.by_symbol.end())
      return found->second;
  }
  double bits = NodeBits(term);
  for (const Term& child : term.children()) bits += Bits(child);
  return bits;
}

}  // namespace levin
