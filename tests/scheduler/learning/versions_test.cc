// What happens to answers and names as problems improve, are edited, pinned and forgotten.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/evaluator.h"
#include "interpreter/hash.h"
#include "interpreter/parser.h"
#include "tests/scheduler/learning/classroom.h"

namespace levin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr LearningOptions kNoMining = {.mining = false};

std::string Linear(int64_t slope) { return fmt::format("(lambda (x) (+ (* x {}) 1))", slope); }

size_t EntryCount(Classroom& room) { return room.learner().catalogue()->library.entries().size(); }

std::string Stored(Classroom& room) {
  std::string text;
  for (const Record& record : room.Records()) text += record.key + record.value;
  return text;
}

// Right on small numbers only, but wrong on none of the examples.
void GuessSquare(Classroom& room) {
  room.Pose("square", "int -> int", "(lambda (x) (* x x))");
  room.Tell("square", "(lambda (x) (if (< x 1000) (* x x) 0))");
  room.Promote();
}

TEST(Versions, ATrustedCallerKeepsTheOldVersionForAsLongAsItCallsIt) {
  Classroom room(kNoMining);
  GuessSquare(room);
  const TaskKey key = room.Solve("more", "int -> int", "(lambda (x) (+ 1 (square x)))");
  room.Promote();
  ASSERT_TRUE(room.learner().BestProgramsOf(key)->trusted());

  room.Tell("square", "(lambda (x) (* x x))");
  room.Promote();
  room.Restart(kNoMining);
  EXPECT_EQ(room.Evaluate("(square 2000)"), 4'000'000);
  EXPECT_EQ(room.Evaluate("(more 2000)"), 1);
  EXPECT_EQ(room.Program("more"), "(lambda (x) (+ 1 (square-old x)))");
  EXPECT_TRUE(room.learner().BestProgramsOf(key)->trusted());
  EXPECT_FALSE(room.Price("square", "more"));

  room.learner().RemoveTask(key);
  EXPECT_EQ(EntryCount(room), 1);
}

TEST(Versions, AGuessMovesToTheNewVersionIfItsExamplesHold) {
  Classroom room(kNoMining);
  GuessSquare(room);
  const TaskKey key = room.Solve("guess", "int -> int", "(lambda (x) (if (< x 900) (square x) 1))");
  room.Promote();
  ASSERT_FALSE(room.learner().BestProgramsOf(key)->trusted());
  room.Tell("square", "(lambda (x) (* x x))");
  room.Promote();
  EXPECT_THAT(room.Program("guess"), HasSubstr("(square x)"));
  EXPECT_EQ(EntryCount(room), 2);
}

TEST(Versions, ATrustedProgramGivesWayOnlyToItsLikeOrToOneThatIsClearlyShorter) {
  Background background = SmallBackground({{"capped", "(lambda (x) (if (< x 1000) (* x x) 0))"},
                                           {"cheap", "(lambda (x) (if (< x 2000) (* x x) 0))"},
                                           {"same", "(lambda (x) (* x (* x 1)))"}});
  std::vector<Vocabulary::PricedFunction>& functions = background.vocabulary.functions;
  functions[functions.size() - 3].bits = 19;
  functions[functions.size() - 2].bits = 1;
  functions[functions.size() - 1].bits = 19.5;
  Classroom room(kNoMining, background);
  room.Solve("square", "int -> int", "(lambda (x) (- (* x (+ x 1)) x))");
  EXPECT_THAT(room.Tell("square", "(lambda (x) (capped x))").improved, IsEmpty());
  room.Promote();
  EXPECT_EQ(room.Program("square"), "(lambda (x) (- (* x (+ x 1)) x))");
  room.Tell("square", "(lambda (x) (same x))");
  EXPECT_EQ(room.Program("square"), "(lambda (x) (same x))");
  room.Tell("square", "(lambda (x) (cheap x))");
  EXPECT_EQ(room.Program("square"), "(lambda (x) (cheap x))");
}

TEST(Versions, AProgramThatHasLostItsTrustStillKeepsItsPlace) {
  Classroom room(kNoMining);
  const TaskKey key = room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  const Candidate trusted = *room.learner().BestProgramsOf(key)->best();
  const auto tell = [&](const char* program, double gain) {
    Candidate other{Parse(program, {}), trusted.verdict};
    other.verdict.bits -= gain;
    other.verdict.odds = 1;
    room.learner().Absorb(key, {other}, *room.learner().prices(), 1);
  };
  const char* const alike = "(lambda (x) (* (* x x) x))";
  tell(alike, 1);
  ASSERT_FALSE(room.learner().BestProgramsOf(key)->trusted());
  room.Restart(kNoMining);
  tell("(lambda (x) (if (< x 1000) (* x (* x x)) 0))", 2);
  EXPECT_EQ(room.Program("cube"), alike);
}

TEST(Versions, ACallOfAnotherProblemsLongerGuessDoesNotDisplaceATrustedProgram) {
  Classroom room(kNoMining);
  room.Solve("guess", "int -> int", "(lambda (x) (if (< x 1000) (* x (* x (* x (* x x)))) 0))");
  room.Promote();
  const std::string program = "(lambda (x) (+ 1 (* x (* x (* x (* x x))))))";
  room.Solve("more", "int -> int", program);
  room.Tell("more", "(lambda (x) (+ 1 (guess x)))");
  EXPECT_EQ(room.Program("more"), program);
}

TEST(Versions, ATrustedExactProgramNeverGivesWayToAnApproximateOne) {
  Classroom room;
  const TaskKey key = room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  const std::shared_ptr<const BestPrograms> before = room.learner().BestProgramsOf(key);
  ASSERT_TRUE(before->trusted());
  Candidate rival{Term::Lambda(1, Term::Variable(0)), {}};
  rival.verdict.fit = Verdict::Fit::kApproximate;
  rival.verdict.misses = {0};
  room.learner().Absorb(key, {rival}, *room.learner().prices(), 1);
  EXPECT_EQ(room.learner().BestProgramsOf(key)->best()->program, before->best()->program);
}

TEST(Versions, ANameFollowsItsOwnProblemThroughEditsAndRestarts) {
  Classroom room(kNoMining);
  const std::vector<std::string> ids = {"a/fee", "b/fee", "c/length"};
  const std::vector<std::string> names = {"fee", "fee-2", "length-2"};
  std::vector<int64_t> slopes = {2, 3, 4};
  for (size_t i = 0; i < ids.size(); ++i) {
    room.Solve(ids[i], "int -> int", Linear(slopes[i]));
    room.Promote();
  }
  Random random(1);
  for (int edit = 0; edit < 120; ++edit) {
    const size_t i = random.Below(ids.size());
    // Few enough that problems come back, and become each other's twins.
    slopes[i] = static_cast<int64_t>(2 + random.Below(6));
    room.Solve(ids[i], "int -> int", Linear(slopes[i]));
    if (random.Below(3) == 0) continue;
    if (random.Below(4) == 0) room.Restart(kNoMining);
    room.Promote();
    for (size_t j = 0; j < ids.size(); ++j) {
      ASSERT_EQ(room.Evaluate(fmt::format("({} 1)", names[j])), slopes[j] + 1) << room.Describe();
      ASSERT_EQ(room.learner().catalogue()->problem_ids.at(names[j]), ids[j]);
    }
    ASSERT_LE(EntryCount(room), ids.size()) << edit << room.Describe();
  }
}

TEST(Versions, AMovedProblemKeepsItsNameAndARenamedOneGainsAnother) {
  Classroom room;
  room.Solve("a/fee", "int -> int", Linear(7));
  room.Promote();
  room.Delete("a/fee");
  room.Pose("b/fee", "int -> int", Linear(7));
  room.Promote();
  EXPECT_THAT(room.Entry("fee").names, ElementsAre("fee"));
  room.Delete("b/fee");
  room.Pose("b/charge", "int -> int", Linear(7));
  for (int restart = 0; restart < 2; ++restart, room.Restart()) {
    room.Promote();
    EXPECT_THAT(room.Entry("fee").names, ElementsAre("charge", "fee"));
  }
}

TEST(Versions, AnEditedProblemStartsWithItsProgramIfThatStillFits) {
  Classroom room;
  room.Solve("fee", "int -> int", Linear(7));
  room.Promote();
  const std::string program = room.Program("fee");
  room.Pose("fee", "int -> int", "(lambda (x) (+ 1 (* 7 x)))");
  EXPECT_EQ(room.Program("fee"), program);
  room.Pose("fee", "int -> int", Linear(8));
  EXPECT_EQ(room.Program("fee"), "");
  EXPECT_FALSE(room.Price("fee", "fee"));
}

TEST(Versions, AChosenNameFollowsTheProblem) {
  Classroom room(kNoMining);
  room.Solve("fee", "int -> int", Linear(7));
  room.Promote();
  room.Solve("twice", "int -> int", "(lambda (x) (fee (fee x)))");
  room.Promote();
  for (const char* refused : {"twice", "map", "two words", "12"})
    EXPECT_THROW(room.learner().Rename("fee", refused), InputError) << refused;
  EXPECT_THROW(room.learner().Rename("nothing", "something"), InputError);
  room.Records();
  room.learner().Rename("fee", "tariff");
  room.Restart(kNoMining);
  EXPECT_EQ(room.Program("twice"), "(lambda (x) (tariff (tariff x)))");
  room.Solve("fee", "int -> int", Linear(8));
  room.Promote();
  EXPECT_EQ(room.Evaluate("(tariff 1)"), 9);
  EXPECT_EQ(room.learner().scope().Find("fee"), nullptr);
}

TEST(Versions, APinOutlastsEditsDefinitionsAndRestarts) {
  Classroom room({}, SmallBackground({{"g", "(lambda (n) (if (< n 1) 0 (+ 2 (g (- n 1)))))"}}));
  EXPECT_THROW(room.learner().Pin("open", room.Pose("open", "int -> int", Linear(3))), InputError);
  room.learner().Pin("fee", room.Solve("fee", "int -> int", "(lambda (x) (+ (g x) 1))"));
  room.Solve("fee", "int -> int", Linear(9));
  room.Promote();
  room.Restart({}, SmallBackground({{"g", "(lambda (n) n)"}}));
  Evaluator pinned(room.learner().catalogue()->PinOf("fee")->code());
  EXPECT_EQ(pinned.Run(std::vector{Datum::Int(5)}).AsInt(), 11);
  EXPECT_TRUE(room.learner().Unpin("fee"));
  room.Restart();
  EXPECT_EQ(room.learner().catalogue()->PinOf("fee"), nullptr);
}

TEST(Forgetting, ErasesEveryVersionAndWhatMerelyBorrowedFromIt) {
  Classroom room;
  room.Solve("secret", "int -> int", Linear(771177));
  room.Promote();
  room.learner().Pin("secret", room.Solve("secret", "int -> int", Linear(991199)));
  room.Promote();
  room.Solve("other", "int -> int", "(lambda (x) (* x x))");
  room.Tell("other", "(lambda (x) (+ (* x x) (* 0 (secret x))))");
  room.Pose("open", "int -> int", Linear(5));
  room.Tell("open", Linear(991199));
  room.Promote();
  for (const char* word : {"secret", "other"})
    EXPECT_THROW(room.learner().Forget(word), InputError);

  room.Delete("secret");
  room.Restart();
  const Erasure erasure = room.learner().Forget("secret");
  EXPECT_EQ(erasure.tasks.size(), 2);
  EXPECT_THAT(erasure.ids, ElementsAre("secret"));
  for (const char* trace : {"secret", "771177", "991199"})
    EXPECT_THAT(Stored(room), Not(HasSubstr(trace)));
  room.Restart();
  EXPECT_THAT(room.Current(), ElementsAre("other"));
  EXPECT_THAT(room.learner().Forget("secret").ids, IsEmpty());
}

TEST(Forgetting, ByNameLeavesItsCallersSolved) {
  Classroom room(kNoMining);
  room.Solve("fees/fee", "int -> int", Linear(7));
  room.Promote();
  room.Solve("twice", "int -> int", "(lambda (x) (fee (fee x)))");
  room.Promote();
  EXPECT_THROW(room.learner().Forget("fee"), InputError);
  room.Delete("fees/fee");
  EXPECT_THAT(room.learner().Forget("fee").ids, ElementsAre("fees/fee"));
  EXPECT_THAT(Stored(room), Not(HasSubstr("fee")));
  room.Restart(kNoMining);
  EXPECT_EQ(room.Evaluate("(twice 1)"), 57);
  EXPECT_THAT(room.Current(), ElementsAre("twice"));
}

TEST(Forgetting, AMinedEntryGoesWithTheLastProblemThatUsedIt) {
  Classroom room;
  const std::vector<std::string> ids = {"a", "b", "c"};
  for (const std::string& id : ids)
    room.Solve(id, "int -> int", fmt::format("(lambda (x) (+ (* x 771177) (* x {})))", int{id[0]}));
  ASSERT_THAT(room.Promote().promoted, Not(IsEmpty()));
  for (const std::string& id : ids) {
    room.Delete(id);
    room.learner().Forget(id);
  }
  EXPECT_THAT(Stored(room), Not(HasSubstr("771177")));
}

}  // namespace
}  // namespace levin::test
