#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/learning/best_programs.h"
#include "scheduler/learning/library.h"

namespace levin {

class Knowledge;

// The programs that users have approved, by problem id. They do not change with the library.
using Pins = std::map<std::string, FunctionPtr>;

// The library at one moment, with what it is good for. Any thread may read it.
struct Catalogue {
  struct Usage {
    // The tasks whose best programs call the entry directly. See also Library::Callers.
    std::vector<TaskKey> tasks;
    // The number of those, and of its callers.
    uint32_t uses = 0;
    // How much longer they would all be without it, less its own definition if it was mined.
    double saved_bits = 0;
  };

  Library library;
  // One for each of library.entries().
  std::vector<Usage> usage;
  // The id of the problem that each solution's name follows. The problem may have a newer program.
  absl::flat_hash_map<std::string, std::string> problem_ids;
  Pins pins;

  // The id of the problem that a name follows, or else the word itself.
  std::string IdOf(std::string_view word) const;
  // Null if the problem is not pinned.
  FunctionPtr PinOf(const std::string& id) const;
};

Catalogue MakeCatalogue(const Knowledge& knowledge, Pins pins);

// One for each of the library's entries.
std::vector<Catalogue::Usage> MeasureUsage(const Knowledge& knowledge);

}  // namespace levin
