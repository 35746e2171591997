// What this process may use of the machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace levin {

// The CPUs in the affinity mask, or the cgroup's quota if that is less.
int DefaultThreads();

// Half of the machine's memory, or of the cgroup's limit if that is less. At least kLeastMemory.
uint64_t DefaultMemory();

// The CPU time that all its threads have used so far.
double ProcessCpuSeconds();

struct CgroupLimits {
  std::optional<int> cpus;
  std::optional<uint64_t> memory;
};

// The tightest limits on this process's cgroup and its ancestors, under version 1 or 2. `root` is
// the directory that holds proc/ and sys/.
CgroupLimits ReadCgroupLimits(const std::filesystem::path& root);

}  // namespace levin
