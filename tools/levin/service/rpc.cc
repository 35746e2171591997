#include "tools/levin/service/rpc.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "config/io/text.h"
#include "fmt/format.h"
#include "interpreter/errors.h"

namespace levin::rpc {
namespace {

Request Refusal(Code code, const std::string& cause, std::string id = "null") {
  return {.id = std::move(id), .method = {}, .params = {}, .error = Error(code, cause)};
}

Message Alone(Request request) {
  Message message;
  message.requests.push_back(std::move(request));
  return message;
}

Request ReadRequest(boost::json::value& json) {
  boost::json::object* fields = json.if_object();
  if (fields == nullptr) return Refusal(Code::kInvalidRequest, "a request must be an object");

  Request request;
  if (const boost::json::value* id = fields->if_contains("id")) {
    if (id->is_structured() || id->is_bool()) {
      return Refusal(Code::kInvalidRequest, "id must be a string, a number or null");
    }
    request.id = JsonText(*id);
  }
  const auto invalid = [&request](const std::string& cause) {
    return Refusal(Code::kInvalidRequest, cause, request.id.value_or("null"));
  };
  if ((*fields)["jsonrpc"] != "2.0") return invalid("jsonrpc must be \"2.0\"");
  const boost::json::value& method = (*fields)["method"];
  if (!IsText(method)) return invalid("method must be a string");
  request.method = std::string_view(method.get_string());
  if (boost::json::value* params = fields->if_contains("params")) {
    if (!params->is_structured()) return invalid("params must be an object or an array");
    request.params = std::move(*params);
  }
  return request;
}

// Nothing unless it is a number.
std::optional<double> NumberIn(const boost::json::value& json) {
  double number = 0;
  return absl::SimpleAtod(JsonText(json), &number) ? std::optional(number) : std::nullopt;
}

[[noreturn]] void RefuseParam(std::string_view name, std::string_view kind) {
  throw InputError(fmt::format("the param \"{}\" must be {}", name, kind));
}

}  // namespace

Message ParseMessage(std::string_view line) {
  boost::json::value json;
  try {
    json = ParseJsonText(line);
  } catch (const InputError& error) {
    return Alone(Refusal(Code::kParseError, error.what()));
  }

  boost::json::array* batch = json.if_array();
  if (batch == nullptr) return Alone(ReadRequest(json));
  if (batch->empty() || batch->size() > kMaxBatch) {
    return Alone(Refusal(Code::kInvalidRequest,
                         fmt::format("a batch must hold 1 to {} requests", kMaxBatch)));
  }
  Message message{.requests = {}, .is_batch = true};
  for (boost::json::value& item : *batch) message.requests.push_back(ReadRequest(item));
  return message;
}

Message OversizedMessage(size_t limit) {
  return Alone(
      Refusal(Code::kInvalidRequest, "a message may have at most " + DescribeSizeLimit(limit)));
}

std::optional<std::string> Respond(const Request& request,
                                   absl::FunctionRef<std::string()> method) {
  std::string_view key = "result";
  std::string outcome;
  const auto fail = [&](Code code, const std::exception& error) {
    key = "error";
    outcome = JsonText({{"code", static_cast<int>(code)}, {"message", error.what()}});
  };
  try {
    if (request.error) throw Error(*request.error);
    outcome = method();
  } catch (const Error& error) {
    fail(error.code(), error);
  } catch (const InputError& error) {
    fail(Code::kInvalidParams, error);
  } catch (const StateError& error) {
    fail(Code::kStateUnusable, error);
  } catch (const std::exception& error) {
    fail(Code::kInternalError, error);
  }
  if (!request.id) return std::nullopt;
  return fmt::format(R"({{"jsonrpc": "2.0", "id": {}, "{}": {}}})", *request.id, key, outcome);
}

std::string Notification(std::string_view method, boost::json::value params) {
  return JsonText({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}});
}

Params::Params(const boost::json::value& params, std::initializer_list<std::string_view> names)
    : params_(params), names_(names) {
  const auto refuse = [this](std::string_view fault) {
    if (names_.empty()) throw InputError("this method takes no params");
    throw InputError(fmt::format("{}; the params are {}", fault, fmt::join(names_, ", ")));
  };
  if (params.is_array() && params.get_array().size() > names_.size()) refuse("too many params");
  if (!params.is_object()) return;
  for (const auto& field : params.get_object()) {
    const std::string_view name = field.key();
    if (std::ranges::count(names_, name) == 0) refuse(fmt::format("unknown param \"{}\"", name));
  }
}

const boost::json::value* Params::Find(std::string_view name) const {
  const boost::json::value* found = nullptr;
  if (params_.is_object()) found = params_.get_object().if_contains(name);
  if (params_.is_array()) {
    found = params_.get_array().if_contains(std::ranges::find(names_, name) - names_.begin());
  }
  return found == nullptr || found->is_null() ? nullptr : found;
}

const boost::json::value& Params::Any(std::string_view name) const {
  const boost::json::value* found = Find(name);
  if (found == nullptr) RefuseParam(name, "given");
  return *found;
}

std::string Params::Text(std::string_view name) const {
  if (!IsText(Any(name))) RefuseParam(name, "a string");
  return std::string(Any(name).get_string());
}

const boost::json::array& Params::Array(std::string_view name) const {
  if (!Any(name).is_array()) RefuseParam(name, "an array");
  return Any(name).get_array();
}

int64_t Params::Whole(std::string_view name) const {
  constexpr double kLargest = 1e18;
  const std::optional<double> number = NumberIn(Any(name));
  if (!number || *number != std::floor(*number)) RefuseParam(name, "a whole number");
  return static_cast<int64_t>(std::clamp(*number, -kLargest, kLargest));
}

uint64_t Params::Count(std::string_view name) const {
  if (Whole(name) < 0) RefuseParam(name, "a whole number from 0");
  return Whole(name);
}

double Params::Amount(std::string_view name) const {
  const double number = NumberIn(Any(name)).value_or(-1);
  if (number < 0) RefuseParam(name, "a number from 0");
  return number;
}

bool Params::Flag(std::string_view name) const {
  if (!Any(name).is_bool()) RefuseParam(name, "true or false");
  return Any(name).get_bool();
}

}  // namespace levin::rpc
