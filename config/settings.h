#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/definitions.h"
#include "config/document/node.h"
#include "interpreter/function.h"
#include "interpreter/scope.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin {

inline constexpr std::string_view kSettingsFile = "levin.yaml";

// Command-line flags, which win over the file. See quantities.h for their parsers.
struct Overrides {
  // A set's name, or built-ins' names separated by commas.
  std::optional<std::string> primitives;
  std::optional<int> sweeps;
  std::optional<int> threads;
  std::optional<uint64_t> memory;
};

// A bank's settings, with every default filled in.
struct Settings {
  // The set's name, or the chosen built-ins separated by commas. Fit for Overrides::primitives.
  std::string primitives;
  std::vector<Definition> definitions;
  // The built-ins and all the definitions.
  Scope scope;
  // The set, the definitions that are not hidden, and `constants`.
  Vocabulary vocabulary;
  // Changes when any of the above does, and is the same in every process.
  uint64_t language_hash = 0;

  // The doublings after which a problem rests.
  std::optional<int> sweeps;
  int threads = 1;
  uint64_t memory = 0;  // Bytes.
};

// Reads the value of the key `noise`. Throws LineError.
Noise NoiseOf(const Node& node);

// Reads the contents of a settings file; empty contents give the defaults. Throws InputError with
// `file`, the line and the cause.
Settings ParseSettings(std::string_view bytes, const Overrides& overrides = {},
                       std::string_view file = kSettingsFile);

// Whether a file of this name, at the top of a bank, holds the settings: levin.yaml or levin.yml,
// in any letter case.
bool IsSettingsFile(std::string_view name);

// The name of that file in the directory `bank`. Throws InputError if there are two.
std::optional<std::string> FindSettingsFile(const std::filesystem::path& bank);

// Reads the settings of the directory `bank`, or gives the defaults if it has none. Throws
// InputError.
Settings LoadSettings(const std::filesystem::path& bank, const Overrides& overrides = {});

}  // namespace levin
