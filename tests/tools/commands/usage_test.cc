#include "config/io/text.h"
#include "config/memory.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::HasSubstr;

TEST(Usage, GivesItsVersion) {
  EXPECT_THAT(Levin({"--version"}).out, ::testing::MatchesRegex("levin [0-9.]+\n"));
}

TEST(Usage, EveryCommandHasHelp) {
  const std::string overview = Levin({"--help"}).out;
  for (const std::string command : {"solve", "learn", "serve", "status", "library", "show", "eval",
                                    "export", "report", "builtins", "call", "import", "compress"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + command + " "));
    const Exit help = Levin({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Usage: levin " + command));
  }
}

TEST(Usage, RefusesABadCommandLineByName) {
  const TempBank bank;
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "Usage"},
      {{"lern"}, "lern"},
      {{"learn"}, "BANK"},
      {{"learn", bank.PathOf("absent")}, "absent"},
      {{"learn", bank.path(), "--tiem", "1s"}, "--tiem"},
      {{"learn", bank.path(), "--time", "soon"}, "--time"},
      {{"learn", bank.path(), "--time", "0"}, "--time"},
      {{"learn", bank.path(), "--threads", "-2"}, "--threads"},
      {{"learn", bank.path(), "--memory", "3"}, "--memory"},
      {{"learn", bank.path(), "--sweeps", "1e9"}, "--sweeps"},
      {{"learn", bank.path(), "--seed", "-1"}, "--seed"},
      {{"learn", bank.path(), "--state", ""}, "--state"},
      {{"learn", bank.path(), "--without", "reuse,luck"}, "luck"},
      {{"learn", bank.path(), "--primitives", "kore"}, "kore"},
      {{"eval", "--bank", bank.path(), "length", "--jsno"}, "--jsno"},
      {{"export", "--bank", bank.path(), "--to", "cobol"}, "cobol"},
      {{"library", "--bank", bank.path(), "--type", "[integer]"}, "integer"},
      {{"library", "--bank", bank.path(), "--origin", "dug"}, "dug"},
      {{"report", "--bank", bank.path(), "-o", bank.PathOf("absent/r.html")}, "r.html"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Exit exit = Levin(arguments);
    EXPECT_EQ(exit.status, 2) << cause;
    EXPECT_EQ(exit.out, "") << cause;
    EXPECT_THAT(exit.err, HasSubstr(cause));
  }
}

TEST(Usage, AFullOutputIsAnError) {
  const Exit exit =
      Process({"sh", "-c", "\"$0\" builtins >/dev/full", LevinCommand({}).front()}).Wait();
  EXPECT_EQ(exit.status, 2);
  EXPECT_EQ(exit.err, "levin: cannot write to standard output\n");
}

TEST(Usage, TheManualListsTheBuiltinsAsTheyAre) {
  EXPECT_EQ(Levin({"builtins", "--markdown"}).out,
            ReadFile(SourcePath("docs/builtins.md"), kMaxInputBytes))
      << "run: build/levin builtins --markdown > docs/builtins.md";
}

}  // namespace
}  // namespace levin::test
