#include "scheduler/engine/engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "bank/file_names.h"
#include "bank/store/store.h"
#include "bank/watcher.h"
#include "config/memory.h"
#include "interpreter/errors.h"
#include "scheduler/cluster/cluster.h"
#include "scheduler/engine/bank_state.h"
#include "scheduler/engine/parsed_file.h"
#include "scheduler/engine/time_limits.h"

namespace levin {
namespace {

using Clock = std::chrono::steady_clock;
using Mode = EngineOptions::Mode;

// News is committed at once, and mere effort now and then. Either way, commits are spaced so that
// they take only a small part of the time, however large the bank.
constexpr auto kProgressInterval = std::chrono::milliseconds(250);
constexpr int kRestPerCommit = 20;
constexpr auto kLongestRest = std::chrono::seconds(2);
// A daemon with so little news is not busy with a flood of files, and someone may be waiting.
constexpr size_t kFewEvents = 8;
// With nothing to commit, a daemon still looks this often at whether its store is there.
constexpr auto kStoreCheckInterval = std::chrono::seconds(1);
// How often the finished shares of long attempts are noted, in case of a kill.
constexpr auto kNoteInterval = std::chrono::milliseconds(500);

std::vector<Record> ReadImport(const std::optional<std::filesystem::path>& from) {
  if (!from) return {};
  auto store = StoreReader::Open(Location{*from, {}}.state_directory());
  if (!store) store = StoreReader::Open(*from);
  if (!store)
    throw InputError(fmt::format("--from: nothing has been learnt in {}", from->string()));
  Rows rows = store->Read();
  return TakeRecords(rows);
}

BankChanges ReadLoneProblem(const EngineOptions& options) {
  const std::filesystem::path& bank = options.location.bank;
  BankChanges read;
  read.settings = bank.empty() ? std::make_shared<Settings>(ParseSettings("", options.overrides))
                               : BankScanner(bank, options.overrides).settings();
  ProblemPtr problem = options.problem;
  if (!problem)
    problem = std::make_shared<Problem>(LoadProblem(options.problem_file, *read.settings));
  if (!problem->task) throw InputError(problem->error);
  read.updated.push_back(std::move(problem));
  return read;
}

}  // namespace

// Run's thread owns the bank's state and the store. Other threads leave it requests, and read what
// it has published.
class Engine::Owner {
 public:
  struct Request {
    BankChanges changes;
    std::optional<Decision> decision;
    std::promise<void> done;
  };

  explicit Owner(EngineOptions options);

  StopReason Run(const Listener& listener);

  std::future<void> Post(Request request) {
    std::future<void> done = request.done.get_future();
    Wake([&] { requests_.push_back(std::move(request)); });
    return done;
  }
  std::future<void> Reread(std::set<std::string> files) {
    assert(watcher_);
    const auto done = std::make_shared<std::promise<void>>();
    std::future<void> future = done->get_future();
    watcher_->Reread(std::move(files), [this, done] {
      Wake([&] { requests_.push_back({{}, {}, std::move(*done)}); });
    });
    return future;
  }
  void Stop() {
    Wake([&] { stop_requested_ = true; });
  }
  void SetPaused(bool paused) {
    pool_.SetPaused(paused);
    Post({});
  }

  std::shared_ptr<const Snapshot> snapshot() const {
    const std::lock_guard lock(mutex_);
    return snapshot_;
  }
  std::vector<Event> EventsSince(uint64_t since, size_t limit) const {
    const uint64_t published = snapshot()->last_event;
    if (since >= published || !reader_) return {};
    const std::lock_guard lock(reader_mutex_);
    return reader_->EventsSince(since, std::min<uint64_t>(limit, published - since));
  }

 private:
  BankChanges ReadBank(BankScanner& scanner) const;
  void CheckRoomForRemnants() const;
  void Wake(const std::function<void()>& change);
  std::function<void()> Waker() {
    return [this] { Wake([] {}); };
  }
  // Returns whether a stop was requested.
  bool TakeRequests();
  // Commits too. Throws InputError.
  void Decide(const Decision& decision);
  void ConfigurePool();
  // When the next commit is due, if there is anything to commit.
  std::optional<Clock::time_point> NextCommit() const;
  void Sleep();
  void Commit(StoreWriter::Outlives outlives = StoreWriter::Outlives::kProcess);
  void Notify(const Listener& listener);

  const EngineOptions options_;

  mutable std::mutex mutex_;  // Guards the rest of this group.
  std::condition_variable woken_;
  bool awake_ = false;
  bool stop_requested_ = false;
  std::vector<Request> requests_;
  std::shared_ptr<const Snapshot> snapshot_;

  std::optional<StoreWriter> writer_;
  mutable std::mutex reader_mutex_;
  std::unique_ptr<StoreReader> reader_;
  Clock::time_point last_commit_;
  Clock::duration commit_took_ = {};
  // Committed, and not yet told to the listener.
  std::optional<std::vector<Event>> untold_;
  std::vector<std::promise<void>> awaiting_commit_;
  // For the watcher's thread.
  std::atomic<uint64_t> remnant_bytes_ = 0;

  Cluster cluster_ = Cluster::Take();
  Pool pool_{cluster_.size(), options_.mode == Mode::kServe, Waker()};
  TimeLimits limits_{options_.time, options_.cpu_time, pool_};
  std::optional<BankState> state_;
  std::optional<BankWatcher> watcher_;
  std::stop_callback<std::function<void()>> on_stop_{options_.stop, [this] { Stop(); }};
};

Engine::Owner::Owner(EngineOptions options) : options_(std::move(options)) {
  const Location& location = options_.location;
  const std::vector<Record> imported = ReadImport(options_.from);
  if (options_.mode == Mode::kSolve) {
    const BankChanges problem = ReadLoneProblem(options_);
    Rows stored;
    if (!location.bank.empty() || !location.state.empty()) {
      if (const auto store = OpenStore(location)) {
        stored.learned = store->Read().learned;
      }
    }
    state_.emplace(options_, pool_, Waker(), std::move(stored), 0, problem, imported);
  } else {
    BankScanner scanner(location.bank, options_.overrides);
    // A store inside a bank goes away with it for a while. But if another bank takes its place, the
    // results would be kept where no query finds them.
    writer_.emplace(location.state_directory(),
                    [bank = location.bank] { return !ListBank(bank, {}).has_files(); });
    reader_ = OpenStore(location);
    scanner.UseCache(
        std::make_unique<ParsedFile>(location.state_directory(), ParsedFile::Access::kWrite));
    // This may be the mount point of a disk that is not there yet.
    if (!location.state.empty() && reader_->KnowsProblems()) scanner.ExpectFiles();
    const BankChanges bank = ReadBank(scanner);
    state_.emplace(options_, pool_, Waker(), reader_->Read(), reader_->LastEvent(), bank, imported);
    if (options_.mode != Mode::kAmend) CheckRoomForRemnants();
    if (options_.mode == Mode::kServe) {
      remnant_bytes_ = state_->remnants().bytes();
      scanner.Reserve([this] { return remnant_bytes_.load(); });
      watcher_.emplace(std::move(scanner),
                       [this](BankChanges changes) { Post({std::move(changes), {}, {}}); });
    }
  }
  Commit();
}

BankChanges Engine::Owner::ReadBank(BankScanner& scanner) const {
  BankChanges bank = scanner.Scan(
      {}, {}, [this] { return limits_.MayReadOn() && !options_.stop.stop_requested(); });
  if (bank.coverage && bank.coverage->full) {
    throw InputError(fmt::format(
        "the bank does not fit in `memory`: {} MiB has room for {} of its {} problems; raise it",
        scanner.settings()->memory >> 20, bank.updated.size(),
        bank.updated.size() + bank.coverage->unread));
  }
  return bank;
}

void Engine::Owner::CheckRoomForRemnants() const {
  // A daemon can overfill its bank a little, and must still start again.
  const uint64_t memory = state_->settings().memory;
  if (state_->bank_bytes() <= MaxBankBytes(memory) / 4 * 5) return;
  throw InputError(
      fmt::format("the bank and what was learnt from {} deleted or edited problems do not fit in "
                  "`memory`, {} MiB; raise it, or use `levin forget`",
                  state_->remnants().count(), memory >> 20));
}

StopReason Engine::Owner::Run(const Listener& listener) {
  ConfigurePool();
  Clock::time_point next_note = Clock::now() + kNoteInterval;
  std::unique_ptr<Relay> relay = cluster_.StartRelay(pool_);
  StopReason reason = StopReason::kRequested;
  while (!TakeRequests() && options_.mode != Mode::kAmend) {
    const bool more = state_->Advance();
    if (state_->idle() && options_.mode != Mode::kServe) {
      reason = StopReason::kNothingToGain;
      break;
    }
    if (limits_.IsUp()) {
      reason = StopReason::kTime;
      break;
    }
    if (Clock::now() >= next_note) {
      state_->NoteBarrenShares();
      next_note = Clock::now() + kNoteInterval;
    }
    if (Clock::now() >= NextCommit().value_or(Clock::time_point::max())) Commit();
    Notify(listener);
    if (!more) Sleep();
  }
  pool_.Stop();
  relay.reset();
  state_->Drain();
  Commit();
  Notify(listener);
  return reason;
}

void Engine::Owner::Wake(const std::function<void()>& change) {
  {
    const std::lock_guard lock(mutex_);
    change();
    awake_ = true;
  }
  woken_.notify_one();
}

bool Engine::Owner::TakeRequests() {
  std::unique_lock lock(mutex_);
  awake_ = false;
  if (stop_requested_) return true;
  std::vector<Request> requests = std::exchange(requests_, {});
  lock.unlock();
  for (Request& request : requests) {
    try {
      request.decision ? Decide(*request.decision) : state_->Apply(request.changes);
      awaiting_commit_.push_back(std::move(request.done));
    } catch (const InputError&) {
      if (!request.decision) throw;
      request.done.set_exception(std::current_exception());
    }
    remnant_bytes_ = state_->remnants().bytes();
    ConfigurePool();
  }
  return false;
}

void Engine::Owner::Decide(const Decision& decision) {
  const std::string& word = decision.word;
  const bool forgets = decision.kind == Decision::Kind::kForget;
  if (forgets && FaultInId(word).empty() && !FilesWithId(options_.location.bank, word).empty()) {
    throw InputError(fmt::format("cannot forget {} while its file is there", word));
  }
  bool known = state_->Decide(decision);
  if (forgets && !known) {
    const std::lock_guard lock(reader_mutex_);
    known = reader_->Mentions(word);
  }
  Commit(StoreWriter::Outlives::kPowerCut);
  if (forgets) ParsedFile::Delete(options_.location.state_directory());
  if (forgets && !writer_->Scrub()) {
    throw InputError("another program is reading the store, so traces may remain; try again");
  }
  if (!known) throw InputError(fmt::format("nothing is known of \"{}\"", word));
}

void Engine::Owner::ConfigurePool() {
  const Settings& settings = state_->settings();
  pool_.Configure(cluster_.OwnThreads(settings.threads), settings.memory, state_->bank_bytes());
}

std::optional<Clock::time_point> Engine::Owner::NextCommit() const {
  const auto rest = std::min<Clock::duration>(commit_took_ * kRestPerCommit, kLongestRest);
  if (state_->has_news()) {
    const bool awaited = options_.mode == Mode::kServe && state_->new_events() <= kFewEvents;
    return last_commit_ + (awaited ? commit_took_ : rest);
  }
  if (!state_->has_progress()) return std::nullopt;
  return last_commit_ + std::max<Clock::duration>(rest, kProgressInterval);
}

void Engine::Owner::Sleep() {
  const Clock::time_point until =
      std::min(limits_.NextLook(state_->settings().threads),
               NextCommit().value_or(Clock::now() + kStoreCheckInterval));
  std::unique_lock lock(mutex_);
  if (woken_.wait_until(lock, until, [&] { return awake_; })) return;
  lock.unlock();
  if (writer_) writer_->CheckFiles();
}

void Engine::Owner::Commit(StoreWriter::Outlives outlives) {
  const Clock::time_point start = Clock::now();
  BankState::Batch batch = state_->TakeBatch();
  RunState& run = batch.rows.run;
  run.primitives = options_.overrides.primitives.value_or("");
  run.memory = options_.overrides.memory.value_or(0);
  batch.snapshot->paused = run.paused = pool_.paused();
  batch.snapshot->workers = run.workers =
      cluster_.Workers(state_->settings().threads, pool_.PartsFinished());
  if (writer_) writer_->Commit(batch.rows, batch.events, outlives);

  limits_.ReserveFor(batch.snapshot->problems.size());
  std::shared_ptr<const Snapshot> published = std::move(batch.snapshot);
  {
    const std::lock_guard lock(mutex_);
    snapshot_.swap(published);
  }
  if (!untold_) untold_.emplace();
  std::ranges::move(batch.events, std::back_inserter(*untold_));
  last_commit_ = Clock::now();
  commit_took_ = last_commit_ - start;
}

void Engine::Owner::Notify(const Listener& listener) {
  if (!untold_) return;
  const std::shared_ptr<const Snapshot> latest = snapshot();
  if (listener) listener(*latest, *untold_);
  untold_.reset();
  if (state_->has_news()) return;
  for (std::promise<void>& done : std::exchange(awaiting_commit_, {})) done.set_value();
}

Engine::Engine(EngineOptions options) : owner_(std::make_unique<Owner>(std::move(options))) {}
Engine::~Engine() = default;

StopReason Engine::Run(const Listener& listener) { return owner_->Run(listener); }
void Engine::Stop() { owner_->Stop(); }
void Engine::Pause() { owner_->SetPaused(true); }
void Engine::Resume() { owner_->SetPaused(false); }

std::future<void> Engine::Submit(ProblemPtr problem) {
  BankChanges changes;
  changes.updated.push_back(std::move(problem));
  return owner_->Post({std::move(changes), {}, {}});
}

std::future<void> Engine::Reread(std::set<std::string> files) {
  return owner_->Reread(std::move(files));
}

std::future<void> Engine::Decide(Decision decision) {
  return owner_->Post({{}, std::move(decision), {}});
}

std::shared_ptr<const Snapshot> Engine::snapshot() const { return owner_->snapshot(); }

std::vector<Event> Engine::EventsSince(uint64_t since, size_t limit) const {
  return owner_->EventsSince(since, limit);
}

}  // namespace levin
