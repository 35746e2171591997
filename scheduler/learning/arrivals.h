// A search may outlast the library that it began with, and so bring programs that call entries
// which have since been rewritten.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/learning/knowledge.h"

namespace levin {

// The names of functions that have left the library, by Function::id().
using FormerNames = absl::flat_hash_map<uint64_t, std::string>;

void NoteDepartures(const Library& before, const Library& after, FormerNames& former);

// Ranks `found` among the task's programs, once they call only what is in the library now. Returns
// whether anything changed.
bool AddPrograms(const Knowledge& knowledge, const FormerNames& former, Answers& answers,
                 std::vector<Candidate> found, const PriceList& judged_by);

}  // namespace levin
