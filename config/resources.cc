#include "config/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "config/memory.h"

namespace levin {
namespace {

// The numbers that a cgroup's file starts with. "max" and -1 mean no limit, and end the list.
std::vector<uint64_t> ReadLimits(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<uint64_t> numbers;
  for (int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

void ApplyCgroup(const std::filesystem::path& directory, CgroupLimits& limits) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    for (const uint64_t bytes : ReadLimits(directory / name)) {
      limits.memory = std::min(bytes, limits.memory.value_or(bytes));
    }
  }
  std::vector<uint64_t> quota_and_period;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    for (const uint64_t time : ReadLimits(directory / name)) quota_and_period.push_back(time);
  }
  if (quota_and_period.size() == 2) {
    const auto cpus = static_cast<int>(1 + (quota_and_period[0] - 1) / quota_and_period[1]);
    limits.cpus = std::min(cpus, limits.cpus.value_or(cpus));
  }
}

}  // namespace

CgroupLimits ReadCgroupLimits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is "number:controllers:path", with no controllers under version 2.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    std::filesystem::path directory = root / "sys/fs/cgroup" / fields[1];
    ApplyCgroup(directory, limits);
    for (const auto& name : std::filesystem::path(fields[2]).relative_path()) {
      ApplyCgroup(directory /= name, limits);
    }
  }
  return limits;
}

int DefaultThreads() {
  cpu_set_t mask;
  // The call fails only where there are more CPUs than the mask has bits.
  const int cpus = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE;
  return std::min(cpus, ReadCgroupLimits("/").cpus.value_or(cpus));
}

uint64_t DefaultMemory() {
  const auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::max(kLeastMemory, std::min(bytes, ReadCgroupLimits("/").memory.value_or(bytes)) / 2);
}

double ProcessCpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace levin
