#include "scheduler/engine/parsed_file.h"

#include <gtest/gtest.h>

#include <thread>

#include "bank/scanner.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin::test {
namespace {

TEST(ParsedFile, AScanTakesUnchangedFilesFromTheLastOne) {
  // It tells a problem that came from the file by its description.
  struct Marking : ParsedFile {
    using ParsedFile::ParsedFile;
    ProblemPtr Find(uint64_t key) const override {
      const ProblemPtr found = ParsedFile::Find(key);
      if (!found) return nullptr;
      auto marked = std::make_shared<Problem>(*found);
      marked->description = "cached";
      return marked;
    }
  };
  TempBank bank;
  const TempBank state;
  for (size_t i = 0; i < ParsedFile::kLeastProblems; ++i) {
    bank.Write(std::to_string(i) + ".yaml",
               "{constants: [7], examples: [{input: {k: 1.5}, output: [-1, null]}]}");
  }
  const auto scan = [&] {
    BankScanner scanner(bank.path());
    scanner.UseCache(std::make_unique<Marking>(state.path(), ParsedFile::Access::kWrite));
    return scanner.Scan().updated;
  };
  const ProblemPtr parsed = scan().front();
  ASSERT_EQ(parsed->error, "");
  // A file is not cached until the clock has ticked since it was written.
  const auto last = StampOf(bank.PathOf(std::to_string(ParsedFile::kLeastProblems - 1) + ".yaml"));
  while (IsFresh(*last)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  ParsedFile::Delete(state.path());
  scan();

  bank.Write("1.yaml", "examples: [{input: 1, output: 2}]");
  const std::vector<ProblemPtr> again = scan();
  EXPECT_EQ(again[0]->description, "cached");
  EXPECT_EQ(Hash(*again[0]->task), Hash(*parsed->task));
  EXPECT_EQ(again[1]->description, "");
  bank.Write("levin.yaml", "types: {money: int}");
  EXPECT_EQ(scan().front()->description, "");
}

}  // namespace
}  // namespace levin::test
