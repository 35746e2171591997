#include "tests/tools/harness/daemon.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "boost/json/parse.hpp"
#include "boost/json/serialize.hpp"

namespace levin::test {
namespace {

std::vector<std::string> ServeCommand(const TempBank& bank, const std::string& socket_path,
                                      std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"serve", bank.path(), "--socket", socket_path});
  return LevinCommand(std::move(flags));
}

}  // namespace

Client::Client(const std::string& socket_path)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 180, .tv_usec = 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int error = errno;
    close(socket_);
    throw std::system_error(error, std::generic_category(), socket_path);
  }
}

Client::~Client() { close(socket_); }

boost::json::object Client::Request(std::string_view method, const boost::json::object& params) {
  const boost::json::object request{
      {"jsonrpc", "2.0"}, {"id", ++requests_}, {"method", method}, {"params", params}};
  Send(boost::json::serialize(request) + "\n");
  while (true) {
    boost::json::object message = ReceiveObject();
    if (message.contains("id")) return message;
    events_.push_back(std::move(message));
  }
}

boost::json::value Client::Call(std::string_view method, const boost::json::object& params) {
  const boost::json::object response = Request(method, params);
  if (!response.contains("result")) throw std::runtime_error(boost::json::serialize(response));
  return response.at("result");
}

boost::json::object Client::NextEvent() {
  if (events_.empty()) events_.push_back(ReceiveObject());
  boost::json::object event = events_.front().at("params").as_object();
  events_.pop_front();
  return event;
}

boost::json::object Client::AwaitEvent(std::string_view kind, std::optional<std::string_view> id) {
  while (true) {
    boost::json::object event = NextEvent();
    if (event.at("kind").as_string() == kind && (!id || event.at("id").as_string() == *id)) {
      return event;
    }
  }
}

bool Client::Send(std::string_view bytes) const {
  return send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

void Client::FinishSending() const { shutdown(socket_, SHUT_WR); }

std::optional<boost::json::value> Client::Receive() {
  size_t end = 0;
  while ((end = unread_.find('\n')) == std::string::npos) {
    std::array<char, 1 << 16> buffer{};
    const ssize_t size = read(socket_, buffer.data(), buffer.size());
    if (size < 0 && errno == EAGAIN) throw std::runtime_error("the daemon is silent");
    if (size <= 0) return std::nullopt;
    unread_.append(buffer.data(), size);
  }
  boost::json::value message = boost::json::parse(std::string_view(unread_).substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

boost::json::object Client::ReceiveObject() {
  std::optional<boost::json::value> message = Receive();
  if (!message) throw std::runtime_error("the daemon hung up");
  return std::move(message->as_object());
}

Daemon::Daemon(const TempBank& bank, std::vector<std::string> flags)
    : socket_path_(bank.PathOf(".socket")),
      process_(ServeCommand(bank, socket_path_, std::move(flags))) {
  const bool settled = Eventually([this] {
    return process_.ErrorSoFar().find("listening on") != std::string::npos || !process_.IsRunning();
  });
  if (!settled || !process_.IsRunning()) {
    throw std::runtime_error("the daemon did not start:\n" + process_.ErrorSoFar());
  }
}

boost::json::object Daemon::AwaitStatus(std::string_view id, std::string_view status) const {
  Client client = Connect();
  boost::json::object response;
  const bool reached = Eventually([&] {
    response = client.Request("problem", {{"id", id}});
    return response.contains("result") && response.at("result").at("status").as_string() == status;
  });
  if (!reached) throw std::runtime_error("last seen: " + boost::json::serialize(response));
  return response.at("result").as_object();
}

Exit Daemon::Stop(int signal) {
  process_.Signal(signal);
  return process_.Wait();
}

}  // namespace levin::test
