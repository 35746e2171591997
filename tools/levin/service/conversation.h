#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "scheduler/engine/engine.h"
#include "tools/levin/service/line_buffer.h"
#include "tools/levin/service/rpc.h"

namespace levin {

// What all of a daemon's conversations share.
struct Service {
  Engine& engine;
  std::filesystem::path bank;
  // Ends any wait for the engine.
  std::stop_token stopping;

  // The cap in force.
  uint64_t memory() const { return engine.snapshot()->settings->memory; }
};

// What one client says and is told, apart from its socket: bytes in, and bytes out in short steps.
//
// Nothing is queued. A batch is answered a request at a time, and a subscriber holds only its place
// in the history, so a client that does not read costs one step's output. One thread at a time.
class Conversation {
 public:
  // The kinds of step. Each but the first may be slow, and needs threads of its own if it is not to
  // hold up the others.
  enum class Lane : uint8_t { kInstant, kQuery, kEval, kSubmit };

  explicit Conversation(const Service& service) : service_(service) {}

  // No bytes mean that the client has finished sending. Requires that there is no step to take.
  void Receive(std::string_view bytes);

  // Nothing if the conversation is waiting for bytes or events, or is over.
  std::optional<Lane> NextStep();
  // Takes the step that NextStep announced, and returns what to send before the next.
  std::string Step();

  bool wants_bytes() const { return wants_bytes_; }
  bool wants_events() const { return last_event_sent_.has_value(); }
  // The memory taken by what was received and is not answered yet.
  size_t backlog() const { return input_.size() + message_bytes_; }

 private:
  bool IsAnswering() const { return answered_ < message_.requests.size(); }
  void StartMessage(const LineBuffer::Line& line);
  std::string AnswerNext();
  std::string NextEvents();

  std::string Dispatch(const rpc::Request& request);
  boost::json::value Submit(const rpc::Params& params) const;
  boost::json::value Subscribe(const rpc::Params& params);

  const Service& service_;
  LineBuffer input_{0};
  bool wants_bytes_ = true;
  std::optional<LineBuffer::Line> line_;

  rpc::Message message_;
  size_t message_bytes_ = 0;
  size_t answered_ = 0;
  bool has_responded_ = false;

  std::optional<uint64_t> last_event_sent_;
  bool shutdown_requested_ = false;
};

}  // namespace levin
