#include "tools/levin/service/rpc.h"

#include <algorithm>

#include "config/document/parse.h"
#include "config/io/json_text.h"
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

// A number comes back as it was written, though a double could not hold it. Few are of that kind,
// so only then is the line parsed a second time, by a reader that keeps the digits.
class IdSpeller {
 public:
  explicit IdSpeller(std::string_view line) : line_(line) {}

  // For the request at `index` of a batch, or the only one.
  std::string Spell(const boost::json::value& id, size_t index) {
    const bool may_be_minus_zero = id == 0 && line_.find("-0") != std::string_view::npos;
    if (!id.is_double() && !may_be_minus_zero) return JsonText(id);
    if (!document_) document_ = ParseJson(std::string(line_) + '\n');
    const Node& request = document_->is_sequence() ? document_->items[index] : *document_;
    std::string text;
    for (size_t i = 0; i < request.items.size(); i += 2) {
      if (request.items[i].text == "id") text = request.items[i + 1].text;
    }
    return text;
  }

 private:
  std::string_view line_;
  std::optional<Node> document_;
};

Request ReadRequest(boost::json::value& json, size_t index, IdSpeller& ids) {
  boost::json::object* fields = json.if_object();
  if (fields == nullptr) return Refusal(Code::kInvalidRequest, "a request must be an object");

  Request request;
  if (const boost::json::value* id = fields->if_contains("id")) {
    if (id->is_structured() || id->is_bool()) {
      return Refusal(Code::kInvalidRequest, "id must be a string, a number or null");
    }
    request.id = ids.Spell(*id, index);
  }
  const auto invalid = [&request](const std::string& cause) {
    return Refusal(Code::kInvalidRequest, cause, request.id.value_or("null"));
  };
  if ((*fields)["jsonrpc"] != "2.0") return invalid("jsonrpc must be \"2.0\"");
  const boost::json::string* method = (*fields)["method"].if_string();
  if (method == nullptr) return invalid("method must be a string");
  request.method = std::string_view(*method);
  if (boost::json::value* params = fields->if_contains("params")) {
    if (!params->is_structured()) return invalid("params must be an object or an array");
    request.params = std::move(*params);
  }
  return request;
}

[[noreturn]] void RefuseParam(std::string_view name, std::string_view kind) {
  throw InputError(fmt::format("the param \"{}\" must be {}", name, kind));
}

}  // namespace

Message ParseMessage(std::string_view line) try {
  boost::json::value json;
  try {
    json = ParseJsonText(line);
  } catch (const InputError& error) {
    return Alone(Refusal(Code::kParseError, error.what()));
  }

  boost::json::array* batch = json.if_array();
  IdSpeller ids(line);
  if (batch == nullptr) return Alone(ReadRequest(json, 0, ids));
  if (batch->empty() || batch->size() > kMaxBatch) {
    return Alone(Refusal(Code::kInvalidRequest,
                         fmt::format("a batch must hold 1 to {} requests", kMaxBatch)));
  }
  Message message{.requests = {}, .is_batch = true};
  for (boost::json::value& item : *batch)
    message.requests.push_back(ReadRequest(item, message.requests.size(), ids));
  return message;
} catch (const LineError& error) {
  return Alone(Refusal(Code::kInvalidRequest, error.what()));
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
  if (!Any(name).is_string()) RefuseParam(name, "a string");
  return std::string(Any(name).get_string());
}

const boost::json::array& Params::Array(std::string_view name) const {
  if (!Any(name).is_array()) RefuseParam(name, "an array");
  return Any(name).get_array();
}

uint64_t Params::Count(std::string_view name) const {
  boost::json::error_code error;
  const auto count = Any(name).to_number<uint64_t>(error);
  if (error) RefuseParam(name, "a whole number from 0");
  return count;
}

double Params::Amount(std::string_view name) const {
  if (!Any(name).is_number() || Any(name).to_number<double>() < 0)
    RefuseParam(name, "a number from 0");
  return Any(name).to_number<double>();
}

bool Params::Flag(std::string_view name) const {
  if (!Any(name).is_bool()) RefuseParam(name, "true or false");
  return Any(name).get_bool();
}

}  // namespace levin::rpc
