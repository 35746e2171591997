#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "bank/problem_cache.h"

namespace levin {

// The cache of a large bank's problems, as a file in its state directory. It is only ever a short
// cut: one that is missing, damaged, unwritable or from another build costs time and nothing else.
class ParsedFile : public ProblemCache {
 public:
  // A smaller bank is read in a moment, and is not worth a copy of its data.
  static constexpr size_t kLeastProblems = 1000;

  enum class Access : uint8_t { kRead, kWrite };
  ParsedFile(std::filesystem::path state_directory, Access access);

  size_t Open(uint64_t context) override;
  ProblemPtr Find(uint64_t key) const override;
  void Close() override;
  void Save(uint64_t context, std::span<const Item> items) override;

  // Any thread may call this.
  static void Delete(const std::filesystem::path& state_directory);

 private:
  struct Record {
    uint64_t checksum = 0;
    std::string_view bytes;
  };

  std::filesystem::path directory_;
  Access access_;
  std::string bytes_;
  absl::flat_hash_map<uint64_t, Record> records_;
};

}  // namespace levin
