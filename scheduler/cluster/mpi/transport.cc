#include "scheduler/cluster/transport.h"

#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <list>

namespace levin {
namespace {

namespace mpi = boost::mpi;

class MpiTransport final : public Transport {
 public:
  MpiTransport() = default;
  ~MpiTransport() override {
    for (Sending& sending : sending_) MPI_Wait(&*sending.request.trivial(), MPI_STATUS_IGNORE);
  }

  int rank() const override { return world_.rank(); }
  int size() const override { return world_.size(); }

  void Send(int rank, Words message) override {
    Sending& sending = sending_.emplace_back(Sending{std::move(message), {}});
    sending.request =
        world_.isend(rank, 0, sending.message.data(), static_cast<int>(sending.message.size()));
  }

  std::optional<std::pair<int, Words>> Receive() override {
    sending_.remove_if([](Sending& sending) { return sending.request.test().has_value(); });
    // Open MPI looks for a match before it reads the network, so a first probe can miss one.
    auto status = world_.iprobe();
    if (!status) status = world_.iprobe();
    if (!status) return std::nullopt;
    Words message(*status->count<uint64_t>());
    world_.recv(status->source(), 0, message.data(), static_cast<int>(message.size()));
    return std::pair(status->source(), std::move(message));
  }

 private:
  struct Sending {
    Words message;
    mpi::request request;
  };

  // An error on rank 0 is reported and ends the job in good order, so MPI need not abort for it.
  mpi::environment environment_{mpi::threading::serialized, /*abort_on_exception=*/false};
  mpi::communicator world_;
  std::list<Sending> sending_;
};

}  // namespace

Transport* LevinOpenTransport() { return new MpiTransport; }

}  // namespace levin
