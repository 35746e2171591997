#include "config/document/types.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "config/document/fields.h"
#include "config/document/shape.h"
#include "config/io/text.h"

namespace levin {
namespace {

constexpr size_t kMaxDeclarations = 100;

// Without quotes, YAML reads [int] and {name: str} as collections. They mean the same.
std::string TypeText(const Node& node) {
  if (node.is_scalar()) return node.text;
  if (node.is_sequence()) {
    if (node.items.size() == 1) return "[" + TypeText(node.items[0]) + "]";
    throw LineError(node.line, fmt::format("{} is not a type; write \"(int, str)\" for a tuple, or "
                                           "{{red: [], green: []}} for constructors",
                                           Describe(node)));
  }
  std::vector<std::string> fields;
  for (const std::string_view key : KeysOf(node))
    fields.push_back(fmt::format("{}: {}", WriteLabel(key), TypeText(FieldOf(node, key))));
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

// A mapping from names to lists gives constructors. Anything else is an alias.
std::string DeclarationText(const Node& node) {
  if (node.kind != Node::Kind::kMapping || node.items.empty()) return TypeText(node);
  std::string text;
  for (const std::string_view name : KeysOf(node)) {
    const Node& fields = FieldOf(node, name);
    if (!fields.is_sequence() && !fields.is_null()) return TypeText(node);
    std::vector<std::string> types;
    types.reserve(fields.items.size());
    for (const Node& field : fields.items) types.push_back(TypeText(field));
    text += "| " + WriteLabel(name);
    if (!types.empty()) text += fmt::format("({})", fmt::join(types, ", "));
  }
  return text;
}

}  // namespace

Type TypeOf(const Node& node, const Scope& scope) {
  return AtLine(node.line, [&] { return ParseType(TextOf(node, "type"), scope.types()); });
}

void DeclareTypes(const Node& types, Scope& scope) {
  if (types.kind != Node::Kind::kMapping || types.items.size() > 2 * kMaxDeclarations) {
    throw LineError(types.line,
                    fmt::format("`types` must give up to {} names a meaning each, as in "
                                "tree: {{leaf: [], node: [tree, int, tree]}}",
                                kMaxDeclarations));
  }
  const std::vector<std::string_view> names = KeysOf(types);
  const auto check = [&](size_t i, std::string_view type) {
    try {
      ParseType(type, scope.types());
    } catch (const InputError& error) {
      throw LineError(types.items[2 * i].line,
                      fmt::format("in the type {}: {}", Excerpt(names[i]), error.what()));
    }
  };
  // First the form of each, and then its meaning, which may rest on later ones.
  for (size_t i = 0; i < names.size(); ++i) {
    scope.Declare({std::string(names[i]), DeclarationText(types.items[2 * i + 1])});
    check(i, "int");
  }
  for (size_t i = 0; i < names.size(); ++i) check(i, names[i]);
}

}  // namespace levin
