#include "interpreter/inference.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "absl/container/inlined_vector.h"
#include "interpreter/builtins.h"
#include "interpreter/errors.h"
#include "interpreter/function.h"

namespace levin {
namespace {

// Types under construction, as a union-find forest. Only finished ones are interned.
class Unifier {
 public:
  using Id = uint32_t;
  using Ids = absl::InlinedVector<Id, 4>;

  Id Fresh() { return Make(Type(), {}); }

  // The constructor of `head` on other arguments.
  Id Make(Type head, const Ids& arguments) {
    Spend();
    const auto id = static_cast<Id>(nodes_.size());
    nodes_.push_back({.head = head, .link = id, .arguments = arguments});
    return id;
  }

  // A copy of `type` with fresh variables.
  Id Instantiate(Type type) {
    Ids variables;
    for (uint32_t i = 0; i < type.variable_count(); ++i) variables.push_back(Fresh());
    return Instantiate(type, variables);
  }

  bool Unify(Id a, Id b) {
    a = Find(a);
    b = Find(b);
    if (a == b) return true;
    if (kind(b) == Type::Kind::kVariable) std::swap(a, b);
    if (kind(a) == Type::Kind::kVariable) {
      if (Occurs(a, b)) return false;
      nodes_[a].link = b;
      return true;
    }
    return head(a).constructor() == head(b).constructor() &&
           std::ranges::equal(arguments(a), arguments(b), [&](Id x, Id y) { return Unify(x, y); });
  }

  bool Same(Id a, Id b) { return Find(a) == Find(b); }
  bool HoldsFunction(Id id) {
    return kind(id) == Type::Kind::kFunction ||
           std::ranges::any_of(arguments(id), [&](Id argument) { return HoldsFunction(argument); });
  }
  Type head(Id id) { return nodes_[Find(id)].head; }
  Type::Kind kind(Id id) { return head(id).kind(); }
  const Ids& arguments(Id id) { return nodes_[Find(id)].arguments; }

  // Variables are numbered in the order in which calls of this meet them.
  Type Resolve(Id id) {
    id = Find(id);
    if (kind(id) != Type::Kind::kVariable) {
      std::vector<Type> resolved;
      for (const Id argument : arguments(id)) resolved.push_back(Resolve(argument));
      return head(id).WithArguments(std::move(resolved));
    }
    const size_t number = std::ranges::find(named_, id) - named_.begin();
    if (number == named_.size()) named_.push_back(id);
    return Type::Variable(number);
  }

 private:
  struct Node {
    Type head;
    Id link;
    Ids arguments;
  };

  // A short program can have a type of exponential size.
  void Spend() {
    constexpr size_t kMostWork = 20'000'000;
    if (++work_ > kMostWork) throw InputError("the program's types are too large");
  }

  Id Find(Id id) {
    Spend();
    while (nodes_[id].link != id) id = nodes_[id].link = nodes_[nodes_[id].link].link;
    return id;
  }

  bool Occurs(Id variable, Id in) {
    return Find(in) == variable || std::ranges::any_of(arguments(in), [&](Id argument) {
             return Occurs(variable, argument);
           });
  }

  Id Instantiate(Type type, const Ids& variables) {
    if (type.kind() == Type::Kind::kVariable) return variables[type.variable()];
    Ids copies;
    for (const Type argument : type.arguments()) copies.push_back(Instantiate(argument, variables));
    return Make(type, copies);
  }

  std::vector<Node> nodes_;
  std::vector<Id> named_;
  size_t work_ = 0;
};

bool Compares(const Function& function) {
  return !function.is_defined() && function.builtin().compares;
}

class Inference {
 public:
  Inference(const Term& term, std::optional<Type> expected) : root_(types_.Fresh()) {
    if (expected) root_ = types_.Instantiate(*expected);
    Check(term, root_, nullptr);
    SettleFields();
    CheckComparisons();
  }

  Type RootType() { return types_.Resolve(root_); }

  TypedTerm Annotate(const Term& term) {
    TypedTerm typed{
        .term = term, .type = types_.Resolve(node_types_[annotated_++]), .children = {}};
    for (const Term& child : term.children()) typed.children.push_back(Annotate(child));
    return typed;
  }

 private:
  using Id = Unifier::Id;

  struct Field {
    Id tuple;
    uint32_t number;
    Id type;
  };

  // Makes `wanted` the type of `term`, an argument of `caller` unless that is null.
  void Check(const Term& term, Id wanted, const Function* caller) {
    node_types_.push_back(wanted);
    switch (term.kind()) {
      case Term::Kind::kVariable:
        Require(variables_[variables_.size() - 1 - term.index()], wanted, caller);
        break;
      case Term::Kind::kLiteral:
        Require(types_.Instantiate(term.literal_type()), wanted, caller);
        break;
      case Term::Kind::kCall:
        CheckCall(term, wanted, caller);
        break;
      case Term::Kind::kRecurse:
        if (term.children().empty()) {
          Require(root_, wanted, caller);
        } else {
          CheckArguments(term.children(), Callable(root_, term.children().size(), wanted), nullptr);
        }
        break;
      case Term::Kind::kApply: {
        const Id function = types_.Fresh();
        const Unifier::Ids parameters = Callable(function, term.children().size() - 1, wanted);
        Check(term.children().front(), function, nullptr);
        CheckArguments(term.children().subspan(1), parameters, nullptr);
        break;
      }
      case Term::Kind::kLambda: {
        const Id result = types_.Fresh();
        const Unifier::Ids parameters = Callable(wanted, term.arity(), result);
        variables_.insert(variables_.end(), parameters.begin(), parameters.end());
        Check(term.body(), result, nullptr);
        variables_.resize(variables_.size() - term.arity());
        break;
      }
      case Term::Kind::kHole:
        break;
    }
  }

  void CheckCall(const Term& call, Id wanted, const Function* caller) {
    const Function& function = *call.function();
    const Id type = types_.Instantiate(function.type());
    if (function.arity() == 0) {
      Require(type, wanted, caller);
      return;
    }
    const Unifier::Ids parts = types_.arguments(type);
    Require(parts.back(), wanted, caller);
    if (function.kind() == Function::Kind::kGet && function.subject().is_variable())
      fields_.push_back({parts[0], function.field(), wanted});
    if (Compares(function)) {
      // What `sort-by` compares is what its function gives.
      const bool by_key = function.type().parameters()[0].is_function();
      compared_.push_back(by_key ? types_.arguments(parts[0]).back() : parts[0]);
    }
    CheckArguments(call.children(), parts, &function);
  }

  void CheckArguments(std::span<const Term> arguments, const Unifier::Ids& parameters,
                      const Function* caller) {
    for (size_t i = 0; i < arguments.size(); ++i) Check(arguments[i], parameters[i], caller);
  }

  // Makes `function` one of `arity` parameters that gives `result`, and returns their types.
  Unifier::Ids Callable(Id function, size_t arity, Id result) {
    Unifier::Ids parts;
    for (size_t i = 0; i < arity; ++i) parts.push_back(types_.Fresh());
    parts.push_back(result);
    static const Type any_function = ParseType("a -> a");
    Require(types_.Make(any_function, parts), function, nullptr);
    parts.pop_back();
    return parts;
  }

  void Require(Id found, Id wanted, const Function* caller) {
    if (types_.Unify(found, wanted)) return;
    const std::string needed = ToString(types_.Resolve(wanted));
    const bool named = caller != nullptr && !caller->is_defined();
    throw InputError(fmt::format("type error: {} needs {}, but gets {}",
                                 named ? caller->builtin_name() : "the program", needed,
                                 ToString(types_.Resolve(found))));
  }

  // Settling one `get` can show the tuple of another, so a size is guessed only as a last resort.
  void SettleFields() {
    while (!fields_.empty()) {
      auto field = std::ranges::find_if(std::views::reverse(fields_), [&](const Field& f) {
        return types_.kind(f.tuple) != Type::Kind::kVariable;
      });
      if (field == fields_.rend()) {
        field = fields_.rbegin();
        GuessTuple(field->tuple);
      }
      if (types_.kind(field->tuple) != Type::Kind::kTuple ||
          field->number >= types_.arguments(field->tuple).size()) {
        throw InputError(
            fmt::format("type error: get {0} needs a tuple with a field {0}, but gets {1}",
                        field->number, ToString(types_.Resolve(field->tuple))));
      }
      Require(types_.arguments(field->tuple)[field->number], field->type, nullptr);
      fields_.erase(std::next(field).base());
    }
  }

  void GuessTuple(Id tuple) {
    uint32_t size = 2;
    for (const Field& field : fields_) {
      if (types_.Same(field.tuple, tuple)) size = std::max(size, field.number + 1);
    }
    Unifier::Ids fields;
    while (fields.size() < size) fields.push_back(types_.Fresh());
    Require(types_.Make(Type::Tuple({}), fields), tuple, nullptr);
  }

  void CheckComparisons() {
    for (const Id compared : compared_) {
      if (types_.HoldsFunction(compared))
        throw InputError("type error: functions cannot be compared");
    }
  }

  Unifier types_;
  Id root_;
  std::vector<Id> variables_;
  std::vector<Field> fields_;
  std::vector<Id> compared_;
  // Parents first.
  std::vector<Id> node_types_;
  size_t annotated_ = 0;
};

}  // namespace

Type InferType(const Term& term, std::optional<Type> expected) {
  return Inference(term, expected).RootType();
}

TypedTerm Annotate(const Term& term, std::optional<Type> expected) {
  return Inference(term, expected).Annotate(term);
}

std::optional<Type> TryInferType(const Term& term, std::optional<Type> expected) {
  try {
    return InferType(term, expected);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Type> Unify(Type a, Type b) {
  Unifier types;
  const Unifier::Id first = types.Instantiate(a);
  if (!types.Unify(first, types.Instantiate(b))) return std::nullopt;
  return types.Resolve(first);
}

}  // namespace levin
