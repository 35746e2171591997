#pragma once

#include <cstdint>
#include <vector>

#include "interpreter/library.h"
#include "scheduler/learning/best_programs.h"

namespace levin {

struct Knowledge;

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
};

// One for each of the library's entries.
std::vector<Catalogue::Usage> MeasureUsage(const Knowledge& knowledge);

}  // namespace levin
