#include <unistd.h>

#include <array>
#include <iostream>

#include "boost/json/monotonic_resource.hpp"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "fmt/core.h"
#include "interpreter/errors.h"
#include "scheduler/engine/query.h"
#include "tools/levin/commands/commands.h"
#include "tools/levin/commands/read_lines.h"
#include "tools/levin/query/callable.h"

namespace levin {
namespace {

constexpr size_t kMaxEvalLineBytes = size_t{16} << 20;

boost::json::array ParseArguments(const std::vector<std::string>& texts) {
  boost::json::array arguments;
  for (const std::string& text : texts) {
    try {
      arguments.push_back(ParseJsonText(text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("argument {} is {}; text needs double quotes, as in '\"word\"'",
                                   arguments.size() + 1, error.what()));
    }
  }
  return arguments;
}

// Appends the answer to one line of a stream, and returns whether it is a value.
bool AnswerLine(Callable& callable, const LineBuffer::Line& line, std::string& answer) {
  try {
    if (line.too_long) {
      throw InputError(fmt::format("a line may have at most {} MiB", kMaxEvalLineBytes >> 20));
    }
    std::array<unsigned char, 4096> memory;
    boost::json::monotonic_resource resource(memory.data(), memory.size());
    const boost::json::value arguments = ParseJsonText(line.text, kMaxJsonNesting, &resource);
    if (!arguments.is_array()) throw InputError("a line must be a JSON array of the arguments");
    AppendResult(callable.Call(arguments.get_array()), answer);
    answer += '\n';
    return true;
  } catch (const std::runtime_error& error) {
    answer += JsonText(boost::json::object{{"error", error.what()}}) + '\n';
    return false;
  }
}

}  // namespace

ExitStatus RunEval(Flags& flags) {
  std::string word;
  Location location;
  bool json = false;
  flags.Argument("ID-OR-PROGRAM", "A problem's id, a name or a program", word);
  flags.BankAndState(location);
  flags.Json(json);
  const std::vector<std::string> arguments = flags.ParseWithWords(
      "The program's arguments follow, each in JSON. With none, each line of standard\n"
      "input is a JSON array of arguments, and gets a line with a value or an error.");

  const bool may_call_solutions =
      word.find('(') != std::string::npos && exists(location.state_directory());
  const std::shared_ptr<const Snapshot> snapshot =
      may_call_solutions ? LoadSnapshot(location) : LoadSnapshotOf(location, word);
  const TypedProgram program = ResolveProgram(*snapshot, word);
  Callable callable(*snapshot, program);
  const bool is_constant = !program.type.is_function();

  if (arguments.empty() && (!is_constant || isatty(STDIN_FILENO) == 0)) {
    std::string answer;
    bool all_values = true;
    ReadLines(STDIN_FILENO, kMaxEvalLineBytes, [&](const LineBuffer::Line& line) {
      answer.clear();
      all_values &= AnswerLine(callable, line, answer);
      return static_cast<bool>(std::cout << answer);
    });
    // A constant needs no input, so it is printed even if none came.
    if (!is_constant || !answer.empty())
      return all_values ? ExitStatus::kDone : ExitStatus::kNoValue;
  }

  const Callable::Result result = callable.Call(ParseArguments(arguments));
  std::string text = json ? "" : ToJsonText(result.value, result.type);
  if (json) AppendResult(result, text);
  std::cout << text << '\n';
  return ExitStatus::kDone;
}

}  // namespace levin
