// Changes programs a little, at random, since a problem is often like one that has been solved.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/code.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/vocabulary.h"
#include "scheduler/search/joint/stock.h"

namespace levin::search {

// A compiled program whose literals can be changed in place.
class Variant {
 public:
  explicit Variant(const Term& program);
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  bool has_literals() const { return !literals_.empty(); }
  // Goes back to the program's own literals and changes a few, sometimes to one of `scalars`.
  void ChangeLiterals(std::span<const Term> scalars, Random& random);

  const CompiledTerm& code() const { return code_; }
  Term Program() const;

 private:
  // Its integers and characters, from the left.
  std::vector<Term> literals_;
  Term sketch_;
  CompiledTerm code_;
  std::vector<Code> fillers_;
};

// Changes the structure of programs of one type, keeping the type.
class Mutator {
 public:
  // All that is passed must outlive it.
  Mutator(Type type, const Vocabulary& vocabulary, const Stock& stock, Random& random);

  // Puts something else in the place of one subterm: a part of it, a call on it or on its parts, a
  // variable, or a part of another solution.
  Term Mutate(const Term& program);

 private:
  struct Site;
  struct Instance {
    FunctionPtr function;
    std::vector<Type> parameters;
  };
  struct Instances {
    std::vector<Instance> all;
    // The running totals of their probabilities.
    std::vector<double> totals;
  };

  static void FindSites(const TypedTerm& node, std::vector<Type>& scope, std::vector<Site>& sites);
  const Instance* DrawFunction(Type result, Type argument);
  std::optional<Term> DrawLeaf(Type type, std::span<const Type> scope);
  std::optional<Term> DrawCall(const Site& site, std::vector<const TypedTerm*> arguments);
  std::optional<Term> Borrow(const Site& site);
  std::optional<Term> Replacement(const Site& site);

  Type type_;
  const Vocabulary& vocabulary_;
  const Stock& stock_;
  Random& random_;
  // By their result, and the type that their variables stand for.
  absl::flat_hash_map<std::pair<Type, Type>, Instances> instances_;
};

}  // namespace levin::search
