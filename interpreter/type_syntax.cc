// Types as text.
#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "interpreter/errors.h"
#include "interpreter/type.h"

namespace levin {
namespace {

constexpr int kMaxTypeNesting = 50;
constexpr size_t kMaxTypeLength = 10'000;

class TypeReader {
 public:
  explicit TypeReader(std::string_view text) : rest_(text) {}

  Type ReadAll() {
    const Type type = ReadArrows(0);
    SkipSpace();
    if (!rest_.empty()) Expected("\"->\" or the end");
    return type;
  }

 private:
  Type ReadArrows(int depth) {
    if (depth > kMaxTypeNesting) {
      throw InputError(fmt::format("a type may nest at most {} deep", kMaxTypeNesting));
    }
    std::vector<Type> parts;
    // "() -> T" is the type of a lambda with no parameters.
    if (Take("()")) {
      Require("->");
      return Type::Function({Type()}, Type()).WithArguments({ReadAtom(depth)});
    }
    parts.push_back(ReadAtom(depth));
    while (Take("->") || Take("→")) parts.push_back(ReadAtom(depth));
    return Type::Function({parts.begin(), parts.end() - 1}, parts.back());
  }

  Type ReadAtom(int depth) {
    if (Take("[")) {
      const Type element = ReadArrows(depth + 1);
      Require("]");
      return Type::List(element);
    }
    if (!Take("(")) return ReadName();
    std::vector<Type> fields{ReadArrows(depth + 1)};
    while (Take(",")) fields.push_back(ReadArrows(depth + 1));
    Require(")");
    return fields.size() == 1 ? fields.front() : Type::Tuple(std::move(fields));
  }

  Type ReadName() {
    SkipSpace();
    const size_t length = std::ranges::find_if_not(rest_, absl::ascii_isalnum) - rest_.begin();
    if (length == 0) Expected("a type");
    const std::string name = absl::AsciiStrToLower(std::string(rest_.substr(0, length)));
    rest_.remove_prefix(length);
    const auto scalar = std::ranges::find(Scalars(), name, &Scalar::name);
    if (scalar != Scalars().end()) return Type::Of(*scalar);
    if (name == "str") return Type::Str();
    // Only a letter and digits make a variable, so that a misspelt type is not taken for one.
    if (!absl::ascii_isalpha(name.front()) ||
        !std::all_of(name.begin() + 1, name.end(), absl::ascii_isdigit)) {
      throw InputError(
          fmt::format("unknown type \"{}\"; types are int, bool, char, str, [T] and (T, U)", name));
    }
    const auto number =
        static_cast<size_t>(std::ranges::find(variables_, name) - variables_.begin());
    if (number == variables_.size()) variables_.push_back(name);
    return Type::Variable(number);
  }

  void SkipSpace() {
    while (!rest_.empty() && absl::ascii_isspace(rest_.front())) rest_.remove_prefix(1);
  }

  bool Take(std::string_view token) {
    SkipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Require(std::string_view token) {
    if (!Take(token)) Expected(fmt::format("\"{}\"", token));
  }

  [[noreturn]] void Expected(std::string_view what) const {
    throw InputError(rest_.empty()
                         ? fmt::format("the type ends where {} should be", what)
                         : fmt::format("the type has \"{}\" where {} should be", rest_, what));
  }

  std::string_view rest_;
  std::vector<std::string> variables_;
};

std::string JoinTypes(std::span<const Type> types, std::string_view separator,
                      bool wrap_functions) {
  std::vector<std::string> parts;
  for (const Type type : types) {
    parts.push_back(wrap_functions && type.is_function() ? "(" + ToString(type) + ")"
                                                         : ToString(type));
  }
  return fmt::to_string(fmt::join(parts, separator));
}

}  // namespace

Type ParseType(std::string_view text) {
  if (text.size() > kMaxTypeLength) {
    throw InputError(fmt::format("a type may have at most {} characters", kMaxTypeLength));
  }
  return TypeReader(text).ReadAll();
}

std::string ToString(Type type) {
  constexpr uint32_t kLetters = 26;
  switch (type.kind()) {
    case Type::Kind::kVariable:
      return type.variable() < kLetters ? std::string(1, static_cast<char>('a' + type.variable()))
                                        : fmt::format("t{}", type.variable());
    case Type::Kind::kScalar:
      return std::string(type.scalar().name);
    case Type::Kind::kList:
      return type == Type::Str() ? "str" : "[" + ToString(type.element()) + "]";
    case Type::Kind::kTuple:
      return "(" + JoinTypes(type.arguments(), ", ", false) + ")";
    case Type::Kind::kFunction:
      break;
  }
  return (type.parameters().empty() ? "() -> " : "") + JoinTypes(type.arguments(), " -> ", true);
}

}  // namespace levin
