// Gives the names in a written type their meanings: aliases, named types and variables.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

#include "absl/strings/ascii.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"
#include "interpreter/type_reader.h"

namespace levin {
namespace {

// The type of a function may spell a wide record several times.
constexpr size_t kMaxTypeLength = 100'000;

// Only a letter and digits make a variable, so that a misspelt type is not taken for one.
bool LooksLikeVariable(std::string_view name) {
  return absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name.substr(1), absl::ascii_isdigit);
}

[[noreturn]] void RefuseUnknownType(std::string_view name) {
  std::string known;
  for (const Scalar& scalar : Scalars()) known += fmt::format("{}, ", scalar.name);
  throw InputError(fmt::format(
      "unknown type \"{}\"; types are {}str, [T], (T, U), T?, {{name: T}} and those in `types`",
      name, known));
}

class NameResolver {
 public:
  explicit NameResolver(const WrittenTypes& written) : written_(written) {}

  Type Resolve(Type written) {
    for (const std::string& name : Reached({written}, true)) {
      if (IsNamed(name)) named_.push_back(name);
    }
    std::vector<Type::Definition> definitions;
    definitions.reserve(named_.size());
    for (const std::string& name : named_) definitions.push_back(DefinitionOf(name));
    const std::vector<Type> types = Type::Define(definitions);
    std::vector<std::string> variables;
    return Substitute(written, [&](Type variable) {
      const std::string& name = NameOf(variable);
      if (written_.bodies.contains(name))
        return Substitute(Expand(variable), [&](Type named) { return types[named.variable()]; });
      if (!LooksLikeVariable(name)) RefuseUnknownType(name);
      const std::string lower = absl::AsciiStrToLower(name);
      if (std::ranges::count(variables, lower) == 0) variables.push_back(lower);
      return Type::Variable(std::ranges::find(variables, lower) - variables.begin());
    });
  }

 private:
  const std::string& NameOf(Type variable) const { return written_.names[variable.variable()]; }
  std::vector<Type> FieldsOf(const std::string& name) const {
    std::vector<Type> all;
    std::ranges::copy(std::views::join(written_.bodies.at(name).variants), std::back_inserter(all));
    return all;
  }
  bool IsUnion(const std::string& name) const {
    return !written_.bodies.at(name).constructors.empty();
  }

  // The declared names that `types` lead to.
  std::set<std::string> Reached(std::vector<Type> types, bool through_unions) const {
    std::set<std::string> reached;
    while (!types.empty()) {
      const Type type = types.back();
      types.pop_back();
      std::ranges::copy(type.arguments(), std::back_inserter(types));
      if (!type.is_variable() || !written_.bodies.contains(NameOf(type))) continue;
      if (reached.insert(NameOf(type)).second && (through_unions || !IsUnion(NameOf(type))))
        std::ranges::copy(FieldsOf(NameOf(type)), std::back_inserter(types));
    }
    return reached;
  }

  // Any other name is an alias, and leaves no trace.
  bool IsNamed(const std::string& name) const {
    if (IsUnion(name)) return true;
    return FieldsOf(name)[0].is_record() && Reached(FieldsOf(name), false).contains(name);
  }

  // `type` without aliases, and with variable i for named_[i].
  Type Expand(Type type) {
    if (!type.is_data()) throw InputError("a declared type cannot hold a function");
    return Substitute(type, [&](Type variable) {
      const std::string& name = NameOf(variable);
      const auto named = std::ranges::find(named_, name);
      return named != named_.end() ? Type::Variable(named - named_.begin()) : ExpandAlias(name);
    });
  }

  Type ExpandAlias(const std::string& name) {
    if (!written_.bodies.contains(name)) RefuseUnknownType(name);
    const auto [known, is_new] = aliases_.try_emplace(name);
    if (is_new) {
      known->second = Expand(FieldsOf(name)[0]);
      // Each alias may double the size of the one before.
      if (ToString(*known->second).size() > kMaxTypeLength)
        throw InputError(fmt::format("the type {} is too large", name));
    }
    if (!known->second) {
      throw InputError(fmt::format(
          "{} contains itself, which only a record or a type with constructors may", name));
    }
    return *known->second;
  }

  Type::Definition DefinitionOf(const std::string& name) {
    const WrittenTypes::Body& body = written_.bodies.at(name);
    Type::Definition definition{Type::Kind::kUnion, name, body.constructors, body.variants};
    if (!IsUnion(name)) {
      const Type record = body.variants[0][0];
      definition.kind = Type::Kind::kRecord;
      definition.labels.assign(record.labels().begin(), record.labels().end());
      definition.variants[0].assign(record.arguments().begin(), record.arguments().end());
    }
    for (Type& field : std::views::join(definition.variants)) field = Expand(field);
    definition.identity = OwnHash(name);
    for (const std::string& other : Reached(FieldsOf(name), true)) {
      if (IsNamed(other)) definition.identity = Mix(definition.identity, OwnHash(other));
    }
    return definition;
  }

  // Of one named type's declaration, in which other named types count only by their names.
  uint64_t OwnHash(const std::string& name) {
    const WrittenTypes::Body& body = written_.bodies.at(name);
    uint64_t hash = HashBytes(fmt::format("{} = {}", name, fmt::join(body.constructors, " ")));
    for (const std::vector<Type>& fields : body.variants) {
      const Type by_names = Substitute(Expand(Type::Tuple(fields)), [&](Type named) {
        // No field of a declared type is a function, so this is like nothing else.
        return Type::Function({Type::Record({{named_[named.variable()], Type::Int()}})},
                              Type::Int());
      });
      hash = Mix(hash, by_names.hash());
    }
    return hash;
  }

  const WrittenTypes& written_;
  std::vector<std::string> named_;
  // Empty while the alias is being expanded.
  std::map<std::string, std::optional<Type>> aliases_;
};

}  // namespace

Type ParseType(std::string_view text, std::span<const TypeDeclaration> declarations) {
  if (text.size() > kMaxTypeLength) {
    throw InputError(fmt::format("a type may have at most {} characters", kMaxTypeLength));
  }
  WrittenTypes written;
  for (const TypeDeclaration& declaration : declarations) written.ReadDeclaration(declaration);
  const Type type = written.ReadType(text);
  return NameResolver(written).Resolve(type);
}

}  // namespace levin
