#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tools/levin/service/line_buffer.h"
#include "tools/levin/service/rpc.h"
#include "tools/levin/service/service.h"

namespace levin {

// What one client says and is told, apart from its socket: bytes in, and bytes out in short steps.
//
// Nothing is queued. A batch is answered a request at a time, and a subscriber holds only its place
// in the history, so a client that does not read costs one step's output. One thread at a time.
class Conversation {
 public:
  using Clock = std::chrono::steady_clock;

  // The kinds of step. Each but the first may be slow, and needs threads of its own if it is not to
  // hold up the others.
  enum class Lane : uint8_t { kInstant, kQuery, kEval, kChange };

  explicit Conversation(const Service& service) : service_(service) {}

  // No bytes mean that the client has finished sending. Requires that there is no step to take.
  void Receive(std::string_view bytes);

  // Nothing if the conversation is waiting for bytes or news, or is over.
  std::optional<Lane> NextStep();
  // Takes the step that NextStep announced, and returns what to send before the next.
  std::string Step();

  bool wants_bytes() const { return wants_bytes_ && !awaited_; }
  // Whether a new snapshot could give it a step to take.
  bool wants_news() const { return last_event_sent_ || awaited_; }
  // When it will have one anyway.
  std::optional<Clock::time_point> deadline() const {
    return awaited_ ? awaited_->deadline : std::nullopt;
  }
  // The memory taken by what was received and is not answered yet.
  size_t backlog() const { return input_.size() + message_bytes_; }

 private:
  // What a `wait` is waiting for.
  struct Awaited {
    std::string id;
    std::optional<Clock::time_point> deadline;
  };

  bool IsAnswering() const { return answered_ < message_.requests.size(); }
  void StartMessage(const LineBuffer::Line& line);
  std::string AnswerNext();
  std::string NextEvents();

  std::string Dispatch(const rpc::Request& request);
  // Leaves what is wrong with the request in it, to be answered like any other error.
  void StartWaiting(rpc::Request& request);
  bool IsWaitOver() const;
  boost::json::value Subscribe(const rpc::Params& params);

  const Service& service_;
  LineBuffer input_{0};
  bool wants_bytes_ = true;
  std::optional<LineBuffer::Line> line_;

  rpc::Message message_;
  size_t message_bytes_ = 0;
  size_t answered_ = 0;
  bool has_responded_ = false;
  std::optional<Awaited> awaited_;

  std::optional<uint64_t> last_event_sent_;
  bool shutdown_requested_ = false;
};

}  // namespace levin
