#include "scheduler/learning/mining/translator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "interpreter/inference.h"
#include "interpreter/rewrite.h"

namespace levin::mining {
namespace {

using compress::NodeId;
using compress::VariableSet;

constexpr double kCostPerBit = 64;
// With these two limits, a tree is within the miner's limits on depth and cost.
constexpr double kMaxNodeBits = 4'000;
constexpr uint32_t kMaxMinedSize = 2'000;

// A search soon fills in a small number, so an abstraction gains little by holding one. Priced this
// low, it is left as a parameter wherever that lets one more program use the abstraction.
constexpr double kSmallNumberBits = 6;
constexpr double kOpenNumberBits = 0.25;

int BitsToCost(double bits) {
  return static_cast<int>(std::lround(std::clamp(bits, 0.0, kMaxNodeBits) * kCostPerBit));
}

compress::CostModel CostsFor(const PriceList& prices, const MiningOptions& options) {
  const int variable = BitsToCost(prices.NodeBits(Term::Variable(0)));
  return {.variable = variable,
          .application = 0,
          // Descriptions do not charge for a lambda. But where a value would do nearly as well as a
          // function, the value is easier both to read and to search for.
          .lambda = BitsToCost(2),
          .name = BitsToCost(options.call_bits),
          .parameter = variable,
          .definition = 0};
}

bool IsFragment(const compress::Node& node, compress::Kind kind) {
  return node.kind == kind && (node.traits & compress::kFragment) != 0;
}

// Whether a tree can say what `term` says, inside lambdas that bind `depth` variables.
bool FitsInTree(const Term& term, uint32_t depth = 0) {
  if (term.size() > kMaxMinedSize) return false;
  switch (term.kind()) {
    case Term::Kind::kRecurse:
    case Term::Kind::kHole:
      return false;
    case Term::Kind::kApply:
      if (term.children().size() == 1) return false;
      break;
    case Term::Kind::kLambda:
      depth += term.arity();
      if (term.arity() == 0 || depth > compress::kMaxVariables) return false;
      break;
    default:
      break;
  }
  return std::ranges::all_of(term.children(),
                             [&](const Term& child) { return FitsInTree(child, depth); });
}

// The set of `arguments`, if they are among the innermost `depth` variables, outermost first.
// Otherwise the empty set.
VariableSet AsPassedVariables(std::span<const Term> arguments, uint32_t depth) {
  VariableSet passed = 0;
  for (const Term& argument : arguments) {
    if (argument.kind() != Term::Kind::kVariable || argument.index() >= depth) return 0;
    depth = argument.index();
    passed |= VariableSet{1} << depth;
  }
  return passed;
}

}  // namespace

// Encodes a program, or the body of a function whose `arity` parameters become holes.
class Translator::Encoder {
 public:
  Encoder(Translator& translator, const Term& body, uint32_t arity)
      : translator_(translator), forest_(translator.forest_), body_(body), uses_(arity) {
    if (arity > 0) FindUses(body, 0);
  }

  [[nodiscard]] bool UsesEveryParameter() const {
    return std::ranges::find(uses_, Use::kNever) == uses_.end();
  }
  NodeId Encode() { return Encode(body_, 0); }

 private:
  enum class Use : uint8_t { kNever, kOnBoundVariables, kAsValue };

  [[nodiscard]] std::optional<int> ParameterAt(const Term& term, uint32_t depth) const {
    if (term.kind() != Term::Kind::kVariable || term.index() < depth) return std::nullopt;
    return static_cast<int>(uses_.size() - 1 - (term.index() - depth));
  }

  void FindUses(const Term& term, uint32_t depth) {
    if (const std::optional<int> parameter = ParameterAt(term, depth)) {
      uses_[*parameter] = Use::kAsValue;
    }
    if (term.kind() == Term::Kind::kApply) {
      const std::optional<int> parameter = ParameterAt(term.children().front(), depth);
      if (parameter && AsPassedVariables(term.children().subspan(1), depth) != 0) {
        uses_[*parameter] = std::max(uses_[*parameter], Use::kOnBoundVariables);
        return;
      }
    }
    if (term.kind() == Term::Kind::kLambda) depth += term.arity();
    for (const Term& child : term.children()) FindUses(child, depth);
  }

  NodeId Encode(const Term& term, uint32_t depth) {
    switch (term.kind()) {
      case Term::Kind::kVariable: {
        const std::optional<int> parameter = ParameterAt(term, depth);
        return parameter ? forest_.Hole(*parameter, 0)
                         : forest_.Variable(static_cast<int>(term.index()));
      }
      case Term::Kind::kLambda: {
        NodeId tree = Encode(term.body(), depth + term.arity());
        for (uint32_t i = 1; i < term.arity(); ++i)
          tree = forest_.Lambda(tree, compress::kFragment);
        return forest_.Lambda(tree);
      }
      case Term::Kind::kApply: {
        const Term& function = term.children().front();
        const std::span<const Term> arguments = term.children().subspan(1);
        const std::optional<int> parameter = ParameterAt(function, depth);
        if (parameter && uses_[*parameter] == Use::kOnBoundVariables) {
          return forest_.Hole(*parameter, AsPassedVariables(arguments, depth));
        }
        return EncodeCall(Encode(function, depth), arguments, false, depth);
      }
      default: {
        const bool lazy = term.kind() == Term::Kind::kCall && term.function()->is_lazy();
        return EncodeCall(translator_.SymbolFor(term), term.children(), lazy, depth);
      }
    }
  }

  NodeId EncodeCall(NodeId call, std::span<const Term> arguments, bool lazy, uint32_t depth) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      compress::Traits traits = i + 1 < arguments.size() ? compress::kFragment : 0;
      if (lazy && i > 0) traits |= compress::kLazy;
      call = forest_.Apply(call, Encode(arguments[i], depth), traits);
    }
    return call;
  }

  Translator& translator_;
  compress::Forest& forest_;
  const Term& body_;
  std::vector<Use> uses_;  // By parameter.
};

Translator::Translator(const PriceList& prices, const MiningOptions& options)
    : prices_(prices), forest_(CostsFor(prices, options), compress::Calls::kStrict) {}

NodeId Translator::ToTree(const Term& program) {
  if (FitsInTree(program)) return Encoder(*this, program, 0).Encode();
  const NodeId symbol = forest_.NewSymbol(BitsToCost(prices_.Bits(program)));
  SetMeaning(symbol, program);
  return symbol;
}

Term Translator::ToTerm(NodeId tree) const { return Decode(tree, {}); }

std::optional<compress::Abstraction> Translator::ToAbstraction(const FunctionPtr& function) {
  const Term& code = function->code();
  const uint32_t arity = function->arity();
  if (arity > compress::kMaxArity || !FitsInTree(code)) return std::nullopt;
  Encoder encoder(*this, arity == 0 ? code : code.body(), arity);
  if (!encoder.UsesEveryParameter()) return std::nullopt;
  const Term call = Term::Call(function, std::vector(arity, Term::Variable(0)));
  return compress::Abstraction{
      .name = SymbolFor(call), .body = encoder.Encode(), .arity = static_cast<int>(arity)};
}

FunctionPtr Translator::ToFunction(const compress::Abstraction& abstraction) {
  if (!HasMeaning(abstraction.body)) return nullptr;
  const auto arity = static_cast<uint32_t>(abstraction.arity);
  const Term body = Decode(abstraction.body, {.arity = arity});
  const Term code = arity == 0 ? body : Term::Lambda(arity, body);
  const std::optional<Type> type = TryInferType(code);
  if (!type || (arity == 0 ? *type : type->result()).is_function()) return nullptr;
  FunctionPtr function = Function::Define(code);
  SetMeaning(abstraction.name, function);
  return function;
}

NodeId Translator::SymbolFor(const Term& call_or_literal) {
  const Term& term = call_or_literal;
  const bool is_call = term.kind() == Term::Kind::kCall;
  const auto [entry, added] = symbols_.try_emplace(is_call ? term.function()->id() : term.hash());
  if (!added) return entry->second;
  compress::Traits traits = compress::kFragment;
  if (term.children().empty()) traits = CannotFail(term) ? 0 : compress::kMayFail;
  const bool is_number = !is_call && term.literal_type() == Type::Int();
  double bits = prices_.NodeBits(term);
  if (is_number && bits <= kSmallNumberBits) bits = kOpenNumberBits;
  entry->second = forest_.NewSymbol(BitsToCost(bits), traits);
  SetMeaning(entry->second, is_call ? Meaning(term.function()) : Meaning(term));
  return entry->second;
}

void Translator::SetMeaning(NodeId symbol, Meaning meaning) {
  const size_t number = forest_[symbol].left;
  meanings_.resize(std::max(meanings_.size(), number + 1));
  meanings_[number] = std::move(meaning);
}

bool Translator::HasMeaning(NodeId id) const {
  const compress::Node& node = forest_[id];
  if (node.kind == compress::Kind::kSymbol) {
    return node.left < meanings_.size() && meanings_[node.left].index() != 0;
  }
  return node.IsLeaf() || (HasMeaning(node.left) &&
                           (node.kind == compress::Kind::kLambda || HasMeaning(node.right)));
}

Term Translator::Decode(NodeId id, Binders scope) const {
  const compress::Node& node = forest_[id];
  switch (node.kind) {
    case compress::Kind::kVariable:
      return Term::Variable(node.left);
    case compress::Kind::kHole: {
      const Term parameter = Term::Variable(scope.depth + scope.arity - 1 - node.left);
      std::vector<Term> passed;
      for (const int index : compress::OutermostFirst(node.free)) {
        passed.push_back(Term::Variable(index));
      }
      return passed.empty() ? parameter : Term::Apply(parameter, std::move(passed));
    }
    case compress::Kind::kLambda: {
      uint32_t arity = 1;
      NodeId body = node.left;
      for (; IsFragment(forest_[body], compress::Kind::kLambda); body = forest_[body].left) ++arity;
      scope.depth += arity;
      return Term::Lambda(arity, Decode(body, scope));
    }
    case compress::Kind::kApply:
      return DecodeCall(id, scope);
    case compress::Kind::kSymbol:
      break;
  }
  const Meaning& meaning = meanings_[node.left];
  const auto* function = std::get_if<FunctionPtr>(&meaning);
  return function != nullptr ? Term::Call(*function, {}) : std::get<Term>(meaning);
}

Term Translator::DecodeCall(NodeId id, Binders scope) const {
  std::vector<Term> arguments;
  do {
    arguments.push_back(Decode(forest_[id].right, scope));
    id = forest_[id].left;
  } while (IsFragment(forest_[id], compress::Kind::kApply));
  std::ranges::reverse(arguments);
  if (IsFragment(forest_[id], compress::Kind::kSymbol)) {
    return Term::Call(std::get<FunctionPtr>(meanings_[forest_[id].left]), std::move(arguments));
  }
  return Term::Apply(Decode(id, scope), std::move(arguments));
}

}  // namespace levin::mining
