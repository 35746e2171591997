#include "interpreter/errors.h"
#include "interpreter/type.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  levin::Type type;
  try {
    type = levin::ParseType(levin::fuzz::AsText(data, size));
  } catch (const levin::InputError&) {
    return 0;
  }
  levin::fuzz::Require(levin::ParseType(ToString(type)) == type, "a printed type parses back");
  return 0;
}
