#include "scheduler/cluster/launch.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/strings/numbers.h"
#include "config/resources.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"

namespace levin {
namespace {

constexpr const char* kProgramFile = "/proc/self/exe";
constexpr const char* kModuleName = "levin-mpi.so";

// 0 if it is not set.
int NumberFromEnvironment(const char* name) {
  const char* text = std::getenv(name);
  int number = 0;
  return text != nullptr && absl::SimpleAtoi(text, &number) ? number : 0;
}

bool BindingWasAskedFor() {
  for (const char* name : {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                           "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_orte_rankfile"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && std::string_view(value) != "none") return true;
  }
  const char* mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
  return mapping != nullptr && strcasestr(mapping, "pe=") != nullptr;
}

}  // namespace

int LaunchedRanks() { return NumberFromEnvironment("OMPI_COMM_WORLD_SIZE"); }

int ForeignTasks() {
  if (LaunchedRanks() > 0) return 0;
  return std::max({NumberFromEnvironment("SLURM_STEP_NUM_TASKS"),
                   NumberFromEnvironment("SLURM_NTASKS"), NumberFromEnvironment("PMI_SIZE")});
}

int ClaimCores() {
  if (BindingWasAskedFor()) return DefaultThreads();
  // The parent is mpirun or its daemon, which has all that the job was given on this host.
  cpu_set_t given;
  if (sched_getaffinity(getppid(), sizeof(given), &given) == 0) {
    sched_setaffinity(0, sizeof(given), &given);
  }
  const int neighbours = std::max(1, NumberFromEnvironment("OMPI_COMM_WORLD_LOCAL_SIZE"));
  const int place = NumberFromEnvironment("OMPI_COMM_WORLD_LOCAL_RANK");
  return std::max(1, (DefaultThreads() + place) / neighbours);
}

std::unique_ptr<Transport> OpenTransport() {
  const std::filesystem::path folder = std::filesystem::read_symlink(kProgramFile).parent_path();
  std::filesystem::path module = folder / kModuleName;
  if (!exists(module)) module = folder.parent_path() / "lib/levin" / kModuleName;
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "LevinOpenTransport");
  if (entry == nullptr) {
    throw InputError(fmt::format(
        "cannot run under mpirun: {}. Build levin with libboost-mpi1.81-dev installed", dlerror()));
  }
  return std::unique_ptr<Transport>(reinterpret_cast<decltype(&LevinOpenTransport)>(entry)());
}

uint64_t BuildFingerprint() {
  std::ostringstream bytes;
  bytes << std::ifstream(kProgramFile, std::ios::binary).rdbuf();
  return HashBytes(bytes.view());
}

std::string HostName() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace levin
