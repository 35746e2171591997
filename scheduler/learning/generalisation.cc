#include "scheduler/learning/generalisation.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "interpreter/builtins.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

constexpr uint32_t kLargestCall = 32;
constexpr size_t kMostParameters = 3;
// Each closed part of a call may be kept or not, which doubles the generalisations.
constexpr uint32_t kMostClosedParts = 3;

// Makes one generalisation of a call.
class Generaliser {
 public:
  // Of the parts that use the call's own variables, counted parents first, number `open_part`
  // becomes a function. Bit i of `lifted` says whether closed part i becomes a parameter.
  Generaliser(uint32_t open_part, uint32_t lifted) : open_part_(open_part), lifted_(lifted) {}

  // Null if there is no such choice of parts, or if it has too many parameters.
  FunctionPtr Run(const Term& call) {
    // The first pass only counts the parameters, which the second needs in order to number them.
    Generaliser counter = *this;
    counter.Rebuild(call, 0);
    arity_ = counter.parameters_.size();
    if (arity_ == 0 || arity_ > kMostParameters || (lifted_ >> counter.closed_parts_) != 0 ||
        open_part_ > counter.open_parts_) {
      return nullptr;
    }
    const Term code = Term::Lambda(arity_, Rebuild(call, 0));
    return TryInferType(code) ? Function::Define(code) : nullptr;
  }

 private:
  // `depth` is the number of variables bound between the call and `term`.
  Term Rebuild(const Term& term, uint32_t depth) {
    if (term.kind() == Term::Kind::kLambda) depth += term.arity();
    std::vector<Term> children;
    for (const Term& child : term.children()) children.push_back(Part(child, depth));
    return term.WithChildren(std::move(children));
  }

  Term Part(const Term& term, uint32_t depth) {
    if (term.kind() == Term::Kind::kLambda) return Rebuild(term, depth);
    std::vector<Term> own;
    for (uint32_t index = depth; index-- > 0;) {
      if (Uses(term, index)) own.push_back(Term::Variable(index));
    }
    if (!own.empty()) {
      if (++open_parts_ != open_part_) return Rebuild(term, depth);
      return Term::Apply(Parameter(std::nullopt, depth), std::move(own));
    }
    bool is_kept = term.free_variables() == 0;
    if (is_kept && closed_parts_ < kMostClosedParts)
      is_kept = ((lifted_ >> closed_parts_++) & 1) == 0;
    return is_kept ? term : Parameter(Shift(term, -static_cast<int>(depth)), depth);
  }

  // Equal arguments share a parameter.
  Term Parameter(const std::optional<Term>& argument, uint32_t depth) {
    const auto number = std::ranges::find(parameters_, argument) - parameters_.begin();
    if (std::cmp_equal(number, parameters_.size())) parameters_.push_back(argument);
    return Term::Variable(arity_ == 0 ? 0 : depth + arity_ - 1 - number);
  }

  uint32_t open_part_;
  uint32_t lifted_;
  uint32_t arity_ = 0;
  uint32_t open_parts_ = 0;
  uint32_t closed_parts_ = 0;
  // Nothing stands for the open part.
  std::vector<std::optional<Term>> parameters_;
};

bool IsHigherOrderCall(const Term& term) {
  return term.kind() == Term::Kind::kCall &&
         std::ranges::count(term.children(), Term::Kind::kLambda, &Term::kind) != 0;
}

}  // namespace

std::vector<FunctionPtr> Generalisations(const Term& program) {
  std::vector<FunctionPtr> functions;
  Walk(program, [&](const Term& call) {
    if (!IsHigherOrderCall(call) || call.size() > kLargestCall) return;
    for (uint32_t open_part = 0; open_part < call.size(); ++open_part) {
      for (uint32_t lifted = 0; lifted < (1U << kMostClosedParts); ++lifted) {
        if (FunctionPtr function = Generaliser(open_part, lifted).Run(call)) {
          functions.push_back(std::move(function));
        }
      }
    }
  });
  return functions;
}

Term Mirrored(const Term& program) {
  const FunctionPtr choice = FindBuiltin("if");
  return Transform(program, [&](const Term& node) {
    if (node.kind() != Term::Kind::kCall || node.function() != choice) return node;
    const std::span<const Term> parts = node.children();
    return node.WithChildren({Term::Call(FindBuiltin("not"), {parts[0]}), parts[2], parts[1]});
  });
}

}  // namespace levin
