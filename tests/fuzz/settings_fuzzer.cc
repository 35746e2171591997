#include "config/io/text.h"
#include "config/settings.h"
#include "tests/fuzz/fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  levin::Overrides overrides;
  overrides.threads = 1;
  overrides.memory = uint64_t{1} << 30;
  try {
    levin::ParseSettings(levin::fuzz::AsText(data, size), overrides);
  } catch (const levin::InputError& error) {
    const std::string_view message = error.what();
    levin::fuzz::Require(message.starts_with("levin.yaml:") && levin::IsUtf8(message),
                         "an error names the file, in UTF-8");
  }
  return 0;
}
