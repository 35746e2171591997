#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "interpreter/scalars.h"

namespace levin {

// A constructor applied to arguments, or a variable. Types are interned, so a Type is one pointer
// that any thread may copy and compare. Variables stand for any type.
class Type {
 public:
  enum class Kind : uint8_t {
    kVariable,
    kScalar,
    kList,
    kTuple,
    kFunction,
    // A value is a sequence of no item, for null, or of one.
    kOptional,
    // A value is the sequence of its fields.
    kRecord,
    // A choice of constructors. A value is the sequence of its constructor's number and its fields.
    kUnion,
  };
  static constexpr size_t kSorts = 16;

  Type() : Type(Variable(0)) {}

  static Type Variable(uint32_t number);
  static Type Of(const Scalar& scalar);
  static Type Int();
  static Type Bool();
  static Type Char();
  static Type Decimal();
  static Type Datetime();
  static Type Str();
  static Type List(Type element);
  static Type Tuple(std::vector<Type> fields);
  // Functions take all their arguments at once. With no parameters this is just `result`.
  static Type Function(std::vector<Type> parameters, Type result);
  static Type Optional(Type content);
  // The fields are put in the order of their names, which must differ.
  static Type Record(std::vector<std::pair<std::string, Type>> fields);

  // A union, or a record that contains itself. It has a name, and no arguments.
  struct Definition {
    Kind kind;
    std::string name;
    std::vector<std::string> labels;
    // The fields of each constructor; a record has one. Variable i stands for definition i.
    std::vector<std::vector<Type>> variants;
    // A hash of this definition and of those that it refers to.
    uint64_t identity = 0;
  };
  // Makes types that may refer to each other. Use ParseType instead, which checks them. Throws
  // InputError if one has no finite value.
  static std::vector<Type> Define(std::span<const Definition> definitions);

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
  bool is_optional() const { return kind() == Kind::kOptional; }
  bool is_record() const { return kind() == Kind::kRecord; }
  bool is_union() const { return kind() == Kind::kUnion; }
  // What a list or an optional holds, the fields of a tuple or of a record with no name, or a
  // function's parameters followed by its result.
  std::span<const Type> arguments() const;
  Type element() const { return arguments().front(); }
  uint32_t variable() const;
  const Scalar& scalar() const;
  // Empty unless the type has a Definition.
  const std::string& name() const;
  bool is_named() const { return !name().empty(); }
  // The names of a record's fields, or of a union's constructors.
  std::span<const std::string> labels() const;
  // The types that a value is made of: a named type's fields, and otherwise the arguments.
  std::span<const Type> fields(size_t variant = 0) const;
  // 1 unless this is a union.
  size_t variant_count() const { return is_union() ? labels().size() : 1; }
  // Of a named type. Choosing this constructor every time leads to a finite value.
  size_t simplest_variant() const;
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

// A name for a type, such as "(int, int)", or for constructors: "| leaf | node(tree, int, tree)".
struct TypeDeclaration {
  std::string name;
  std::string text;
};

// Reads a type such as "(a -> b) -> [a] -> [b]". It may use the names in `declarations`, the last
// of a name counting, and may add to them: "p -> int where p = (int, q); q = [int]". Throws
// InputError.
Type ParseType(std::string_view text, std::span<const TypeDeclaration> declarations = {});

// For people. [char] is written "str", and a named type by its name.
std::string ToString(Type type);
// The inverse of ParseType: the same, with the declarations of its named types.
std::string ToFullString(Type type);

// Whether a type or a constructor may be called that.
bool IsIdentifier(std::string_view name);
// The name of a field or a constructor, in quotes unless it is an identifier.
std::string WriteLabel(std::string_view label);

// `type` and all that its values may hold, each once, outermost first.
std::vector<Type> Components(Type type);

// Whether any of those passes `test`.
bool Holds(Type type, absl::FunctionRef<bool(Type)> test);
bool Holds(Type type, Type::Kind kind);

// Puts what `replacement` gives for each variable in its place.
Type Substitute(Type type, absl::FunctionRef<Type(Type variable)> replacement);

// Puts `replacement` in place of every variable.
Type Ground(Type type, Type replacement = Type::Int());

}  // namespace levin
