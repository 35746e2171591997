#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

// A constructor applied to arguments, or a variable. Types are interned, so a Type is one pointer
// that any thread may copy and compare. Variables stand for any type.
class Type {
 public:
  enum class Kind : uint8_t { kVariable, kInt, kBool, kChar, kList, kTuple, kFunction };

  Type() : Type(Variable(0)) {}

  static Type Make(Kind kind, std::vector<Type> arguments);
  static Type Variable(uint32_t number);
  static Type Int();
  static Type Bool();
  static Type Char();
  static Type Str();
  static Type List(Type element) { return Make(Kind::kList, {element}); }
  static Type Tuple(std::vector<Type> fields) { return Make(Kind::kTuple, std::move(fields)); }
  // Functions take all their arguments at once. With no parameters this is just `result`.
  static Type Function(std::vector<Type> parameters, Type result);

  Kind kind() const;
  bool is_list() const { return kind() == Kind::kList; }
  bool is_function() const { return kind() == Kind::kFunction; }
  // A list's element, a tuple's fields, or a function's parameters followed by its result.
  std::span<const Type> arguments() const;
  Type element() const { return arguments().front(); }
  uint32_t variable() const;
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

// Puts `replacement` in place of every variable.
Type Ground(Type type, Type replacement = Type::Int());

}  // namespace levin
