#include "tools/levin/service/conversation.h"

#include <cassert>
#include <chrono>
#include <future>
#include <memory>
#include <utility>

#include "config/io/json_text.h"
#include "config/io/text.h"
#include "config/memory.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/service/queries.h"

namespace levin {
namespace {

constexpr size_t kMaxInstantLineBytes = 4096;
constexpr size_t kEventsPerStep = 256;
// The most that a byte of JSON takes once it is parsed, as in [[1],[1]].
constexpr size_t kParsedBytesPerByte = 20;

Conversation::Lane LaneOf(std::string_view method) {
  if (method == "eval") return Conversation::Lane::kEval;
  if (method == "submit") return Conversation::Lane::kSubmit;
  if (method == "problems" || method == "problem" || method == "library") {
    return Conversation::Lane::kQuery;
  }
  return Conversation::Lane::kInstant;
}

Problem SaveSubmission(const Snapshot& snapshot, const std::filesystem::path& bank,
                       const rpc::Params& params) {
  // The watcher may not have noticed yet. A file in an empty mount point would pass for the bank.
  if (const std::optional<Stamp> stamp = StampOf(bank);
      !stamp || stamp->identity != snapshot.directory) {
    throw InputError("the bank has vanished; if it is meant to be empty, put a file in it");
  }
  const uint64_t memory = snapshot.settings->memory;
  const auto check = [&](const Problem& problem, size_t file_bytes) {
    CheckFileSize(file_bytes, MaxInputBytes(memory));
    const ProblemView* old = snapshot.Find(problem.id);
    const uint64_t others = snapshot.footprint - (old == nullptr ? 0 : FootprintOf(*old->problem));
    if (others + FootprintOf(problem) > MaxBankBytes(memory)) {
      throw InputError("the bank is full; raise `memory`");
    }
  };
  return SaveProblem(bank, params.Text("id"), params.Any("problem"), snapshot.settings->scope,
                     {.replace = params.Has("replace") && params.Flag("replace"), .check = check});
}

}  // namespace

void Conversation::Receive(std::string_view bytes) {
  assert(!IsAnswering() && !line_);
  wants_bytes_ = !bytes.empty();
  input_.set_max_line_bytes(MaxInputBytes(service_.memory()));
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
  const rpc::Request& request = message_.requests[answered_++];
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
    output += rpc::Notification(
        "event",
        {{"seq", event.seq}, {"time", event.time}, {"kind", event.kind}, {"id", event.id}});
    output += '\n';
    last_event_sent_ = event.seq;
  }
  return output;
}

std::string Conversation::Dispatch(const rpc::Request& request) {
  const std::string& method = request.method;
  if (method == "submit") return JsonText(Submit({request.params, {"id", "problem", "replace"}}));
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

boost::json::value Conversation::Submit(const rpc::Params& params) const {
  const auto problem = std::make_shared<const Problem>(
      SaveSubmission(*service_.engine.snapshot(), service_.bank, params));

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
