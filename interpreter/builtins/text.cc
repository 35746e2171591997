// The built-ins for text. They agree with Python's string methods, so that exports can use those.
#include <fmt/format.h>
#include <unicase.h>
#include <unictype.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

constexpr Value kNotInDomain = Value::Failed(Failure::kBadArgument);

bool IsAscii(Value character) { return character.AsChar() < 0x80; }

bool IsBlank(Value character) {
  const char32_t c = character.AsChar();
  if (IsAscii(character)) return (c >= 0x1c && c <= ' ') || (c >= '\t' && c <= '\r');
  return c == 0x85 || uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Z);
}

// Gives each capital sigma its small form, which at the end of a word is the final one.
// libunistring would do this too, but unlike Unicode it takes an apostrophe to end a word.
void LowerSigmas(std::vector<uint32_t>& text) {
  const auto starts_cased = [](const auto& first, const auto& last) {
    const auto next = std::find_if_not(first, last, uc_is_property_case_ignorable);
    return next != last && uc_is_property_cased(*next);
  };
  for (auto c = text.begin(); c != text.end(); ++c) {
    if (*c != U'Σ') continue;
    const bool is_final = starts_cased(std::make_reverse_iterator(c), text.rend()) &&
                          !starts_cased(c + 1, text.end());
    *c = is_final ? U'ς' : U'σ';
  }
}

// Full case mapping, in which one character may become several, as ß does.
template <bool kUpper>
Value ChangeCase(Machine& machine, Value text) {
  if (std::ranges::all_of(text, IsAscii)) {
    return Build(machine, text.size(), [&](Value* out) {
      return std::transform(text.begin(), text.end(), out, [](Value c) {
        return Value::Small(kUpper ? absl::ascii_toupper(c.AsChar())
                                   : absl::ascii_tolower(c.AsChar()));
      });
    });
  }
  if (!machine.Spend(4 * text.size())) return machine.GiveUp();
  std::vector<uint32_t> original(text.size());
  std::ranges::transform(text, original.begin(), &Value::AsChar);
  if (!kUpper) LowerSigmas(original);
  size_t size = 0;
  const std::unique_ptr<uint32_t, void (*)(void*)> changed(
      (kUpper ? u32_toupper : u32_tolower)(original.data(), original.size(), nullptr, nullptr,
                                           nullptr, &size),
      std::free);
  if (changed == nullptr) return Value::Failed(Failure::kTooLarge);
  return Build(machine, size, [&](Value* out) {
    return std::transform(changed.get(), changed.get() + size, out, Value::Small);
  });
}

Value Capitalize(Machine& machine, Value text) {
  if (text.empty()) return text;
  const Value first = ChangeCase<true>(machine, text.Slice(0, 1));
  const Value rest = ChangeCase<false>(machine, text.From(1));
  if (first.failed() || rest.failed()) return machine.GiveUp();
  return Build(machine, first.size() + rest.size(),
               [&](Value* out) { return CopyItems(rest, CopyItems(first, out)); });
}

Value Trim(Machine& machine, Value text) {
  const Value* start = std::ranges::find_if_not(text, IsBlank);
  const Value* end = text.end();
  while (end != start && IsBlank(end[-1])) --end;
  machine.Touch(text.size() - (end - start));
  return Value::Sequence(start, end - start);
}

Value Words(Machine& machine, Value text) {
  machine.Touch(text.size());
  return Build(machine, (text.size() + 1) / 2, [&](Value* out) {
    for (const Value* end = text.begin();;) {
      const Value* start = std::find_if_not(end, text.end(), IsBlank);
      if (start == text.end()) return out;
      end = std::find_if(start, text.end(), IsBlank);
      *out++ = Value::Sequence(start, end - start);
    }
  });
}

Value Show(Machine& machine, Value number) {
  const fmt::format_int digits(number.AsInt());
  --machine.fuel();
  return Build(machine, digits.size(), [&](Value* out) {
    return std::transform(digits.data(), digits.data() + digits.size(), out, Value::Small);
  });
}

Value ParseInt(Machine& machine, Value text) {
  const bool negative = !text.empty() && text[0].AsChar() == '-';
  const Value digits = text.From(negative ? 1 : 0);
  const auto is_digit = [](Value c) { return c.AsChar() >= '0' && c.AsChar() <= '9'; };
  if (digits.empty() || !is_digit(digits[0])) return kNotInDomain;
  machine.Touch(2 * digits.size());
  if (!std::ranges::all_of(digits, is_digit)) return kNotInDomain;
  int64_t number = 0;
  for (const Value c : digits) {
    const int64_t digit = c.AsInt() - '0';
    if (__builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, negative ? -digit : digit, &number)) {
      return Value::Failed(Failure::kOverflow);
    }
  }
  return machine.Int(number);
}

Value Integers(Machine& machine, Value text) {
  const auto is_digit = [](Value c) { return c.AsChar() >= '0' && c.AsChar() <= '9'; };
  machine.Touch(2 * text.size());
  Builder numbers(machine);
  for (const Value* start = std::ranges::find_if(text, is_digit); start != text.end();) {
    const Value* end = std::find_if_not(start, text.end(), is_digit);
    const Value number = ParseInt(machine, Value::Sequence(start, end - start));
    if (number.failed()) return number;
    if (!numbers.Add(number)) return machine.GiveUp();
    start = std::find_if(end, text.end(), is_digit);
  }
  return numbers.Finish();
}

Value UndoShow(Machine& machine, Value text, Value* arguments) {
  arguments[0] = ParseInt(machine, text);
  return arguments[0].failed() ? arguments[0] : Value::Bool(true);
}

template <uint32_t kCategories>
Value IsInCategory(Machine& /*machine*/, Value character) {
  return Value::Bool(uc_is_general_category_withtable(character.AsChar(), kCategories));
}

Value IsUpper(Machine& /*machine*/, Value character) {
  return Value::Bool(uc_is_property_uppercase(character.AsChar()));
}

Value Ord(Machine& /*machine*/, Value character) { return character; }

Value Chr(Machine& /*machine*/, Value number) {
  const int64_t n = number.AsInt();
  const bool is_surrogate = n >= 0xd800 && n <= 0xdfff;
  return n >= 0 && n <= 0x10ffff && !is_surrogate ? number : kNotInDomain;
}

constexpr std::array kText{
    Row<ChangeCase<true>>("(upper s)", "str -> str", kUsual, "$0.upper()", "upper_case($0, $r)",
                          "s in upper case."),
    Row<ChangeCase<false>>("(lower s)", "str -> str", kUsual, "$0.lower()", "lower_case($0, $r)",
                           "s in lower case."),
    Row<Capitalize>("(capitalize s)", "str -> str", kRare, "_capitalize($0)", "capitalized($0, $r)",
                    "`upper` of the first character, followed by `lower` of the rest."),
    Row<Trim>("(trim s)", "str -> str", kRare, "$0.strip()", "trimmed($0, $r)",
              "s without white space at either end."),
    Row<Words>("(words s)", "str -> [str]", kUsual, "$0.split()", "words_of($0, $r)",
               "The pieces of s between runs of white space."),
    Row<Show>("(show n)", "int -> str", kUsual, "str($0)", "in_decimal($0, $r)", "n in decimal.")
        .With({.solve = UndoShow}),
    Row<ParseInt>("(parse-int s)", "str -> int", kUsual, "_parse_int($0)", "parse_integer($0, $r)",
                  "The integer that s spells. Fails unless s is digits from 0 to 9, after an "
                  "optional minus sign.",
                  kPartial),
    Row<Integers>("(integers s)", "str -> [int]", kRare,
                  R"(list(map(int, re.findall("[0-9]+", $0))))", "integers_in($0, $r)",
                  "What each run of digits from 0 to 9 spells. Signs and points only part them.",
                  kPartial),
    Row<IsInCategory<UC_CATEGORY_MASK_Nd>>("(digit? c)", "char -> bool", kRare, "$0.isdecimal()",
                                           "in_ranges(digit_ranges, $0)",
                                           "Whether c is a decimal digit, in any script."),
    Row<IsInCategory<UC_CATEGORY_MASK_L>>("(letter? c)", "char -> bool", kRare, "$0.isalpha()",
                                          "in_ranges(letter_ranges, $0)", "Whether c is a letter."),
    Row<IsUpper>("(upper? c)", "char -> bool", kRare, "$0.isupper()",
                 "in_ranges(capital_ranges, $0)", "Whether c is in upper case."),
    Row<Ord>("(ord c)", "char -> int", kRare, "ord($0)", "char_code($0, $r)",
             "The code point of c."),
    Row<Chr>(
        "(chr n)", "int -> char", kRare, "_character($0)", "character($0, $r)",
        "The character with code point n. Fails if there is none; surrogates are not characters.",
        kPartial),
};

}  // namespace

std::span<const Builtin> Text() { return kText; }

}  // namespace levin::builtins
