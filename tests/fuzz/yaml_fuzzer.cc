#include <optional>
#include <string>

#include "config/document/parse.h"
#include "config/text.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string text;
  std::optional<levin::Node> simple;
  try {
    text = levin::DecodeText(levin::fuzz::AsText(data, size));
    simple = levin::ParseSimpleYaml(text);
  } catch (const levin::LineError&) {
    return 0;
  }
  levin::fuzz::Require(!simple || *simple == levin::ParseYaml(text),
                       "the simple reader agrees with yaml-cpp");
  return 0;
}
