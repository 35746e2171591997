#include "scheduler/learning/guide/practice.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "interpreter/code.h"
#include "interpreter/inference.h"
#include "interpreter/machine.h"

namespace levin {
namespace {

constexpr size_t kPracticeExamples = 8;
constexpr size_t kMostPracticeCalls = 5;
constexpr int64_t kPracticeSteps = 2000;
constexpr size_t kPracticeWords = 4096;

// What each variable of a function's type stands for.
using TypeBinding = absl::InlinedVector<std::optional<Type>, 4>;

bool MatchType(Type pattern, Type type, TypeBinding& binding) {
  if (pattern.variable_count() == 0) return pattern == type;
  if (pattern.is_variable()) {
    std::optional<Type>& bound = binding[pattern.variable()];
    if (!bound) bound = type;
    return bound == type;
  }
  return pattern.constructor() == type.constructor() &&
         std::ranges::equal(pattern.arguments(), type.arguments(),
                            [&](Type a, Type b) { return MatchType(a, b, binding); });
}

class ProgramDrawer {
 public:
  ProgramDrawer(const Vocabulary& vocabulary, Type type, Random& random)
      : vocabulary_(vocabulary),
        random_(random),
        calls_left_(1 + random.Below(kMostPracticeCalls)) {
    Holds(type, [&](Type part) {
      if (!part.is_function()) types_.push_back(part);
      return false;
    });
  }

  std::optional<Term> Draw(Type type) {
    if (!type.is_function()) return DrawValue(type);
    const size_t outer = variables_.size();
    variables_.insert(variables_.end(), type.parameters().begin(), type.parameters().end());
    const std::optional<Term> body = DrawValue(type.result());
    variables_.resize(outer);
    if (!body) return std::nullopt;
    return Term::Lambda(type.parameters().size(), *body);
  }

 private:
  // Keeps one of a stream of choices, each with the probability that its price stands for.
  class Lottery {
   public:
    explicit Lottery(Random& random) : random_(random) {}
    bool Wins(double bits) {
      constexpr size_t kTickets = 1 << 20;
      const double weight = std::exp2(-bits);
      total_ += weight;
      return static_cast<double>(random_.Below(kTickets)) * total_ < weight * kTickets;
    }

   private:
    Random& random_;
    double total_ = 0;
  };

  std::optional<Term> DrawValue(Type type) {
    std::optional<Term> leaf = DrawLeaf(type);
    // Programs with many constants mostly give one.
    const size_t odds = leaf && leaf->kind() == Term::Kind::kVariable ? 2 : 4;
    if (calls_left_ == 0 || (leaf && has_root_ && random_.Below(odds) == 0)) return leaf;
    has_root_ = true;
    --calls_left_;
    Lottery lottery(random_);
    FunctionPtr chosen;
    TypeBinding chosen_binding;
    for (const auto& [function, bits] : vocabulary_.functions) {
      // The families' types depend on the member.
      if (!function->is_defined() && function->kind() != Function::Kind::kBuiltin) continue;
      TypeBinding binding(function->type().variable_count());
      if (function->arity() == function->type().parameters().size() &&
          MatchType(function->type().result(), type, binding) && lottery.Wins(bits)) {
        chosen = function;
        chosen_binding = std::move(binding);
      }
    }
    return chosen == nullptr ? leaf : DrawCall(chosen, std::move(chosen_binding));
  }

  std::optional<Term> DrawLeaf(Type type) {
    Lottery lottery(random_);
    std::optional<Term> leaf;
    for (uint32_t i = 0; i < variables_.size(); ++i) {
      if (variables_[i] == type && lottery.Wins(vocabulary_.variable_bits))
        leaf = Term::Variable(variables_.size() - 1 - i);
    }
    for (const auto& [term, bits] : vocabulary_.constants) {
      if (term.kind() == Term::Kind::kLiteral && term.literal_type() == type && lottery.Wins(bits))
        leaf = term;
    }
    return leaf;
  }

  std::optional<Term> DrawCall(const FunctionPtr& function, TypeBinding binding) {
    for (std::optional<Type>& bound : binding) {
      if (!bound) bound = types_[random_.Below(types_.size())];
    }
    std::vector<Term> arguments;
    for (const Type parameter : function->type().parameters()) {
      std::optional<Term> argument =
          Draw(Substitute(parameter, [&](Type variable) { return *binding[variable.variable()]; }));
      if (!argument) return std::nullopt;
      arguments.push_back(std::move(*argument));
    }
    return Term::Call(function, std::move(arguments));
  }

  const Vocabulary& vocabulary_;
  Random& random_;
  size_t calls_left_;
  bool has_root_ = false;
  // The types within the task's, and those of the variables in scope, the innermost last.
  std::vector<Type> types_;
  std::vector<Type> variables_;
};

}  // namespace

std::optional<PracticeProblem> DrawPracticeProblem(const Task& model, const Vocabulary& vocabulary,
                                                   Random& random) {
  const std::optional<Term> program =
      ProgramDrawer(vocabulary, model.type, random).Draw(model.type);
  if (!program || program->body().free_variables() == 0 || !TryInferType(*program, model.type))
    return std::nullopt;

  PracticeProblem problem{{}, *program};
  problem.task.type = model.type;
  const CompiledTerm code(*program);
  Machine machine(kPracticeWords);
  bool is_new = false;
  bool varies = model.examples.size() == 1;
  for (const Example& example :
       std::span(model.examples).first(std::min(model.examples.size(), kPracticeExamples))) {
    machine.Reset();
    machine.Refuel(kPracticeSteps);
    const Value value = code.Call(machine, ValuesOf(example.inputs).data());
    if (value.failed()) return std::nullopt;
    // A small arena can hold a huge value whose parts are shared.
    Weight(value, machine.fuel());
    if (machine.Outcome(value).failed()) return std::nullopt;
    const Datum output(value);
    is_new = is_new || std::ranges::count(example.inputs, output) == 0;
    problem.task.examples.push_back({example.inputs, output});
    varies = varies || output != problem.task.examples.front().output;
  }
  if (!is_new || !varies) return std::nullopt;
  return problem;
}

}  // namespace levin
