#pragma once

#include <cstddef>

#include "scheduler/cluster/transport.h"

namespace levin {

// The life of every rank but 0: it runs the assignments that it is sent on `threads` threads, until
// it is told to quit. It reads no file. A failure ends the process, and so the job.
void RunWorkerRank(Transport& transport, size_t threads) noexcept;

}  // namespace levin
