#include "bank/scanner.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

#include "bank/watcher.h"
#include "interpreter/hash.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

using std::filesystem::create_directory;
using std::filesystem::create_symlink;
using std::filesystem::remove_all;
using std::filesystem::rename;

std::string Mapping(size_t output) {
  return fmt::format("examples:\n- {{input: 1, output: {}}}\n", output);
}

// "+id" for a valid problem, "!id" for an invalid one and "-id" for one that is gone.
std::string Summary(const BankChanges& changes) {
  std::vector<std::string> words;
  if (changes.coverage && changes.coverage->missing) words.emplace_back("missing");
  if (changes.settings) words.emplace_back("settings");
  if (changes.settings_error)
    words.emplace_back(changes.settings_error->empty() ? "mended" : "broken");
  for (const auto& problem : changes.updated)
    words.push_back((problem->task ? '+' : '!') + problem->id);
  for (const std::string& id : changes.removed) words.push_back('-' + id);
  return fmt::to_string(fmt::join(words, " "));
}

TEST(Scanner, FindsProblemsAndNothingElse) {
  test::TempBank bank({{"wrong.json", "["}, {"levin.yaml", ""}});
  for (const char* name : {"a b é.YAML", "sub/c.yml", "odd.yaml/d.yaml", "caf\xe9.yaml", "e.yaml~",
                           ".e.yaml", "e.yaml.bak", ".git/e.yaml", "sub/levin.yaml", "yaml"}) {
    bank.Write(name, Mapping(1));
  }
  const test::TempBank outside({{"f.yaml", Mapping(1)}});
  ASSERT_EQ(mkfifo(bank.PathOf("pipe.yaml").c_str(), 0600), 0);
  create_symlink(outside.path(), bank.PathOf("linked"));
  create_symlink("sub", bank.PathOf("alias"));
  create_symlink("..", bank.PathOf("sub/up"));
  create_symlink("loop.yaml", bank.PathOf("loop.yaml"));
  EXPECT_EQ(Summary(BankScanner(bank.path()).Scan()),
            "settings +a b é +caf\\xe9 +linked/f +odd.yaml/d +sub/c !wrong");
}

TEST(Scanner, DoesNotFollowALinkAboveTheBank) {
  const test::TempBank parent({{"bank/a.yaml", Mapping(1)}, {"stranger.yaml", Mapping(1)}});
  create_symlink("..", parent.PathOf("bank/up"));
  EXPECT_EQ(Summary(BankScanner(parent.PathOf("bank")).Scan()), "settings +a");
}

TEST(Scanner, ReportsOnlyWhatChanged) {
  test::TempBank bank({{"a.yaml", Mapping(1)}, {"b.yaml", Mapping(1)}, {"c.yaml", Mapping(1)}});
  BankScanner scanner(bank.path());
  scanner.Scan();
  bank.Write("a.yaml", Mapping(2));
  bank.Write("b.yaml", Mapping(1));
  rename(bank.PathOf("c.yaml"), bank.PathOf("d.yaml"));
  EXPECT_EQ(Summary(scanner.Scan({"a.yaml"})), "+d -c");
  EXPECT_EQ(Summary(scanner.Scan()), "+a");
  EXPECT_TRUE(scanner.Scan().empty());
}

TEST(Scanner, ReadsTheSmallestFirstAndLosesNothingWhenInterrupted) {
  const std::string padding = std::string(40'000, '#') + '\n';
  test::TempBank bank({{"a.yaml", Mapping(1)}, {"levin.yaml", "memory: 64M"}});
  BankScanner scanner(bank.path());
  scanner.Scan();
  for (const char* name : {"a.yaml", "b.yaml", "c.yaml"}) bank.Write(name, padding + Mapping(2));
  const auto impatient = [] { return false; };
  EXPECT_EQ(Summary(scanner.Scan({}, {}, impatient)), "+a");
  bank.Write("z.yaml", Mapping(1));
  EXPECT_EQ(Summary(scanner.Reread({"z.yaml"}, impatient)), "+b +z");
  EXPECT_TRUE(scanner.has_more());
  EXPECT_EQ(Summary(scanner.Reread({}, impatient)), "+c");
  EXPECT_FALSE(scanner.has_more());
}

TEST(Scanner, TwoFilesWithOneIdAreInvalid) {
  test::TempBank bank({{"a.yaml", Mapping(1)}, {"a.b.yaml", Mapping(1)}});
  BankScanner scanner(bank.path());
  scanner.Scan();
  bank.Write("a.yml", Mapping(1));
  const std::string error = "a.yaml:1: a.yml has the same id; rename one";
  EXPECT_EQ(scanner.Reread({"a.yml"}).updated.at(0)->error, error);
  EXPECT_EQ(FindProblem(bank.path(), "a", ParseSettings("")).value().error, error);
  remove_all(bank.PathOf("a.yaml"));
  EXPECT_EQ(Summary(scanner.Reread({"a.yml"})), "+a");
}

TEST(Scanner, TellsAVanishedBankFromAnEmptiedOne) {
  const test::TempBank disk({{"bank/a.yaml", Mapping(1)}, {"bank/levin.yaml", "sweeps: 3"}});
  const std::string root = disk.PathOf("bank");
  BankScanner scanner(root);
  scanner.Scan();
  rename(root, disk.PathOf("away"));
  EXPECT_EQ(Summary(scanner.Reread({"a.yaml"})), "missing");
  create_directory(root);
  EXPECT_EQ(Summary(scanner.Scan()), "");
  rename(disk.PathOf("away"), root);
  EXPECT_TRUE(scanner.Scan().coverage.value().complete());
  remove_all(root + "/a.yaml");
  remove_all(root + "/levin.yaml");
  EXPECT_EQ(Summary(scanner.Scan()), "settings -a");
}

TEST(Scanner, BrokenSettingsLeaveTheOldOnes) {
  test::TempBank bank({{"levin.yaml", "sweeps: 3"}});
  BankScanner scanner(bank.path());
  scanner.Scan();
  bank.Write("levin.yaml", "sweeps: x");
  EXPECT_EQ(Summary(scanner.Scan()), "broken");
  EXPECT_EQ(Summary(scanner.Scan()), "");
  EXPECT_EQ(scanner.settings()->sweeps, 3);
  bank.Write("levin.yaml", "sweeps: 4");
  EXPECT_EQ(Summary(scanner.Scan()), "settings mended");
}

TEST(Scanner, ProblemsFollowTheBanksTypes) {
  test::TempBank bank({{"a.yaml", Mapping(1)}, {"b.yaml", Mapping(1) + "type: money -> money"}});
  BankScanner scanner(bank.path());
  EXPECT_EQ(Summary(scanner.Scan()), "settings +a !b");
  for (const char* type : {"int", "decimal"}) {
    bank.Write("levin.yaml", fmt::format("types: {{money: {}}}", type));
    EXPECT_EQ(Summary(scanner.Scan()), "settings +b");
  }
  bank.Write("levin.yaml", "");
  EXPECT_EQ(Summary(scanner.Scan()), "settings !b");
}

TEST(Scanner, SketchesFollowTheDefinitions) {
  test::TempBank bank(
      {{"a.yaml", Mapping(1)}, {"b.yaml", Mapping(1) + "sketch: (lambda (n) (+ k ?))"}});
  BankScanner scanner(bank.path());
  EXPECT_EQ(Summary(scanner.Scan()), "settings +a !b");
  for (const char* value : {"1", "2"}) {
    bank.Write("levin.yaml", fmt::format("define: [{{name: k, value: {}}}]", value));
    EXPECT_EQ(Summary(scanner.Scan()), "settings +b");
  }
}

// Each problem's revision, by id.
using Revisions = std::map<std::string, std::string>;

void ApplyChanges(const BankChanges& changes, Revisions& revisions) {
  for (const ProblemPtr& problem : changes.updated) revisions[problem->id] = problem->revision;
  for (const std::string& id : changes.removed) EXPECT_EQ(revisions.erase(id), 1);
}

// All that a watcher has said about a bank.
class WatchedBank {
 public:
  explicit WatchedBank(const std::string& root)
      : root_(root), watcher_(BankScanner(root), [this](const BankChanges& changes) {
          const std::scoped_lock lock(mutex_);
          ApplyChanges(changes, revisions_);
          log_ += '(' + Summary(changes) + ')';
          changed_.notify_all();
        }) {}

  // Whether the reports come to agree with a fresh scan.
  bool CatchesUp() {
    Revisions truth;
    ApplyChanges(BankScanner(root_).Scan(), truth);
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kPatience, [&] { return revisions_ == truth; });
  }

  bool Reports(const std::string& summary) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kPatience, [&] { return log_.ends_with('(' + summary + ')'); });
  }

 private:
  static constexpr std::chrono::seconds kPatience{60};

  std::string root_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Revisions revisions_;
  std::string log_;
  BankWatcher watcher_;
};

TEST(Watcher, KeepsUpWithRandomChanges) {
  test::TempBank bank({{"first.yaml", Mapping(0)}});
  WatchedBank watched(bank.path());
  ASSERT_TRUE(watched.CatchesUp());
  Random random(1);
  const auto folder = [&] { return fmt::format("d{}", random.Below(3)); };
  const auto file = [&] {
    return fmt::format("{}/{}", folder(), std::array{"a.yaml", "a.yml", "b.yaml"}[random.Below(3)]);
  };
  for (int step = 1; step <= 200; ++step) {
    std::error_code impossible;
    switch (random.Below(8)) {
      case 0:
        remove_all(bank.PathOf(random.Below(4) == 0 ? folder() : file()));
        break;
      case 1:
        rename(bank.PathOf(file()), bank.PathOf(file()), impossible);
        break;
      case 2:
        rename(bank.PathOf(folder()), bank.PathOf(folder()), impossible);
        break;
      case 3:
        rename(bank.Write(".saving", Mapping(step)), bank.PathOf(file()), impossible);
        break;
      default:
        bank.Write(file(), Mapping(step).substr(random.Below(2) * 5));
    }
    if (step % 50 == 0) {
      ASSERT_TRUE(watched.CatchesUp()) << step;
    }
  }
}

TEST(Watcher, SeesTenThousandFilesCopiedInAtOnce) {
  test::TempBank bank({{"first.yaml", Mapping(0)}});
  WatchedBank watched(bank.path());
  ASSERT_TRUE(watched.CatchesUp());
  for (int i = 0; i < 10'000; ++i)
    std::ofstream(bank.PathOf(fmt::format("{}.yaml", i))) << Mapping(i);
  EXPECT_TRUE(watched.CatchesUp());
}

TEST(Watcher, SeesChangesThatSendNoEvent) {
  test::TempBank disk({{"bank/levin.yaml", ""}, {"target", Mapping(1)}});
  create_symlink("../target", disk.PathOf("bank/a.yaml"));
  WatchedBank watched(disk.PathOf("bank"));
  ASSERT_TRUE(watched.CatchesUp());
  disk.Write("target", Mapping(2));
  EXPECT_TRUE(watched.CatchesUp());
}

TEST(Watcher, FollowsTheSettingsAndABankThatComesBack) {
  test::TempBank disk({{"bank/a.yaml", Mapping(1)}});
  WatchedBank watched(disk.PathOf("bank"));
  ASSERT_TRUE(watched.Reports("settings +a"));
  disk.Write("bank/levin.yaml", "sweeps: 0");
  EXPECT_TRUE(watched.Reports("broken"));
  rename(disk.PathOf("bank"), disk.PathOf("away"));
  EXPECT_TRUE(watched.Reports("missing"));
  disk.Write("away/b.yaml", Mapping(1));
  rename(disk.PathOf("away"), disk.PathOf("bank"));
  EXPECT_TRUE(watched.Reports("+b"));
}

}  // namespace
}  // namespace levin
