#include "bank/problem.h"

#include "bank/file_names.h"
#include "bank/listing.h"
#include "bank/problem_reader.h"
#include "config/document/parse.h"
#include "config/json.h"
#include "config/text.h"

namespace levin {
namespace {

Problem ReadProblemFile(const std::filesystem::path& path, std::string_view file,
                        const Scope& scope) {
  try {
    return ParseProblem(ReadFile(path), file, scope);
  } catch (const LineError& error) {
    return InvalidProblem(file, error);
  }
}

}  // namespace

Problem ParseProblem(std::string_view bytes, std::string_view file, const Scope& scope) {
  Problem problem;
  try {
    problem = ReadProblem(ParseDocument(bytes, file), file, scope);
  } catch (const LineError& error) {
    problem = InvalidProblem(file, error);
  }
  problem.revision = RevisionOf(bytes);
  return problem;
}

Problem LoadProblem(const std::filesystem::path& path, const Scope& scope) {
  Problem problem = ReadProblemFile(path, path.native(), scope);
  problem.id = std::string(BaseName(problem.id));
  return problem;
}

std::optional<Problem> FindProblem(const std::filesystem::path& bank, std::string_view id,
                                   const Scope& scope) {
  if (!FaultInId(id).empty()) return std::nullopt;
  const std::vector<std::string> files = FilesWithId(bank, id);
  if (files.empty()) return std::nullopt;
  if (files.size() > 1) return ClashingProblem(files[0], files[1]);
  return ReadProblemFile(bank / files[0], files[0], scope);
}

std::string FormatExample(const Example& example, Type type) {
  const bool several = example.inputs.size() > 1;
  std::string text = several ? "{inputs: [" : "{input: ";
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    if (i > 0) text += ", ";
    AppendJson(example.inputs[i].value(), type.parameters()[i], text);
  }
  text += several ? "], output: " : ", output: ";
  AppendJson(example.output.value(), type.result(), text);
  return text + '}';
}

}  // namespace levin
