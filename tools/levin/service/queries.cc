#include "tools/levin/service/queries.h"

#include "config/io/json_text.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/query/details.h"
#include "tools/levin/query/entries.h"
#include "tools/levin/service/changes.h"

namespace levin {
namespace {

// Lower than the command's, since an evaluation shares the daemon's time and memory.
constexpr int64_t kSocketStepLimit = 2'000'000;
constexpr size_t kMaxResultWeight = 250'000;
constexpr size_t kMaxSentProgramBytes = size_t{32} << 10;

// Written an entry at a time, since the whole as a boost::json::value is several times as large.
std::string AnswerProblems(const Snapshot& snapshot, const rpc::Params& params) {
  std::optional<Status> status;
  if (params.Has("status")) {
    status = ParseStatus(params.Text("status"));
    if (!status)
      throw InputError("status must be solved, overfit, approximate, unsolved or invalid");
  }
  std::string text;
  JsonWriter writer(text);
  writer.Open('[');
  for (const auto& view : snapshot.problems) {
    if (!status || view->status == *status) writer.Write(DescribeProblem(snapshot, *view));
  }
  writer.Close(']');
  return text;
}

boost::json::value AnswerProblem(const Snapshot& snapshot, const rpc::Params& params) {
  const ProblemView& view = ProblemWithId(snapshot, params.Text("id"));
  boost::json::object detail = DetailProblem(snapshot, view);
  if (params.Has("top")) detail["programs"] = TopPrograms(snapshot, view, params.Count("top"));
  return detail;
}

boost::json::value AnswerLibrary(const Snapshot& snapshot, const rpc::Params& params) {
  LibraryFilter filter;
  if (params.Has("type")) filter.type = params.Text("type");
  if (params.Has("name")) filter.name = params.Text("name");
  if (params.Has("origin")) filter.origin = params.Text("origin");
  return DescribeLibrary(snapshot, filter);
}

std::string AnswerEval(const Snapshot& snapshot, const rpc::Params& params) {
  if (params.Has("id") == params.Has("program")) throw InputError("give either id or program");
  const std::string text = params.Text(params.Has("id") ? "id" : "program");
  if (text.size() > kMaxSentProgramBytes) {
    throw InputError(fmt::format("a program may have at most {} KiB", kMaxSentProgramBytes >> 10));
  }
  try {
    Callable callable(
        snapshot, params.Has("id") ? ResolveProgram(snapshot, text) : ReadProgram(snapshot, text),
        kSocketStepLimit);
    const Callable::Result result =
        callable.Call(params.Has("args") ? params.Array("args") : boost::json::array());
    if (Weight(result.value) > kMaxResultWeight)
      throw EvaluationError("the value is too large to send");
    std::string answer;
    AppendResult(result, answer);
    return answer;
  } catch (const EvaluationError& error) {
    throw rpc::Error(rpc::Code::kEvaluationFailed, error.what());
  }
}

}  // namespace

std::string AnswerQuery(const Snapshot& snapshot, const rpc::Request& request) {
  const auto& [id, method, params, error] = request;
  if (method == "status") {
    rpc::Params::ExpectNone(params);
    return JsonText(DescribeStatus(snapshot));
  }
  if (method == "problems") return AnswerProblems(snapshot, {params, {"status"}});
  if (method == "problem") return JsonText(AnswerProblem(snapshot, {params, {"id", "top"}}));
  if (method == "library")
    return JsonText(AnswerLibrary(snapshot, {params, {"type", "name", "origin"}}));
  if (method == "eval") return AnswerEval(snapshot, {params, {"id", "args", "program"}});
  throw rpc::Error(rpc::Code::kMethodNotFound, fmt::format("there is no method \"{}\"", method));
}

}  // namespace levin
