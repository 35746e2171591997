#include "config/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "config/document/data.h"
#include "config/document/fields.h"
#include "config/document/parse.h"
#include "config/document/types.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "config/primitives.h"
#include "config/quantities.h"
#include "config/resources.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

void AddDefinitions(std::span<const Node> nodes, Settings& settings) {
  settings.definitions = ReadDefinitions(nodes, settings.scope);
  absl::flat_hash_set<uint64_t> offered;
  for (const auto& [name, function, bits, hidden] : settings.definitions) {
    if (!hidden && offered.insert(function->id()).second)
      settings.vocabulary.functions.push_back({function, bits});
  }
}

FunctionPtr ObserverOf(const Node& name, const Scope& scope) {
  FunctionPtr observer = scope.Find(TextOf(name, "observe"));
  if (observer == nullptr || !observer->is_defined())
    throw LineError(name.line,
                    fmt::format("`observe` must name a definition, not {}", Describe(name)));
  const Type type = observer->type();
  if (observer->arity() != 1 || !std::ranges::all_of(type.arguments(), &Type::is_data)) {
    throw LineError(name.line, fmt::format("`observe` needs a function from one value to another, "
                                           "but `{}` has the type {}",
                                           name.text, ToString(type)));
  }
  return observer;
}

void AddConstants(std::span<const Node> nodes, Vocabulary& vocabulary) {
  absl::flat_hash_set<uint64_t> offered;
  for (const auto& constant : vocabulary.constants) offered.insert(constant.term.hash());
  for (const Term& term : ReadConstants(nodes)) {
    if (offered.insert(term.hash()).second) vocabulary.constants.push_back({term, kDefaultBits});
  }
}

uint64_t HashLanguage(const Settings& settings) {
  uint64_t hash = HashBytes(settings.primitives);
  for (const auto& [name, text] : settings.scope.types())
    hash = Mix(Mix(hash, HashBytes(name)), HashBytes(text));
  for (const Definition& definition : settings.definitions) {
    hash = Mix(Mix(hash, HashBytes(definition.name)), definition.function->id());
  }
  for (const auto& [function, bits] : settings.vocabulary.functions) {
    hash = Mix(Mix(hash, function->id()), std::bit_cast<uint64_t>(bits));
  }
  for (const auto& [term, bits] : settings.vocabulary.constants) {
    hash = Mix(Mix(hash, term.hash()), std::bit_cast<uint64_t>(bits));
  }
  if (const FunctionPtr& observer = settings.scope.observer()) hash = Mix(hash, observer->id());
  return settings.vocabulary.may_be_noisy ? hash : Mix(hash, 0);
}

// A value in the file is checked even where a flag overrides it.
template <typename Number>
std::optional<Number> ReadLimit(const Fields& fields, std::string_view key,
                                Number (*parse)(std::string_view, std::string_view),
                                std::optional<Number> flag) {
  const Node* node = fields.Optional(key);
  if (node == nullptr) return flag;
  const std::string text = node->is_scalar() ? node->text : Describe(*node);
  return flag.value_or(AtLine(node->line, [&] { return parse(key, text); }));
}

Settings ReadSettings(Node document, const Overrides& overrides,
                      std::optional<Primitives> primitives) {
  if (document.is_null()) document.kind = Node::Kind::kMapping;
  const Fields fields(document, "the settings",
                      {"primitives", "define", "observe", "types", "constants", "noise", "sweeps",
                       "threads", "memory"});
  if (const Node* choice = fields.Optional("primitives")) {
    primitives = primitives.value_or(ChoosePrimitives(*choice));
  }
  if (!primitives) primitives = ChoosePrimitives({.text = "core"});

  Settings settings;
  settings.primitives = std::move(primitives->name);
  settings.vocabulary = std::move(primitives->vocabulary);
  if (const Node* types = fields.Optional("types")) DeclareTypes(*types, settings.scope);
  AddDefinitions(fields.Items("define"), settings);
  if (const Node* name = fields.Optional("observe"))
    settings.scope.set_observer(ObserverOf(*name, settings.scope));
  AddConstants(fields.Items("constants"), settings.vocabulary);
  if (const Node* noise = fields.Optional("noise"))
    settings.vocabulary.may_be_noisy = NoiseOf(*noise) == Noise::kAuto;
  settings.language_hash = HashLanguage(settings);

  settings.sweeps = ReadLimit(fields, "sweeps", ParseSweeps, overrides.sweeps);
  const auto threads = ReadLimit(fields, "threads", ParseThreads, overrides.threads);
  settings.threads = threads ? *threads : DefaultThreads();
  const auto memory = ReadLimit(fields, "memory", ParseMemory, overrides.memory);
  settings.memory = memory ? *memory : DefaultMemory();
  return settings;
}

}  // namespace

Noise NoiseOf(const Node& node) {
  const std::string word = LowerCase(node.text);
  if (word == "auto") return Noise::kAuto;
  if (word == "none") return Noise::kNone;
  throw LineError(node.line, fmt::format("`noise` must be auto or none, not {}", Describe(node)));
}

Settings ParseSettings(std::string_view bytes, const Overrides& overrides, std::string_view file) {
  // Read first, since a wrong flag is not the file's fault.
  std::optional<Primitives> primitives;
  if (overrides.primitives) {
    primitives = ChoosePrimitives({.text = *overrides.primitives});
  }
  try {
    return ReadSettings(ParseDocument(bytes, file), overrides, std::move(primitives));
  } catch (const LineError& error) {
    throw InputError(error.In(file));
  }
}

bool IsSettingsFile(std::string_view name) {
  const std::string lower = LowerCase(name);
  return lower == kSettingsFile || lower == "levin.yml";
}

std::optional<std::string> FindSettingsFile(const std::filesystem::path& bank) {
  std::vector<std::string> names;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(bank)) {
      std::string name = entry.path().filename();
      if (IsSettingsFile(name)) names.push_back(std::move(name));
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot open the bank {}: {}", bank.string(), error.code().message()));
  }
  if (names.empty()) return std::nullopt;
  std::ranges::sort(names);
  if (names.size() > 1) {
    throw InputError(fmt::format("{}: {} also holds settings; keep one", names[0], names[1]));
  }
  return names[0];
}

Settings LoadSettings(const std::filesystem::path& bank, const Overrides& overrides) {
  const std::optional<std::string> name = FindSettingsFile(bank);
  if (!name) return ParseSettings("", overrides);
  try {
    const std::string bytes = ReadFile(
        bank / *name, overrides.memory ? MaxInputBytes(*overrides.memory) : kMaxInputBytes);
    Settings settings = ParseSettings(bytes, overrides, *name);
    CheckFileSize(bytes.size(), MaxInputBytes(settings.memory));
    return settings;
  } catch (const LineError& error) {
    throw InputError(error.In(*name));
  }
}

}  // namespace levin
