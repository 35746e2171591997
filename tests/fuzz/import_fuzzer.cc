#include <boost/json/value.hpp>

#include "bank/problem_reader.h"
#include "config/document/parse.h"
#include "config/io/text.h"
#include "tests/fuzz/fuzzing.h"
#include "tools/levin/import/formats.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto check = [](const levin::ForeignFile& file) {
    for (const levin::ForeignProblem& foreign : file.problems) {
      const levin::Problem problem =
          ReadProblem(levin::ToNode(foreign.fields), "p.yaml", levin::Scope());
      levin::fuzz::Require(problem.task.has_value() == problem.error.empty(),
                           "a problem has a task or an error");
    }
  };
  try {
    levin::ReadForeignFile(levin::DecodeText(levin::fuzz::AsText(data, size)), {}, check);
  } catch (const levin::LineError&) {
    return 0;
  }
  return 0;
}
