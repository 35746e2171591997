#include "config/memory.h"

#include <mimalloc.h>
#include <sys/resource.h>

namespace levin {

void ReturnFreedMemoryIfNear(uint64_t cap) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (static_cast<uint64_t>(usage.ru_maxrss) << 10 < cap / 2) return;

  mi_option_set(mi_option_decommit_delay, 0);
  mi_option_set(mi_option_segment_decommit_delay, 0);
  mi_collect(true);
}

}  // namespace levin
