#include "tools/levin/service/conversation.h"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <memory>
#include <utility>

#include "config/io/json_text.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/service/changes.h"
#include "tools/levin/service/queries.h"

namespace levin {
namespace {

constexpr size_t kMaxInstantLineBytes = 4096;
constexpr size_t kEventsPerStep = 256;
constexpr double kLongestWaitSeconds = 1e9;
// The most that a byte of JSON takes once it is parsed, as in [[1],[1]].
constexpr size_t kParsedBytesPerByte = 20;

Conversation::Lane LaneOf(std::string_view method) {
  if (method == "eval") return Conversation::Lane::kEval;
  if (method == "wait" || IsChange(method)) return Conversation::Lane::kChange;
  if (method == "problems" || method == "problem" || method == "library") {
    return Conversation::Lane::kQuery;
  }
  return Conversation::Lane::kInstant;
}

}  // namespace

void Conversation::Receive(std::string_view bytes) {
  assert(!IsAnswering() && !line_);
  wants_bytes_ = !bytes.empty();
  input_.set_max_line_bytes(MaxInputBytes(service_.memory()));
  input_.Append(bytes);
}

std::optional<Conversation::Lane> Conversation::NextStep() {
  if (awaited_) return IsWaitOver() ? std::optional(Lane::kQuery) : std::nullopt;
  if (IsAnswering()) return LaneOf(message_.requests[answered_].method);
  // Not before now, so that the response has been sent.
  if (shutdown_requested_) service_.engine.Stop();
  line_ = input_.Next();
  if (line_) return line_->text.size() <= kMaxInstantLineBytes ? Lane::kInstant : Lane::kQuery;
  if (last_event_sent_ && *last_event_sent_ < service_.engine.snapshot()->last_event) {
    return Lane::kQuery;
  }
  return std::nullopt;
}

std::string Conversation::Step() {
  if (IsAnswering()) return AnswerNext();
  if (!line_) return NextEvents();
  StartMessage(*line_);
  return {};
}

void Conversation::StartMessage(const LineBuffer::Line& line) {
  message_ = line.too_long ? rpc::OversizedMessage(MaxInputBytes(service_.memory()))
                           : rpc::ParseMessage(line.text);
  message_bytes_ = line.text.size() * kParsedBytesPerByte;
  answered_ = 0;
  has_responded_ = false;
  if (line.too_long) {
    // The line may never end, so the conversation does.
    input_ = LineBuffer(0);
    wants_bytes_ = false;
    last_event_sent_.reset();
  }
}

std::string Conversation::AnswerNext() {
  rpc::Request& request = message_.requests[answered_];
  if (request.method == "wait" && !request.error && !awaited_) {
    StartWaiting(request);
    return {};
  }
  ++answered_;
  std::string output;
  if (const auto response = rpc::Respond(request, [&] { return Dispatch(request); })) {
    if (message_.is_batch) output = has_responded_ ? ", " : "[";
    // With room for its ending, so that a long one is not held at twice its size.
    output.reserve(output.size() + response->size() + 2);
    output += *response;
    has_responded_ = true;
  }
  if (IsAnswering()) return output;
  if (has_responded_) output += message_.is_batch ? "]\n" : "\n";
  message_ = {};
  message_bytes_ = 0;
  return output;
}

std::string Conversation::NextEvents() {
  std::string output;
  for (const Event& event : service_.engine.EventsSince(*last_event_sent_, kEventsPerStep)) {
    output += rpc::Notification("event", {{"seq", event.seq},
                                          {"time", event.time},
                                          {"kind", event.kind},
                                          {"id", event.id},
                                          {"cpu_seconds", event.cpu_seconds}});
    output += '\n';
    last_event_sent_ = event.seq;
  }
  return output;
}

std::string Conversation::Dispatch(const rpc::Request& request) {
  const std::string& method = request.method;
  if (IsChange(method)) return JsonText(MakeChange(service_, request));
  if (const std::optional<Awaited> awaited = std::exchange(awaited_, std::nullopt)) {
    const std::shared_ptr<const Snapshot> snapshot = service_.engine.snapshot();
    return JsonText(DescribeProblem(*snapshot, ProblemWithId(*snapshot, awaited->id)));
  }
  if (method == "subscribe") return JsonText(Subscribe({request.params, {"since"}}));
  if (method != "pause" && method != "resume" && method != "shutdown") {
    return AnswerQuery(*service_.engine.snapshot(), request);
  }
  rpc::Params::ExpectNone(request.params);
  if (method == "pause") service_.engine.Pause();
  if (method == "resume") service_.engine.Resume();
  if (method == "shutdown") shutdown_requested_ = true;
  return "{}";
}

void Conversation::StartWaiting(rpc::Request& request) {
  try {
    const rpc::Params params(request.params, {"id", "timeout"});
    Awaited awaited = {params.Text("id"), std::nullopt};
    if (params.Has("timeout")) {
      const std::chrono::duration<double> timeout(
          std::min(params.Amount("timeout"), kLongestWaitSeconds));
      awaited.deadline = Clock::now() + std::chrono::ceil<Clock::duration>(timeout);
    }
    CatchUpWith(service_, awaited.id);
    awaited_ = std::move(awaited);
  } catch (const InputError& error) {
    request.error.emplace(rpc::Code::kInvalidParams, error.what());
  }
}

bool Conversation::IsWaitOver() const {
  if (awaited_->deadline && Clock::now() >= *awaited_->deadline) return true;
  const std::shared_ptr<const Snapshot> snapshot = service_.engine.snapshot();
  const ProblemView* view = snapshot->Find(awaited_->id);
  if (view == nullptr || view->status == Status::kInvalid) return true;
  return !view->testing && (view->resting || view->best_programs->trusted());
}

boost::json::value Conversation::Subscribe(const rpc::Params& params) {
  const uint64_t latest = service_.engine.snapshot()->last_event;
  const uint64_t since = params.Has("since") ? params.Count("since") : latest;
  if (since > latest) {
    throw InputError(fmt::format("since is {}, but the latest event is {}", since, latest));
  }
  last_event_sent_ = since;
  return boost::json::object{{"seq", latest}};
}

}  // namespace levin
