#include "tools/service/conversation.h"

#include <chrono>
#include <future>
#include <memory>
#include <utility>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/query/entries.h"
#include "tools/service/queries.h"

namespace levin {
namespace {

constexpr size_t kMaxInstantLineBytes = 4096;
constexpr size_t kEventsPerStep = 256;

Conversation::Lane LaneOf(std::string_view method) {
  if (method == "eval") return Conversation::Lane::kEval;
  if (method == "submit") return Conversation::Lane::kSubmit;
  if (method == "problems" || method == "problem" || method == "library") {
    return Conversation::Lane::kQuery;
  }
  return Conversation::Lane::kInstant;
}

}  // namespace

void Conversation::Receive(std::string_view bytes) {
  wants_bytes_ = !bytes.empty();
  input_.Append(bytes);
}

std::optional<Conversation::Lane> Conversation::NextStep() {
  if (IsAnswering()) return LaneOf(message_.requests[answered_].method);
  // Not before now, so that the response has been sent.
  if (shutdown_requested_) service_.engine.Stop();
  line_ = input_.Next();
  if (line_) return line_->text.size() <= kMaxInstantLineBytes ? Lane::kInstant : Lane::kQuery;
  if (wants_events() && *last_event_sent_ < service_.engine.snapshot()->last_event) {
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
  message_ = line.too_long ? rpc::OversizedMessage() : rpc::ParseMessage(line.text);
  message_bytes_ = line.text.size();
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
  const rpc::Request& request = message_.requests[answered_++];
  std::string output;
  if (const auto response = rpc::Respond(request, [&] { return Dispatch(request); })) {
    if (message_.is_batch) output = has_responded_ ? ", " : "[";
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
    output += rpc::Notification(
        "event",
        {{"seq", event.seq}, {"time", event.time}, {"kind", event.kind}, {"id", event.id}});
    output += '\n';
    last_event_sent_ = event.seq;
  }
  return output;
}

boost::json::value Conversation::Dispatch(const rpc::Request& request) {
  const std::string& method = request.method;
  if (method == "submit") return Submit({request.params, {"id", "problem", "replace"}});
  if (method == "subscribe") return Subscribe({request.params, {"since"}});
  if (method != "pause" && method != "resume" && method != "shutdown") {
    return AnswerQuery(*service_.engine.snapshot(), request);
  }
  rpc::Params::ExpectNone(request.params);
  if (method == "pause") service_.engine.Pause();
  if (method == "resume") service_.engine.Resume();
  if (method == "shutdown") shutdown_requested_ = true;
  return boost::json::object();
}

boost::json::value Conversation::Submit(const rpc::Params& params) const {
  const auto problem = std::make_shared<const Problem>(
      SaveProblem(service_.bank, params.Text("id"), params.Any("problem"),
                  service_.engine.snapshot()->settings->scope,
                  params.Has("replace") && params.Flag("replace")));

  const auto loaded = std::make_shared<std::promise<void>>();
  const std::future<void> signal = loaded->get_future();
  service_.engine.Submit(problem, [loaded](const Snapshot&) { loaded->set_value(); });
  while (signal.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (service_.stopping.stop_requested()) {
      throw StateError("the file was written, but the daemon stopped before loading it");
    }
  }
  const std::shared_ptr<const Snapshot> snapshot = service_.engine.snapshot();
  const ProblemView* view = snapshot->Find(problem->id);
  if (view == nullptr) throw InputError("the file was deleted as soon as it was written");
  return DescribeProblem(*snapshot, *view);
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
