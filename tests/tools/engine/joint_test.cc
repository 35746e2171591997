// A bank of sequences, searched together by the real program.
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/tools/engine/sample_bank.h"
#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

boost::json::value LearnNumbers(std::vector<std::string> flags) {
  // A search for this loop would take too long for a test.
  const TempBank bank({{"levin.yaml", R"yaml(define:
  - name: divisors
    code: (lambda (n) (count 0 (map (lambda (k) (mod n k)) (from-to 1 n)))))yaml"}});
  std::filesystem::copy(SourcePath("examples/numbers"), bank.path());
  flags.insert(flags.end(), {"--memory", "1G"});
  return LearnFor(bank, 8, flags);
}

TEST(JointRoundsTest, FindSetsOfPrimesOnAnyNumberOfThreads) {
  const boost::json::value summary = LearnNumbers({"--threads", "2"});
  for (const std::string_view id : {"odd-primes", "four-plus-one", "twins"})
    EXPECT_EQ(ProblemIn(summary, id).at("status"), "solved") << id;
  EXPECT_EQ(WhatWasLearnt(LearnNumbers({"--threads", "5"})), WhatWasLearnt(summary));
}

}  // namespace
}  // namespace levin::test
