#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/scalars.h"

namespace levin {

// A constructor applied to arguments, or a variable. Types are interned, so a Type is one pointer
// that any thread may copy and compare. Variables stand for any type.
class Type {
 public:
  enum class Kind : uint8_t { kVariable, kScalar, kList, kTuple, kFunction };
  static constexpr size_t kSorts = 16;

  Type() : Type(Variable(0)) {}

  static Type Variable(uint32_t number);
  static Type Of(const Scalar& scalar);
  static Type Int();
  static Type Bool();
  static Type Char();
  static Type Str();
  static Type List(Type element);
  static Type Tuple(std::vector<Type> fields);
  // Functions take all their arguments at once. With no parameters this is just `result`.
  static Type Function(std::vector<Type> parameters, Type result);
  // The same constructor on other arguments.
  Type WithArguments(std::vector<Type> arguments) const;

  Kind kind() const;
  // A number below kSorts for each kind of type, but with one for each scalar.
  size_t sort() const;
  // The same in every process for types that differ only in their arguments.
  uint64_t constructor() const;
  bool is_variable() const { return kind() == Kind::kVariable; }
  bool is_scalar() const { return kind() == Kind::kScalar; }
  bool is_list() const { return kind() == Kind::kList; }
  bool is_function() const { return kind() == Kind::kFunction; }
  // A list's element, a tuple's fields, or a function's parameters followed by its result.
  std::span<const Type> arguments() const;
  Type element() const { return arguments().front(); }
  uint32_t variable() const;
  const Scalar& scalar() const;
  // Empty unless this is a function.
  std::span<const Type> parameters() const;
  // The type itself unless it is a function.
  Type result() const { return is_function() ? arguments().back() : *this; }

  // One more than the highest variable in the type; 0 if it has none.
  uint32_t variable_count() const;
  // Whether no function occurs in the type.
  bool is_data() const;
  uint64_t hash() const;

  friend bool operator==(Type, Type) = default;
  template <typename H>
  friend H AbslHashValue(H state, Type type) {
    return H::combine(std::move(state), type.node_);
  }

 private:
  struct Node;
  explicit Type(const Node* node) : node_(node) {}
  static Type Intern(Node node);

  const Node* node_;
};

// Reads a type such as "(a -> b) -> [a] -> [b]". Throws InputError.
Type ParseType(std::string_view text);

// The inverse of ParseType. [char] is written "str".
std::string ToString(Type type);

// Whether `type` or any type within it passes `test`.
bool Holds(Type type, absl::FunctionRef<bool(Type)> test);
bool Holds(Type type, Type::Kind kind);

// Puts what `replacement` gives for each variable in its place.
Type Substitute(Type type, absl::FunctionRef<Type(Type variable)> replacement);

// Puts `replacement` in place of every variable.
Type Ground(Type type, Type replacement = Type::Int());

}  // namespace levin
