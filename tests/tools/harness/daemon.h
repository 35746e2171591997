#pragma once

#include <csignal>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boost/json/value.hpp"
#include "tests/tools/harness/process.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin::test {

// One connection to a daemon's socket. Whatever waits throws if the daemon stays silent.
class Client {
 public:
  // Throws std::system_error if nothing listens there.
  explicit Client(const std::string& socket_path);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // Sends a request and returns the whole response.
  boost::json::object Request(std::string_view method, const boost::json::object& params = {});
  // The response's result. Throws if it is an error.
  boost::json::value Call(std::string_view method, const boost::json::object& params = {});

  // After `subscribe`: the parameters of the next event, or of the next of that kind and id.
  boost::json::object NextEvent();
  boost::json::object AwaitEvent(std::string_view kind, std::optional<std::string_view> id = {});

  // Raw bytes out; false if the daemon has hung up.
  bool Send(std::string_view bytes) const;
  // Tells the daemon that nothing more will be sent.
  void FinishSending() const;
  // The next message, or nothing if the daemon has hung up.
  std::optional<boost::json::value> Receive();

 private:
  boost::json::object ReceiveObject();

  int socket_;
  int requests_ = 0;
  std::string unread_;
  std::deque<boost::json::object> events_;
};

// `levin serve` on a bank. The constructor returns once it listens.
class Daemon {
 public:
  explicit Daemon(const TempBank& bank, std::vector<std::string> flags = {});

  const std::string& socket_path() const { return socket_path_; }
  Client Connect() const { return Client(socket_path_); }
  Process& process() { return process_; }

  // Waits until the problem has that status, and returns its entry.
  boost::json::object AwaitStatus(std::string_view id, std::string_view status) const;
  Exit Stop(int signal = SIGTERM);

 private:
  std::string socket_path_;
  Process process_;
};

}  // namespace levin::test
