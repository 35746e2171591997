#include "config/primitives.h"

#include <fmt/format.h>

#include <array>
#include <numbers>
#include <set>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "config/document/data.h"
#include "config/document/fields.h"
#include "config/document/parse.h"
#include "config/document/scalar.h"
#include "config/document/types.h"
#include "config/io/text.h"
#include "interpreter/builtins.h"

namespace levin {
namespace {

struct SetFile {
  std::string_view name;
  std::string_view text;
};

constexpr auto kSetFiles = std::to_array<SetFile>({
#include "generated/sets.inc"
});

const SetFile* FindSetFile(std::string_view name) {
  for (const SetFile& file : kSetFiles) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

FunctionPtr BuiltinNamed(const Node& name) {
  if (FunctionPtr builtin = FindBuiltin(TextOf(name, "primitives"))) return builtin;
  if (SpellingOf(name) != Spelling::kText) {
    throw LineError(name.line, fmt::format("{} is a literal; list it under `constants`, not "
                                           "`primitives`",
                                           Describe(name)));
  }
  std::vector<std::string_view> known;
  known.reserve(kSetFiles.size() + Builtins().size());
  for (const SetFile& file : kSetFiles) known.push_back(file.name);
  const std::string usage =
      fmt::format("`primitives` must be {} or a list of built-ins", fmt::join(known, ", "));
  for (const FunctionPtr& builtin : Builtins()) known.push_back(builtin->builtin_name());
  throw LineError(name.line, fmt::format("{}, and {} is not a built-in{}", usage,
                                         Excerpt(name.text), Suggestion(name.text, known)));
}

Vocabulary ReadSetFile(const SetFile& file) {
  const Node document = ParseDocument(file.text, "");
  const Fields set(
      document, "a set",
      {"unit", "variable", "open_literals", "types", "standard_library", "functions", "constants"});
  const double scale = set.Required("unit").text == "nats" ? std::numbers::log2e : 1;
  Vocabulary vocabulary;
  vocabulary.variable_bits = scale * PriceOf(set.Required("variable"), "variable");
  vocabulary.open_literals = BoolOf(set.Required("open_literals"), "open_literals");
  for (const Node& type : set.Items("types")) vocabulary.types.push_back(TypeOf(type));
  if (const Node* all = set.Optional("standard_library");
      all != nullptr && BoolOf(*all, "standard_library")) {
    for (const FunctionPtr& function : Builtins()) {
      const double bits = function->builtin().price;
      if (bits > 0) vocabulary.functions.push_back({function, bits});
    }
  }
  for (const Node& item : set.Items("functions")) {
    const Fields group(item, "a class of functions", {"price", "names"});
    const double bits = scale * PriceOf(group.Required("price"), "price");
    for (const Node& name : group.Items("names")) {
      vocabulary.functions.push_back({BuiltinNamed(name), bits});
    }
  }
  for (const Node& item : set.Items("constants")) {
    const Fields group(item, "a class of constants", {"price", "values"});
    const double bits = scale * PriceOf(group.Required("price"), "price");
    for (const Node& value : group.Items("values")) {
      vocabulary.constants.push_back({ReadConstant(value), bits});
    }
  }
  return vocabulary;
}

}  // namespace

Primitives ChoosePrimitives(const Node& choice) {
  std::vector<Node> listed = choice.items;
  if (!choice.is_sequence()) {
    const std::string& text = TextOf(choice, "primitives");
    if (const SetFile* file = FindSetFile(LowerCase(text))) {
      return {std::string(file->name), ReadSetFile(*file)};
    }
    for (const auto name : absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty())) {
      listed.push_back({.line = choice.line, .text = std::string(name)});
    }
  }
  // Sorted, so that the order of the list is no hint to the search.
  std::set<std::string_view> names;
  for (const Node& name : listed) names.insert(BuiltinNamed(name)->builtin_name());
  Primitives primitives{names.empty() ? "none" : fmt::to_string(fmt::join(names, ",")),
                        ReadSetFile(*FindSetFile("none"))};
  for (const std::string_view name : names) {
    primitives.vocabulary.functions.push_back({FindBuiltin(name), kDefaultBits});
  }
  return primitives;
}

double PriceOf(const Node& node, std::string_view what) {
  constexpr double kLeast = 0.1;
  constexpr double kMost = 64;
  double price = 0;
  const bool valid = absl::SimpleAtod(node.text, &price) && price >= kLeast && price <= kMost;
  if (!valid) {
    throw LineError(node.line, fmt::format("`{}` must be a number of bits from {} to {}, not {}",
                                           what, kLeast, kMost, Describe(node)));
  }
  return price;
}

}  // namespace levin
