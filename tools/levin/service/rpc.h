// JSON-RPC 2.0, apart from any transport or method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "boost/json/value.hpp"

namespace levin::rpc {

inline constexpr size_t kMaxBatch = 1000;

// The positive codes are levin's own, and equal the exit status of a command that fails likewise.
enum class Code : int16_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kEvaluationFailed = 1,
  kStateUnusable = 3,
};

class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  Code code() const { return code_; }

 private:
  Code code_;
};

struct Request {
  // As JSON text. Absent from a notification.
  std::optional<std::string> id;
  std::string method;
  // An object or an array, or null if there are none.
  boost::json::value params;
  // Set if it is no valid request. Then it has an id, though that may be null.
  std::optional<Error> error;
};

// What one line holds. A line that is no message gives one request with an error.
struct Message {
  std::vector<Request> requests;
  bool is_batch = false;
};

Message ParseMessage(std::string_view line);
// What stands for a line longer than `limit`.
Message OversizedMessage(size_t limit);

// Carries out a valid request through `method`, which gives its result as JSON text. Returns the
// response to any request: its result or its error. An InputError means invalid params. A
// notification gets nothing, even if it fails.
std::optional<std::string> Respond(const Request& request, absl::FunctionRef<std::string()> method);

std::string Notification(std::string_view method, boost::json::value params);

// A request's params, given by name or by position. Null counts as absent. Every member throws
// InputError, naming the param, if one is unknown, missing or of the wrong kind.
class Params {
 public:
  // `params` must outlive this.
  Params(const boost::json::value& params, std::initializer_list<std::string_view> names);
  static void ExpectNone(const boost::json::value& params) { const Params none(params, {}); }

  bool Has(std::string_view name) const { return Find(name) != nullptr; }
  const boost::json::value& Any(std::string_view name) const;
  std::string Text(std::string_view name) const;
  const boost::json::array& Array(std::string_view name) const;
  int64_t Whole(std::string_view name) const;
  uint64_t Count(std::string_view name) const;
  // Any number from 0.
  double Amount(std::string_view name) const;
  bool Flag(std::string_view name) const;

 private:
  const boost::json::value* Find(std::string_view name) const;

  const boost::json::value& params_;
  std::vector<std::string_view> names_;
};

}  // namespace levin::rpc
