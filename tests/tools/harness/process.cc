#include "tests/tools/harness/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "boost/json/parse.hpp"

namespace levin::test {

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return true;
}

boost::json::value Exit::Json() const {
  boost::json::error_code error;
  boost::json::value value = boost::json::parse(out, error);
  if (error) throw std::runtime_error("the output is not JSON:\n" + out + err);
  return value;
}

Process::Process(std::vector<std::string> command, std::string_view input) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&actions](int stream, const std::string& path, int flags) {
    posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), flags, 0);
  };
  redirect(STDIN_FILENO, streams_.Write("in", input), O_RDONLY);
  redirect(STDOUT_FILENO, streams_.Write("out", ""), O_WRONLY);
  redirect(STDERR_FILENO, streams_.Write("err", ""), O_WRONLY);
  const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  if (!IsRunning()) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::IsRunning() {
  int raw = 0;
  if (status_ < 0 && waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_ < 0;
}

void Process::Signal(int signal) const {
  if (status_ < 0) kill(pid_, signal);
}

Exit Process::Wait() {
  if (!Eventually([this] { return !IsRunning(); })) {
    throw std::runtime_error("the process hangs:\n" + ErrorSoFar());
  }
  return {.status = status_, .out = streams_.Read("out"), .err = ErrorSoFar()};
}

std::string SourcePath(std::string_view relative) {
  return std::filesystem::path(LEVIN_SOURCE_DIR) / relative;
}

std::vector<std::string> LevinCommand(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), LEVIN_PROGRAM);
  return arguments;
}

std::vector<std::string> UnprivilegedLevinCommand(std::vector<std::string> arguments) {
  arguments = LevinCommand(std::move(arguments));
  if (geteuid() != 0) return arguments;
  arguments.insert(arguments.begin(), {"setpriv", "--bounding-set=-dac_override,-dac_read_search"});
  return arguments;
}

boost::json::object ProblemIn(const boost::json::value& summary, std::string_view id) {
  for (const boost::json::value& problem : summary.at("problems").as_array()) {
    if (problem.at("id").as_string() == id) return problem.as_object();
  }
  throw std::runtime_error("no problem has the id " + std::string(id));
}

}  // namespace levin::test
