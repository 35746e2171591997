#include "interpreter/scalars.h"

#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"

namespace levin {
namespace {

// Only the way that the number prints: 007, +7 and -0 would not come back as they were typed.
std::optional<Datum> ReadInt(std::string_view text) {
  if ((text.starts_with('0') && text.size() > 1) || text.starts_with("-0")) return std::nullopt;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return Datum::Int(number);
}

double IntBits(Value value) {
  const auto number = static_cast<double>(value.AsInt());
  return std::log2(std::abs(number) + 1) + (number < 0 ? 2 : 0);
}

// Mostly so small that they repeat, and can index the lists.
Datum DrawInt(Random& random) {
  return Datum::Int(static_cast<int64_t>(random.Below(random.Below(3) == 0 ? 20 : 5)));
}

std::optional<Datum> ReadBool(std::string_view text) {
  const std::string word = absl::AsciiStrToLower({text.data(), text.size()});
  if (word != "true" && word != "false") return std::nullopt;
  return Datum::Bool(word == "true");
}

std::optional<Datum> ReadChar(std::string_view text) {
  const Datum characters = Datum::Text(text);
  if (characters.value().size() != 1) return std::nullopt;
  return Datum(characters.value()[0]);
}

Datum DrawChar(Random& random) {
  constexpr std::u32string_view kCharacters = U"aabbeZQ 12-é";
  return Datum::Char(kCharacters[random.Below(kCharacters.size())]);
}

constexpr auto kScalars = std::to_array<Scalar>({
    {.name = "int",
     .sort = 1,
     .quoted = false,
     .read = ReadInt,
     .write = [](Value value) { return std::to_string(value.AsInt()); },
     .advice = "write a number without quotes",
     .bits = IntBits,
     .draw = DrawInt,
     .python_type = "int"},
    {.name = "bool",
     .sort = 2,
     .quoted = false,
     .read = ReadBool,
     .write = [](Value value) -> std::string { return value.AsBool() ? "true" : "false"; },
     .advice = "write true or false, without quotes",
     .bits = [](Value) { return 1.0; },
     .draw = [](Random& random) { return Datum::Bool(random.Below(2) == 0); },
     .python_type = "bool",
     .python = [](const std::string& word) -> std::string {
       return word == "true" ? "True" : "False";
     }},
    {.name = "char",
     .sort = 3,
     .quoted = true,
     .read = ReadChar,
     .write = ToUtf8,
     .advice = "write one character",
     .bits = [](Value) { return 4.0; },
     .draw = DrawChar,
     .python_type = "str"},
});

}  // namespace

std::span<const Scalar> Scalars() { return kScalars; }

}  // namespace levin
