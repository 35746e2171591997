#include "bank/problem.h"

#include <fmt/core.h>

#include <utility>

#include "bank/file_names.h"
#include "bank/listing.h"
#include "bank/problem_reader.h"
#include "bank/table_problem.h"
#include "config/document/json.h"
#include "config/document/parse.h"
#include "config/io/text.h"
#include "config/memory.h"

namespace levin {
namespace {

Node ProblemDocument(std::string_view bytes, std::string_view file) {
  if (!IsTableFile(file)) return ParseDocument(bytes, file);
  const Table table{std::string(bytes)};
  return ReadTableProblem(table, ChooseColumns(table)).document;
}

Problem ReadProblemFile(const std::filesystem::path& path, std::string_view file,
                        const Settings& settings) {
  try {
    return ParseProblem(ReadFile(path, MaxInputBytes(settings.memory)), file, settings.scope);
  } catch (const LineError& error) {
    return InvalidProblem(file, error);
  }
}

// Its items count twice, to leave room for what a search computes from them.
uint64_t FootprintOfDatum(const Datum& datum) {
  constexpr size_t kSharingBytes = 64;
  const size_t cells = CellsToCopy(datum.value(), [](const Value*) { return false; });
  return sizeof(Datum) + (cells == 0 ? 0 : kSharingBytes + 2 * cells * sizeof(Value));
}

uint64_t FootprintOfExamples(const std::vector<Example>& examples) {
  uint64_t bytes = 0;
  for (const Example& example : examples) {
    bytes += sizeof(Example) + FootprintOfDatum(example.output);
    for (const Datum& input : example.inputs) bytes += FootprintOfDatum(input);
  }
  return bytes;
}

}  // namespace

uint64_t FootprintOf(const Term& term) {
  constexpr size_t kNodeBytes = 160;
  uint64_t bytes = kNodeBytes;
  if (term.kind() == Term::Kind::kLiteral) bytes += FootprintOfDatum(term.literal());
  for (const Term& child : term.children()) bytes += FootprintOf(child);
  return bytes;
}

uint64_t FootprintOf(const Problem& problem) {
  // Measured: a problem's place in every index, and its programs with a promotion's copy of them.
  constexpr uint64_t kListedBytes = 2 << 10;
  constexpr uint64_t kLearntBytes = 6 << 10;
  // The id and the name are copied into several indexes.
  uint64_t bytes = kListedBytes + 8 * (problem.id.size() + problem.name.size()) +
                   problem.description.size() + problem.error.size();
  if (!problem.task) return bytes;
  const Task& task = *problem.task;
  bytes += kLearntBytes + FootprintOfExamples(task.examples) + FootprintOfExamples(problem.tests);
  for (const std::vector<Datum>& inputs : task.unlabelled.inputs) {
    bytes += sizeof(std::vector<Datum>);
    for (const Datum& input : inputs) bytes += FootprintOfDatum(input);
  }
  for (const Term& constant : task.constants) bytes += FootprintOf(constant);
  return bytes + (task.sketch ? FootprintOf(*task.sketch) : 0);
}

Problem ParseProblem(std::string_view bytes, std::string_view file, const Scope& scope) {
  Problem problem;
  try {
    problem = ReadProblem(ProblemDocument(bytes, file), file, scope);
  } catch (const LineError& error) {
    problem = InvalidProblem(file, error);
  }
  problem.revision = RevisionOf(bytes);
  return problem;
}

Problem LoadProblem(const std::filesystem::path& path, const Settings& settings) {
  Problem problem = ReadProblemFile(path, path.native(), settings);
  problem.id = std::string(BaseName(problem.id));
  return problem;
}

std::optional<Problem> FindProblem(const std::filesystem::path& bank, std::string_view id,
                                   const Settings& settings) {
  if (!FaultInId(id).empty()) return std::nullopt;
  const std::vector<std::string> files = FilesWithId(bank, id);
  if (files.empty()) return std::nullopt;
  if (files.size() > 1) return ClashingProblem(files[0], files[1]);
  return ReadProblemFile(bank / files[0], files[0], settings);
}

boost::json::object MakeExample(boost::json::array inputs, boost::json::value output) {
  boost::json::object example;
  if (inputs.size() == 1) {
    example["input"] = std::move(inputs[0]);
  } else {
    example["inputs"] = std::move(inputs);
  }
  example["output"] = std::move(output);
  return example;
}

std::string FormatExample(const Example& example, Type type) {
  const boost::json::array inputs = InputsToJson(example.inputs, type);
  const bool is_one = inputs.size() == 1;
  return fmt::format("{{{}: {}, output: {}}}", is_one ? "input" : "inputs",
                     JsonText(is_one ? inputs[0] : inputs),
                     ToJsonText(example.output.value(), type.result()));
}

}  // namespace levin
