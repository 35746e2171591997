#include "scheduler/judge/prices.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "interpreter/behaviour.h"
#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

// Notes what each variable of `pattern` stands for in `type`.
void Bind(Type pattern, Type type, std::span<Type> binding) {
  if (pattern.is_variable()) binding[pattern.variable()] = type;
  for (size_t i = 0; i < std::min(pattern.arguments().size(), type.arguments().size()); ++i)
    Bind(pattern.arguments()[i], type.arguments()[i], binding);
}

double UseBitsAt(const TypedTerm& call) {
  const FunctionPtr& function = call.term.function();
  const Type type = function->type();
  if (function->kind() != Function::Kind::kBuiltin && !function->is_defined()) return 0;
  absl::InlinedVector<Type, 4> binding(type.variable_count(), Type::Int());
  Bind(type.result(), call.type, binding);
  for (size_t i = 0; i < std::min(call.children.size(), type.parameters().size()); ++i)
    Bind(type.parameters()[i], call.children[i].type, binding);
  return UseBits(function, binding);
}

bool IsSpeltList(const Term& term) {
  return term.kind() == Term::Kind::kCall && term.function()->kind() == Function::Kind::kList &&
         std::ranges::all_of(term.children(),
                             [](const Term& item) { return item.kind() == Term::Kind::kLiteral; });
}

// As LiteralBits of its value.
double SpeltListBits(const Term& list) {
  double bits = kLiteralBits;
  for (const Term& item : list.children())
    bits += ItemBits(item.literal().value(), item.literal_type());
  return bits;
}

// How many results for subtrees the lambdas of a `fold-tree` have no use for.
size_t CountIgnoredSubtrees(const Term& fold) {
  size_t ignored = 0;
  for (size_t i = 1; i < fold.children().size(); ++i) {
    const Term& lambda = fold.children()[i];
    const std::span<const Type> fields = fold.function()->type().parameters()[i].parameters();
    for (size_t k = 0; lambda.kind() == Term::Kind::kLambda && k < fields.size(); ++k)
      ignored +=
          fields[k].variable_count() != 0 && !Uses(lambda.body(), fields.size() - 1 - k) ? 1 : 0;
  }
  return ignored;
}

// The price of the pairs that `lookup` is given, if they are spelt out.
std::optional<double> SpeltTableBits(const TypedTerm& call) {
  if (call.term.kind() != Term::Kind::kCall || call.term.function()->builtin_name() != "lookup")
    return std::nullopt;
  const auto& [table, type, pairs] = call.children[1];
  const bool is_spelt =
      table.kind() == Term::Kind::kCall && table.function()->kind() == Function::Kind::kList &&
      table.free_variables() == 0 && !Contains(table, Term::Kind::kHole) &&
      !Contains(table, Term::Kind::kRecurse) && type.variable_count() == 0 && type.is_data();
  const std::optional<Datum> value = is_spelt ? EvaluateConstant(table) : std::nullopt;
  return value ? std::optional(TableBits(value->value(), type.element().arguments()[1]))
               : std::nullopt;
}

// How many parameters go unused in a lambda that is given to it and ignores what it is there for,
// such as a fold's total.
size_t CountIdleParameters(const Term& call) {
  if (call.function()->kind() == Function::Kind::kFold) return CountIgnoredSubtrees(call);
  if (call.children().empty() || call.children().front().kind() != Term::Kind::kLambda) return 0;
  const Term& lambda = call.children().front();
  const uint64_t essential = EssentialParameters(call.function()->builtin_name(), lambda.arity());
  size_t idle = 0;
  for (uint32_t i = 0; i < lambda.arity() && essential != 0; ++i) {
    if (!Uses(lambda.body(), lambda.arity() - 1 - i)) {
      ++idle;
    } else if (((essential >> i) & 1) != 0) {
      return 0;
    }
  }
  return idle;
}

// The price of a call's first argument, if that is a literal in the built-in's own notation.
std::optional<double> NotationBits(const Term& call) {
  if (call.kind() != Term::Kind::kCall || call.function()->kind() != Function::Kind::kBuiltin)
    return std::nullopt;
  const auto notation = call.function()->builtin().notation;
  if (notation == nullptr || call.children()[0].kind() != Term::Kind::kLiteral) return std::nullopt;
  return notation(call.children()[0].literal().value());
}

}  // namespace

uint64_t EssentialParameters(std::string_view role, size_t arity) {
  if (arity == 0 || arity >= 64) return 0;
  const FunctionPtr builtin = FindBuiltin(role);
  const Builtin::Needs needs = builtin == nullptr ? Builtin::Needs::kAll : builtin->builtin().needs;
  if (needs == Builtin::Needs::kLast) return uint64_t{1} << (arity - 1);
  if (needs == Builtin::Needs::kFirst) return 1;
  return (uint64_t{1} << arity) - 1;
}

double UseBits(const FunctionPtr& function, std::span<const Type> binding) {
  const bool is_on_bools = std::ranges::count(binding, Type::Bool()) != 0;
  const std::optional<Role> like = binding.empty() ? std::nullopt : RoleOf(function);
  if (!like) return is_on_bools ? kUnusualUseBits : 0;
  const Builtin& builtin = like->builtin->builtin();
  const Type first = binding.front();
  const bool is_on_text = std::ranges::count(binding, Type::Char()) != 0 || first == Type::Str();
  const bool orders = builtin.compares && builtin.name != "=" &&
                      std::ranges::all_of(like->builtin->type().parameters(), &Type::is_variable);
  const std::array oddities = {
      is_on_bools,
      builtin.habit == Builtin::Habit::kText && first != Type::Char(),
      builtin.habit == Builtin::Habit::kNotText && is_on_text,
      // Which field then comes first is an accident of their names.
      builtin.compares && builtin.habit == Builtin::Habit::kNotText && first.is_record() &&
          binding.size() == 1,
      // So is which word comes first in the alphabet.
      builtin.compares && first == Type::Str() && !orders &&
          like->builtin->type().result().is_variable() && binding.size() == 1,
      // Such a test splits examples much at random.
      orders && !IsNumber(first),
      orders && !first.is_scalar(),
      orders && !first.is_scalar() && first != Type::Str(),
      orders && first.is_list() && first != Type::Str(),
  };
  return kUnusualUseBits * static_cast<double>(std::ranges::count(oddities, true));
}

bool IsNumber(Type type) {
  return type.is_scalar() && type != Type::Bool() && type != Type::Char();
}

double ItemBits(Value value, Type type) {
  // One bit says that there is one more.
  double bits = 1 + (type.is_scalar() ? type.scalar().bits(value) : 0);
  for (const auto [part, part_type] : Parts(value, type)) bits += ItemBits(part, part_type);
  return bits;
}

double LiteralBits(Value value, Type type) { return kLiteralBits + ItemBits(value, type) - 1; }

double TableBits(Value pairs, Type values) {
  double bits = 0;
  for (const Value pair : pairs) bits += ItemBits(pair[1], values);
  return bits;
}

PriceList::PriceList(const Vocabulary& vocabulary) {
  table_.open_literals = vocabulary.open_literals;
  table_.may_be_noisy = vocabulary.may_be_noisy;
  table_.mistake_rate = vocabulary.mistake_rate;
  table_.by_symbol.reserve(vocabulary.functions.size() + vocabulary.constants.size() + 1);
  table_.by_symbol.emplace(kVariableSymbol, vocabulary.variable_bits);
  for (const auto& [function, bits] : vocabulary.functions)
    table_.by_symbol.emplace(function->symbol(), bits);
  for (const auto& [term, bits] : vocabulary.constants) table_.by_symbol.emplace(term.hash(), bits);
}

double PriceList::BorrowedBits(const Term& term) const {
  double bits = 0;
  for (const FunctionPtr& callee : Callees(term)) {
    if (const auto found = table_.borrowed.find(callee->symbol()); found != table_.borrowed.end())
      bits += found->second;
  }
  return bits;
}

void PriceList::NoteLearned(const Function& function, bool is_solution) {
  const double bits = BorrowedBits(function.code()) + (is_solution ? Bits(function.code()) : 0);
  if (bits > 0) table_.borrowed[function.symbol()] = bits;
}

double PriceList::mistake_bits() const {
  return table_.mistake_rate == 0 ? double{kMistakeBits} : -std::log2(table_.mistake_rate);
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
                                      : kMostCallBits;
}

double PriceList::Bits(const Term& term) const {
  // A list or tuple among the constants has one price for the whole.
  if (term.kind() == Term::Kind::kCall) {
    if (const auto found = table_.by_symbol.find(term.hash()); found != table_.by_symbol.end())
      return found->second;
  }
  double bits = NodeBits(term);
  const std::optional<double> notation = NotationBits(term);
  for (const Term& child : term.children().subspan(notation ? 1 : 0)) bits += Bits(child);
  return bits + notation.value_or(0);
}

double PriceList::TypedBits(const TypedTerm& node, std::span<const Term> constants) const {
  const Term& term = node.term;
  if (std::ranges::count(constants, term) != 0)
    return std::min(Bits(term), kLiteralBits + std::log2(constants.size()));
  if (term.kind() == Term::Kind::kCall && table_.by_symbol.contains(term.hash())) return Bits(term);
  if (IsSpeltList(term)) return std::min(Bits(term), SpeltListBits(term));
  double bits = NodeBits(term);
  if (const std::optional<double> table = SpeltTableBits(node))
    return bits + TypedBits(node.children[0], constants) + *table;
  if (term.kind() == Term::Kind::kCall)
    bits += UseBitsAt(node) + (kUnusualUseBits * static_cast<double>(CountIdleParameters(term)));
  const std::optional<double> notation = NotationBits(term);
  for (const TypedTerm& child : std::span(node.children).subspan(notation ? 1 : 0))
    bits += TypedBits(child, constants);
  return bits + notation.value_or(0);
}

}  // namespace levin
