#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/function.h"

namespace levin {

// The names by which programs are read and written. A new scope holds the built-ins. One whose name
// is given to another function is still there, as "builtin.NAME".
class Scope {
 public:
  // Makes `name` mean `function`, and `function` print as `name`. Its earlier names still parse.
  // Requires IsValidName(name).
  void Bind(const std::string& name, FunctionPtr function);

  // Frees `name`. What it meant is anonymous until it is bound again, if it went by that name.
  void Unbind(const std::string& name);

  // Null if nothing has that name.
  FunctionPtr Find(std::string_view name) const;

  // A function that was never bound is called "anonymous." and its id in hexadecimal.
  std::string NameOf(const Function& function) const;

  // The types that programs and problems may name. A later one hides an earlier of its name.
  std::span<const TypeDeclaration> types() const { return types_; }
  void Declare(TypeDeclaration declaration) { types_.push_back(std::move(declaration)); }

  // The function through which problems show their programs' results, or null.
  const FunctionPtr& observer() const { return observer_; }
  void set_observer(FunctionPtr observer) { observer_ = std::move(observer); }

 private:
  FunctionPtr observer_;
  std::vector<TypeDeclaration> types_;
  absl::flat_hash_map<std::string, FunctionPtr> functions_;
  absl::flat_hash_map<uint64_t, std::string> names_;
};

// The name by which a built-in is known in every scope.
std::string QualifiedName(const Function& builtin);

// The parser's rules for words, byte by byte.
bool IsNameCharacter(char c);
bool LooksLikeNumber(std::string_view word);

// Whether the parser reads `name` as one name: not a number, a keyword or a reserved word, and free
// of spaces, brackets, quotes and semicolons.
bool IsValidName(std::string_view name);

// The nearest valid name to any text, such as a file's stem.
std::string ToValidName(std::string_view text);

}  // namespace levin
