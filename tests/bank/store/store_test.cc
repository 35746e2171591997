#include "bank/store/store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "interpreter/errors.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class StoreTest : public ::testing::Test {
 protected:
  StoreTest() {
    std::string pattern = std::filesystem::temp_directory_path() / "levin-store-XXXXXX";
    root = mkdtemp(pattern.data());
    state = root / "state";
  }
  ~StoreTest() override { std::filesystem::remove_all(root); }

  static std::vector<Event> Events(uint64_t first, uint64_t count) {
    std::vector<Event> events(count);
    for (Event& event : events) event = {.seq = first++, .kind = "solved", .id = "007"};
    return events;
  }

  std::filesystem::path root;
  std::filesystem::path state;
};

TEST_F(StoreTest, AReaderCreatesNothing) {
  EXPECT_EQ(StoreReader::Open(state), nullptr);
  EXPECT_FALSE(StateLock::IsHeld(state));
  EXPECT_FALSE(exists(state));
}

TEST_F(StoreTest, AgreesWithAModelOverRandomCommitsAndRestarts) {
  Random random(1);
  Rows model;
  std::optional<StoreWriter> writer;
  for (uint32_t commit = 0; commit < 60; ++commit) {
    if (commit % 20 == 0) writer.emplace(state);
    const std::string name = "00" + std::to_string(random.Below(6));
    const uint64_t task = ~uint64_t{0} - random.Below(6);
    Rows changed;
    changed.run.sweeps = commit;
    if (random.Below(3) == 0) {
      changed.learned[name] = {};
      changed.progress[task] = {};
      changed.announcements[name] = {};
      model.learned.erase(name);
      model.progress.erase(task);
      model.announcements.erase(name);
    } else {
      model.learned[name] = changed.learned[name] = std::string("a\0'b", 4) + name;
      model.progress[task] =
          changed.progress[task] = {{commit, random.Next(), 0.1 * commit, 30,
                                     commit % 2 == 0 ? std::optional(0.0) : std::nullopt},
                                    3,
                                    random.Next(),
                                    7,
                                    {commit, 0},
                                    name,
                                    {{random.Next(), commit, 2}},
                                    {{true, random.Next(), {}}, {false, 8, {commit, 1}}},
                                    commit};
      model.announcements[name] = changed.announcements[name] = {"1e5", "solved"};
    }
    writer->Commit(changed, {});

    const Rows read = StoreReader::Open(state)->Read();
    ASSERT_EQ(read.run.sweeps, commit);
    ASSERT_EQ(read.learned, model.learned);
    ASSERT_EQ(read.progress, model.progress);
    ASSERT_EQ(read.announcements, model.announcements);
  }
}

TEST_F(StoreTest, AFailedCommitLeavesNothingBehind) {
  StoreWriter writer(state);
  writer.Commit({}, Events(1, 1));
  Rows changed;
  changed.learned["key"] = "value";
  const std::vector<Event> twice(2, Events(2, 1).front());
  EXPECT_THROW(writer.Commit(changed, twice), StateError);
  EXPECT_TRUE(StoreReader::Open(state)->Read().learned.empty());
  writer.Commit(changed, Events(2, 1));
  EXPECT_EQ(StoreReader::Open(state)->LastEvent(), 2);
}

TEST_F(StoreTest, OldEventsGiveWayToAGap) {
  StoreWriter(state).Commit({}, Events(1, StoreWriter::kEventsKept + 5));
  const auto reader = StoreReader::Open(state);
  const std::vector<Event> events = reader->EventsSince(2, 2);
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[0].kind, "gap");
  EXPECT_EQ(events[0].seq, 5);
  EXPECT_EQ(events[1].seq, 6);
  EXPECT_EQ(events[1].id, "007");
  EXPECT_EQ(reader->EventsSince(5, 1).front().kind, "solved");
  EXPECT_TRUE(reader->EventsSince(~uint64_t{0}, 1).empty());
}

TEST_F(StoreTest, HasOneWriterAtATime) {
  {
    const StoreWriter writer(state);
    EXPECT_TRUE(StateLock::IsHeld(state));
    EXPECT_THAT([&] { const StoreWriter second(state); },
                ThrowsMessage<StateError>(HasSubstr("locked")));
  }
  EXPECT_FALSE(StateLock::IsHeld(state));
}

TEST_F(StoreTest, NoticesAChangedRecord) {
  Rows changed;
  changed.learned["key"] = "(inc x)";
  StoreWriter(state).Commit(changed, {});
  Database(state / "store.db", Database::Access::kWrite)
      .Execute("UPDATE learned SET value = '(dec x)'");
  EXPECT_THAT([&] { StoreReader::Open(state)->Read(); },
              ThrowsMessage<StateError>(HasSubstr("checksum")));
}

TEST_F(StoreTest, LeavesAnotherProgramsDatabaseAlone) {
  create_directory(state);
  Database(state / "store.db", Database::Access::kWrite).Execute("CREATE TABLE theirs (x)");
  EXPECT_THAT([&] { const StoreWriter writer(state); },
              ThrowsMessage<StateError>(HasSubstr("not levin's")));
}

TEST_F(StoreTest, AnotherProgramMayFoldTheLogButNotWrite) {
  StoreWriter writer(state);
  const Database other(state / "store.db", Database::Access::kWrite);
  uint64_t seq = 0;
  for (const char* mode : {"PASSIVE", "TRUNCATE", "TRUNCATE", "FULL", "RESTART", "PASSIVE"}) {
    writer.Commit({}, Events(seq + 1, 500));
    seq += 500;
    other.Execute(std::string("PRAGMA wal_checkpoint = ") + mode);
    EXPECT_NO_THROW(writer.CheckFiles()) << mode;
  }
  other.Execute("DELETE FROM events WHERE seq = 3");
  EXPECT_THAT([&] { writer.CheckFiles(); },
              ThrowsMessage<StateError>(HasSubstr("changed by another program")));
}

TEST_F(StoreTest, ScrubbingLeavesNoTraceOfWhatWasDeleted) {
  const auto traces = [&] {
    std::ostringstream bytes;
    for (const auto& file : std::filesystem::directory_iterator(state)) {
      bytes << std::ifstream(file.path()).rdbuf();
      bytes.clear();
    }
    return bytes.str().find("s3cret") != std::string::npos;
  };
  Rows changed;
  changed.learned["key"] = std::string(20'000, 'x') + "s3cret";
  const std::vector<Event> events = {{.seq = 1, .kind = "solved", .id = "s3cret"}};
  StoreWriter(state).Commit(changed, events);
  StoreWriter writer(state);
  changed.learned["key"].clear();
  changed.forgotten = {"s3cret"};
  writer.Commit(changed, {});
  ASSERT_TRUE(traces());
  ASSERT_TRUE(writer.Scrub());
  writer.Commit({}, Events(2, 1));
  EXPECT_EQ(StoreReader::Open(state)->EventsSince(0, 1).front().kind, "forgotten");
  EXPECT_FALSE(traces());
}

TEST_F(StoreTest, IsItsOwnersAloneButLeavesASharedDirectoryOpen) {
  using std::filesystem::perms;
  const auto open_to_others = [](const std::filesystem::path& path) {
    return (status(path).permissions() & (perms::group_all | perms::others_all)) != perms::none;
  };
  for (int run = 0; run < 2; ++run) {
    StoreWriter(state).Commit({}, {});
    for (const auto& file : std::filesystem::directory_iterator(state)) {
      EXPECT_FALSE(open_to_others(file)) << file;
      permissions(file, perms::all);
    }
    EXPECT_FALSE(open_to_others(state));
    permissions(state, perms::all);
  }
  permissions(root, perms::all);
  StoreWriter(root).Commit({}, {});
  EXPECT_TRUE(open_to_others(root));
  EXPECT_FALSE(open_to_others(root / "store.db"));
}

// As after a power cut, which can lose any tail of the log.
TEST_F(StoreTest, AnyPrefixOfTheLogGivesWholeCommits) {
  StoreWriter writer(state);
  for (uint32_t commit = 1; commit <= 4; ++commit) {
    Rows changed;
    changed.run.sweeps = commit;
    changed.learned[std::to_string(commit)] = "value";
    writer.Commit(changed, Events(commit, 1));
  }
  const std::filesystem::path cut = root / "cut";
  uint32_t last = 0;
  const uint64_t size = file_size(state / "store.db-wal");
  for (uint64_t step = 0; step <= 40; ++step) {
    remove_all(cut);
    copy(state, cut);
    remove(cut / "store.db-shm");
    resize_file(cut / "store.db-wal", size * step / 40);
    const auto reader = StoreReader::Open(cut);
    if (!reader) continue;
    const Rows rows = reader->Read();
    ASSERT_GE(rows.run.sweeps, last);
    last = rows.run.sweeps;
    ASSERT_EQ(rows.learned.size(), last);
    ASSERT_EQ(reader->LastEvent(), last);
  }
  EXPECT_EQ(last, 4);
}

}  // namespace
}  // namespace levin
