#include "scheduler/judge/variants.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "interpreter/builtins.h"
#include "interpreter/decimal.h"
#include "interpreter/evaluator.h"

namespace levin::search {
namespace {

constexpr int64_t kSubtermSteps = 2000;
// A subterm may be spelt anew with a count or a place up to this.
constexpr size_t kLargestCount = 40;
// And from its own parts down to this depth.
constexpr int kDeepestSource = 2;

// Gives the whole program, with another term in the place of one of its nodes.
using Rebuild = absl::FunctionRef<Term(Term)>;

struct Site {
  const TypedTerm& node;
  const TypedTerm* parent;
  // How many variables are bound there.
  uint32_t depth;
  Rebuild rebuild;
};

void VisitSites(const Site& site, absl::FunctionRef<void(const Site&)> visit) {
  visit(site);
  const Term& term = site.node.term;
  const uint32_t depth = site.depth + (term.kind() == Term::Kind::kLambda ? term.arity() : 0);
  for (size_t i = 0; i < site.node.children.size(); ++i) {
    const auto rebuild = [&](Term child) {
      std::vector<Term> children(term.children().begin(), term.children().end());
      children[i] = std::move(child);
      return site.rebuild(term.WithChildren(std::move(children)));
    };
    VisitSites({site.node.children[i], &site.node, depth, rebuild}, visit);
  }
}

void ForEachSite(const TypedTerm& program, absl::FunctionRef<void(const Site&)> visit) {
  VisitSites({program, nullptr, 0, [](Term whole) { return whole; }}, visit);
}

// The plain built-ins that can be used at a function type.
const std::vector<FunctionPtr>& BuiltinsAt(Type type) {
  thread_local absl::node_hash_map<Type, std::vector<FunctionPtr>> known;
  const auto [found, is_new] = known.try_emplace(type);
  for (size_t i = 0; is_new && i < Builtins().size(); ++i) {
    const FunctionPtr& builtin = Builtins()[i];
    if (builtin->kind() == Function::Kind::kBuiltin &&
        builtin->arity() == type.parameters().size() && Unify(builtin->type(), type))
      found->second.push_back(builtin);
  }
  return found->second;
}

void CollectSources(const TypedTerm& node, int depth, std::vector<const TypedTerm*>& sources) {
  for (const TypedTerm& child : node.children) {
    if (!child.type.is_data() || child.term.free_variables() == 0) continue;
    sources.push_back(&child);
    if (depth > 1) CollectSources(child, depth - 1, sources);
  }
}

// Finds other spellings for the subterms that are outside every inner lambda.
class Respeller {
 public:
  Respeller(const Example& example, const PriceList& prices)
      : example_(example), prices_(prices), machine_(kSubtermSteps) {}

  // Calls of one built-in, on a part of `node` and perhaps a count, that have its value.
  std::vector<Term> Respell(const TypedTerm& node) {
    std::vector<Term> spellings;
    std::vector<const TypedTerm*> sources;
    CollectSources(node, kDeepestSource, sources);
    const std::optional<Datum> wanted = sources.empty() ? std::nullopt : ValueOf(node.term);
    for (size_t i = 0; wanted && i < sources.size(); ++i) {
      const TypedTerm& source = *sources[i];
      const std::optional<Datum> value = ValueOf(source.term);
      if (!value || (source.type == node.type && value == wanted)) continue;
      for (const FunctionPtr& function : BuiltinsAt(Type::Function({source.type}, node.type))) {
        if (Gives(*function, {value->value()}, *wanted))
          spellings.push_back(Term::Call(function, {source.term}));
      }
      if (!source.type.is_list()) continue;
      const Type counted = Type::Function({Type::Int(), source.type}, node.type);
      for (const FunctionPtr& function : BuiltinsAt(counted)) {
        const auto most = static_cast<int64_t>(std::min(value->value().size(), kLargestCount));
        for (int64_t count = 0; count <= most; ++count) {
          if (Gives(*function, {Value::Small(count), value->value()}, *wanted) &&
              prices_.Allows(Term::Int(count)))
            spellings.push_back(Term::Call(function, {Term::Int(count), source.term}));
        }
      }
    }
    std::erase(spellings, node.term);
    return spellings;
  }

 private:
  std::optional<Datum> ValueOf(const Term& term) const {
    Evaluator evaluator(Term::Lambda(example_.inputs.size(), term), kSubtermSteps);
    const Value value = evaluator.Run(example_.inputs);
    return value.failed() ? std::nullopt : std::optional(Datum(value));
  }

  bool Gives(const Function& function, std::initializer_list<Value> arguments,
             const Datum& wanted) {
    machine_.Reset();
    machine_.Refuel(kSubtermSteps);
    const Value value = machine_.Outcome(function.Call(machine_, arguments.begin()));
    return !value.failed() && Equal(value, wanted.value()) && prices_.Lists(function);
  }

  const Example& example_;
  const PriceList& prices_;
  Machine machine_;
};

}  // namespace

std::vector<Term> VariantsOf(const TypedTerm& program, const Task& task, const PriceList& prices) {
  std::vector<Term> variants;
  Respeller respeller(task.examples.front(), prices);
  ForEachSite(program, [&](const Site& site) {
    const Term& term = site.node.term;
    if (term.kind() != Term::Kind::kCall || !site.node.type.is_data()) return;
    for (const TypedTerm& child : site.node.children) {
      if (child.type == site.node.type) variants.push_back(site.rebuild(child.term));
    }
    for (const FunctionPtr& other : Builtins()) {
      if (other->type() == term.function()->type() && other != term.function() &&
          other->kind() == Function::Kind::kBuiltin && prices.Lists(*other)) {
        variants.push_back(
            site.rebuild(Term::Call(other, {term.children().begin(), term.children().end()})));
      }
    }
    if (site.depth != program.term.arity()) return;
    for (Term& spelling : respeller.Respell(site.node))
      variants.push_back(site.rebuild(std::move(spelling)));
  });
  return variants;
}

std::vector<Term> SimplificationsOf(const TypedTerm& program, const Task& task,
                                    const PriceList& prices) {
  std::vector<Term> variants = VariantsOf(program, task, prices);
  ForEachSite(program, [&](const Site& site) {
    if (site.node.term.kind() != Term::Kind::kCall || !site.node.type.is_data()) return;
    std::vector<const TypedTerm*> sources;
    CollectSources(site.node, kDeepestSource, sources);
    for (const TypedTerm* source : sources) {
      if (source->type == site.node.type) variants.push_back(site.rebuild(source->term));
      for (const FunctionPtr& function :
           BuiltinsAt(Type::Function({source->type}, site.node.type))) {
        if (prices.Lists(*function))
          variants.push_back(site.rebuild(Term::Call(function, {source->term})));
      }
    }
  });
  return variants;
}

void ForEachNumber(const TypedTerm& program, absl::FunctionRef<void(const NumberSite&)> visit) {
  ForEachSite(program, [&](const Site& site) {
    const Term& term = site.node.term;
    const Type type = site.node.type;
    if (term.kind() != Term::Kind::kLiteral || !IsNumber(type) ||
        !term.literal().value().is_small())
      return;
    const int64_t number = term.literal().value().AsInt();
    int64_t step = 1;
    if (type != Type::Int()) {
      if (number == 0) return;
      step = DecimalStep(PlacesOf(number));
    }
    const auto with = [&](int64_t other) {
      return site.rebuild(Term::Literal(Datum::Int(other), type));
    };
    const bool is_argument = site.parent->term.kind() == Term::Kind::kCall;
    visit({term, is_argument ? site.parent->term.function() : nullptr, step, with});
  });
}

}  // namespace levin::search
