#include "interpreter/random_data.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "interpreter/function.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

// A longer list would take more steps than a trial has.
constexpr size_t kLongestWildList = 200;
// Once a value has this many parts its lists are empty, or its size would be exponential in its
// depth.
constexpr int kMostParts = 1000;

template <typename Item>
const Item& AnyOf(const std::vector<Item>& items, Random& random) {
  return items[random.Below(items.size())];
}

// A value that is not a scalar, of parts that `draw` gives. A list or an optional has `length`.
Datum DrawParts(Type type, size_t length, absl::FunctionRef<Datum(Type)> draw, size_t variant = 0) {
  const std::span<const Type> fields = type.fields(variant);
  std::vector<Datum> parts(type.is_list() || type.is_optional() ? length : fields.size());
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = draw(fields[i % fields.size()]);
  return Assemble(type, std::move(parts), variant);
}

// One optional in three is null.
size_t DrawPresence(Type type, Random& random) {
  return type.is_optional() && random.Below(3) != 0 ? 1 : 0;
}

// After `levels` more named types, the value ends as soon as it can.
Datum DrawSmall(Type type, int levels, int& room, Random& random) {
  if (--room <= 0) levels = 0;
  if (type.is_variable()) type = Type::Int();
  if (type.is_scalar()) return type.scalar().draw(random);
  size_t variant = 0;
  if (type.is_named()) {
    // The later of two constructors has more fields, and so makes a larger value.
    const size_t first = random.Below(type.variant_count());
    variant = --levels > 0 ? std::max(first, random.Below(type.variant_count()))
                           : type.simplest_variant();
  }
  const bool may_grow = Holds(type, [](Type part) { return part.is_named(); });
  size_t length = type.is_list() ? random.Below(may_grow ? 3 : 8) : DrawPresence(type, random);
  if (room <= 0 || (may_grow && levels <= 0)) length = 0;
  return DrawParts(
      type, length, [&](Type part) { return DrawSmall(part, levels, room, random); }, variant);
}

}  // namespace

Datum RandomDatum(Type type, Random& random) {
  constexpr int kDepths = 4;
  int room = kMostParts;
  return DrawSmall(type, kDepths, room, random);
}

WildData::WildData(std::span<const Term> programs) {
  std::vector<Term> unread(programs.begin(), programs.end());
  absl::flat_hash_set<uint64_t> seen;
  while (!unread.empty()) {
    const Term term = std::move(unread.back());
    unread.pop_back();
    if (!seen.insert(term.hash()).second) continue;
    unread.insert(unread.end(), term.children().begin(), term.children().end());
    if (term.kind() == Term::Kind::kCall && term.function()->is_defined())
      unread.push_back(term.function()->code());
    if (term.kind() != Term::Kind::kLiteral) continue;
    const Datum& literal = term.literal();
    if (term.literal_type() == Type::Int()) numbers_.push_back(literal.value().AsInt());
    if (term.literal_type() == Type::Char()) texts_.push_back(Datum::Sequence({&literal, 1}));
    if (term.literal_type() == Type::Str() && !literal.value().empty()) texts_.push_back(literal);
  }
}

int64_t WildData::DrawNumber(Random& random) const {
  if (!numbers_.empty() && random.Below(2) == 0) {
    const int64_t literal = AnyOf(numbers_, random);
    if (random.Below(2) == 0) return literal;
    return std::clamp(literal, INT64_MIN + 1, INT64_MAX - 1) + (random.Below(2) == 0 ? 1 : -1);
  }
  const auto size = static_cast<int64_t>(random.Below(size_t{4} << random.Below(16)));
  return random.Below(4) == 0 ? -size : size;
}

size_t WildData::DrawLength(Type item, Random& random) const {
  const auto number = static_cast<size_t>(DrawNumber(random));
  if (item.is_scalar()) return number <= kLongestWildList ? number : random.Below(20);
  return random.Below(4);
}

Datum WildData::Draw(Type type, Random& random) const {
  int room = kMostParts;
  return Draw(type, room, random);
}

Datum WildData::Draw(Type type, int& room, Random& random) const {
  if (--room <= 0) return DrawSmall(type, 0, room, random);
  if (type == Type::Int()) return Datum::Int(DrawNumber(random));
  if (type == Type::Char() && !texts_.empty() && random.Below(4) == 0) {
    const Value text = AnyOf(texts_, random).value();
    return Datum(text[random.Below(text.size())]);
  }
  if (type.arguments().empty()) return RandomDatum(type, random);
  Datum drawn = DrawParts(
      type, type.is_list() ? DrawLength(type.element(), random) : DrawPresence(type, random),
      [&](Type part) { return Draw(part, room, random); });
  if (type != Type::Str() || texts_.empty() || random.Below(2) != 0) return drawn;
  const Value text = AnyOf(texts_, random).value();
  std::vector<Value> items(drawn.value().begin(), drawn.value().end());
  const auto place = items.begin() + static_cast<ptrdiff_t>(random.Below(items.size() + 1));
  items.insert(place, text.begin(), text.end());
  return Datum(Value::Sequence(items.data(), std::min(items.size(), kMaxLength)));
}

}  // namespace levin
