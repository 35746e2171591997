// Feeds a client's bytes to the socket's framing, protocol and queries. Every response must be one
// line of JSON, and no request may cause an internal error.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "config/memory.h"
#include "scheduler/engine/query.h"
#include "tools/levin/service/line_buffer.h"
#include "tools/levin/service/queries.h"

namespace levin {
namespace {

void CheckResponse(const std::string& text) {
  const boost::json::object response = ParseJsonText(text).as_object();
  const boost::json::value* error = response.if_contains("error");
  if (text.find('\n') != std::string::npos || response.contains("result") == (error != nullptr) ||
      (error != nullptr && error->at("code") == static_cast<int>(rpc::Code::kInternalError))) {
    std::abort();
  }
}

void Converse(std::string_view bytes) {
  static const std::shared_ptr<const Snapshot> snapshot =
      LoadSnapshot({.bank = LEVIN_EXAMPLE_BANK, .state = {}});
  LineBuffer lines(kMaxInputBytes);
  lines.Append(bytes);
  lines.Append({});
  while (const auto line = lines.Next()) {
    for (const rpc::Request& request : rpc::ParseMessage(line->text).requests) {
      const auto response = rpc::Respond(request, [&] { return AnswerQuery(*snapshot, request); });
      if (response) CheckResponse(*response);
    }
  }
}

}  // namespace
}  // namespace levin

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  levin::Converse({reinterpret_cast<const char*>(data), size});
  return 0;
}
