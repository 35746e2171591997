#include "config/document/scalar.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

namespace levin {
namespace {

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Text pasted from a web page or a document has spaces that look ordinary, but that YAML keeps.
std::string_view WithoutOddSpaces(std::string_view text) {
  if (text.empty() || (absl::ascii_isascii(text.front()) && absl::ascii_isascii(text.back())))
    return text;
  for (size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : {"\u00a0", "\u202f", " "}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool Reads(Type type, const Node& scalar) {
  return type.scalar().read(WithoutOddSpaces(scalar.text)).has_value();
}

std::string_view WithoutSign(std::string_view text) {
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (text.starts_with(sign)) return text.substr(sign.size());
  }
  return text;
}

// Whether a person, or another reader of YAML, might take the text for a number.
bool LooksNumeric(std::string_view text) {
  const std::string body = LowerCase(WithoutSign(WithoutOddSpaces(text)));
  if (body == ".inf" || body == ".nan") return true;
  if (body.size() > 2 && (body.starts_with("0x") || body.starts_with("0o"))) {
    return std::all_of(body.begin() + 2, body.end(), absl::ascii_isxdigit);
  }
  const size_t exponent = body.find('e');
  if (exponent != std::string::npos && !IsDigits(WithoutSign(body.substr(exponent + 1)))) {
    return false;
  }
  const std::string_view mantissa = std::string_view(body).substr(0, exponent);
  return mantissa.find_first_not_of("0123456789.,_") == std::string_view::npos &&
         std::ranges::any_of(mantissa, absl::ascii_isdigit) &&
         std::ranges::count(mantissa, '.') <= 1;
}

bool IsNearlyBool(const Node* word) {
  constexpr std::array<std::string_view, 2> kTruths = {"true", "false"};
  constexpr std::array<std::string_view, 6> kSynonyms = {"yes", "no", "on", "off", "t", "f"};
  return !Suggestion(word->text, kTruths).empty() ||
         std::ranges::count(kSynonyms, LowerCase(word->text)) > 0;
}

bool IsNearlyNumber(const Node* word) {
  const std::string_view text = WithoutSign(word->text);
  return text.size() > 1 &&
         std::ranges::count_if(text, absl::ascii_isdigit) + 1 == std::ssize(text);
}

bool HasTypographicQuotes(std::string_view text) {
  return (text.starts_with("\u201c") && text.ends_with("\u201d")) ||
         (text.starts_with("\u2018") && text.ends_with("\u2019"));
}

Datum ReadText(const Node& scalar, Type type) {
  if (scalar.kind == Node::Kind::kLiteral) throw Mismatch(scalar, type);
  if (scalar.kind == Node::Kind::kPlain) {
    if (scalar.text.empty()) throw Unclear(scalar);
    if (scalar.is_null()) throw Mismatch(scalar, type);
    if (HasTypographicQuotes(scalar.text)) {
      throw LineError(scalar.line, fmt::format("{} has typographic quotes; write straight ones, "
                                               "around these if they belong to the text",
                                               Describe(scalar)));
    }
  }
  return AtLine(scalar.line, [&] { return Datum::Text(scalar.text); });
}

std::string MismatchHint(const Node& node, Type expected) {
  const bool is_text = expected == Type::Str() || expected == Type::Char();
  if (node.is_null() && !node.text.empty()) {
    return fmt::format("; {}give the problem a `type` with {}?",
                       is_text ? "put it in quotes for the word, or " : "", ToString(expected));
  }
  if (expected.is_record()) return "; write its fields as {name: value, ...}";
  if (is_text && node.kind == Node::Kind::kLiteral) return "; put text in quotes";
  if (!node.is_scalar() || is_text) return "";
  if (!expected.arguments().empty()) return "; write its items between [ and ]";
  if (expected.is_scalar() && (expected != Type::Int() || Reads(expected, node)))
    return fmt::format("; {}", expected.scalar().advice);
  return node.text.find(' ') == std::string::npos ? "" : "; is a comma missing?";
}

}  // namespace

Spelling SpellingOf(const Node& scalar) {
  if (scalar.kind == Node::Kind::kQuoted) return Spelling::kText;
  const std::string_view text = WithoutOddSpaces(scalar.text);
  const auto reads = [&](const Scalar& row) { return !row.quoted && row.read(text); };
  if (std::ranges::any_of(Scalars(), reads)) return Spelling::kValue;
  const bool is_word =
      scalar.kind == Node::Kind::kPlain && !scalar.is_null() && !LooksNumeric(scalar.text);
  return is_word ? Spelling::kText : Spelling::kUnclear;
}

void CheckForStrayWord(std::span<const Node* const> scalars) {
  std::vector<const Node*> words;
  std::vector<const Node*> truths;
  std::vector<const Node*> numbers;
  for (const Node* scalar : scalars) {
    if (scalar->kind == Node::Kind::kQuoted) return;
    if (scalar->is_null()) continue;
    if (SpellingOf(*scalar) == Spelling::kText) {
      words.push_back(scalar);
    } else {
      (Reads(Type::Bool(), *scalar) ? truths : numbers).push_back(scalar);
    }
  }
  if (words.empty()) return;
  const auto refuse = [&](std::string_view expected, const Node& other) {
    throw LineError(words[0]->line,
                    fmt::format("{} is not {}, as {} on line {} is; correct it, or put it in "
                                "quotes to make text of them all",
                                Describe(*words[0]), expected, Describe(other), other.line));
  };
  if (truths.size() > words.size() ||
      (!truths.empty() && std::ranges::all_of(words, IsNearlyBool))) {
    refuse("a boolean", *truths[0]);
  }
  if ((words.size() == 1 && numbers.size() > 1) ||
      (words.size() <= numbers.size() && std::ranges::all_of(words, IsNearlyNumber))) {
    refuse("a number", *numbers[0]);
  }
}

const Scalar* CommonScalar(std::span<const Node* const> scalars) {
  for (const Scalar& row : Scalars()) {
    const auto reads = [&](const Node* node) {
      return row.read(WithoutOddSpaces(node->text)).has_value();
    };
    if (!row.quoted && std::ranges::all_of(scalars, reads)) return &row;
  }
  return nullptr;
}

Datum ReadScalar(const Node& scalar, Type type) {
  if (type == Type::Str()) return ReadText(scalar, type);
  if (!type.is_scalar()) throw Mismatch(scalar, type);
  const Scalar& row = type.scalar();
  if (row.quoted) {
    if (auto value = row.read(ToUtf8(ReadText(scalar, type).value()))) return *std::move(value);
  } else if (scalar.kind != Node::Kind::kQuoted) {
    if (auto value = row.read(WithoutOddSpaces(scalar.text))) return *std::move(value);
    if (type != Type::Bool() && LooksNumeric(scalar.text)) throw Unclear(scalar);
  }
  throw Mismatch(scalar, type);
}

LineError Unclear(const Node& scalar) {
  if (scalar.text.empty()) {
    return {scalar.line,
            R"(a value is missing; write null, "" for empty text, or [] for an empty list)"};
  }
  std::string_view cause = "is not a plain whole number; write only its digits and any minus sign";
  const std::string_view digits = WithoutSign(scalar.text);
  if (digits.size() > 1 && digits.starts_with('0') && absl::ascii_isdigit(digits[1])) {
    cause = "has a leading zero; leave that out for a number";
  } else if (IsDigits(digits) && digits.size() > 18) {
    cause = "does not fit in 64 bits; write a smaller number";
  } else if (Reads(Type::Decimal(), scalar)) {
    cause = "is not a whole number; give the problem a `type` with decimal for it";
  } else if (Reads(Type::Int(), scalar) || digits.find_first_of(".+-") != std::string_view::npos) {
    cause = "is not a decimal such as 0.25, of at most 8 places and below 92 billion; write it so";
  }
  return {scalar.line, fmt::format("{} {}, or put it in quotes for text", Describe(scalar), cause)};
}

LineError Mismatch(const Node& node, Type expected) {
  return {node.line, fmt::format("expected {}, but found {}{}", ToString(expected), Describe(node),
                                 MismatchHint(node, expected))};
}

}  // namespace levin
