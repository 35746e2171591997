#include "config/memory.h"

#include <malloc.h>
#include <sys/resource.h>

#include <mutex>

namespace levin {

void ReturnFreedMemoryIfNear(uint64_t cap) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (static_cast<uint64_t>(usage.ru_maxrss) << 10 < cap / 2) return;

  // Where another allocator has replaced glibc's, the first of these calls sets up glibc's heap,
  // and glibc does that without a lock.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  constexpr int kKeptBytes = 512 << 10;
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  malloc_trim(0);
}

}  // namespace levin
