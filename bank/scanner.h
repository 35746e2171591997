#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bank/coverage.h"
#include "bank/listing.h"
#include "bank/problem.h"
#include "bank/problem_cache.h"
#include "config/settings.h"

namespace levin {

// How a bank differs from what was last reported.
struct BankChanges {
  // Set if the settings are new or changed.
  std::shared_ptr<const Settings> settings;
  // Set to the cause when the settings file breaks, which leaves the old settings in force, and to
  // "" when it is mended.
  std::optional<std::string> settings_error;
  // Set if it is new or changed. Nothing that it does not cover is removed.
  std::optional<Coverage> coverage;
  // New and changed problems, invalid ones too, in order of id. Each replaces any of the same id.
  std::vector<ProblemPtr> updated;
  std::vector<std::string> removed;  // Ids.

  bool empty() const {
    return !settings && !settings_error && !coverage && updated.empty() && removed.empty();
  }
};

// Reads a bank, and then only what has changed in it. The smallest files go first, in batches that
// are small enough to keep to the cap on memory and to be interrupted. One thread at a time.
class BankScanner {
 public:
  // Relative to the bank.
  using Paths = std::set<std::string>;
  // Asked after each batch whether to read another. The files that are left wait for the next call.
  // With none, all are read.
  using Patience = std::function<bool()>;

  // Throws InputError if `root` is no directory or its settings are wrong.
  explicit BankScanner(const std::filesystem::path& root, const Overrides& overrides = {});
  // For queries. It starts with `settings` in force, so that a wrong settings file is only reported
  // by Scan, and the bank is never full.
  BankScanner(const std::filesystem::path& root, Overrides overrides, Settings settings);
  BankScanner(BankScanner&&) noexcept;
  BankScanner& operator=(BankScanner&&) noexcept;
  ~BankScanner();

  // The settings in force.
  std::shared_ptr<const Settings> settings() const;

  // Until the directory has had a problem or settings in it, the bank counts as vanished.
  void ExpectFiles();

  // The first scan takes unchanged files from `cache`, and it is kept nearly up to date.
  void UseCache(std::unique_ptr<ProblemCache> cache);

  // From now on, the problems get only the room that is left beside so many bytes.
  void Reserve(std::function<uint64_t()> bytes);

  // Looks at the whole bank. The first scan reports the settings and every problem.
  // It leaves the files in `busy` as they were. For `visit`, see ListBank.
  BankChanges Scan(const Paths& busy = {}, const DirectoryVisitor& visit = {},
                   const Patience& patience = {});

  // Reads these problem files again, whether or not they seem changed, and any that are waiting.
  BankChanges Reread(const Paths& files, const Patience& patience = {});
  // Whether patience ran out with files waiting.
  bool has_more() const;

  const std::filesystem::path& root() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace levin
