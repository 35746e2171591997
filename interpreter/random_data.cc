#include "interpreter/random_data.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "interpreter/function.h"

namespace levin {
namespace {

// A longer list would take more steps than a trial has.
constexpr size_t kLongestWildList = 200;

template <typename Item>
const Item& AnyOf(const std::vector<Item>& items, Random& random) {
  return items[random.Below(items.size())];
}

// A value that is not a scalar, of parts that `draw` gives. A list has `length` of them.
Datum Assemble(Type type, size_t length, absl::FunctionRef<Datum(Type)> draw) {
  const std::vector<Type> types =
      type.is_list() ? std::vector(length, type.element())
                     : std::vector(type.arguments().begin(), type.arguments().end());
  std::vector<Datum> parts(types.size());
  std::ranges::transform(types, parts.begin(), draw);
  return Datum::Sequence(parts);
}

}  // namespace

Datum RandomDatum(Type type, Random& random) {
  if (type.is_variable()) type = Type::Int();
  if (type.is_scalar()) return type.scalar().draw(random);
  return Assemble(type, type.is_list() ? random.Below(8) : 0,
                  [&](Type part) { return RandomDatum(part, random); });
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
  if (item.arguments().empty()) return number <= kLongestWildList ? number : random.Below(20);
  return random.Below(4);
}

Datum WildData::Draw(Type type, Random& random) const {
  if (type == Type::Int()) return Datum::Int(DrawNumber(random));
  if (type == Type::Char() && !texts_.empty() && random.Below(4) == 0) {
    const Value text = AnyOf(texts_, random).value();
    return Datum(text[random.Below(text.size())]);
  }
  if (type.arguments().empty()) return RandomDatum(type, random);
  Datum drawn = Assemble(type, type.is_list() ? DrawLength(type.element(), random) : 0,
                         [&](Type part) { return Draw(part, random); });
  if (type != Type::Str() || texts_.empty() || random.Below(2) != 0) return drawn;
  const Value text = AnyOf(texts_, random).value();
  std::vector<Value> items(drawn.value().begin(), drawn.value().end());
  const auto place = items.begin() + static_cast<ptrdiff_t>(random.Below(items.size() + 1));
  items.insert(place, text.begin(), text.end());
  return Datum(Value::Sequence(items.data(), std::min(items.size(), kMaxLength)));
}

}  // namespace levin
