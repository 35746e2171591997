#include "scheduler/search/grammar.h"

#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"
#include "interpreter/behaviour.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "scheduler/search/members.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

// How many of a function's type variables range over all types. The rest follow the last of those,
// so that setup up stays quick however many types there are.
size_t MostFreeVariables(const Universe& universe) {
  if (universe.size() > 24) return 1;
  return universe.size() > 14 ? 2 : 3;
}

// A record, or a tuple that the problem itself has.
bool IsRowOfData(const Universe& universe, TypeId id) {
  const Type type = universe.type(id);
  return type.is_record() || (type.kind() == Type::Kind::kTuple && universe.penalty(id) == 0);
}

int UseCost(const FunctionPtr& function, const Universe& universe,
            std::span<const TypeId> binding) {
  absl::InlinedVector<Type, 4> types;
  for (const TypeId id : binding) types.push_back(universe.type(id));
  return static_cast<int>(UseBits(function, types));
}

}  // namespace

int ToCost(double bits) { return static_cast<int>(std::lround(std::clamp<double>(bits, 1, 1e6))); }

Grammar::Grammar(Universe universe, const Vocabulary& vocabulary)
    : universe_(std::move(universe)),
      by_result_(universe_.size()),
      variable_cost_(ToCost(vocabulary.variable_bits)),
      open_literals_(vocabulary.open_literals) {
  for (const auto& [term, bits] : vocabulary.constants) AddConstant(term, ToCost(bits));
  for (const auto& [function, bits] : vocabulary.functions) AddFunction(function, ToCost(bits));
}

void Grammar::AddConstant(const Term& term, int cost) {
  const bool is_literal = term.kind() == Term::Kind::kLiteral;
  const Type type = is_literal ? term.literal_type() : InferType(term);
  const std::optional<Datum> value = is_literal ? term.literal() : EvaluateConstant(term);
  if (!value) return;
  for (TypeId id = 0; id < universe_.size(); ++id) {
    if (type.variable_count() == 0 ? type != universe_.type(id) : !Unify(type, universe_.type(id)))
      continue;
    const auto offers_it = [&](const Production* known) {
      return known->spelling && known->cost <= cost && known->value == *value;
    };
    if (std::ranges::any_of(by_result_[id], offers_it)) continue;
    Production constant;
    constant.result = id;
    constant.cost = cost;
    constant.spelling = term;
    constant.value = *value;
    Add(std::move(constant));
  }
}

void Grammar::AddFunction(const FunctionPtr& function, int cost) {
  if (function->kind() == Function::Kind::kBuiltin) {
    builtin_costs_.emplace(function->builtin_name(), cost);
    if (function->builtin().notation != nullptr) return;
  }
  if (ComesWithTypes(*function)) {
    AddMembers(function->kind(), cost);
    return;
  }
  if (function->arity() > kMaxArity || function->arity() != function->type().parameters().size())
    return;
  Binding binding;
  AddInstances(function, cost, binding);
}

void Grammar::AddMembers(Function::Kind family, int cost) {
  for (TypeId id = 0; id < universe_.size(); ++id) {
    for (const auto& [member, type] : MembersFor(universe_.type(id), family)) {
      Binding binding;
      if (member->arity() > kMaxArity) continue;
      type.variable_count() == 0 ? AddInstance(member, type, cost, binding)
                                 : AddInstances(member, cost, binding);
    }
  }
}

void Grammar::AddInstances(const FunctionPtr& function, int cost, Binding& binding) {
  const size_t variables = function->type().variable_count();
  if (binding.size() >= std::min(variables, MostFreeVariables(universe_))) {
    const size_t chosen = binding.size();
    if (chosen != 0) binding.resize(variables, binding.back());
    AddInstance(function, function->type(), cost, binding);
    binding.resize(chosen);
    return;
  }
  for (TypeId id = 0; id < universe_.size(); ++id) {
    binding.push_back(id);
    AddInstances(function, cost, binding);
    binding.pop_back();
  }
}

void Grammar::AddInstance(const FunctionPtr& function, Type type, int cost,
                          const Binding& binding) {
  if (!function->is_defined() && function->builtin().habit == Builtin::Habit::kRecords &&
      !IsRowOfData(universe_, binding.front())) {
    return;
  }
  int penalty = 0;
  bool exists = true;
  const auto instantiate = [&](Type part) {
    const TypeId id = exists ? Instantiate(part, binding) : kNoType;
    exists = id != kNoType;
    if (exists) penalty = std::max(penalty, universe_.penalty(id));
    return id;
  };
  const TypeId result = instantiate(type.result());
  std::array<Slot, kMaxArity> slots;
  for (size_t i = 0; i < function->arity(); ++i)
    slots[i].type = instantiate(type.parameters()[i].result());
  if (!exists) return;
  const std::optional<Role> role = RoleOf(function);
  // What behaves like no built-in is taken to be a combinator, such as `until`, which passes its
  // lambdas all that they need.
  const int capture_cost = role ? 0 : kCombinatorCaptureCost;
  for (size_t i = 0; i < function->arity(); ++i) {
    if (!type.parameters()[i].is_function()) continue;
    Signature signature{.parameters = {}, .capture_cost = capture_cost};
    slots[i].essential = EssentialParameters(role ? role->builtin->builtin_name() : "",
                                             type.parameters()[i].parameters().size());
    for (const Type part : type.parameters()[i].parameters())
      signature.parameters.push_back(instantiate(part));
    if (exists) slots[i].signature = Intern(signature);
  }
  if (!exists) return;

  Production production;
  production.function = function;
  production.result = result;
  production.cost = cost + penalty + UseCost(function, universe_, binding);

  production.arity = function->arity();
  production.slots = slots;
  if (!function->is_defined()) {
    production.native = function->builtin().native;
    production.lazy = function->builtin().lazy;
    production.commutative = function->builtin().commutative;
  }
  if (role) {
    production.role = role->builtin->builtin_name();
    for (size_t i = 0; i < production.arity; ++i) production.places[role->order[i]] = i;
    if (production.arity > 0)
      production.slots[production.places[production.arity - 1]].length =
          role->builtin->builtin().length;
  }
  Add(std::move(production));
}

TypeId Grammar::Instantiate(Type type, const Binding& binding) const {
  if (type.variable_count() == 0) return universe_.Find(type);
  if (type.kind() == Type::Kind::kVariable) return binding[type.variable()];
  const auto same = [&](Type pattern, Type part) {
    const TypeId id = Instantiate(pattern, binding);
    return id != kNoType && universe_.type(id) == part;
  };
  for (TypeId id = 0; id < universe_.size(); ++id) {
    const Type member = universe_.type(id);
    if (member.constructor() == type.constructor() &&
        std::ranges::equal(type.arguments(), member.arguments(), same))
      return id;
  }
  return kNoType;
}

void Grammar::Add(Production production) {
  std::vector<const Production*>& list = by_result_[production.result];
  const auto place = std::ranges::upper_bound(list, production.cost, {}, &Production::cost);
  list.insert(place, &productions_.emplace_back(std::move(production)));
}

void Grammar::Finish(std::span<const Vocabulary::Affinity> affinities) {
  std::vector<Vocabulary::Affinity> discounts;
  std::ranges::copy_if(affinities, std::back_inserter(discounts),
                       [](const auto& affinity) { return affinity.bits <= -1; });
  const auto place = [](const Vocabulary::Affinity& affinity) {
    return std::pair<uint64_t, size_t>(affinity.parent, affinity.position);
  };
  std::ranges::stable_sort(discounts, {}, [&](const auto& affinity) {
    return std::pair(place(affinity), affinity.bits);
  });
  for (Production& production : productions_) {
    const auto& peers = by_result_[production.result];
    production.rank = 1 + (std::ranges::find(peers, &production) - peers.begin());
    for (size_t i = 0; i < production.arity; ++i) {
      Favour(production, i,
             std::ranges::equal_range(discounts, std::pair(production.function->symbol(), i), {},
                                      place));
    }
  }
}

void Grammar::Favour(Production& parent, size_t position,
                     std::span<const Vocabulary::Affinity> affinities) {
  // Each one multiplies the ways to split a cost.
  constexpr size_t kMostFavourites = 3;
  std::vector<Favourite> favourites;
  for (const Vocabulary::Affinity& affinity : affinities) {
    const auto heads = productions(parent.slots[position].type);
    const auto head = std::ranges::find(heads, affinity.child, [](const Production* child) {
      return child->spelling ? SymbolOf(*child->spelling) : child->function->symbol();
    });
    if (head == heads.end() || favourites.size() == kMostFavourites) continue;
    // A term must still cost more than its parts.
    const int discount = std::min({ToCost(-affinity.bits), parent.cost - 1, (*head)->cost - 1});
    if (discount > 0) favourites.push_back({*head, discount});
  }
  if (!favourites.empty())
    parent.slots[position].favourites = favourites_.emplace_back(std::move(favourites));
}

int Grammar::Intern(const Signature& signature) {
  const auto number =
      static_cast<size_t>(std::ranges::find(signatures_, signature) - signatures_.begin());
  if (number == signatures_.size()) signatures_.push_back(signature);
  return static_cast<int>(number);
}

std::vector<const Production*> Grammar::WithRole(std::string_view role, TypeId result) const {
  std::vector<const Production*> found;
  if (result == kNoType) return found;
  for (const Production* production : by_result_[result]) {
    const auto same_types = [&](const Production* other) {
      for (size_t i = 0; i < production->arity; ++i) {
        if (production->RoleSlot(i).type != other->RoleSlot(i).type) return false;
      }
      return true;
    };
    if (production->role == role && std::ranges::none_of(found, same_types))
      found.push_back(production);
  }
  return found;
}

std::optional<int> Grammar::BuiltinCost(std::string_view name) const {
  const auto found = builtin_costs_.find(name);
  return found == builtin_costs_.end() ? std::nullopt : std::optional(found->second);
}

const Production* Grammar::FindRole(std::string_view role, TypeId result) const {
  if (result == kNoType) return nullptr;
  const auto found = std::ranges::find(by_result_[result], role, &Production::role);
  return found == by_result_[result].end() ? nullptr : *found;
}

}  // namespace levin::search
