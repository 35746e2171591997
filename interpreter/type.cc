#include "interpreter/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <ranges>

#include "absl/container/flat_hash_map.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

// Stored ids rest on these. The other sorts are those of the scalars.
enum Sort : uint8_t {
  kVariableSort = 0,
  kListSort = 4,
  kTupleSort = 5,
  kFunctionSort = 6,
  kOptionalSort = 7,
  kRecordSort = 8,
  kUnionSort = 9
};

constexpr size_t kNoVariant = SIZE_MAX;

Type ScalarCalled(std::string_view name) {
  return Type::Of(*std::ranges::find(Scalars(), name, &Scalar::name));
}

bool IsKnownToHaveValues(Type type) {
  if (type.is_named()) return type.simplest_variant() != kNoVariant;
  return type.is_list() || type.is_optional() ||
         std::ranges::all_of(type.arguments(), IsKnownToHaveValues);
}

}  // namespace

struct Type::Node {
  Kind kind;
  uint8_t sort;
  uint32_t variable = 0;
  const Scalar* scalar = nullptr;
  std::vector<Type> arguments = {};
  std::string name = {};
  std::vector<std::string> labels = {};
  uint64_t identity = 0;
  // Define fills these in after interning, since they may refer to the node itself.
  mutable std::vector<std::vector<Type>> variants = {};
  mutable size_t simplest_variant = kNoVariant;
  uint64_t constructor = 0;
  uint32_t variable_count = 0;
  bool is_data = true;
  uint64_t hash = 0;
};

Type Type::Intern(Node node) {
  node.constructor = Mix(node.sort, node.variable + node.identity);
  for (const std::string& label : node.labels)
    node.constructor = Mix(node.constructor, HashBytes(label));
  node.hash = node.constructor;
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

Type Type::Optional(Type content) {
  return Intern({.kind = Kind::kOptional, .sort = kOptionalSort, .arguments = {content}});
}

Type Type::Record(std::vector<std::pair<std::string, Type>> fields) {
  std::ranges::sort(fields, {}, &std::pair<std::string, Type>::first);
  Node node{.kind = Kind::kRecord, .sort = kRecordSort};
  for (auto& [label, field] : fields) {
    node.labels.push_back(std::move(label));
    node.arguments.push_back(field);
  }
  return Intern(std::move(node));
}

std::vector<Type> Type::Define(std::span<const Definition> definitions) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::vector<Type> types;
  for (const Definition& definition : definitions) {
    types.push_back(Intern({.kind = definition.kind,
                            .sort = definition.kind == Kind::kUnion ? kUnionSort : kRecordSort,
                            .name = definition.name,
                            .labels = definition.labels,
                            .identity = definition.identity}));
  }
  for (size_t i = 0; i < types.size(); ++i) {
    std::vector<std::vector<Type>>& variants = types[i].node_->variants;
    if (!variants.empty()) continue;
    variants = definitions[i].variants;
    for (Type& field : std::views::join(variants))
      field = Substitute(field, [&](Type variable) { return types[variable.variable()]; });
  }
  // Each round finds at least one more type that has a value, unless there is none to find.
  for (size_t round = 0; round < types.size(); ++round) {
    for (const Type type : types) {
      size_t& simplest = type.node_->simplest_variant;
      for (size_t i = 0; i < type.variant_count() && simplest == kNoVariant; ++i) {
        if (std::ranges::all_of(type.fields(i), IsKnownToHaveValues)) simplest = i;
      }
    }
  }
  if (const auto endless = std::ranges::find_if_not(types, IsKnownToHaveValues);
      endless != types.end()) {
    throw InputError(fmt::format(
        "every {0} would hold another, without end; give it a way to stop, such as {0}? or a "
        "constructor with no fields",
        endless->name()));
  }
  return types;
}

Type Type::Int() {
  static const Type type = ScalarCalled("int");
  return type;
}

Type Type::Bool() {
  static const Type type = ScalarCalled("bool");
  return type;
}

Type Type::Char() {
  static const Type type = ScalarCalled("char");
  return type;
}

Type Type::Decimal() {
  static const Type type = ScalarCalled("decimal");
  return type;
}

Type Type::Datetime() {
  static const Type type = ScalarCalled("datetime");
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
const std::string& Type::name() const { return node_->name; }
std::span<const std::string> Type::labels() const { return node_->labels; }
size_t Type::simplest_variant() const { return node_->simplest_variant; }
uint32_t Type::variable() const { return node_->variable; }
uint32_t Type::variable_count() const { return node_->variable_count; }
bool Type::is_data() const { return node_->is_data; }
uint64_t Type::hash() const { return node_->hash; }

std::span<const Type> Type::parameters() const {
  return is_function() ? arguments().first(arguments().size() - 1) : std::span<const Type>();
}

std::span<const Type> Type::fields(size_t variant) const {
  return is_named() ? node_->variants[variant] : node_->arguments;
}

std::vector<Type> Components(Type type) {
  std::vector<Type> found{type};
  for (size_t i = 0; i < found.size(); ++i) {
    for (size_t variant = 0; variant < found[i].variant_count(); ++variant) {
      for (const Type field : found[i].fields(variant)) {
        if (std::ranges::find(found, field) == found.end()) found.push_back(field);
      }
    }
  }
  return found;
}

bool Holds(Type type, absl::FunctionRef<bool(Type)> test) {
  if (type.is_named()) return std::ranges::any_of(Components(type), test);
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
