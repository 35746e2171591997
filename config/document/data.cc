#include "config/document/data.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "config/document/scalar.h"
#include "config/io/text.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

// The parts of a value as they are written, and which constructor they are for.
struct WrittenParts {
  Column nodes;
  size_t variant = 0;
};

Column ItemsOf(const Node& sequence) {
  Column items;
  items.reserve(sequence.items.size());
  for (const Node& item : sequence.items) items.push_back(&item);
  return items;
}

WrittenParts PartsOfRecord(const Node& mapping, Type type) {
  const std::span<const std::string> labels = type.labels();
  const std::vector<std::string_view> keys = KeysOf(mapping);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (std::ranges::binary_search(labels, keys[i])) continue;
    const Node& key = mapping.items[2 * i];
    throw LineError(key.line,
                    fmt::format("{} has no field {}{}", Excerpt(ToString(type)), Describe(key),
                                Suggestion(key.text, std::vector<std::string_view>(labels.begin(),
                                                                                   labels.end()))));
  }
  WrittenParts parts;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Node& field = *parts.nodes.emplace_back(&FieldOf(mapping, labels[i]));
    const Type wanted = type.fields()[i];
    if (!field.is_null() || wanted.is_optional() || wanted.is_variable()) continue;
    throw LineError(mapping.line,
                    fmt::format("the field {0} is null or missing, but has the type {1}; give it a "
                                "value, or the problem a `type` with {0}: {1}?",
                                WriteLabel(labels[i]), ToString(wanted)));
  }
  return parts;
}

WrittenParts PartsOfUnion(const Node& node, Type type) {
  const std::span<const std::string> labels = type.labels();
  const bool has_fields = node.kind == Node::Kind::kMapping && node.items.size() == 2;
  const Node& name = has_fields ? node.items[0] : node;
  const size_t variant = std::ranges::find(labels, name.text) - labels.begin();
  if (variant == labels.size()) {
    throw LineError(
        node.line, fmt::format("expected {}, but found {}; its constructors are {}", ToString(type),
                               Describe(name), fmt::join(labels, ", ")));
  }
  const std::span<const Type> fields = type.fields(variant);
  if (has_fields ? node.items[1].is_sequence() && node.items[1].items.size() == fields.size()
                 : fields.empty())
    return {has_fields ? ItemsOf(node.items[1]) : Column(), variant};
  std::vector<std::string> types;
  for (const Type field : fields) types.push_back(ToString(field));
  throw LineError(node.line,
                  fmt::format("write {0} as {{{0}: [{1}]}}", name.text, fmt::join(types, ", ")));
}

// Requires a type that has parts. Throws LineError if `node` does not have its form.
WrittenParts PartsOf(const Node& node, Type type) {
  if (type.is_optional()) {
    if (node.is_null() && node.text.empty()) throw Unclear(node);
    return {node.is_null() ? Column() : Column{&node}};
  }
  if (type.is_union()) return PartsOfUnion(node, type);
  if (type.is_record() && node.kind == Node::Kind::kMapping) return PartsOfRecord(node, type);
  const bool fits = type.is_list() || (type.kind() == Type::Kind::kTuple &&
                                       type.arguments().size() == node.items.size());
  if (!node.is_sequence() || !fits) throw Mismatch(node, type);
  return {ItemsOf(node)};
}

// What stands where each of the type's arguments does. Values that do not fit are left for
// ReadDatum to report.
std::vector<Column> ColumnsOfParts(const Column& values, Type type) {
  std::vector<Column> columns(type.arguments().size());
  if (columns.empty()) return columns;
  for (const Node* node : values) {
    try {
      const Column parts = PartsOf(*node, type).nodes;
      for (size_t i = 0; i < parts.size(); ++i) columns[i % columns.size()].push_back(parts[i]);
    } catch (const LineError&) {
      // See above.
    }
  }
  return columns;
}

// Adds what stands where each variable does to its column. `is_char` marks the variables of lists
// for which text stood.
void GatherColumns(Type type, const Column& values, std::vector<Column>& columns,
                   std::vector<bool>& is_char) {
  if (type.variable_count() == 0 || type.is_function()) return;
  if (type.is_variable()) {
    std::ranges::copy(values, std::back_inserter(columns[type.variable()]));
    return;
  }
  const auto is_text = [](const Node* node) {
    return node->is_scalar() && SpellingOf(*node) == Spelling::kText;
  };
  if (type.is_list() && type.element().is_variable() && std::ranges::any_of(values, is_text))
    is_char[type.element().variable()] = true;
  for (size_t i = 0; const Column& parts : ColumnsOfParts(values, type))
    GatherColumns(type.arguments()[i++], parts, columns, is_char);
}

std::string ExplainTextOfScalars(const Column& values) {
  const auto is_text = [](const Node* node) { return SpellingOf(*node) == Spelling::kText; };
  const auto text = std::ranges::find_if(values, is_text);
  const auto other = std::ranges::find_if_not(values, is_text);
  if (text == values.end() || other == values.end()) return "";
  return fmt::format("{} on line {} is text, so {} on line {} is read as text too",
                     Describe(**text), (*text)->line, Describe(**other), (*other)->line);
}

}  // namespace

Datum ReadDatum(const Node& node, Type type) {
  if (type.is_scalar() || (type == Type::Str() && node.is_scalar())) {
    if (!node.is_scalar()) throw Mismatch(node, type);
    return ReadScalar(node, type);
  }
  const WrittenParts written = PartsOf(node, type);
  const std::span<const Type> types = type.fields(written.variant);
  std::vector<Datum> parts;
  parts.reserve(written.nodes.size());
  for (const Node* part : written.nodes)
    parts.push_back(ReadDatum(*part, types[parts.size() % types.size()]));
  return AtLine(node.line, [&] { return Assemble(type, std::move(parts), written.variant); });
}

Type InferDataType(const Column& values) { return InferDataTypes({&values, 1})[0]; }

std::string ExplainText(const Column& values, Type type) {
  if (type == Type::Str()) return ExplainTextOfScalars(values);
  for (size_t i = 0; const Column& parts : ColumnsOfParts(values, type)) {
    if (std::string why = ExplainText(parts, type.arguments()[i++]); !why.empty()) return why;
  }
  return "";
}

Type Instantiate(Type function, std::span<const Column> columns) {
  std::vector<Column> by_variable(function.variable_count());
  std::vector<bool> is_char(by_variable.size());
  for (size_t i = 0; i < columns.size(); ++i)
    GatherColumns(function.arguments()[i], columns[i], by_variable, is_char);
  for (size_t i = 0; i < by_variable.size(); ++i) {
    if (is_char[i]) by_variable[i].clear();
  }
  const std::vector<Type> types = InferDataTypes(by_variable);
  return Substitute(function, [&](Type variable) {
    return is_char[variable.variable()] ? Type::Char() : types[variable.variable()];
  });
}

Term ReadConstant(const Node& node) {
  const Type type = Ground(InferDataType({&node}));
  return Term::Quote(ReadDatum(node, type).value(), type);
}

std::vector<Term> ReadConstants(std::span<const Node> nodes) {
  if (nodes.size() > kMaxConstants) {
    throw LineError(nodes[kMaxConstants].line,
                    fmt::format("there are more than the limit of {} constants", kMaxConstants));
  }
  std::vector<Term> constants;
  constants.reserve(nodes.size());
  for (const Node& node : nodes) constants.push_back(ReadConstant(node));
  return constants;
}

}  // namespace levin
