#include "interpreter/behaviour.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "interpreter/builtins.h"
#include "interpreter/inference.h"
#include "interpreter/random_data.h"

namespace levin {
namespace {

constexpr size_t kTrials = 48;
constexpr size_t kWildTrials = 96;
constexpr int64_t kTrialSteps = 20'000;
constexpr size_t kTrialWords = size_t{1} << 17;

// Runs functions on seeded arguments. An argument that is a function gives arbitrary results that
// depend on its own arguments alone.
class Trials {
 public:
  // Arguments are small, unless they come from `wild`.
  explicit Trials(std::optional<WildData> wild = std::nullopt) : wild_(std::move(wild)) {}

  // The hash of the result of each trial, or nothing where it failed. Argument i is the one that is
  // drawn for place order[i], so that functions with their parameters in another order compare.
  template <typename Callee>
  std::optional<uint64_t> Run(const Callee& function, Type type, std::span<const uint32_t> order,
                              size_t trial) {
    machine_.Reset();
    machine_.Refuel(kTrialSteps);
    data_.clear();
    stand_ins_.clear();
    std::vector<Value> arguments;
    for (size_t i = 0; i < function.arity(); ++i) {
      Random random(Mix(trial, order[i]));
      arguments.push_back(Draw(type.parameters()[i], random));
    }
    const Value result = function.Call(machine_, arguments.data());
    const uint64_t hash = Hash(result, machine_.fuel());
    return machine_.Outcome(result).failed() ? std::nullopt : std::optional(hash);
  }

 private:
  struct StandIn : Code {
    Trials* trials;
    Type type;
    uint64_t seed;
  };

  Value Draw(Type type, Random& random) {
    if (!type.is_function()) {
      return data_.emplace_back(wild_ ? wild_->Draw(type, random) : RandomDatum(type, random))
          .value();
    }
    StandIn& stand_in = stand_ins_.emplace_back(StandIn{{}, this, type, random.Next()});
    stand_in.run = [](const Code& code, Machine&, const Value* frame) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast)
      const auto& self = static_cast<const StandIn&>(code);
      int64_t& fuel = self.trials->machine_.fuel();
      Random result(
          Mix(self.seed, Hash(Value::Sequence(frame, self.type.parameters().size()), fuel)));
      fuel -= kTrialSteps / 500;
      return self.trials->Draw(self.type.result(), result);
    };
    return MakeClosure(machine_, stand_in, 1, {});
  }

  std::optional<WildData> wild_;
  Machine machine_{kTrialWords};
  std::vector<Datum> data_;
  std::deque<StandIn> stand_ins_;
};

// Trials can stand in only for functions of data.
bool CanBeTried(Type type) {
  const auto is_first_order = [](Type part) {
    return part.is_function() ? std::ranges::all_of(part.arguments(), &Type::is_data)
                              : part.is_data();
  };
  return type.result().is_data() && std::ranges::all_of(type.parameters(), is_first_order);
}

bool CanBeTried(const Function& function) {
  return function.arity() == function.type().parameters().size() && CanBeTried(function.type());
}

std::vector<uint32_t> InOrder(size_t size) {
  std::vector<uint32_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::optional<Role> RoleAs(const Function& function, const FunctionPtr& builtin,
                           std::span<const uint32_t> order, Trials& trials) {
  std::vector<Type> parameters(order.size());
  for (size_t i = 0; i < order.size(); ++i) parameters[order[i]] = function.type().parameters()[i];
  const std::optional<Type> common =
      Unify(Type::Function(parameters, function.type().result()), builtin->type());
  // It must be so at all of its types: on booleans alone, `min` behaves like `and`.
  if (!common || common->variable_count() < function.type().variable_count()) return std::nullopt;
  const Type type = Ground(*common);
  for (size_t i = 0; i < order.size(); ++i) parameters[i] = type.parameters()[order[i]];
  const Type reordered = Type::Function(parameters, type.result());
  const std::vector<uint32_t> same_order = InOrder(order.size());
  size_t agreed = 0;
  for (size_t trial = 0; trial < kTrials; ++trial) {
    const std::optional<uint64_t> expected = trials.Run(*builtin, type, same_order, trial);
    if (!expected) continue;
    if (trials.Run(function, reordered, order, trial) != expected) return std::nullopt;
    ++agreed;
  }
  if (agreed < kTrials / 8) return std::nullopt;

  const std::vector<Term> given = Term::Parameters(function.arity());
  std::vector<Term> passed = given;
  for (size_t i = 0; i < order.size(); ++i) passed[order[i]] = given[i];
  const Term call = Term::Lambda(function.arity(), Term::Call(builtin, std::move(passed)));
  return Role{.builtin = builtin,
              .order = {order.begin(), order.end()},
              .in_the_wild = AgreeInTheWild(function.code(), call, reordered)};
}

// A test that is cheap enough to try every built-in and order with.
bool MayFit(Type a, Type b) {
  return a.is_variable() || b.is_variable() ||
         (a.constructor() == b.constructor() &&
          std::ranges::equal(a.arguments(), b.arguments(), MayFit));
}

std::optional<Role> FindRoleOf(const Function& function) {
  if (function.arity() == 0 || !CanBeTried(function)) return std::nullopt;
  Trials trials;
  for (const FunctionPtr& builtin : Builtins()) {
    if (builtin->arity() != function.arity() || builtin->kind() == Function::Kind::kGet ||
        !builtin->subject().is_variable() || !CanBeTried(*builtin) ||
        !MayFit(builtin->type().result(), function.type().result())) {
      continue;
    }
    std::vector<uint32_t> order = InOrder(function.arity());
    const auto may_fit = [&](Type parameter, uint32_t place) {
      return MayFit(parameter, builtin->type().parameters()[place]);
    };
    do {
      if (!std::ranges::equal(function.type().parameters(), order, may_fit)) continue;
      if (auto found = RoleAs(function, builtin, order, trials)) return found;
    } while (std::ranges::next_permutation(order).found);
  }
  return std::nullopt;
}

}  // namespace

bool AgreeInTheWild(const Term& a, const Term& b, Type type) {
  if (!CanBeTried(type)) return true;
  const CompiledTerm first(a);
  const CompiledTerm second(b);
  const std::vector<uint32_t> order = InOrder(first.arity());
  Trials trials(WildData({{a, b}}));
  for (size_t trial = 0; trial < kWildTrials; ++trial) {
    const std::optional<uint64_t> x = trials.Run(first, type, order, trial);
    const std::optional<uint64_t> y = trials.Run(second, type, order, trial);
    if (x && y && x != y) return false;
  }
  return true;
}

bool BehaveAlike(const FunctionPtr& a, const FunctionPtr& b) {
  if (a->id() == b->id()) return true;
  return Fingerprint(a) == Fingerprint(b) &&
         (a->arity() == 0 ||
          AgreeInTheWild(Term::Reference(a), Term::Reference(b), Ground(a->type())));
}

uint64_t Fingerprint(const FunctionPtr& function) {
  if (!CanBeTried(*function)) return function->id();
  const Type type = Ground(function->type());
  const std::vector<uint32_t> order = InOrder(function->arity());
  Trials trials;
  uint64_t fingerprint = type.hash();
  bool gave_a_value = false;
  for (size_t trial = 0; trial < kTrials; ++trial) {
    const std::optional<uint64_t> result = trials.Run(*function, type, order, trial);
    gave_a_value = gave_a_value || result.has_value();
    fingerprint = Mix(fingerprint, result.value_or(0));
  }
  return gave_a_value ? fingerprint : function->id();
}

std::optional<Role> RoleOf(const FunctionPtr& function) {
  if (!function->is_defined())
    return Role{.builtin = function, .order = InOrder(function->arity())};
  std::call_once(function->role_known_, [&] {
    if (auto found = FindRoleOf(*function)) {
      function->role_ = std::make_shared<const Role>(std::move(*found));
    }
  });
  return function->role_ ? std::optional(*function->role_) : std::nullopt;
}

FunctionPtr SureRoleOf(const FunctionPtr& function) {
  const std::optional<Role> role = RoleOf(function);
  return role && role->in_the_wild ? role->builtin : nullptr;
}

}  // namespace levin
