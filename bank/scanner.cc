#include "bank/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "bank/file_names.h"
#include "bank/parallel.h"
#include "bank/problem_reader.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

// A hash of the settings that bear on what any file means.
uint64_t ContextOf(const Settings& settings) {
  uint64_t hash = settings.scope.observer() == nullptr ? 0 : settings.scope.observer()->id();
  for (const auto& [name, text] : settings.scope.types())
    hash = Mix(Mix(hash, HashBytes(name)), HashBytes(text));
  return hash;
}

// Whether the rest of the settings could change what the file means.
bool DependsOnSettings(const Problem& problem) { return !problem.task || problem.task->sketch; }

bool SameSettings(const Settings& a, const Settings& b) {
  return a.language_hash == b.language_hash && ContextOf(a) == ContextOf(b) &&
         a.sweeps == b.sweeps && a.threads == b.threads && a.memory == b.memory;
}

bool SameProblem(const Problem& a, const Problem& b) {
  return a.revision == b.revision && a.file == b.file && a.error == b.error &&
         (!a.task || !b.task || (a.task->type == b.task->type && a.task->sketch == b.task->sketch));
}

uint64_t CacheKey(std::string_view path, const Stamp& stamp) {
  return Mix(HashBytes(path), Hash(stamp));
}

}  // namespace

class BankScanner::Impl {
 public:
  Impl(std::filesystem::path root, Overrides overrides, Settings settings, bool may_fill)
      : root_(std::move(root)),
        overrides_(std::move(overrides)),
        may_fill_(may_fill),
        settings_(std::make_shared<const Settings>(std::move(settings))) {
    coverage_.directory = RootIdentity().value_or(FileIdentity());
  }

  const std::filesystem::path& root() const { return root_; }
  std::shared_ptr<const Settings> settings() const { return settings_; }
  bool has_more() const { return has_more_; }
  void ExpectFiles() { coverage_.directory = {}; }
  void UseCache(std::unique_ptr<ProblemCache> cache) { cache_ = std::move(cache); }
  void Reserve(std::function<uint64_t()> bytes) { reserved_ = std::move(bytes); }

  BankChanges Scan(const Paths& busy, const DirectoryVisitor& visit, const Patience& patience) {
    BankChanges changes;
    if (!reported_coverage_) changes.settings = settings_;
    const std::optional<FileIdentity> identity = RootIdentity();
    Listing listing = ListBank(root_, visit);
    const auto waiting = std::exchange(unread_, {});
    coverage_.missing = HasVanished(listing, identity);
    if (!coverage_.missing) {
      coverage_.directory = *identity;
      coverage_.unreadable = std::move(listing.unreadable);
      if (std::ranges::none_of(busy, IsSettingsFile)) UpdateSettings(listing.settings, changes);
      NoteFiles(listing.problems, busy);
    }
    if (cache_ && !reported_coverage_) changes_since_save_ = cached_ = cache_->Open(CacheContext());
    if (unread_ != waiting || reserved_() < reserved_when_stalled_) stalled_ = false;
    Finish(changes, patience);
    return changes;
  }

  BankChanges Reread(Paths paths, const Patience& patience) {
    if (coverage_.missing || RootIdentity() != coverage_.directory) return Scan({}, {}, patience);
    // A file that shares its id with one of these may be gone, renamed to it.
    for (const std::string& path : Paths(paths)) {
      for (const auto* other : FilesWithStem(WithoutExtension(path))) paths.insert(other->first);
    }
    for (const std::string& path : paths) {
      const auto known = files_.find(path);
      if (known != files_.end()) known->second.stamp.reset();
      unread_.erase(path);
      std::error_code error;
      if (const std::optional<Stamp> stamp = StampOf(root_ / path); stamp && stamp->is_file) {
        unread_[path] = *stamp;
      } else if (known != files_.end() && status_known(status(root_ / path, error))) {
        Drop(known);
      }
      stalled_ = false;
    }
    BankChanges changes;
    Finish(changes, patience);
    return changes;
  }

 private:
  struct File {
    // Empty if the file must be read again.
    std::optional<Stamp> stamp;
    // Never null.
    ProblemPtr problem;
    uint64_t footprint = 0;
    // The last scan that listed it.
    uint64_t scan = 0;
    bool is_cached = false;
    // Whether it may mean something else by now, though its bytes are the same.
    bool is_outdated = false;
  };
  using Files = std::map<std::string, File, std::less<>>;
  using Unread = std::map<std::string, Stamp>;

  std::optional<FileIdentity> RootIdentity() const {
    const std::optional<Stamp> stamp = StampOf(root_);
    return stamp && stamp->is_directory ? std::optional(stamp->identity) : std::nullopt;
  }

  // An unmounted disk leaves a directory behind, but another one, with nothing in it.
  bool HasVanished(const Listing& listing, const std::optional<FileIdentity>& identity) const {
    if (!identity || identity != RootIdentity() || listing.unreadable.contains("")) return true;
    return identity != coverage_.directory && !listing.has_files();
  }

  bool Fits(uint64_t footprint, const Settings& settings) const {
    return !may_fill_ || footprint + reserved_() <= MaxBankBytes(settings.memory);
  }

  void UpdateSettings(const std::vector<ListedFile>& files, BankChanges& changes) {
    if (files == settings_files_) return;
    settings_files_ = files;
    if (std::ranges::any_of(files, IsFresh, &ListedFile::stamp)) settings_files_.reset();
    std::string error;
    try {
      Settings settings = LoadSettings(root_, overrides_);
      if (!Fits(footprint_, settings))
        throw InputError("the bank does not fit in the new `memory`");
      if (!SameSettings(settings, *settings_)) {
        const bool bears_on_all = ContextOf(settings) != ContextOf(*settings_);
        changes.settings = settings_ = std::make_shared<const Settings>(std::move(settings));
        stalled_ = false;
        if (cache_) cache_->Close();
        for (auto& [path, file] : files_) {
          file.is_outdated |= bears_on_all || DependsOnSettings(*file.problem);
          if (file.is_outdated) file.stamp.reset();
        }
      }
    } catch (const InputError& broken) {
      error = broken.what();
    }
    if (error != settings_error_) changes.settings_error = settings_error_ = error;
  }

  // Queues the files that have changed, and drops those that are known to have gone.
  void NoteFiles(const std::vector<ListedFile>& listed, const Paths& busy) {
    ++scan_;
    for (const auto& [path, stamp] : listed) {
      if (busy.contains(path)) continue;
      const auto known = files_.find(path);
      if (known != files_.end()) known->second.scan = scan_;
      if (known == files_.end() || known->second.stamp != stamp) unread_.emplace(path, stamp);
    }
    for (auto next = files_.begin(); next != files_.end();) {
      const auto file = next++;
      const auto hides = [&](const auto& folder) {
        return file->first.starts_with(folder.first + '/');
      };
      if (file->second.scan != scan_ && !busy.contains(file->first) &&
          std::ranges::none_of(coverage_.unreadable, hides)) {
        Drop(file);
      }
    }
  }

  void Drop(Files::iterator file) {
    touched_.emplace(WithoutExtension(file->first));
    footprint_ -= file->second.footprint;
    ++changes_since_save_;
    files_.erase(file);
    stalled_ = false;
  }

  // Several threads may call this at once.
  File Read(const std::string& path, const Stamp& stamp) const {
    const size_t limit = MaxInputBytes(settings_->memory);
    File file{IsFresh(stamp) ? std::nullopt : std::optional(stamp), nullptr, 0, scan_};
    if (cache_) file.problem = cache_->Find(CacheKey(path, stamp));
    file.is_cached = file.problem != nullptr;
    try {
      if (!file.is_cached) file.problem = Parse(path, ReadFile(root_ / path, limit));
    } catch (const LineError& error) {
      file.problem = std::make_shared<const Problem>(InvalidProblem(path, error));
      // Any other fault may pass without a change to the file.
      if (std::cmp_less_equal(stamp.size, limit)) file.stamp.reset();
    }
    file.footprint = FootprintOf(*file.problem);
    return file;
  }

  ProblemPtr Parse(const std::string& path, std::string_view bytes) const {
    const auto old = files_.find(path);
    if (old != files_.end() && !old->second.is_outdated && old->second.problem->task &&
        old->second.problem->revision == RevisionOf(bytes)) {
      return old->second.problem;
    }
    return std::make_shared<const Problem>(ParseProblem(bytes, path, settings_->scope));
  }

  uint64_t CacheContext() const {
    return Mix(ContextOf(*settings_), MaxInputBytes(settings_->memory));
  }

  // Saving takes time in step with the bank, so it waits until the changes have too.
  void UpdateCache() {
    constexpr size_t kFilesPerChange = 20;
    cache_->Close();
    if (coverage_.missing || changes_since_save_ * kFilesPerChange <= files_.size()) return;
    changes_since_save_ = 0;
    std::vector<ProblemCache::Item> items;
    for (const auto& [path, file] : files_) {
      if (file.stamp && !DependsOnSettings(*file.problem))
        items.push_back({CacheKey(path, *file.stamp), file.problem.get()});
    }
    cache_->Save(CacheContext(), items);
  }

  // Takes in a file that has been read, unless there is no room. Its old contents go either way.
  void Admit(Unread::iterator unread, File file) {
    const std::string& path = unread->first;
    const bool was_stalled = stalled_;
    auto place = files_.lower_bound(path);
    if (place != files_.end() && place->first == path) Drop(place++);
    const bool fits = Fits(footprint_ + file.footprint, *settings_);
    stalled_ = was_stalled || !fits;
    if (!fits) {
      reserved_when_stalled_ = reserved_();
      return;
    }
    footprint_ += file.footprint;
    file.is_cached ? --changes_since_save_ : ++changes_since_save_;
    touched_.emplace(WithoutExtension(path));
    files_.emplace_hint(place, path, std::move(file));
    unread_.erase(unread);
  }

  // Takes from the front of `line` about as many bytes as one file may have. While stalled,
  // it passes over new files.
  std::vector<Unread::iterator> TakeBatch(std::span<const Unread::iterator>& line) const {
    constexpr size_t kMostBatchBytes = size_t{512} << 10;
    const size_t limit = MaxInputBytes(settings_->memory);
    std::vector<Unread::iterator> batch;
    for (size_t bytes = 0; !line.empty(); line = line.subspan(1)) {
      const auto& [path, stamp] = *line.front();
      if (stalled_ && !files_.contains(path)) continue;
      if (std::cmp_less_equal(stamp.size, limit)) bytes += stamp.size;
      if (!batch.empty() && bytes > std::min(limit, kMostBatchBytes)) break;
      batch.push_back(line.front());
    }
    return batch;
  }

  // Files of like size stay in order of path, which is far kinder to the maps.
  std::vector<Unread::iterator> SmallestFirst() {
    std::map<uint64_t, std::vector<Unread::iterator>> by_size;
    for (auto it = unread_.begin(); it != unread_.end(); ++it) {
      by_size[std::bit_width(static_cast<uint64_t>(it->second.size)) / 2].push_back(it);
    }
    std::vector<Unread::iterator> sorted;
    for (const auto& [size, files] : by_size)
      sorted.insert(sorted.end(), files.begin(), files.end());
    return sorted;
  }

  void ReadQueued(const Patience& patience) {
    const std::vector<Unread::iterator> sorted = SmallestFirst();
    std::span<const Unread::iterator> line = sorted;
    do {
      const std::vector<Unread::iterator> batch = TakeBatch(line);
      std::vector<File> read(batch.size());
      ForEachInParallel(batch.size(), settings_->threads,
                        [&](size_t i) { read[i] = Read(batch[i]->first, batch[i]->second); });
      for (size_t i = 0; i < batch.size(); ++i) Admit(batch[i], std::move(read[i]));
      if (!batch.empty()) ReturnFreedMemoryIfNear(settings_->memory);
    } while (!line.empty() && (!patience || patience()));
    has_more_ = !line.empty();
    coverage_.full = stalled_ || (coverage_.full && has_more_);
    coverage_.unread = std::ranges::count_if(
        unread_, [&](const Unread::value_type& file) { return !files_.contains(file.first); });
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

  // Reads queued files and reports the problems that turn out to differ.
  void Finish(BankChanges& changes, const Patience& patience) {
    ReadQueued(patience);
    // A run that is too short to read the bank leaves the next one less to read.
    if (cache_ && (!has_more_ || (!reported_coverage_ && files_.size() > cached_))) UpdateCache();
    if (reported_coverage_ != coverage_) changes.coverage = reported_coverage_ = coverage_;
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
  const bool may_fill_;
  std::shared_ptr<const Settings> settings_;
  // Empty if the settings must be read again.
  std::optional<std::vector<ListedFile>> settings_files_;
  std::string settings_error_;
  Coverage coverage_;
  std::optional<Coverage> reported_coverage_;
  uint64_t scan_ = 0;
  Files files_;
  std::unique_ptr<ProblemCache> cache_;
  size_t cached_ = 0;
  // Each problem in the cache counts as deleted until its file is found.
  size_t changes_since_save_ = 0;
  uint64_t footprint_ = 0;
  std::function<uint64_t()> reserved_ = [] { return 0; };
  // By stem: a path without its extension, which is the id unless it is not UTF-8.
  absl::flat_hash_map<std::string, ProblemPtr> reported_;

  // The work that Finish has to do.
  Unread unread_;
  std::set<std::string> touched_;
  bool has_more_ = false;
  // Whether a file has found no room, and nothing has changed since.
  bool stalled_ = false;
  uint64_t reserved_when_stalled_ = 0;
};

BankScanner::BankScanner(const std::filesystem::path& root, const Overrides& overrides)
    : impl_(std::make_unique<Impl>(root, overrides, LoadSettings(root, overrides), true)) {}
BankScanner::BankScanner(const std::filesystem::path& root, Overrides overrides, Settings settings)
    : impl_(std::make_unique<Impl>(root, std::move(overrides), std::move(settings), false)) {}
BankScanner::BankScanner(BankScanner&&) noexcept = default;
BankScanner& BankScanner::operator=(BankScanner&&) noexcept = default;
BankScanner::~BankScanner() = default;

const std::filesystem::path& BankScanner::root() const { return impl_->root(); }

std::shared_ptr<const Settings> BankScanner::settings() const { return impl_->settings(); }

void BankScanner::ExpectFiles() { impl_->ExpectFiles(); }

void BankScanner::UseCache(std::unique_ptr<ProblemCache> cache) {
  impl_->UseCache(std::move(cache));
}

void BankScanner::Reserve(std::function<uint64_t()> bytes) { impl_->Reserve(std::move(bytes)); }

BankChanges BankScanner::Scan(const Paths& busy, const DirectoryVisitor& visit,
                              const Patience& patience) {
  return impl_->Scan(busy, visit, patience);
}

BankChanges BankScanner::Reread(const Paths& files, const Patience& patience) {
  return impl_->Reread(files, patience);
}

bool BankScanner::has_more() const { return impl_->has_more(); }

}  // namespace levin
