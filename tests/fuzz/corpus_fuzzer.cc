// Any bytes are read or refused with an InputError, and a program that is read prints as a text
// that reads back to the same tree.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "interpreter/errors.h"
#include "tools/levin/compress/input.h"
#include "tools/levin/compress/notation.h"

namespace {

template <typename Read>
void TryReading(Read read) {
  levin::Notation notation(levin::compress::Calls::kBySubstitution, false);
  std::vector<levin::compress::Program> programs;
  try {
    programs = read(notation);
  } catch (const levin::InputError&) {
    return;
  }
  for (const levin::compress::Program& program : programs) {
    if (notation.ReadProgram(notation.Write(program.tree)) != program.tree) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using levin::Notation;
  using Programs = std::vector<levin::compress::Program>;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  TryReading([&](Notation& notation) { return Programs{{.tree = notation.ReadProgram(text)}}; });
  for (const auto format : {levin::CorpusFormat::kProgramsList, levin::CorpusFormat::kDreamCoder}) {
    TryReading([&](Notation& notation) { return ReadCorpus(text, format, notation); });
  }
  TryReading([&](Notation& notation) {
    ReadAbstractions(text, notation);
    return Programs{};
  });
  return 0;
}
