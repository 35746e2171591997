#include <algorithm>

#include "gtest/gtest.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

// The tutorial's claim.
TEST(ExampleBank, ItsMinedFunctionBringsAHarderProblemInReach) {
  const TempBank state;
  const std::string bank = SourcePath("examples/bank");
  const boost::json::value learnt =
      Levin({"learn", bank, "--state", state.path(), "--sweeps", "12", "--json"}).Json();
  EXPECT_EQ(learnt.at("counts").at("solved"), learnt.at("problems").as_array().size());

  const std::string harder = SourcePath("examples/harder/same-direction.yaml");
  EXPECT_EQ(Levin({"solve", harder, "--sweeps", "11", "--time", "1h"}).status, 1);
  const boost::json::value solved = Levin({"solve", harder, "--sweeps", "11", "--time", "1h",
                                           "--json", "--bank", bank, "--state", state.path()})
                                        .Json();
  ASSERT_EQ(solved.at("status"), "solved");

  const std::string_view program = solved.at("program").as_string();
  EXPECT_TRUE(std::ranges::any_of(learnt.at("library").as_array(), [&](const auto& entry) {
    const std::string call = "(" + std::string(entry.at("name").as_string()) + " ";
    return entry.at("origin") == "mined" && program.find(call) != std::string_view::npos;
  })) << program;
}

}  // namespace
}  // namespace levin::test
