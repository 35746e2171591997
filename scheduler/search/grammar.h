#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/builtins.h"
#include "scheduler/judge/prices.h"
#include "scheduler/search/universe.h"

namespace levin::search {

// Functions with more parameters are left out of the search.
inline constexpr size_t kMaxArity = 6;
// Costs are whole bits, and no term that is built node by node costs more than this.
inline constexpr int kMaxCost = 120;

// A kind of lambda.
struct Signature {
  std::vector<TypeId> parameters;
  // What it pays for each use of an outer variable.
  int capture_cost = 0;

  size_t arity() const { return parameters.size(); }
  friend bool operator==(const Signature&, const Signature&) = default;
};

struct Production;

// A head that is likelier in some argument than elsewhere, by `discount` bits.
struct Favourite {
  const Production* head;
  int discount;
};

using Length = Builtin::Length;

// What one argument must be: a term of `type` or, given a signature, a lambda with such a body.
struct Slot {
  static constexpr int kData = -1;

  TypeId type = kNoType;
  int signature = kData;
  // The parameters that the lambda is there for, one bit each. See kDearestIdleBody.
  uint64_t essential = 0;
  Length length = Length::kUnrelated;
  std::span<const Favourite> favourites;

  bool is_lambda() const { return signature != kData; }
};

// One way to make a term: a constant, or a function at one choice of types.
struct Production {
  // Null for a constant.
  FunctionPtr function;
  // Set for a built-in, which can then be called directly.
  Native native = nullptr;
  TypeId result = kNoType;
  int cost = 0;
  // Its place among the productions of its type, from 1.
  size_t rank = 0;
  size_t arity = 0;
  bool lazy = false;
  bool commutative = false;
  std::array<Slot, kMaxArity> slots;

  // The name of the built-in that the function behaves like, if any. Inverse rules go by this.
  std::string_view role;
  // The built-in's argument i goes in slots[places[i]].
  std::array<uint8_t, kMaxArity> places{};

  // For a constant, how it is written and its value.
  std::optional<Term> spelling;
  Datum value;

  const Slot& RoleSlot(size_t argument) const { return slots[places[argument]]; }
  Value Apply(Machine& machine, const Value* arguments) const {
    return native != nullptr ? native(machine, arguments) : function->Call(machine, arguments);
  }
};

// A vocabulary, instantiated at the types of a universe and priced in whole bits.
class Grammar {
 public:
  Grammar(Universe universe, const Vocabulary& vocabulary);

  // Offers a closed term as a leaf, at every type that it can have. Ignored if it has none, or if
  // its value is already offered as cheaply.
  void AddConstant(const Term& term, int cost);
  // Call this once, after the last constant is added and before any table is made.
  void Finish(std::span<const Vocabulary::Affinity> affinities);
  // The number of a signature, which is added if it is new.
  int Intern(const Signature& signature);

  const Universe& universe() const { return universe_; }
  const Signature& signature(int number) const { return signatures_[number]; }
  size_t signature_count() const { return signatures_.size(); }
  int variable_cost() const { return variable_cost_; }
  bool open_literals() const { return open_literals_; }
  // Cheapest first.
  std::span<const Production* const> productions(TypeId result) const { return by_result_[result]; }

  // The cheapest production of each instance of a role, such as `map` from each type of list.
  std::vector<const Production*> WithRole(std::string_view role, TypeId result) const;
  // The cheapest of those, or null.
  const Production* FindRole(std::string_view role, TypeId result) const;
  // The price of a built-in that the vocabulary has, whether or not the universe has its types.
  std::optional<int> BuiltinCost(std::string_view name) const;

 private:
  using Binding = std::vector<TypeId>;

  void AddFunction(const FunctionPtr& function, int cost);
  void AddMembers(Function::Kind family, int cost);
  void AddInstances(const FunctionPtr& function, int cost, Binding& binding);
  void AddInstance(const FunctionPtr& function, Type type, int cost, const Binding& binding);
  TypeId Instantiate(Type type, const Binding& binding) const;
  void Add(Production production);
  void Favour(Production& parent, size_t position,
              std::span<const Vocabulary::Affinity> affinities);

  Universe universe_;
  std::deque<Production> productions_;
  std::vector<std::vector<const Production*>> by_result_;
  std::vector<Signature> signatures_;
  std::deque<std::vector<Favourite>> favourites_;
  absl::flat_hash_map<std::string_view, int> builtin_costs_;
  int variable_cost_;
  bool open_literals_;
};

// A price in whole bits, and at least one, so that a term costs more than its parts.
int ToCost(double bits);

}  // namespace levin::search
