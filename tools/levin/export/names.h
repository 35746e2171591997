// Identifiers for other languages: ASCII, in snake case.
#pragma once

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "interpreter/type.h"

namespace levin::exports {

// Hands out names for functions, each only once.
class NameTable {
 public:
  // `reserved` lists, between spaces, the words that the language keeps for itself.
  explicit NameTable(std::string_view reserved = {});

  // A free identifier that resembles `text`. It starts with a small letter.
  std::string Claim(std::string_view text);
  bool IsTaken(const std::string& name) const { return taken_.contains(name); }

 private:
  absl::flat_hash_set<std::string> reserved_;
  absl::flat_hash_set<std::string> taken_;
  // For each name, the last suffix that was tried.
  absl::flat_hash_map<std::string, int> suffixes_;
};

// The customary names, between spaces and the best first, for a function's parameter of that type,
// and for a variable that ranges over the items of a list.
std::string_view ParameterNames(Type type);
std::string_view ItemNames(Type type);

// The first of `names` that is free, or else the first of them with a number.
std::string FirstFree(std::string_view names, absl::FunctionRef<bool(const std::string&)> is_taken);

}  // namespace levin::exports
