#include "tools/levin/export/names.h"

#include <fmt/format.h>

#include "absl/strings/ascii.h"
#include "tools/levin/export/syntax.h"

namespace levin::exports {
namespace {

std::string ToSnakeCase(std::string_view text) {
  std::string name;
  char previous = ' ';
  for (const char c : text) {
    const bool starts_word =
        !absl::ascii_isalnum(previous) || (absl::ascii_islower(previous) && absl::ascii_isupper(c));
    if (absl::ascii_isalnum(c)) {
      if (starts_word && !name.empty()) name += '_';
      name += absl::ascii_tolower(c);
    }
    previous = c;
  }
  if (name.empty()) return "function";
  if (text.ends_with('?') && !name.starts_with("is_")) return "is_" + name;
  return absl::ascii_isdigit(name.front()) ? "function_" + name : name;
}

std::string_view ListNames(Type element) {
  if (element == Type::Str()) return "texts parts";
  if (element == Type::Bool()) return "flags";
  if (element.is_named()) return "trees";
  if (element.is_record()) return "records";
  if (element.is_list()) return "xss yss";
  if (element.kind() == Type::Kind::kTuple)
    return element.arguments().size() == 2 ? "pairs" : "rows";
  return element.is_function() ? "fs gs" : "xs ys zs";
}

}  // namespace

NameTable::NameTable(std::string_view reserved) {
  for (const std::string_view word : WordsIn(reserved)) reserved_.emplace(word);
  taken_ = reserved_;
}

std::string NameTable::Claim(std::string_view text) {
  const std::string stem = ToSnakeCase(text);
  std::string name = reserved_.contains(stem) ? stem + "_" : stem;
  int& suffix = suffixes_.try_emplace(stem, 1).first->second;
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", stem, ++suffix);
  return name;
}

std::string_view ParameterNames(Type type) {
  if (type == Type::Int()) return "n m k";
  if (type == Type::Bool()) return "flag";
  if (type == Type::Char()) return "c d";
  if (type == Type::Str()) return "text other";
  if (type.is_named()) return "tree other";
  if (type.is_record()) return "record other";
  if (type.is_optional()) return "value other";
  if (type.is_list()) return ListNames(type.element());
  if (type.is_function()) return type.result() == Type::Bool() ? "p q" : "f g h";
  if (type.kind() == Type::Kind::kTuple) return type.arguments().size() == 2 ? "pair" : "row";
  return "x y z";
}

std::string_view ItemNames(Type type) {
  if (type == Type::Int()) return "x y z";
  if (type.is_named()) return "t u v";
  if (type.is_record()) return "r q";
  return type == Type::Str() ? "s t u" : ParameterNames(type);
}

std::string FirstFree(std::string_view names,
                      absl::FunctionRef<bool(const std::string&)> is_taken) {
  for (const std::string_view word : WordsIn(names)) {
    if (std::string name(word); !is_taken(name)) return name;
  }
  for (int number = 2;; ++number) {
    std::string name = fmt::format("{}{}", names.substr(0, names.find(' ')), number);
    if (!is_taken(name)) return name;
  }
}

}  // namespace levin::exports
