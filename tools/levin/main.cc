// Finds the command, runs it, and turns its errors into exit statuses.

#include <algorithm>
#include <array>
#include <iostream>
#include <string>

#include "config/io/text.h"
#include "fmt/core.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/display/log.h"
#include "tools/levin/display/text.h"
#include "tools/levin/query/callable.h"

namespace levin {
namespace {

struct Command {
  const char* name;
  ExitStatus (*run)(Flags& flags);
  const char* summary;
};

constexpr auto kCommands = std::to_array<Command>({
    {"solve", RunSolve, "Find a program for one problem, in 10 s unless told"},
    {"fill", RunFill, "Fill a table's column, from the rows that have it"},
    {"learn", RunLearn, "Sweep a bank until nothing is left to gain"},
    {"serve", RunServe, "Sweep and watch a bank, and answer on a socket"},
    {"status", RunStatus, "List the problems"},
    {"library", RunLibrary, "List the functions that were learnt or defined"},
    {"show", RunShow, "Explain one problem or function"},
    {"eval", RunEval, "Run a solution, a function or a program"},
    {"export", RunExport, "Write what was learnt in another language"},
    {"report", RunReport, "Write the morning report, one HTML page"},
    {"pin", RunPin, "Keep a problem to the program that it has now"},
    {"unpin", RunUnpin, "Let it follow what is learnt again"},
    {"rename", RunRename, "Name a function of the library"},
    {"forget", RunForget, "Erase what was learnt from a deleted problem"},
    {"builtins", RunBuiltins, "List the built-in functions"},
    {"call", RunCall, "Send one request to a daemon"},
    {"import", RunImport, "Turn another system's problems into files"},
    {"compress", RunCompress, "Mine a corpus in Stitch's format"},
});

std::string Overview() {
  std::string text =
      "Learns programs from examples, and a library from the programs.\n"
      "Usage: levin --help | --version | COMMAND ...\n\nCommands:\n";
  for (const Command& command : kCommands) {
    text += fmt::format("  {:10}{}\n", command.name, command.summary);
  }
  return text + "\n`levin COMMAND --help` gives a command's flags.\n";
}

ExitStatus Dispatch(std::span<char*> words) {
  if (words.empty()) {
    std::cerr << Overview();
    return ExitStatus::kBadInput;
  }
  const std::string_view word = words.front();
  if (word == "--help" || word == "-h" || word == "--version") {
    std::cout << (word == "--version" ? "levin " LEVIN_VERSION "\n" : Overview());
    return ExitStatus::kDone;
  }
  const auto* command = std::ranges::find(kCommands, word, &Command::name);
  if (command == kCommands.end()) {
    throw InputError(fmt::format("there is no command {} (see --help)", Excerpt(word)));
  }
  Flags flags(command->name, command->summary, words.subspan(1));
  return command->run(flags);
}

ExitStatus Fail(ExitStatus status, const std::exception& error) {
  std::cout.flush();
  LogRaw("levin: " + Printable(error.what()) + '\n');
  FlushLog();
  return status;
}

ExitStatus Main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    const ExitStatus status = Dispatch({argv + 1, argv + argc});
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return status;
  } catch (const HelpShown&) {
    return ExitStatus::kDone;
  } catch (const EvaluationError& error) {
    return Fail(ExitStatus::kNoValue, error);
  } catch (const InputError& error) {
    return Fail(ExitStatus::kBadInput, error);
  } catch (const std::filesystem::filesystem_error& error) {
    return Fail(ExitStatus::kBadInput, error);
  } catch (const std::exception& error) {
    return Fail(ExitStatus::kBadState, error);
  }
}

}  // namespace
}  // namespace levin

int main(int argc, char** argv) { return static_cast<int>(levin::Main(argc, argv)); }
