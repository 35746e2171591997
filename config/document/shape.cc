#include "config/document/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "config/document/scalar.h"
#include "config/io/text.h"

namespace levin {
namespace {

constexpr size_t kMaxTupleFields = 256;

// What the values at one place have in common.
struct Shape {
  // kSelf stands for the nearest record around it.
  enum class Kind : uint8_t { kAny, kValue, kText, kUnclear, kList, kTuple, kRecord, kSelf };

  Kind kind = Kind::kAny;
  std::vector<Shape> parts = {};
  // For kUnclear: a value, such as 007, that is text only if something else says so.
  const Node* unclear = nullptr;
  // For kValue.
  const Scalar* scalar = nullptr;
  // For kRecord, in order.
  std::vector<std::string_view> labels = {};
  bool may_be_null = false;
};

// Whole numbers at a place where others have a fraction are decimals.
const Scalar* WiderScalar(const Scalar* a, const Scalar* b) {
  const std::set numbers{&Type::Int().scalar(), &Type::Decimal().scalar()};
  if (a == b) return a;
  return std::set{a, b} == numbers ? &Type::Decimal().scalar() : nullptr;
}

std::optional<Shape> CommonShape(const Shape& a, const Shape& b) {
  using enum Shape::Kind;
  const auto yields_to = [](const Shape& vague, const Shape& other) {
    return vague.kind == kAny || (vague.kind == kUnclear && other.kind == kText);
  };
  Shape common = yields_to(a, b) ? b : a;
  common.may_be_null = a.may_be_null || b.may_be_null;
  if (yields_to(a, b) || yields_to(b, a)) return common;
  if (a.kind != b.kind || a.parts.size() != b.parts.size() || a.labels != b.labels)
    return std::nullopt;
  common.scalar = WiderScalar(a.scalar, b.scalar);
  if (a.kind == kValue && common.scalar == nullptr) return std::nullopt;
  for (size_t i = 0; i < a.parts.size(); ++i) {
    std::optional<Shape> part = CommonShape(a.parts[i], b.parts[i]);
    if (!part) return std::nullopt;
    common.parts[i] = *std::move(part);
  }
  return common;
}

LineError Disagreement(const Node& first, const Node& second) {
  const std::string where = first.line == second.line ? "" : fmt::format(" on line {}", first.line);
  const bool is_choice =
      (first.kind == Node::Kind::kMapping || second.kind == Node::Kind::kMapping) &&
      (first.is_scalar() || second.is_scalar());
  return {
      second.line,
      fmt::format("{} is not of the same type as {}{}{}", Describe(second), Describe(first), where,
                  is_choice ? "; if they are constructors, give `types` and `type`" : "")};
}

Shape ShapeOf(const Column& column);
Shape ShapeOfLists(const Column& lists);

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
    return {Shape::Kind::kText};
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

// Whether one field is a whole number in every row, beside another with fractions: a count and a
// price, say. In so many rows that is no accident.
bool KeepsCountsApart(const Shape& tuple, size_t rows) {
  constexpr size_t kTellingRows = 3;
  const auto has = [&](Type type) {
    return std::ranges::count(tuple.parts, &type.scalar(), &Shape::scalar) > 0;
  };
  return rows >= kTellingRows && has(Type::Int()) && has(Type::Decimal());
}

// Sequences of one length are tuples if their fields differ in type, and otherwise lists.
Shape ShapeOfRows(const Column& rows) {
  // Mappings show their keys only together.
  const auto is_mapping = [](const Node& node) {
    return node.kind == Node::Kind::kMapping || node.is_null();
  };
  if (std::ranges::all_of(
          rows, [&](const Node* row) { return std::ranges::all_of(row->items, is_mapping); }))
    return ShapeOfLists(rows);
  Shape tuple{Shape::Kind::kTuple, {}};
  std::optional<Shape> item = Shape();
  Column field(rows.size());
  for (size_t i = 0; i < rows.front()->items.size(); ++i) {
    std::ranges::transform(rows, field.begin(), [i](const Node* row) { return &row->items[i]; });
    tuple.parts.push_back(ShapeOfItems(field));
    if (item) item = CommonShape(*item, tuple.parts.back());
  }
  // Likewise whether rows of numbers are lists.
  if (item && item->kind == Shape::Kind::kList &&
      item->parts[0].scalar == &Type::Decimal().scalar())
    return ShapeOfLists(rows);
  if (item && !KeepsCountsApart(tuple, rows.size()))
    return {Shape::Kind::kList, {*std::move(item)}};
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
  std::erase_if(items, [](const Node* node) { return node->is_null(); });
  // One stray word among numbers is more likely a slip than a reason to read them all as text.
  if (item.kind == Shape::Kind::kText && std::ranges::none_of(lists, IsListOfText)) {
    const auto is_text = [](const Node* node) { return SpellingOf(*node) == Spelling::kText; };
    throw Disagreement(**std::ranges::find_if_not(items, is_text),
                       **std::ranges::find_if(items, is_text));
  }
  return {Shape::Kind::kList, {std::move(item)}};
}

using Keys = std::set<std::string_view>;

Keys AllKeys(const Column& mappings) {
  Keys keys;
  for (const Node* mapping : mappings)
    std::ranges::copy(KeysOf(*mapping), std::inserter(keys, keys.end()));
  return keys;
}

// The mappings that stand under `key` of any of `mappings`, alone or in a list.
Column MappingsUnder(std::string_view key, std::span<const Node* const> mappings) {
  Column found;
  for (const Node* mapping : mappings) {
    const Node& field = FieldOf(*mapping, key);
    for (const Node& node : field.is_sequence() ? std::span(field.items) : std::span(&field, 1)) {
      if (node.kind == Node::Kind::kMapping) found.push_back(&node);
    }
  }
  return found;
}

// The fields in which a record holds more of its own kind: mappings with no other keys than its
// own, some of which have such a field in turn.
Keys FieldsOfOwnKind(const Column& mappings, const Keys& keys) {
  std::vector<std::pair<std::string_view, Keys>> alike;
  Keys repeating;
  for (const std::string_view key : keys) {
    Keys inner = AllKeys(MappingsUnder(key, mappings));
    if (!std::ranges::includes(keys, inner)) continue;
    if (inner.contains(key)) repeating.insert(key);
    alike.emplace_back(key, std::move(inner));
  }
  Keys own;
  for (const auto& [key, inner] : alike) {
    if (std::ranges::find_first_of(inner, repeating) != inner.end()) own.insert(key);
  }
  return own;
}

// Of a field that holds the record around it, or a list of those. Reading refuses anything else.
Shape ShapeOfOwnKind(const Column& values) {
  Column items;
  for (const Node* node : values) {
    for (const Node& item : node->is_sequence() ? std::span(node->items) : std::span<const Node>())
      items.push_back(&item);
  }
  Shape shape{Shape::Kind::kSelf};
  if (!items.empty()) shape = {Shape::Kind::kList, {ShapeOfOwnKind(items)}};
  shape.may_be_null = std::ranges::any_of(values, &Node::is_null);
  return shape;
}

Shape ShapeOfMappings(Column mappings) {
  Keys keys = AllKeys(mappings);
  const auto check_size = [&] {
    if (keys.size() <= kMaxTupleFields) return;
    throw LineError(mappings.front()->line,
                    fmt::format("these mappings have more than a record's limit of {} keys; write "
                                "them as lists of [key, value] pairs",
                                kMaxTupleFields));
  };
  check_size();
  const Keys own = FieldsOfOwnKind(mappings, keys);
  if (!own.empty()) {
    for (size_t i = 0; i < mappings.size(); ++i) {
      for (const std::string_view key : own)
        std::ranges::copy(MappingsUnder(key, {&mappings[i], 1}), std::back_inserter(mappings));
    }
    keys = AllKeys(mappings);
    check_size();
  }
  Shape record{.kind = Shape::Kind::kRecord, .labels = {keys.begin(), keys.end()}};
  Column field(mappings.size());
  for (const std::string_view key : keys) {
    std::ranges::transform(mappings, field.begin(),
                           [&](const Node* node) { return &FieldOf(*node, key); });
    record.parts.push_back(own.contains(key) ? ShapeOfOwnKind(field) : ShapeOf(field));
  }
  return record;
}

Shape ShapeOfPresent(const Column& values) {
  if (values.empty()) return {};
  const Node& first = *values.front();
  bool same_length = true;
  for (const Node* node : values) {
    if (node->is_scalar() != first.is_scalar() || node->is_sequence() != first.is_sequence())
      throw Disagreement(first, *node);
    same_length = same_length && node->items.size() == first.items.size();
  }
  if (first.is_scalar()) return ShapeOfScalars(values);
  if (!first.is_sequence()) return ShapeOfMappings(values);
  return same_length ? ShapeOfRows(values) : ShapeOfLists(values);
}

Shape ShapeOf(const Column& column) {
  Column present;
  std::ranges::remove_copy_if(column, std::back_inserter(present), &Node::is_null);
  Shape shape = ShapeOfPresent(present);
  shape.may_be_null = present.size() < column.size();
  return shape;
}

void CollectRecords(const Shape& shape, std::vector<Shape>& records) {
  for (const Shape& part : shape.parts) CollectRecords(part, records);
  if (shape.kind == Shape::Kind::kRecord) records.push_back(shape);
}

// A field may happen to be null, or to have a fraction, only among the inputs. The records that a
// program passes on to its output must have the same type all the same.
void ShareRecords(Shape& shape, std::span<const Shape> others) {
  for (Shape& part : shape.parts) ShareRecords(part, others);
  if (shape.kind != Shape::Kind::kRecord) return;
  const bool may_be_null = shape.may_be_null;
  for (const Shape& other : others) {
    if (other.labels == shape.labels) shape = CommonShape(shape, other).value_or(shape);
  }
  shape.may_be_null = may_be_null;
}

class TypeMaker {
 public:
  Type Make(const Shape& shape) {
    const Type type = MakePresent(shape);
    return shape.may_be_null ? Type::Optional(type) : type;
  }

 private:
  Type MakePresent(const Shape& shape) {
    std::vector<Type> parts;
    parts.reserve(shape.parts.size());
    for (const Shape& part : shape.parts) parts.push_back(Make(part));
    switch (shape.kind) {
      case Shape::Kind::kAny:
        return Type::Variable(variables_++);
      case Shape::Kind::kValue:
        return Type::Of(*shape.scalar);
      case Shape::Kind::kText:
        return Type::Str();
      case Shape::Kind::kList:
        return Type::List(parts.front());
      case Shape::Kind::kTuple:
        return Type::Tuple(std::move(parts));
      case Shape::Kind::kRecord:
        return MakeRecord(shape.labels, parts);
      case Shape::Kind::kSelf:
        return Type::Variable(kSelf);
      case Shape::Kind::kUnclear:
        break;
    }
    throw Unclear(*shape.unclear);
  }

  Type MakeRecord(std::span<const std::string_view> labels, std::span<const Type> parts) {
    std::vector<std::pair<std::string, Type>> fields;
    fields.reserve(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) fields.emplace_back(labels[i], parts[i]);
    const Type record = Type::Record(std::move(fields));
    if (record.variable_count() <= kSelf) return record;
    const Type body = Substitute(record, [](Type variable) {
      return variable.variable() == kSelf ? variable : Type::Int();
    });
    const auto number = static_cast<size_t>(std::ranges::find(trees_, body) - trees_.begin());
    if (number == trees_.size()) trees_.push_back(body);
    const std::string name = number == 0 ? "nested" : fmt::format("nested{}", number + 1);
    // A type is written with the names alone of its named types, so this one stands for its name.
    const Type named = ParseType(fmt::format("{0} where {0} = | only", name));
    declarations_.push_back({name, ToString(Ground(body, named))});
    return ParseType(name, declarations_);
  }

  // The variable that stands for kSelf, above all others.
  static constexpr uint32_t kSelf = kMaxNodes;

  uint32_t variables_ = 0;
  std::vector<Type> trees_;
  std::vector<TypeDeclaration> declarations_;
};

}  // namespace

std::vector<Type> InferDataTypes(std::span<const Column> columns) {
  std::vector<Shape> shapes;
  std::vector<Shape> records;
  for (const Column& column : columns)
    CollectRecords(shapes.emplace_back(ShapeOf(column)), records);
  std::vector<Type> types;
  TypeMaker maker;
  for (Shape& shape : shapes) {
    ShareRecords(shape, records);
    types.push_back(maker.Make(shape));
  }
  return types;
}

}  // namespace levin
