#include "config/document/data.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "config/document/scalar.h"
#include "config/io/text.h"

namespace levin {
namespace {

constexpr size_t kMaxTupleFields = 256;

// What the values at one place have in common.
struct Shape {
  enum class Kind : uint8_t { kAny, kValue, kText, kUnclear, kList, kTuple };

  Kind kind = Kind::kAny;
  std::vector<Shape> parts;
  // For kUnclear: a value, such as 007, that is text only if something else says so.
  const Node* unclear = nullptr;
  // For kValue.
  const Scalar* scalar = nullptr;
};

std::optional<Shape> CommonShape(const Shape& a, const Shape& b) {
  using enum Shape::Kind;
  if (a.kind == kAny || (a.kind == kUnclear && b.kind == kText)) return b;
  if (b.kind == kAny || (b.kind == kUnclear && a.kind == kText)) return a;
  if (a.kind != b.kind || a.scalar != b.scalar || a.parts.size() != b.parts.size())
    return std::nullopt;
  Shape common{a.kind, {}, a.unclear, a.scalar};
  for (size_t i = 0; i < a.parts.size(); ++i) {
    std::optional<Shape> part = CommonShape(a.parts[i], b.parts[i]);
    if (!part) return std::nullopt;
    common.parts.push_back(*std::move(part));
  }
  return common;
}

LineError Disagreement(const Node& first, const Node& second) {
  const std::string where = first.line == second.line ? "" : fmt::format(" on line {}", first.line);
  return {second.line, fmt::format("{} is not of the same type as {}{}", Describe(second),
                                   Describe(first), where)};
}

Shape ShapeOf(const Column& values);

Shape ShapeOfScalars(const Column& values) {
  std::array<const Node*, 3> firsts = {};
  for (const Node* node : std::views::reverse(values)) {
    firsts[static_cast<size_t>(SpellingOf(*node))] = node;
  }
  const auto first = [&](Spelling spelling) { return firsts[static_cast<size_t>(spelling)]; };
  if (const Node* text = first(Spelling::kText)) {
    for (const Node* node : values) {
      if (node->kind == Node::Kind::kLiteral) throw Disagreement(*text, *node);
    }
    CheckForStrayWord(values);
    return {Shape::Kind::kText, {}};
  }
  if (const Node* unclear = first(Spelling::kUnclear)) return {Shape::Kind::kUnclear, {}, unclear};
  if (const Scalar* scalar = CommonScalar(values))
    return {Shape::Kind::kValue, {}, nullptr, scalar};
  throw Disagreement(*values.front(), **std::ranges::find_if(values, [&](const Node* node) {
    return CommonScalar({{values.front(), node}}) == nullptr;
  }));
}

// YAML reads [1 2 3] as a list of one text, which is seldom what was meant.
Shape ShapeOfItems(const Column& items) {
  const Node* run_together = nullptr;
  for (const Node* item : items) {
    if (!item->is_scalar() || SpellingOf(*item) != Spelling::kText) continue;
    const bool only_numbers = item->kind == Node::Kind::kPlain && item->bracketed &&
                              item->text.find_first_not_of("0123456789 ") == std::string::npos;
    if (!only_numbers) return ShapeOf(items);
    if (run_together == nullptr) run_together = item;
  }
  if (run_together == nullptr) return ShapeOf(items);
  throw LineError(
      run_together->line,
      fmt::format("{} has no commas; put them between numbers, or it in quotes for text",
                  Describe(*run_together)));
}

// Sequences of one length are tuples if their fields differ in type, and otherwise lists.
Shape ShapeOfRows(const Column& rows) {
  Shape tuple{Shape::Kind::kTuple, {}};
  std::optional<Shape> item = Shape();
  Column field(rows.size());
  for (size_t i = 0; i < rows.front()->items.size(); ++i) {
    std::ranges::transform(rows, field.begin(), [i](const Node* row) { return &row->items[i]; });
    tuple.parts.push_back(ShapeOfItems(field));
    if (item) item = CommonShape(*item, tuple.parts.back());
  }
  if (item) return {Shape::Kind::kList, {*std::move(item)}};
  if (tuple.parts.size() > kMaxTupleFields) {
    throw LineError(rows.front()->line,
                    fmt::format("these items differ in type, so they are not a list, and are more "
                                "than a tuple's limit of {}",
                                kMaxTupleFields));
  }
  return tuple;
}

// Whether the list holds text and nothing that looks like a number or a boolean.
bool IsListOfText(const Node* list) {
  bool has_text = false;
  for (const Node& item : list->items) {
    const Spelling spelling = SpellingOf(item);
    if (spelling == Spelling::kValue) return false;
    has_text = has_text || spelling == Spelling::kText;
  }
  return has_text;
}

Shape ShapeOfLists(const Column& lists) {
  Column items;
  for (const Node* list : lists) {
    for (const Node& item : list->items) items.push_back(&item);
  }
  Shape item = ShapeOfItems(items);
  // One stray word among numbers is more likely a slip than a reason to read them all as text.
  if (item.kind == Shape::Kind::kText && std::ranges::none_of(lists, IsListOfText)) {
    const auto is_text = [](const Node* node) { return SpellingOf(*node) == Spelling::kText; };
    throw Disagreement(**std::ranges::find_if_not(items, is_text),
                       **std::ranges::find_if(items, is_text));
  }
  return {Shape::Kind::kList, {std::move(item)}};
}

Shape ShapeOf(const Column& values) {
  if (values.empty()) return {};
  const Node& first = *values.front();
  bool same_length = true;
  for (const Node* node : values) {
    if (node->kind == Node::Kind::kMapping) {
      throw LineError(node->line, "a mapping is not a value; write a list, or text in quotes");
    }
    if (node->is_scalar() != first.is_scalar()) {
      if (node->is_null() || first.is_null()) throw Unclear(node->is_null() ? *node : first);
      throw Disagreement(first, *node);
    }
    same_length = same_length && node->items.size() == first.items.size();
  }
  if (first.is_scalar()) return ShapeOfScalars(values);
  return same_length ? ShapeOfRows(values) : ShapeOfLists(values);
}

Type TypeOfShape(const Shape& shape, uint32_t& variables) {
  std::vector<Type> parts;
  parts.reserve(shape.parts.size());
  for (const Shape& part : shape.parts) parts.push_back(TypeOfShape(part, variables));
  switch (shape.kind) {
    case Shape::Kind::kAny:
      return Type::Variable(variables++);
    case Shape::Kind::kValue:
      return Type::Of(*shape.scalar);
    case Shape::Kind::kText:
      return Type::Str();
    case Shape::Kind::kList:
      return Type::List(parts.front());
    case Shape::Kind::kTuple:
      return Type::Tuple(std::move(parts));
    case Shape::Kind::kUnclear:
      break;
  }
  throw Unclear(*shape.unclear);
}

// What stands where one type variable does.
struct Evidence {
  Column values;
  // Whether text stood for a list of it.
  bool is_char = false;
};

// Values that do not fit `type` are left for ReadDatum to report.
void GatherEvidence(Type type, const Node& node, std::vector<Evidence>& evidence) {
  if (type.variable_count() == 0) return;
  if (type.kind() == Type::Kind::kVariable) {
    evidence[type.variable()].values.push_back(&node);
  } else if (type.is_list() && node.is_sequence()) {
    for (const Node& item : node.items) GatherEvidence(type.element(), item, evidence);
  } else if (type.is_list() && type.element().kind() == Type::Kind::kVariable) {
    if (SpellingOf(node) == Spelling::kText) evidence[type.element().variable()].is_char = true;
  } else if (type.kind() == Type::Kind::kTuple && type.arguments().size() == node.items.size()) {
    for (size_t i = 0; i < node.items.size(); ++i) {
      GatherEvidence(type.arguments()[i], node.items[i], evidence);
    }
  }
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
  if (node.is_scalar()) return ReadScalar(node, type);
  const bool fits = type.is_list() || (type.kind() == Type::Kind::kTuple &&
                                       type.arguments().size() == node.items.size());
  if (!node.is_sequence() || !fits) throw Mismatch(node, type);
  std::vector<Datum> items;
  items.reserve(node.items.size());
  const bool is_list = type.is_list();
  const std::span<const Type> parts = type.arguments();
  for (const Node& item : node.items) {
    items.push_back(ReadDatum(item, parts[is_list ? 0 : items.size()]));
  }
  return AtLine(node.line, [&] { return Datum::Sequence(items); });
}

Type InferDataType(const Column& values) {
  uint32_t variables = 0;
  return TypeOfShape(ShapeOf(values), variables);
}

std::string ExplainText(const Column& values, Type type) {
  if (type == Type::Str()) return ExplainTextOfScalars(values);
  const std::span<const Type> parts = type.arguments();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].arguments().empty()) continue;
    Column items;
    for (const Node* node : values) {
      const std::span<const Node> all = node->items;
      for (const Node& item : type.is_list() ? all : all.subspan(i, 1)) items.push_back(&item);
    }
    if (std::string why = ExplainText(items, parts[i]); !why.empty()) return why;
  }
  return "";
}

Type Instantiate(Type function, std::span<const Column> columns) {
  std::vector<Evidence> evidence(function.variable_count());
  for (size_t i = 0; i < columns.size(); ++i) {
    for (const Node* node : columns[i]) GatherEvidence(function.arguments()[i], *node, evidence);
  }
  std::vector<Type> replacements;
  replacements.reserve(evidence.size());
  uint32_t variables = 0;
  for (const Evidence& found : evidence) {
    replacements.push_back(found.is_char ? Type::Char()
                                         : TypeOfShape(ShapeOf(found.values), variables));
  }
  return Substitute(function, [&](Type variable) { return replacements[variable.variable()]; });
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
