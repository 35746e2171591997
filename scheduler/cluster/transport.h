#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace levin {

// One message.
using Words = std::vector<uint64_t>;

// The ranks of an MPI job. It is implemented in a module of its own, mpi/, so that a plain run
// never loads MPI. One thread at a time, and no method waits. Destroying it waits for every other
// rank to do the same.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // Messages to one rank arrive in order.
  virtual void Send(int rank, Words message) = 0;
  // A message and its sender, if one has come.
  virtual std::optional<std::pair<int, Words>> Receive() = 0;
};

// The module's one entry point. The caller owns the result.
extern "C" Transport* LevinOpenTransport();

}  // namespace levin
