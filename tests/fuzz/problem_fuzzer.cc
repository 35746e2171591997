#include <string>

#include "bank/problem.h"
#include "config/io/text.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using levin::fuzz::Require;
  const levin::Scope scope;
  for (const char* file : {"p.yaml", "p.json"}) {
    const levin::Problem problem = ParseProblem(levin::fuzz::AsText(data, size), file, scope);
    Require(levin::IsUtf8(problem.name + problem.description + problem.error), "text is UTF-8");
    if (!problem.task) {
      Require(problem.error.starts_with(file), "an error names the file");
      continue;
    }
    const levin::Example& example = problem.task->examples.front();
    const std::string line = FormatExample(example, problem.task->type);
    const levin::Problem again = ParseProblem(
        "type: \"" + ToString(problem.task->type) + "\"\nexamples:\n- " + line, "p.yaml", scope);
    Require(again.task && again.task->examples.front().inputs == example.inputs &&
                again.task->examples.front().output == example.output,
            "a formatted example reads back");
  }
  return 0;
}
