#include <sys/socket.h>

#include <iostream>
#include <thread>

#include "config/io/json_text.h"
#include "config/quantities.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/engine/query.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/commands/read_lines.h"
#include "tools/levin/query/callable.h"
#include "tools/levin/service/rpc.h"
#include "tools/levin/service/unix_socket.h"

namespace levin {
namespace {

void ReachDaemon(int socket, const std::filesystem::path& path, std::chrono::milliseconds wait) {
  const auto deadline = std::chrono::steady_clock::now() + wait;
  while (!ConnectTo(socket, path)) {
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

ExitStatus RunCall(Flags& flags) {
  std::string method;
  std::string params = "{}";
  Location location;
  std::filesystem::path socket_path;
  std::chrono::milliseconds wait{0};
  flags.Argument("METHOD", "status, submit, subscribe, pause, shutdown and so on", method);
  flags.Text("PARAMS", "", "A JSON object", params);
  flags.BankAndState(location);
  flags.Text("--socket", "PATH", "Where it listens (default: STATE/socket)", socket_path);
  flags.Quantity("--wait", "TIME", "Wait this long for it to start", wait, ParseDuration);
  flags.Parse();

  const std::string request =
      JsonText(
          {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", ParseJsonText(params)}}) +
      '\n';
  const FileDescriptor socket = OpenUnixSocket();
  ReachDaemon(socket.get(), SocketPath(location, socket_path), wait);
  // If this fails, so does the wait for an answer.
  send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL);

  const bool follows_events = method == "subscribe";
  bool answered = false;
  ReadLines(socket.get(), SIZE_MAX, [&](const LineBuffer::Line& line) {
    const boost::json::object message = ParseJsonText(line.text).as_object();
    if (message.contains("error")) RaiseRemoteError(message.at("error"));
    if (answered || !follows_events) {
      std::cout << JsonText(message.at(answered ? "params" : "result")) << '\n';
    }
    answered = true;
    return follows_events;
  });
  if (!answered) throw StateError("the daemon hung up without an answer");
  return ExitStatus::kDone;
}

}  // namespace levin
