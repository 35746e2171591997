#include "config/quantities.h"

#include <gmock/gmock.h>

#include "config/resources.h"
#include "tests/config/error_of.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

TEST(Quantities, HaveUnits) {
  EXPECT_EQ(ParseDuration("time", "1.5s").count(), 1500);
  EXPECT_EQ(ParseDuration("time", "250ms").count(), 250);
  EXPECT_EQ(ParseDuration("time", "2").count(), 2000);
  EXPECT_EQ(ParseDuration("time", "1h 30 min").count(), 5'400'000);
  EXPECT_EQ(ParseMemory("memory", "256M"), 256U << 20);
  EXPECT_EQ(ParseMemory("memory", "1.5 GiB"), 3U << 29);
}

TEST(Quantities, AreRefusedByName) {
  for (const char* text : {"", "0", "-1", "nan", "1e99", "1.2.3", "1h30", "5x", "99999999999999"}) {
    for (const std::string& error : {test::ErrorOf([&] { ParseDuration("it", text); }),
                                     test::ErrorOf([&] { ParseMemory("it", text); }),
                                     test::ErrorOf([&] { ParseThreads("it", text); }),
                                     test::ErrorOf([&] { ParseSweeps("it", text); })}) {
      EXPECT_THAT(error, testing::StartsWith("`it` must be")) << text;
    }
  }
}

TEST(Resources, TheTightestCgroupWins) {
  const test::TempBank root({{"proc/self/cgroup", "0::/a/b\n"},
                             {"sys/fs/cgroup/a/memory.max", "1000\n"},
                             {"sys/fs/cgroup/a/cpu.max", "max 100000\n"},
                             {"sys/fs/cgroup/a/b/memory.max", "max\n"},
                             {"sys/fs/cgroup/a/b/cpu.max", "150000 100000\n"}});
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory, 1000);
  EXPECT_EQ(ReadCgroupLimits(root.path()).cpus, 2);
}

TEST(Resources, ReadsVersionOneInAContainer) {
  const test::TempBank root({{"proc/self/cgroup", "4:memory:/docker/x\n3:cpu,cpuacct:/docker/x\n"},
                             {"sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n"},
                             {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                             {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory, 2000);
  EXPECT_EQ(ReadCgroupLimits(root.path()).cpus, std::nullopt);
}

}  // namespace
}  // namespace levin
