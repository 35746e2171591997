#include <gtest/gtest.h>

#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

constexpr const char* kRewritingFunctions =
    "rewrite if and not = member? car last init cdr nth take drop take-last drop-last cons append "
    "list";

// Examples of `program` on made-up words of the letters a to h.
Task WordTask(const std::string& program, size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<std::string> words(count, "\"");
  for (std::string& word : words) {
    for (size_t left = 4 + random.Below(6); left > 0; --left)
      word += static_cast<char>('a' + random.Below(8));
    word += '"';
  }
  return TaskOf(program, words);
}

TEST(Rewriting, LearnsWhichRunsChangeAndHow) {
  for (
      const std::string program : {
          R"((lambda (s) (rewrite (lambda (w) (member? (car w) "bdg")) (lambda (w) "xy") 2 s)))",
          R"((lambda (s) (rewrite (lambda (w) (and (= (car w) 'c') (not (member? (last w) "af")))) (lambda (w) (cons 'c' w)) 2 s)))",
          R"((lambda (s) (if (member? (nth 1 s) "ceh") (append "qq" (drop 2 s)) s)))",
          R"((lambda (s) (if (member? (last s) "abd") (append (init s) (cons 'z' (take-last 1 s))) s)))",
      }) {
    const Task task = WordTask(program, 60, 1);
    const Swept found = SweepTask(task, VocabularyOf(kRewritingFunctions), 21);
    EXPECT_TRUE(Fits(WordTask(program, 100, 2), found.program)) << program;
    EXPECT_GT(found.rules.at(std::countr_zero(RuleNamed("rewriting"))).goals_met, 0);
  }
}

TEST(Rewriting, TakesALearnedTestOverTheFewItemsThatItHasSeen) {
  Scope scope;
  DefineIn(scope, "marked?", R"((lambda (c) (member? c "bdgh")))");
  const std::string program =
      R"((lambda (s) (rewrite (lambda (w) (member? (car w) "bdgh")) (lambda (w) "xy") 2 s)))";
  const Task task = TaskOf(program, {R"("abcadefa")", R"("ceffadab")", R"("gaecbcea")"});
  const Swept found =
      SweepTask(task, VocabularyOf(kRewritingFunctions + std::string(" marked?"), true, scope), 21);
  EXPECT_TRUE(Fits(WordTask(program, 100, 2), found.program)) << Print(found.program, scope);
}

}  // namespace
}  // namespace levin
