// How quickly a bank of 10,000 problems is loaded and followed, and what that costs when idle.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <semaphore>
#include <string>
#include <thread>
#include <vector>

#include "bank/watcher.h"
#include "config/document/parse.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

constexpr int kBankSize = 10'000;

// Ten examples of reversing a list, in about 600 bytes.
std::string ReversalProblem(uint64_t seed) {
  Random random(seed);
  std::string text = "description: Reverse a list.\nexamples:\n";
  for (int example = 0; example < 10; ++example) {
    std::vector<size_t> list(random.Below(9));
    for (size_t& item : list) item = random.Below(100);
    text += fmt::format("  - {{input: [{}], output: [{}]}}\n", fmt::join(list, ", "),
                        fmt::join(list.rbegin(), list.rend(), ", "));
  }
  return text;
}

class LargeBank {
 public:
  LargeBank() {
    std::filesystem::create_directory(path_);
    while (size_ < kBankSize) AddProblem();
  }
  LargeBank(const LargeBank&) = delete;
  LargeBank& operator=(const LargeBank&) = delete;
  ~LargeBank() { std::filesystem::remove_all(path_); }

  void AddProblem() {
    ++size_;
    std::ofstream(path_ / fmt::format("p{}.yaml", size_)) << ReversalProblem(size_);
  }
  BankScanner Scanned() const {
    BankScanner scanner(path_);
    scanner.Scan();
    return scanner;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / fmt::format("levin-bank-benchmark-{}", getpid());
  int size_ = 0;
};

void ReadYaml(benchmark::State& state) {
  const std::string text = ReversalProblem(1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(ParseYaml(text));
}
BENCHMARK(ReadYaml)->Unit(benchmark::kMicrosecond);

void LoadLargeBank(benchmark::State& state) {
  const LargeBank bank;
  std::vector<BankScanner> loaded;
  while (state.KeepRunning()) loaded.push_back(bank.Scanned());
}
BENCHMARK(LoadLargeBank)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->Iterations(3);

// From opening a new file until the listener has its problem.
void NoticeNewFile(benchmark::State& state) {
  LargeBank bank;
  std::counting_semaphore<> noticed(0);
  const BankWatcher watcher(bank.Scanned(), [&](const BankChanges&) { noticed.release(); });
  const auto drop = [&] {
    bank.AddProblem();
    noticed.acquire();
  };
  drop();
  while (state.KeepRunning()) drop();
}
BENCHMARK(NoticeNewFile)->Unit(benchmark::kMillisecond)->Iterations(200);

void WatchIdleBank(benchmark::State& state) {
  constexpr std::chrono::seconds kSpell(30);
  const LargeBank bank;
  const BankWatcher watcher(bank.Scanned(), [](const BankChanges&) {});
  const std::clock_t start = std::clock();
  while (state.KeepRunning()) std::this_thread::sleep_for(kSpell);
  state.counters["cpu_percent"] =
      100.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kSpell.count();
}
BENCHMARK(WatchIdleBank)->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace levin
