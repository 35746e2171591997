// Writes what a bank has learnt in other languages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

struct Snapshot;

enum class ExportFormat : uint8_t { kPython, kProlog, kDot, kYaml };

// Reads "python", "prolog", "dot" or "yaml". Throws InputError.
ExportFormat ParseExportFormat(std::string_view name);

struct Exported {
  std::string text;
  // Sentences for the user on what was left out, or is not to be trusted. They hold users' text.
  std::vector<std::string> notes;
};

// Exports the problems and library entries that `words` name, each looked up as an id first, with
// all that they call. With no words, exports the library and the solved problems. Throws InputError
// if a word names nothing.
Exported Export(const Snapshot& snapshot, ExportFormat format,
                std::span<const std::string> words = {});

}  // namespace levin
