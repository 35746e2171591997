// Writing types.
#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "interpreter/escape.h"
#include "interpreter/type.h"

namespace levin {
namespace {

std::string Enclosed(Type type) {
  return type.is_function() ? "(" + ToString(type) + ")" : ToString(type);
}

std::string JoinTypes(std::span<const Type> types, std::string_view separator = ", ",
                      std::string (*write)(Type) = ToString) {
  std::vector<std::string> parts(types.size());
  std::ranges::transform(types, parts.begin(), write);
  return fmt::to_string(fmt::join(parts, separator));
}

// What a record or a union is, whether or not it has a name.
std::string Spelt(Type type) {
  std::vector<std::string> parts;
  for (const std::string& label : type.labels()) {
    const size_t i = parts.size();
    if (type.is_record()) {
      parts.push_back(fmt::format("{}: {}", WriteLabel(label), ToString(type.fields()[i])));
    } else {
      parts.push_back(
          type.fields(i).empty() ? label : fmt::format("{}({})", label, JoinTypes(type.fields(i))));
    }
  }
  return type.is_record() ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                          : fmt::format("| {}", fmt::join(parts, " | "));
}

}  // namespace

bool IsIdentifier(std::string_view name) {
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  return !name.empty() && (absl::ascii_isalpha(name.front()) || name.front() == '_') &&
         !name.ends_with('-') && std::ranges::all_of(name, fits);
}

std::string WriteLabel(std::string_view label) {
  return IsIdentifier(label) ? std::string(label) : Quote(label);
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
      return "(" + JoinTypes(type.arguments()) + ")";
    case Type::Kind::kOptional:
      return Enclosed(type.element()) + "?";
    case Type::Kind::kRecord:
    case Type::Kind::kUnion:
      return type.is_named() ? type.name() : Spelt(type);
    case Type::Kind::kFunction:
      break;
  }
  return (type.parameters().empty() ? "() -> " : "") +
         JoinTypes(type.arguments(), " -> ", Enclosed);
}

std::string ToFullString(Type type) {
  std::vector<std::string> declarations;
  for (const Type part : Components(type)) {
    if (part.is_named()) declarations.push_back(fmt::format("{} = {}", part.name(), Spelt(part)));
  }
  if (declarations.empty()) return ToString(type);
  return fmt::format("{} where {}", ToString(type), fmt::join(declarations, "; "));
}

}  // namespace levin
