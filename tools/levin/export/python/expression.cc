#include "tools/levin/export/python/expression.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_replace.h"
#include "interpreter/datum.h"
#include "interpreter/escape.h"

namespace levin::exports::python {
namespace {

using enum Precedence;

// How tightly an operator binds, and how tightly its operands must.
struct Operator {
  std::string_view text;
  Precedence own;
  Precedence left;
  Precedence right;
};

// Where one is the end of another, the longer comes first.
constexpr auto kOperators = std::to_array<Operator>({
    {" if ", kConditional, kOr, kOr},
    {" else ", kConditional, kOr, kConditional},
    {" or ", kOr, kOr, kOr},
    {" and ", kAnd, kAnd, kAnd},
    {" is not ", kComparison, kSum, kSum},
    {" is ", kComparison, kSum, kSum},
    {" not in ", kComparison, kSum, kSum},
    {"not ", kNot, kAtom, kNot},
    {" in ", kComparison, kSum, kSum},
    {" == ", kComparison, kSum, kSum},
    {" != ", kComparison, kSum, kSum},
    {" < ", kComparison, kSum, kSum},
    {" > ", kComparison, kSum, kSum},
    {" <= ", kComparison, kSum, kSum},
    {" >= ", kComparison, kSum, kSum},
    {" + ", kSum, kSum, kSum},
    {" - ", kSum, kSum, kProduct},
    {" * ", kProduct, kProduct, kSign},
    {" // ", kProduct, kProduct, kSign},
    {" % ", kProduct, kProduct, kSign},
    {" ** ", kPower, kAtom, kSign},
    {"-", kSign, kAtom, kSign},
    {".", kAtom, kAtom, kAtom},
    {"[", kAtom, kAtom, kLambda},
    {"(", kAtom, kAtom, kLambda},
});

const Operator* OperatorAtStart(std::string_view text) {
  const auto* found =
      std::ranges::find_if(kOperators, [&](const Operator& o) { return text.starts_with(o.text); });
  return found == kOperators.end() ? nullptr : found;
}

// How tightly an operand must bind between `before` and `after`.
Precedence Needed(std::string_view before, std::string_view after) {
  const auto* left =
      std::ranges::find_if(kOperators, [&](const Operator& o) { return before.ends_with(o.text); });
  const Operator* right = OperatorAtStart(after);
  return std::max(left == kOperators.end() ? kLambda : left->right,
                  right == nullptr ? kLambda : right->left);
}

// That of the loosest operator outside all brackets.
Precedence PrecedenceOf(std::string_view pattern) {
  Precedence loosest = kAtom;
  int depth = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '(' || pattern[i] == '[') ++depth;
    if (pattern[i] == ')' || pattern[i] == ']') --depth;
    if (const Operator* found = depth == 0 ? OperatorAtStart(pattern.substr(i)) : nullptr) {
      loosest = std::min(loosest, found->own);
      i += found->text.size() - 1;
    }
  }
  return loosest;
}

Expression::Form FormOf(std::string_view pattern) {
  if (pattern.starts_with('[') && pattern.find(" for ") != std::string_view::npos) {
    return Expression::Form::kComprehension;
  }
  // These cannot fail part way, so it does not matter how much of them is read.
  const bool is_iterable = pattern.starts_with("list(range(") || pattern.starts_with("list(zip(");
  return is_iterable ? Expression::Form::kListedIterable : Expression::Form::kOther;
}

std::string Operand(const Expression& part, bool iterated, std::string_view before,
                    std::string_view after) {
  const auto inside = [&](std::string_view opening) {
    return part.text.substr(opening.size(), part.text.size() - opening.size() - 1);
  };
  if (iterated && part.form == Expression::Form::kListedIterable) return inside("list(");
  if (iterated && part.form == Expression::Form::kComprehension && before.ends_with('(') &&
      after.starts_with(')')) {
    return inside("[");
  }
  return part.As(Needed(before, after));
}

std::string Hints(std::span<const Type> types) {
  std::vector<std::string> hints;
  for (const Type type : types) hints.push_back(Hint(type));
  return fmt::format("{}", fmt::join(hints, ", "));
}

}  // namespace

Expression Fill(std::string_view pattern, std::span<const Expression> parts) {
  if (pattern == "$0") return parts[0];
  Expression filled{.text = {}, .precedence = PrecedenceOf(pattern), .form = FormOf(pattern)};
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$' || pattern[i] == '@') {
      filled.text += Operand(parts[pattern[i + 1] - '0'], pattern[i] == '@', pattern.substr(0, i),
                             pattern.substr(i + 2));
      ++i;
    } else {
      filled.text += pattern[i];
    }
  }
  return filled;
}

Expression Literal(Value value, Type type) {
  if (type == Type::Str()) {
    // A pattern reads best as a raw string, where backslashes are all that needs escaping.
    const std::string text = ToUtf8(value);
    const std::string doubled = '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}}) + '"';
    const bool is_raw =
        text.find('\\') != std::string::npos && !text.ends_with('\\') && doubled == Quote(text);
    return {is_raw ? "r\"" + text + '"' : Quote(text)};
  }
  const Scalar& row = type.scalar();
  std::string text = row.quoted ? Quote(row.write(value)) : row.write(value);
  if (row.python != nullptr) text = row.python(text);
  return {text, text.starts_with('-') ? kSign : kAtom};
}

std::string Hint(Type type) {
  switch (type.kind()) {
    case Type::Kind::kScalar:
      return std::string(type.scalar().python_type);
    case Type::Kind::kList:
      return type == Type::Str() ? "str" : fmt::format("list[{}]", Hint(type.element()));
    case Type::Kind::kTuple:
      return fmt::format("tuple[{}]", Hints(type.arguments()));
    case Type::Kind::kOptional:
      return fmt::format("Optional[{}]", Hint(type.element()));
    case Type::Kind::kRecord:
      return "dict[str, Any]";
    case Type::Kind::kUnion:
      return "Union[str, dict[str, list[Any]]]";
    case Type::Kind::kFunction:
      return fmt::format("Callable[[{}], {}]", Hints(type.parameters()), Hint(type.result()));
    case Type::Kind::kVariable:
      break;
  }
  constexpr std::string_view kVariables = "TUVW";
  return type.variable() < kVariables.size() ? std::string(1, kVariables[type.variable()]) : "Any";
}

}  // namespace levin::exports::python
