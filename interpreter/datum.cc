#include "interpreter/datum.h"

#include <fmt/format.h>
#include <unistr.h>

#include <array>

#include "interpreter/errors.h"

namespace levin {
namespace {

Datum SequenceOf(const std::vector<Value>& items) {
  if (items.size() > kMaxLength) {
    throw InputError(fmt::format("a list or text may have at most {} items, and this has {}",
                                 kMaxLength, items.size()));
  }
  return Datum(Value::Sequence(items.data(), items.size()));
}

}  // namespace

Datum::Datum(Value value) {
  const auto share_nothing = [](const Value*) { return false; };
  Value* next = nullptr;
  if (const size_t count = CellsToCopy(value, share_nothing); count != 0) {
    auto cells = std::make_shared<Value[]>(count);  // NOLINT(modernize-avoid-c-arrays)
    next = cells.get();
    cells_ = std::move(cells);
  }
  value_ = Copy(value, share_nothing, next);
}

Datum Datum::Int(int64_t number) {
  const Value cell = Value::Raw(static_cast<uint64_t>(number));
  return Datum(Value::FitsInline(number) ? Value::Small(number) : Value::Boxed(&cell));
}

Datum Datum::Sequence(std::span<const Datum> items) { return SequenceOf(ValuesOf(items)); }

Datum Datum::Text(std::string_view utf8) {
  const auto* next = reinterpret_cast<const uint8_t*>(utf8.data());
  const uint8_t* const end = next + utf8.size();
  if (u8_check(next, utf8.size()) != nullptr) throw InputError("the text is not valid UTF-8");
  std::vector<Value> characters;
  characters.reserve(utf8.size());
  while (next != end) {
    ucs4_t code_point = 0;
    next += u8_mbtouc(&code_point, next, end - next);
    characters.push_back(Value::Small(code_point));
  }
  return SequenceOf(characters);
}

std::vector<Value> ValuesOf(std::span<const Datum> data) {
  std::vector<Value> values;
  values.reserve(data.size());
  for (const Datum& datum : data) values.push_back(datum.value());
  return values;
}

std::string ToUtf8(Value text) {
  std::string utf8;
  for (const Value character : text.is_sequence() ? text.items() : std::span(&text, 1)) {
    std::array<uint8_t, 4> bytes{};
    const int length = u8_uctomb(bytes.data(), character.AsChar(), bytes.size());
    for (int i = 0; i < length; ++i) utf8 += static_cast<char>(bytes[i]);
  }
  return utf8;
}

}  // namespace levin
