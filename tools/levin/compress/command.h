#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>

namespace levin {

// The input formats of Stitch, which names them `programs-list` and `dreamcoder`.
enum class CorpusFormat : std::uint8_t { kProgramsList, kDreamCoder };

// The arguments of `levin compress`. Those that Stitch has too keep its names and defaults.
struct CompressOptions {
  std::filesystem::path corpus;
  CorpusFormat format = CorpusFormat::kProgramsList;  // --fmt
  int iterations = 3;                                 // -i, --iterations: most abstractions to keep
  int max_arity = 2;                                  // -a, --max-arity
  int threads = 1;                                    // -t, --threads
  bool first_order = false;                           // --first-order
  std::optional<std::uint64_t> steps;                 // --steps: a budget for the search
  std::optional<std::filesystem::path> apply;         // --apply: an earlier result to rewrite with
  std::optional<std::filesystem::path> out;           // -o, --out: a file, in place of `output`
};

// Runs `levin compress` and writes its JSON result. Throws InputError for an option out of range,
// a malformed program or a file that cannot be read or written.
void RunCompress(const CompressOptions& options, std::ostream& output);

}  // namespace levin
