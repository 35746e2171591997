#include "tools/levin/commands/ask.h"

#include <chrono>
#include <csignal>
#include <ctime>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/document/data.h"
#include "config/document/json.h"
#include "config/document/parse.h"
#include "config/io/json_text.h"
#include "config/io/text.h"
#include "fmt/format.h"
#include "tools/levin/commands/search.h"
#include "tools/levin/commands/stop_on_signal.h"
#include "tools/levin/display/text.h"
#include "tools/levin/query/doubt_detail.h"

namespace levin {
namespace {

// Text is taken as it is typed, unless it is in double quotes. Throws InputError or LineError.
Datum ReadTypedAnswer(std::string_view line, Type type) {
  const bool is_quoted = line.size() > 1 && line.starts_with('"') && line.ends_with('"');
  if (type == Type::Str() && !is_quoted) return Datum::Text(line);
  return ReadDatum(ParseDocument(line, "answer.yaml"), type);
}

// Shows the question, and returns the best program's output there.
std::optional<Datum> ShowQuestion(const Snapshot& snapshot, const ProblemView& view,
                                  const Doubts::Question& question) {
  const Type type = view.task().type;
  std::vector<std::vector<std::string>> rows;
  for (const boost::json::value& input : InputsToJson(question.inputs, type))
    rows.push_back({rows.empty() ? "input" : "", JsonText(input)});
  std::optional<Datum> guess;
  for (const Term& program : question.programs) {
    Evaluator evaluator(program);
    const Value value = evaluator.Run(question.inputs);
    if (value.failed()) continue;
    rows.push_back(
        {guess ? "or" : "guess", ToJsonText(value, type.result()), snapshot.Text(view, program)});
    if (!guess) guess = Datum(value);
  }
  std::cerr << '\n' << FormatTable(rows);
  return guess;
}

// Nothing at the end of input.
std::optional<Datum> Prompt(const std::optional<Datum>& guess, Type type) {
  for (std::string line;;) {
    std::cerr << (guess ? "Output (Enter for the guess, Ctrl-D to stop): "
                        : "Output (Ctrl-D to stop): ");
    if (!std::getline(std::cin, line)) break;
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty() && guess) return guess;
    try {
      return ReadTypedAnswer(line, type);
    } catch (const InputError& error) {
      std::cerr << error.what() << '\n';
    }
  }
  std::cerr << '\n';
  return std::nullopt;
}

}  // namespace

std::shared_ptr<const Snapshot> Converse(
    RunOptions options, absl::FunctionRef<void(const Example& answer, Type type)> keep) {
  // Only very many examples can rule out a rare case, and a person has better things to do.
  constexpr int kGuessesToConfirm = 3;
  const std::optional<std::chrono::milliseconds> cpu_time = options.engine.cpu_time;
  for (int confirmed = 0;;) {
    // The engine counts from the start of the process, and each search has the whole limit.
    if (cpu_time)
      options.engine.cpu_time =
          *cpu_time + std::chrono::milliseconds(std::clock() * 1000 / CLOCKS_PER_SEC);
    std::shared_ptr<const Snapshot> snapshot;
    {
      const StopOnSignal stop_on_signal;
      options.engine.stop = stop_on_signal.token();
      snapshot = Solve(options);
    }
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
    const ProblemView& view = *snapshot->problems.front();
    if (options.engine.stop.stop_requested() || view.program() == nullptr) return snapshot;
    const std::optional<Doubts::Question> question =
        DoubtsAbout(*snapshot, view)
            ->Ask(!view.best_programs->trusted() && confirmed < kGuessesToConfirm);
    if (!question || (view.best_programs->trusted() && !question->index)) return snapshot;

    const Type type = view.task().type;
    const std::optional<Datum> guess = ShowQuestion(*snapshot, view, *question);
    std::optional<Datum> output = Prompt(guess, type.result());
    if (!output) return snapshot;
    confirmed = output == guess ? confirmed + 1 : 0;
    auto problem = std::make_shared<Problem>(*view.problem);
    keep(problem->task->examples.emplace_back(Example{question->inputs, *std::move(output)}), type);
    options.engine.problem = std::move(problem);
  }
}

}  // namespace levin
