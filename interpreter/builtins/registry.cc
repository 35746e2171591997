#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/builtins.h"
#include "interpreter/builtins/tables.h"

namespace levin {
namespace {

struct BuiltinRegistry {
  BuiltinRegistry() {
    for (const auto table :
         {builtins::Logic(), builtins::Numbers(), builtins::Lists(), builtins::Collections(),
          builtins::HigherOrder(), builtins::Iteration(), builtins::Text(), builtins::Matching(),
          builtins::Dates(), builtins::Decimals(), builtins::Numerals(), builtins::Optionals()}) {
      for (const Builtin& builtin : table) all.push_back(Function::FromBuiltin(builtin));
    }
    const Type tree = ParseType("tree where tree = | leaf | node(tree, int, tree)");
    all.insert(all.end(), {Function::List(1), Function::Tuple(2), Function::Get(0),
                           Function::Constructor(ParseType("{name: a}")),
                           Function::Constructor(tree, 1), Function::Case(tree),
                           Function::Fold(tree), Function::Items(tree), Function::Depths(tree)});
    for (const FunctionPtr& function : all) by_name.emplace(function->builtin_name(), function);
  }

  std::vector<FunctionPtr> all;
  absl::flat_hash_map<std::string_view, FunctionPtr> by_name;
};

const BuiltinRegistry& Registry() {
  static const BuiltinRegistry registry;
  return registry;
}

}  // namespace

std::span<const FunctionPtr> Builtins() { return Registry().all; }

FunctionPtr FindBuiltin(std::string_view name) {
  const auto found = Registry().by_name.find(name);
  return found == Registry().by_name.end() ? nullptr : found->second;
}

}  // namespace levin
