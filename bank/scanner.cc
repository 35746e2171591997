#include "bank/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "bank/file_names.h"
#include "bank/problem_reader.h"
#include "config/text.h"

namespace levin {
namespace {

bool SameSettings(const Settings& a, const Settings& b) {
  return a.language_hash == b.language_hash && a.sweeps == b.sweeps && a.threads == b.threads &&
         a.memory == b.memory;
}

bool SameProblem(const Problem& a, const Problem& b) {
  return a.revision == b.revision && a.file == b.file && a.error == b.error &&
         (!a.task || !b.task || a.task->sketch == b.task->sketch);
}

// Whether other definitions could change what the file means.
bool DependsOnScope(const Problem& problem) { return !problem.task || problem.task->sketch; }

// Calls work(0) to work(count - 1), on several threads if there are enough to be worth it.
void ForEachIndex(size_t count, int threads, const std::function<void(size_t)>& work) {
  constexpr size_t kFilesPerThread = 200;
  constexpr int kMostThreads = 8;
  std::atomic<size_t> next = 0;
  const auto run = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  for (int i = 1; i < std::min(threads, kMostThreads) && i * kFilesPerThread < count; ++i) {
    helpers.push_back(std::async(std::launch::async, run));
  }
  run();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace

class BankScanner::Impl {
 public:
  Impl(std::filesystem::path root, Overrides overrides, Settings settings)
      : root_(std::move(root)),
        overrides_(std::move(overrides)),
        settings_(std::make_shared<const Settings>(std::move(settings))),
        identity_(RootIdentity()) {}

  const std::filesystem::path& root() const { return root_; }
  std::shared_ptr<const Settings> settings() const { return settings_; }

  BankChanges Scan(const Paths& busy, const DirectoryVisitor& visit) {
    BankChanges changes;
    if (!std::exchange(scanned_, true)) changes.settings = settings_;
    const Identity identity = RootIdentity();
    const Listing listing = ListBank(root_, visit);
    const bool missing = HasVanished(listing, identity);
    if (std::exchange(missing_, missing) != missing) changes.missing = missing;
    if (missing) return changes;
    identity_ = identity;

    if (std::ranges::none_of(busy, IsSettingsFile)) UpdateSettings(listing.settings, changes);
    ++scan_;
    for (const auto& [path, stamp] : listing.problems) {
      if (busy.contains(path)) continue;
      File& file = files_[path];
      file.scan = scan_;
      if (file.stamp != stamp) Queue(path, file, stamp);
    }
    std::erase_if(files_, [&](const auto& entry) {
      const std::string& path = entry.first;
      const auto hides = [&](const std::string& folder) { return path.starts_with(folder + '/'); };
      const bool gone = entry.second.scan != scan_ && !busy.contains(path) &&
                        std::ranges::none_of(listing.unreadable, hides);
      if (gone) touched_.emplace(WithoutExtension(path));
      return gone;
    });
    Finish(changes);
    return changes;
  }

  BankChanges Reread(Paths paths) {
    if (missing_ || RootIdentity() != identity_) return Scan({}, {});
    // A file that shares its id with one of these may be gone, renamed to it.
    for (const std::string& path : Paths(paths)) {
      for (const auto* other : FilesWithStem(WithoutExtension(path))) paths.insert(other->first);
    }
    for (const std::string& path : paths) {
      if (const std::optional<Stamp> stamp = StampOf(root_ / path); stamp && stamp->is_file) {
        Queue(path, files_[path], *stamp);
      } else if (files_.erase(path) > 0) {
        touched_.emplace(WithoutExtension(path));
      }
    }
    BankChanges changes;
    Finish(changes);
    return changes;
  }

 private:
  using Identity = std::optional<std::pair<uint64_t, uint64_t>>;

  struct File {
    // Empty if the file must be read again.
    std::optional<Stamp> stamp;
    ProblemPtr problem;
    // The last scan that listed it.
    uint64_t scan = 0;
  };
  using Files = std::map<std::string, File, std::less<>>;

  Identity RootIdentity() const {
    const std::optional<Stamp> stamp = StampOf(root_);
    return stamp && stamp->is_directory ? Identity(stamp->identity) : std::nullopt;
  }

  // An unmounted disk leaves a directory behind, but another one, with nothing in it.
  bool HasVanished(const Listing& listing, const Identity& identity) const {
    if (!identity || identity != RootIdentity()) return true;
    if (std::ranges::any_of(listing.unreadable, &std::string::empty)) return true;
    return identity != identity_ && listing.problems.empty() && listing.settings.empty();
  }

  void UpdateSettings(const std::vector<ListedFile>& files, BankChanges& changes) {
    if (files == settings_files_) return;
    settings_files_ = files;
    if (std::ranges::any_of(files, IsFresh, &ListedFile::stamp)) settings_files_.reset();
    std::string error;
    try {
      Settings settings = LoadSettings(root_, overrides_);
      if (settings.language_hash != settings_->language_hash) ForgetScope();
      if (!SameSettings(settings, *settings_)) {
        changes.settings = settings_ = std::make_shared<const Settings>(std::move(settings));
      }
    } catch (const InputError& broken) {
      error = broken.what();
    }
    if (error != settings_error_) changes.settings_error = settings_error_ = error;
  }

  void ForgetScope() {
    for (auto& [path, file] : files_) {
      if (DependsOnScope(*file.problem)) file.stamp.reset();
    }
  }

  void Queue(const std::string& path, File& file, const Stamp& stamp) {
    file.stamp = IsFresh(stamp) ? std::nullopt : std::optional(stamp);
    unread_.emplace_back(path, &file);
    touched_.emplace(WithoutExtension(path));
  }

  void Read(const std::string& path, File& file) const {
    try {
      const std::string bytes = ReadFile(root_ / path);
      if (file.problem && !DependsOnScope(*file.problem) &&
          file.problem->revision == RevisionOf(bytes)) {
        return;
      }
      file.problem = std::make_shared<const Problem>(ParseProblem(bytes, path, settings_->scope));
    } catch (const LineError& error) {
      file.problem = std::make_shared<const Problem>(InvalidProblem(path, error));
      // The fault may pass without a change to the file.
      file.stamp.reset();
    }
  }

  std::vector<const Files::value_type*> FilesWithStem(std::string_view stem) const {
    const std::string prefix = fmt::format("{}.", stem);
    std::vector<const Files::value_type*> found;
    for (auto it = files_.lower_bound(prefix); it != files_.end(); ++it) {
      if (!it->first.starts_with(prefix)) break;
      if (WithoutExtension(it->first) == stem) found.push_back(&*it);
    }
    return found;
  }

  // Null if there is none.
  ProblemPtr ProblemWithStem(std::string_view stem) const {
    const auto files = FilesWithStem(stem);
    if (files.empty()) return nullptr;
    if (files.size() == 1) return files[0]->second.problem;
    return std::make_shared<const Problem>(ClashingProblem(files[0]->first, files[1]->first));
  }

  // Reads the queued files and reports the problems that turn out to differ.
  void Finish(BankChanges& changes) {
    const auto unread = std::exchange(unread_, {});
    ForEachIndex(unread.size(), settings_->threads,
                 [&](size_t i) { Read(unread[i].first, *unread[i].second); });
    for (const std::string& stem : std::exchange(touched_, {})) {
      const ProblemPtr problem = ProblemWithStem(stem);
      const ProblemPtr old = std::exchange(reported_[stem], problem);
      if (!problem) {
        reported_.erase(stem);
        if (old) changes.removed.push_back(old->id);
      } else if (!old || !SameProblem(*old, *problem)) {
        changes.updated.push_back(problem);
      }
    }
  }

  const std::filesystem::path root_;
  const Overrides overrides_;
  std::shared_ptr<const Settings> settings_;
  // Empty if the settings must be read again.
  std::optional<std::vector<ListedFile>> settings_files_;
  std::string settings_error_;
  Identity identity_;
  bool missing_ = false;
  bool scanned_ = false;
  uint64_t scan_ = 0;
  Files files_;
  // By stem: a path without its extension, which is the id unless it is not UTF-8.
  absl::flat_hash_map<std::string, ProblemPtr> reported_;

  // The work that Finish has to do.
  std::vector<std::pair<std::string, File*>> unread_;
  std::set<std::string> touched_;
};

BankScanner::BankScanner(const std::filesystem::path& root, const Overrides& overrides)
    : BankScanner(root, overrides, LoadSettings(root, overrides)) {}
BankScanner::BankScanner(const std::filesystem::path& root, Overrides overrides, Settings settings)
    : impl_(std::make_unique<Impl>(root, std::move(overrides), std::move(settings))) {}
BankScanner::BankScanner(BankScanner&&) noexcept = default;
BankScanner& BankScanner::operator=(BankScanner&&) noexcept = default;
BankScanner::~BankScanner() = default;

const std::filesystem::path& BankScanner::root() const { return impl_->root(); }

std::shared_ptr<const Settings> BankScanner::settings() const { return impl_->settings(); }

BankChanges BankScanner::Scan(const Paths& busy, const DirectoryVisitor& visit) {
  return impl_->Scan(busy, visit);
}

BankChanges BankScanner::Reread(const Paths& files) { return impl_->Reread(files); }

}  // namespace levin
