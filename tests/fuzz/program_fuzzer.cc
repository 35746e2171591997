#include <optional>
#include <span>

#include "interpreter/errors.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const levin::Scope scope;
  std::optional<levin::Term> term;
  levin::Type type;
  try {
    term = levin::Parse(levin::fuzz::AsText(data, size), scope);
    type = levin::InferType(*term);
  } catch (const levin::InputError&) {
    return 0;
  }
  levin::fuzz::Require(levin::Parse(levin::Print(*term, scope, type), scope) == *term,
                       "a printed program parses back");
  if (type.is_data()) levin::Evaluator(*term, 10'000).Run(std::span<const levin::Value>());
  return 0;
}
