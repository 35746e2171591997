#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bank/listing.h"
#include "bank/problem.h"
#include "config/settings.h"

namespace levin {

// How a bank differs from what was last reported.
struct BankChanges {
  // Set if the settings are new or changed.
  std::shared_ptr<const Settings> settings;
  // Set to the cause when the settings file breaks, which leaves the old settings in force, and to
  // "" when it is mended.
  std::optional<std::string> settings_error;
  // Set to true when the directory vanishes, as on an unmounted disk, and to false when it is back.
  // Nothing is removed meanwhile.
  std::optional<bool> missing;
  // New and changed problems, invalid ones too, in order of id. Each replaces any of the same id.
  std::vector<ProblemPtr> updated;
  std::vector<std::string> removed;  // Ids.

  bool empty() const {
    return !settings && !settings_error && !missing && updated.empty() && removed.empty();
  }
};

// Reads a bank, and then only what has changed in it. One thread at a time.
class BankScanner {
 public:
  // Relative to the bank.
  using Paths = std::set<std::string>;

  // Throws InputError if `root` is no directory or its settings are wrong.
  explicit BankScanner(const std::filesystem::path& root, const Overrides& overrides = {});
  // Starts with `settings` in force, so that a wrong settings file is only reported by Scan.
  BankScanner(const std::filesystem::path& root, Overrides overrides, Settings settings);
  BankScanner(BankScanner&&) noexcept;
  BankScanner& operator=(BankScanner&&) noexcept;
  ~BankScanner();

  // The settings in force.
  std::shared_ptr<const Settings> settings() const;

  // Looks at the whole bank. The first scan reports the settings and every problem.
  // It leaves the files in `busy` as they were. For `visit`, see ListBank.
  BankChanges Scan(const Paths& busy = {}, const DirectoryVisitor& visit = {});

  // Reads just these problem files again, whether or not they seem changed.
  BankChanges Reread(const Paths& files);

  const std::filesystem::path& root() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace levin
