#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compress/abstraction.h"
#include "compress/corpus.h"
#include "tools/levin/compress/notation.h"

namespace levin {

// The input formats of Stitch, which names them `programs-list` and `dreamcoder`.
enum class CorpusFormat : std::uint8_t { kProgramsList, kDreamCoder };

// Reads the JSON text of a corpus. Each of DreamCoder's frontiers is one task; in a list of
// programs, each program is. Throws InputError, which counts programs from 0.
std::vector<compress::Program> ReadCorpus(std::string_view json, CorpusFormat format,
                                          Notation& notation);

// Reads the abstractions in the JSON text of a result, be it levin's or Stitch's. Throws
// InputError.
std::vector<compress::Abstraction> ReadAbstractions(std::string_view json, Notation& notation);

}  // namespace levin
