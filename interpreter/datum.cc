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

void AppendUtf8(char32_t code_point, std::string& text) {
  std::array<uint8_t, 4> bytes{};
  const int length = u8_uctomb(bytes.data(), code_point, bytes.size());
  text.append(bytes.begin(), bytes.begin() + std::max(length, 0));
}

}  // namespace

Datum::Datum(Value value) {
  const auto share_nothing = [](const Value*) { return false; };
  Value* next = nullptr;
  if (const size_t count = CellsToCopy(value, share_nothing); count != 0) {
    auto cells = std::make_shared<std::vector<Value>>(count);
    next = cells->data();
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
  std::vector<Value> characters;
  characters.reserve(utf8.size());
  while (!utf8.empty()) {
    ucs4_t code_point = 0;
    const int length =
        u8_mbtoucr(&code_point, reinterpret_cast<const uint8_t*>(utf8.data()), utf8.size());
    if (length < 0) throw InputError("the text is not valid UTF-8");
    characters.push_back(Value::Small(code_point));
    utf8.remove_prefix(length);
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
    AppendUtf8(character.AsChar(), utf8);
  }
  return utf8;
}

}  // namespace levin
