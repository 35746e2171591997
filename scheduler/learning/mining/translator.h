#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "compress/abstraction.h"
#include "compress/forest.h"
#include "interpreter/function.h"
#include "interpreter/term.h"
#include "scheduler/judge/prices.h"
#include "scheduler/learning/mining/mining.h"

namespace levin::mining {

// Converts between terms and the miner's trees, whose costs are prices in fixed point.
//
// A tree's applications and lambdas take one argument each. All but the outermost of those that
// make up a term's call or lambda are fragments, so the miner never takes one apart.
class Translator {
 public:
  // `prices` must outlive the translator.
  Translator(const PriceList& prices, const MiningOptions& options);

  compress::Forest& forest() { return forest_; }

  // A program that trees cannot express becomes one symbol, which nothing rewrites.
  compress::NodeId ToTree(const Term& program);
  [[nodiscard]] Term ToTerm(compress::NodeId tree) const;

  // The pattern that calls of a defined function can replace. There is none if the function
  // recurses or ignores a parameter.
  std::optional<compress::Abstraction> ToAbstraction(const FunctionPtr& function);

  // Makes a mined abstraction a function, so that ToTerm can translate its calls. Returns null
  // if it has no type, gives a function, or calls an abstraction that has not been made one.
  FunctionPtr ToFunction(const compress::Abstraction& abstraction);

 private:
  class Encoder;
  using Meaning = std::variant<std::monostate, FunctionPtr, Term>;

  // The parameters that are in scope at some place in an abstraction's body.
  struct Binders {
    uint32_t arity = 0;
    uint32_t depth = 0;  // Variables bound since.
  };

  compress::NodeId SymbolFor(const Term& call_or_literal);
  void SetMeaning(compress::NodeId symbol, Meaning meaning);
  [[nodiscard]] bool HasMeaning(compress::NodeId id) const;
  [[nodiscard]] Term Decode(compress::NodeId id, Binders scope) const;
  [[nodiscard]] Term DecodeCall(compress::NodeId id, Binders scope) const;

  const PriceList& prices_;
  compress::Forest forest_;
  absl::flat_hash_map<uint64_t, compress::NodeId> symbols_;  // By function id or literal hash.
  std::vector<Meaning> meanings_;                            // By symbol number.
};

}  // namespace levin::mining
