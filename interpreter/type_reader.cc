#include "interpreter/type_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "interpreter/errors.h"
#include "interpreter/escape.h"
#include "interpreter/parser.h"

namespace levin {
namespace {

constexpr int kMaxTypeNesting = 50;

std::optional<Type> BuiltinType(const std::string& typed) {
  const std::string name = absl::AsciiStrToLower(typed);
  const auto scalar = std::ranges::find(Scalars(), name, &Scalar::name);
  if (scalar != Scalars().end()) return Type::Of(*scalar);
  return name == "str" ? std::optional(Type::Str()) : std::nullopt;
}

class TypeReader {
 public:
  TypeReader(std::string_view text, WrittenTypes& written) : rest_(text), written_(written) {}

  Type ReadAll() {
    const Type type = ReadArrows(0);
    for (bool more = Take("where "); more; more = Take(";")) {
      const std::string name = ReadWord("a name");
      Require("=");
      Declare(name);
    }
    RequireEnd();
    return type;
  }

  void Declare(const std::string& name) {
    if (!IsIdentifier(name) || BuiltinType(name) || name == "where")
      throw InputError(fmt::format("a declared type cannot be called {}", Quote(name)));
    WrittenTypes::Body body;
    // Constructors are put in order, so that the order in which they were written does not count.
    std::map<std::pair<size_t, std::string>, std::vector<Type>> constructors;
    while (Take("|")) {
      const std::string label = ReadWord("a constructor");
      if (std::ranges::any_of(constructors, [&](auto& seen) { return seen.first.second == label; }))
        throw InputError(fmt::format("two constructors are called {}", label));
      const std::vector<Type> fields = Take("(") ? ReadFields(0) : std::vector<Type>();
      constructors.emplace(std::pair(fields.size(), label), fields);
      if (std::max(constructors.size(), fields.size()) >= kMaxParameters) {
        throw InputError(fmt::format("a type may have at most {0} constructors, each of {0} fields",
                                     kMaxParameters - 1));
      }
    }
    for (const auto& [key, fields] : constructors) {
      body.constructors.push_back(key.second);
      body.variants.push_back(fields);
    }
    if (constructors.empty()) body.variants = {{ReadArrows(0)}};
    written_.bodies[name] = std::move(body);
  }

  void RequireEnd() {
    SkipSpace();
    if (!rest_.empty()) Expected("\"->\" or the end");
  }

 private:
  Type ReadArrows(int depth) {
    if (depth > kMaxTypeNesting) {
      throw InputError(fmt::format("a type may nest at most {} deep", kMaxTypeNesting));
    }
    // "() -> T" is the type of a lambda with no parameters.
    if (Take("()")) {
      Require("->");
      return Type::Function({Type()}, Type()).WithArguments({ReadOptional(depth)});
    }
    std::vector<Type> parts{ReadOptional(depth)};
    while (Take("->") || Take("→")) parts.push_back(ReadOptional(depth));
    return Type::Function({parts.begin(), parts.end() - 1}, parts.back());
  }

  Type ReadOptional(int depth) {
    Type type = ReadAtom(depth);
    for (; depth <= kMaxTypeNesting && Take("?"); ++depth) type = Type::Optional(type);
    return type;
  }

  Type ReadAtom(int depth) {
    if (Take("[")) {
      const Type element = ReadArrows(depth + 1);
      Require("]");
      return Type::List(element);
    }
    if (Take("{")) return ReadRecord(depth);
    if (!Take("(")) return ReadName();
    std::vector<Type> fields = ReadFields(depth);
    return fields.size() == 1 ? fields.front() : Type::Tuple(std::move(fields));
  }

  std::vector<Type> ReadFields(int depth) {
    std::vector<Type> fields{ReadArrows(depth + 1)};
    while (Take(",")) fields.push_back(ReadArrows(depth + 1));
    Require(")");
    return fields;
  }

  Type ReadRecord(int depth) {
    std::map<std::string, Type> fields;
    while (!Take("}")) {
      if (!fields.empty()) Require(",");
      SkipSpace();
      const std::string label =
          rest_.starts_with('"') ? TakeQuoted(rest_) : ReadWord("a field's name");
      Require(":");
      if (!fields.emplace(label, ReadArrows(depth + 1)).second)
        throw InputError(fmt::format("two fields are called {}", WriteLabel(label)));
    }
    return Type::Record({fields.begin(), fields.end()});
  }

  Type ReadName() {
    const std::string name = ReadWord("a type");
    if (const std::optional<Type> type = BuiltinType(name)) return *type;
    std::vector<std::string>& names = written_.names;
    const auto number = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
    if (number == names.size()) names.push_back(name);
    return Type::Variable(number);
  }

  std::string ReadWord(std::string_view what) {
    SkipSpace();
    std::string_view word =
        rest_.substr(0, std::ranges::find_if(rest_, [](char c) {
                          return !absl::ascii_isalnum(c) && c != '_' && c != '-';
                        }) - rest_.begin());
    // A hyphen at the end belongs to an arrow.
    word = word.substr(0, word.find_last_not_of('-') + 1);
    if (!IsIdentifier(word)) Expected(what);
    rest_.remove_prefix(word.size());
    return std::string(word);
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
  WrittenTypes& written_;
};

}  // namespace

Type WrittenTypes::ReadType(std::string_view text) { return TypeReader(text, *this).ReadAll(); }

void WrittenTypes::ReadDeclaration(const TypeDeclaration& declaration) {
  TypeReader reader(declaration.text, *this);
  reader.Declare(declaration.name);
  reader.RequireEnd();
}

}  // namespace levin
