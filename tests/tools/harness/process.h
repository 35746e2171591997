#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "boost/json/value.hpp"
#include "tests/tools/harness/temp_bank.h"

namespace levin::test {

// Polls until `condition` holds. False if it still does not after far longer than any test needs.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition);

// What a process left behind.
struct Exit {
  // The exit status, or 128 plus the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;

  // Standard output as JSON. Throws, quoting both streams, if it is not.
  boost::json::value Json() const;
};

// A child process, killed on destruction if it still runs.
class Process {
 public:
  // Finds command[0] on PATH and starts it, with `input` as its standard input.
  explicit Process(std::vector<std::string> command, std::string_view input = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool IsRunning();
  void Signal(int signal) const;
  // What it has written to standard error so far.
  std::string ErrorSoFar() const { return streams_.Read("err"); }
  // Waits for `text` on standard error. False if it does not come.
  [[nodiscard]] bool Says(std::string_view text) const {
    return Eventually([&] { return ErrorSoFar().find(text) != std::string::npos; });
  }
  // Throws if the process hangs.
  Exit Wait();

 private:
  TempBank streams_;
  pid_t pid_ = 0;
  int status_ = -1;
};

// The absolute path of a file in the repository.
std::string SourcePath(std::string_view relative);

// The command line that runs the real binary with `arguments`.
std::vector<std::string> LevinCommand(std::vector<std::string> arguments);

// The same, for a levin that file permissions bind even if the tests run as root.
std::vector<std::string> UnprivilegedLevinCommand(std::vector<std::string> arguments);

// Runs the real binary to its end.
inline Exit Levin(std::vector<std::string> arguments, std::string_view input = {}) {
  return Process(LevinCommand(std::move(arguments)), input).Wait();
}

// The entry for `id` in the output of `learn --json` or `status --json`. Throws if there is none.
boost::json::object ProblemIn(const boost::json::value& summary, std::string_view id);

}  // namespace levin::test
