#include "tools/levin/service/server.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <list>
#include <stop_token>
#include <thread>
#include <utility>

#include "boost/asio/io_context.hpp"
#include "boost/asio/local/stream_protocol.hpp"
#include "boost/asio/post.hpp"
#include "boost/asio/steady_timer.hpp"
#include "boost/asio/thread_pool.hpp"
#include "boost/asio/write.hpp"
#include "config/memory.h"
#include "tools/levin/display/log.h"
#include "tools/levin/service/conversation.h"
#include "tools/levin/service/unix_socket.h"

namespace levin {

namespace asio = boost::asio;

// One thread does all the I/O. Each client has one operation under way at any time, whose handler
// holds the client and ends by calling Advance or Drop.
class Server::Reactor {
 public:
  Reactor(Engine& engine, std::filesystem::path bank, std::filesystem::path socket)
      : service_{engine, std::move(bank), stopping_.get_token()},
        path_(std::move(socket)),
        acceptor_(io_) {
    Listen();
    WatchSocketFile();
    thread_ = std::thread([this] { io_.run(); });
  }

  ~Reactor() {
    stopping_.request_stop();
    io_.stop();
    thread_.join();
    std::error_code ignored;
    if (FileAtPath() == file_) std::filesystem::remove(path_, ignored);
  }

  void Announce() {
    asio::post(io_, [this] {
      for (const ClientPtr& client : clients_) Rouse(*client);
    });
  }

 private:
  using Protocol = asio::local::stream_protocol;
  using ErrorCode = boost::system::error_code;

  static constexpr size_t kLargeStepBytes = size_t{512} << 10;

  struct Client {
    Client(Protocol::socket connected, const Service& service)
        : socket(std::move(connected)), alarm(socket.get_executor()), conversation(service) {}

    Protocol::socket socket;
    asio::steady_timer alarm;
    // These two pass to a lane's thread during a step.
    Conversation conversation;
    std::string output;

    std::array<char, 4096> input{};
    bool in_step = false;
    size_t held_bytes = 0;
    bool awaits_news = false;
    std::chrono::steady_clock::time_point last_active = std::chrono::steady_clock::now();
  };
  using ClientPtr = std::shared_ptr<Client>;

  static void Rouse(Client& client) {
    if (std::exchange(client.awaits_news, false) && client.socket.is_open()) client.socket.cancel();
  }

  std::optional<FileIdentity> FileAtPath() const {
    const std::optional<Stamp> stamp = StampOf(path_);
    return stamp ? std::optional(stamp->identity) : std::nullopt;
  }

  void Listen() {
    Protocol::acceptor acceptor(io_, Protocol());
    ListenAt(acceptor.native_handle(), path_);
    file_ = FileAtPath();
    retry_.cancel();
    acceptor_ = std::move(acceptor);
    Accept();
  }

  // `has_warned` is whether the last look found that the file could not be made again.
  void WatchSocketFile(bool has_warned = false) {
    file_check_.expires_after(std::chrono::seconds(1));
    file_check_.async_wait([this, has_warned](const ErrorCode&) {
      try {
        if (FileAtPath() != file_) {
          Listen();
          LogWarning("the socket " + path_.string() + " had gone, and was made again");
        }
        WatchSocketFile();
      } catch (const std::exception& error) {
        if (!has_warned) LogWarning(error.what());
        WatchSocketFile(true);
      }
    });
  }

  void Accept() {
    acceptor_.async_accept([this](const ErrorCode& error, Protocol::socket socket) {
      if (error == asio::error::operation_aborted) return;
      if (error) {
        // Most likely out of descriptors, which trying again at once would not mend.
        DropQuietest([](const Client&) { return true; });
        retry_.expires_after(std::chrono::milliseconds(100));
        retry_.async_wait([this](const ErrorCode& cancelled) {
          if (!cancelled) Accept();
        });
        return;
      }
      if (clients_.size() < kMaxClients || DropQuietest([](const Client&) { return true; })) {
        const auto client = std::make_shared<Client>(std::move(socket), service_);
        clients_.push_back(client);
        Advance(client);
      }
      Accept();
    });
  }

  void Advance(const ClientPtr& client) {
    client->last_active = std::chrono::steady_clock::now();
    client->awaits_news = false;
    client->alarm.cancel();
    std::string().swap(client->output);
    Account(*client);
    if (!client->socket.is_open()) return;
    if (const std::optional<Conversation::Lane> lane = client->conversation.NextStep()) {
      TakeStep(client, *lane);
    } else if (client->conversation.wants_bytes() || client->conversation.wants_news()) {
      Wait(client);
    } else {
      Drop(*client);
    }
  }

  void TakeStep(const ClientPtr& client, Conversation::Lane lane) {
    client->in_step = true;
    const auto step = [this, client] {
      try {
        client->output = client->conversation.Step();
        if (client->output.size() + client->held_bytes > kLargeStepBytes) {
          ReturnFreedMemoryIfNear(service_.memory());
        }
        asio::post(io_, [this, client] { Write(client); });
      } catch (const std::exception& error) {
        LogWarning(std::string("dropped a client: ") + error.what());
        asio::post(io_, [this, client] { Drop(*client); });
      }
    };
    if (lane == Conversation::Lane::kInstant) step();
    if (lane == Conversation::Lane::kQuery) asio::post(queries_, step);
    if (lane == Conversation::Lane::kEval) asio::post(evaluations_, step);
    if (lane == Conversation::Lane::kChange) asio::post(changes_, step);
  }

  // Failure is ignored: a client that has gone still has its last requests carried out.
  void Write(const ClientPtr& client) {
    client->in_step = false;
    Account(*client);
    asio::async_write(client->socket, asio::buffer(client->output),
                      [this, client](const ErrorCode&, size_t) { Advance(client); });
  }

  // Waits for bytes, for the client to hang up, or to be roused.
  void Wait(const ClientPtr& client) {
    client->awaits_news = client->conversation.wants_news();
    if (const auto deadline = client->conversation.deadline()) {
      client->alarm.expires_at(*deadline);
      client->alarm.async_wait([client](const ErrorCode& cancelled) {
        if (!cancelled) Rouse(*client);
      });
    }
    if (!client->conversation.wants_bytes()) {
      client->socket.async_wait(Protocol::socket::wait_error, [this, client](const ErrorCode& end) {
        if (end != asio::error::operation_aborted) Drop(*client);
        Advance(client);
      });
      return;
    }
    client->socket.async_read_some(asio::buffer(client->input),
                                   [this, client](const ErrorCode& error, size_t size) {
                                     if (error != asio::error::operation_aborted) {
                                       client->conversation.Receive({client->input.data(), size});
                                     }
                                     Advance(client);
                                   });
  }

  // Notes what `client` holds now, and makes room for it.
  void Account(Client& client) {
    if (!client.socket.is_open()) return;
    held_bytes_ -= client.held_bytes;
    client.held_bytes = client.conversation.backlog() + client.output.capacity();
    held_bytes_ += client.held_bytes;
    if (held_bytes_ <= MaxHeldBytes(kLeastMemory)) return;
    const size_t limit = MaxHeldBytes(service_.memory());
    const auto is_hoarding = [&](const Client& one) {
      return one.held_bytes > limit / kMaxClients;
    };
    const auto is_other = [&](const Client& one) { return &one != &client && is_hoarding(one); };
    while (held_bytes_ > limit && DropQuietest(is_other)) {
    }
    // The rest is held by steps under way. One long listing alone may pass the limit.
    if (held_bytes_ - client.held_bytes > limit && is_hoarding(client)) Drop(client);
  }

  // Those who wait for news go last, since they are meant to be silent. Dropping a client in the
  // middle of a step would free nothing. False if there is none to drop.
  bool DropQuietest(absl::FunctionRef<bool(const Client&)> filter) {
    const auto is_eligible = [&](const Client& client) {
      return !client.in_step && filter(client);
    };
    const auto quietest = std::ranges::min_element(clients_, {}, [&](const ClientPtr& client) {
      return std::tuple(!is_eligible(*client), client->awaits_news, client->last_active);
    });
    if (quietest == clients_.end() || !is_eligible(**quietest)) return false;
    Drop(**quietest);
    return true;
  }

  void Drop(Client& client) {
    client.socket.close();
    held_bytes_ -= std::exchange(client.held_bytes, 0);
    clients_.remove_if([&client](const ClientPtr& other) { return other.get() == &client; });
  }

  std::stop_source stopping_;
  Service service_;
  std::filesystem::path path_;
  std::optional<FileIdentity> file_;
  asio::io_context io_;
  Protocol::acceptor acceptor_;
  asio::steady_timer retry_{io_};
  asio::steady_timer file_check_{io_};
  std::list<ClientPtr> clients_;
  size_t held_bytes_ = 0;
  // After io_, so that they are stopped and joined while a step can still post to it.
  asio::thread_pool queries_{2};
  asio::thread_pool evaluations_{1};
  asio::thread_pool changes_{1};
  std::thread thread_;
};

Server::Server(Engine& engine, std::filesystem::path bank, const std::filesystem::path& socket)
    : reactor_(std::make_unique<Reactor>(engine, std::move(bank), socket)) {}

Server::~Server() = default;

void Server::Announce() { reactor_->Announce(); }

}  // namespace levin
