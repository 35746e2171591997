#include "tools/levin/commands/client.h"

#include <sys/socket.h>

#include <thread>
#include <utility>

#include "bank/store/lock.h"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "tools/levin/commands/read_lines.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/service/rpc.h"
#include "tools/levin/service/unix_socket.h"

namespace levin {
namespace {

void ReachDaemon(int socket, const DaemonAddress& address) {
  const auto deadline = std::chrono::steady_clock::now() + address.patience;
  const std::filesystem::path path = SocketPath(address.location, address.socket);
  const std::filesystem::path state = address.location.state_directory();
  while (!ConnectTo(socket, path)) {
    // A copy of a state names the socket of the original's daemon.
    if (address.socket.empty() && StateLock::IsHeld(state) &&
        ConnectTo(socket, StateLock::Advertised(state)))
      return;
    if (std::chrono::steady_clock::now() >= deadline) {
      throw StateError(fmt::format("no daemon is listening on {}", path.string()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

[[noreturn]] void RaiseRemoteError(const boost::json::value& error) {
  const std::string message(error.at("message").as_string());
  const auto code = static_cast<rpc::Code>(error.at("code").as_int64());
  if (code == rpc::Code::kEvaluationFailed) throw EvaluationError(message);
  if (code == rpc::Code::kStateUnusable) throw StateError(message);
  throw InputError(message);
}

}  // namespace

void CallDaemon(const DaemonAddress& address, const std::string& method,
                const boost::json::value& params,
                const std::function<bool(const boost::json::value&)>& hear) {
  const std::string request =
      JsonText({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}}) + '\n';
  const FileDescriptor socket = OpenUnixSocket();
  ReachDaemon(socket.get(), address);
  // If this fails, so does the wait for an answer.
  send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL);

  bool answered = false;
  ReadLines(socket.get(), SIZE_MAX, [&](const LineBuffer::Line& line) {
    const boost::json::object message = ParseJsonText(line.text).as_object();
    if (message.contains("error")) RaiseRemoteError(message.at("error"));
    return hear(message.at(std::exchange(answered, true) ? "params" : "result"));
  });
  if (!answered) throw StateError("the daemon hung up without an answer");
}

}  // namespace levin
