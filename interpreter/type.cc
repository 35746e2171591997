#include "interpreter/type.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "interpreter/hash.h"

namespace levin {

struct Type::Node {
  Kind kind;
  uint32_t variable = 0;
  std::vector<Type> arguments;
  uint32_t variable_count = 0;
  bool is_data = true;
  uint64_t hash = 0;
};

Type Type::Intern(Node node) {
  node.hash = Mix(static_cast<uint64_t>(node.kind), node.variable);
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

Type Type::Make(Kind kind, std::vector<Type> arguments) {
  return Intern({.kind = kind, .arguments = std::move(arguments)});
}

Type Type::Variable(uint32_t number) {
  static const Type first = Intern({.kind = Kind::kVariable, .arguments = {}});
  return number == 0 ? first
                     : Intern({.kind = Kind::kVariable, .variable = number, .arguments = {}});
}

Type Type::Int() {
  static const Type type = Make(Kind::kInt, {});
  return type;
}

Type Type::Bool() {
  static const Type type = Make(Kind::kBool, {});
  return type;
}

Type Type::Char() {
  static const Type type = Make(Kind::kChar, {});
  return type;
}

Type Type::Str() {
  static const Type type = List(Char());
  return type;
}

Type Type::Function(std::vector<Type> parameters, Type result) {
  if (parameters.empty()) return result;
  parameters.push_back(result);
  return Make(Kind::kFunction, std::move(parameters));
}

Type::Kind Type::kind() const { return node_->kind; }
std::span<const Type> Type::arguments() const { return node_->arguments; }
uint32_t Type::variable() const { return node_->variable; }
uint32_t Type::variable_count() const { return node_->variable_count; }
bool Type::is_data() const { return node_->is_data; }
uint64_t Type::hash() const { return node_->hash; }

std::span<const Type> Type::parameters() const {
  return is_function() ? arguments().first(arguments().size() - 1) : std::span<const Type>();
}

Type Ground(Type type, Type replacement) {
  if (type.variable_count() == 0) return type;
  if (type.kind() == Type::Kind::kVariable) return replacement;
  std::vector<Type> arguments;
  for (const Type argument : type.arguments()) arguments.push_back(Ground(argument, replacement));
  return Type::Make(type.kind(), std::move(arguments));
}

}  // namespace levin
