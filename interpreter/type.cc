#include "interpreter/type.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

// Stored ids rest on these. The other sorts are those of the scalars.
enum Sort : uint8_t { kVariableSort = 0, kListSort = 4, kTupleSort = 5, kFunctionSort = 6 };

}  // namespace

struct Type::Node {
  Kind kind;
  uint8_t sort;
  uint32_t variable = 0;
  const Scalar* scalar = nullptr;
  std::vector<Type> arguments = {};
  uint64_t constructor = 0;
  uint32_t variable_count = 0;
  bool is_data = true;
  uint64_t hash = 0;
};

Type Type::Intern(Node node) {
  node.hash = node.constructor = Mix(node.sort, node.variable);
  node.is_data = node.kind != Kind::kFunction;
  node.variable_count = node.kind == Kind::kVariable ? node.variable + 1 : 0;
  for (const Type argument : node.arguments) {
    node.hash = Mix(node.hash, argument.hash());
    node.is_data = node.is_data && argument.is_data();
    node.variable_count = std::max(node.variable_count, argument.variable_count());
  }
  static std::mutex mutex;
  // Never destroyed, because other statics hold types.
  static auto& interned = *new absl::flat_hash_map<uint64_t, std::unique_ptr<const Node>>;
  const std::lock_guard lock(mutex);
  auto& slot = interned[node.hash];
  if (slot == nullptr) slot = std::make_unique<const Node>(std::move(node));
  return Type(slot.get());
}

Type Type::WithArguments(std::vector<Type> arguments) const {
  if (arguments == node_->arguments) return *this;
  Node node = *node_;
  node.arguments = std::move(arguments);
  return Intern(std::move(node));
}

Type Type::Variable(uint32_t number) {
  static const Type first = Intern({.kind = Kind::kVariable, .sort = kVariableSort});
  if (number == 0) return first;
  return Intern({.kind = Kind::kVariable, .sort = kVariableSort, .variable = number});
}

Type Type::Of(const Scalar& scalar) {
  return Intern({.kind = Kind::kScalar, .sort = scalar.sort, .scalar = &scalar});
}

Type Type::List(Type element) {
  return Intern({.kind = Kind::kList, .sort = kListSort, .arguments = {element}});
}

Type Type::Tuple(std::vector<Type> fields) {
  return Intern({.kind = Kind::kTuple, .sort = kTupleSort, .arguments = std::move(fields)});
}

Type Type::Int() {
  static const Type type = ParseType("int");
  return type;
}

Type Type::Bool() {
  static const Type type = ParseType("bool");
  return type;
}

Type Type::Char() {
  static const Type type = ParseType("char");
  return type;
}

Type Type::Str() {
  static const Type type = List(Char());
  return type;
}

Type Type::Function(std::vector<Type> parameters, Type result) {
  if (parameters.empty()) return result;
  parameters.push_back(result);
  return Intern(
      {.kind = Kind::kFunction, .sort = kFunctionSort, .arguments = std::move(parameters)});
}

Type::Kind Type::kind() const { return node_->kind; }
std::span<const Type> Type::arguments() const { return node_->arguments; }
size_t Type::sort() const { return node_->sort; }
uint64_t Type::constructor() const { return node_->constructor; }
const Scalar& Type::scalar() const { return *node_->scalar; }
uint32_t Type::variable() const { return node_->variable; }
uint32_t Type::variable_count() const { return node_->variable_count; }
bool Type::is_data() const { return node_->is_data; }
uint64_t Type::hash() const { return node_->hash; }

std::span<const Type> Type::parameters() const {
  return is_function() ? arguments().first(arguments().size() - 1) : std::span<const Type>();
}

bool Holds(Type type, absl::FunctionRef<bool(Type)> test) {
  return test(type) ||
         std::ranges::any_of(type.arguments(), [&](Type inner) { return Holds(inner, test); });
}

bool Holds(Type type, Type::Kind kind) {
  return Holds(type, [&](Type inner) { return inner.kind() == kind; });
}

Type Substitute(Type type, absl::FunctionRef<Type(Type variable)> replacement) {
  if (type.variable_count() == 0) return type;
  if (type.is_variable()) return replacement(type);
  std::vector<Type> arguments;
  for (const Type inner : type.arguments()) arguments.push_back(Substitute(inner, replacement));
  return type.WithArguments(std::move(arguments));
}

Type Ground(Type type, Type replacement) {
  return Substitute(type, [&](Type) { return replacement; });
}

}  // namespace levin
