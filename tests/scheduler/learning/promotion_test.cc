#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "fmt/core.h"
#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/parser.h"
#include "interpreter/rewrite.h"
#include "tests/scheduler/learning/classroom.h"

namespace levin::test {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr LearningOptions kReuseOnly = {.mining = false};
constexpr std::string_view kSum = "(lambda (xs) (fold (lambda (x r) (+ x r)) 0 xs))";
constexpr std::string_view kSlowSum = "(lambda (xs) (fold (lambda (x r) (+ (* x 1) r)) 0 xs))";

void SolveMaps(Classroom& room) {
  int number = 0;
  for (const char* item :
       {"(+ x 1)", "(* x x)", "(- 0 x)", "(if (< x 1) 0 x)", "(- x 1)", "(+ x x)"}) {
    room.Solve(fmt::format("each{}", number++), "[int] -> [int]",
               fmt::format("(lambda (xs) (fold (lambda (x r) (cons {} r)) nil xs))", item));
  }
}

TEST(Promotion, ASolutionBecomesCallableAtItsMostGeneralType) {
  Classroom room;
  room.Solve("length", "[int] -> int", "(lambda (xs) (fold (lambda (x r) (+ 1 r)) 0 xs))");
  room.Pose("other", "int -> int", "(lambda (x) x)");
  room.Promote();
  EXPECT_EQ(ToString(room.Entry("length-2").function->type()), "[a] -> int");
  EXPECT_EQ(room.Evaluate("(length-2 \"abc\")"), 3);
  EXPECT_TRUE(room.Price("other", "length-2"));
  EXPECT_EQ(room.learner().PlanPromotion(), nullptr);
}

TEST(Promotion, FoldsGiveRiseToMap) {
  Classroom room;
  SolveMaps(room);
  const double bits_before = room.learner().description_bits();
  const Changes changes = room.Promote();

  const LibraryEntry map = room.Entry("map-2");
  EXPECT_EQ(map.origin, LibraryEntry::Origin::kMined);
  EXPECT_EQ(map.function->type().variable_count(), 2);
  EXPECT_THAT(changes.promoted, ElementsAre(map.function->id()));
  EXPECT_THAT(room.Program("each1"), HasSubstr("(map-2 "));
  EXPECT_EQ(room.Evaluate("(car (each1 (list 7)))"), 49);

  const auto catalogue = room.learner().catalogue();
  const Catalogue::Usage& usage =
      catalogue->usage[catalogue->library.Find("map-2") - catalogue->library.entries().data()];
  EXPECT_EQ(usage.uses, 6);
  EXPECT_GT(usage.saved_bits, 0);
  EXPECT_NEAR(usage.saved_bits, bits_before - room.learner().description_bits(), 1e-6);
}

TEST(Promotion, FoldsOverATreeGiveRiseToItsMap) {
  const std::string declaration = " where tree = | leaf | node(tree, int, tree)";
  const auto mapping = [&](std::string_view item) {
    return fmt::format(
        "(lambda (t) (fold-tree (the \"tree{}\" t) (leaf (make leaf)) "
        "(node (lambda (l x r) (make node l {} r)))))",
        declaration, item);
  };
  Classroom room;
  int number = 0;
  for (const char* item :
       {"(+ x 1)", "(* x x)", "(- 0 x)", "(if (< x 1) 0 x)", "(- x 1)", "(+ x x)"})
    room.Solve(fmt::format("each{}", number++), "tree -> tree" + declaration, mapping(item));
  const Changes changes = room.Promote();

  ASSERT_EQ(changes.promoted.size(), 1);
  const auto catalogue = room.learner().catalogue();
  const auto mined = std::ranges::find(catalogue->library.entries(), LibraryEntry::Origin::kMined,
                                       &LibraryEntry::origin);
  ASSERT_NE(mined, catalogue->library.entries().end());
  EXPECT_THAT(ToString(mined->function->type()),
              AnyOf("tree -> (int -> int) -> tree", "(int -> int) -> tree -> tree"));
  for (int i = 0; i < number; ++i)
    EXPECT_THAT(room.Program(fmt::format("each{}", i)), HasSubstr("(" + mined->name() + " "));
  EXPECT_EQ(room.Evaluate("(sum (tree-items (each1 (make node (make node (make leaf) 3 (make "
                          "leaf)) 7 (make leaf)))))"),
            58);
}

TEST(Promotion, LaterSolutionsAreRewrittenWithWhatWasMined) {
  Classroom room;
  SolveMaps(room);
  room.Promote();
  room.Solve("cubes", "[int] -> [int]",
             "(lambda (xs) (fold (lambda (x r) (cons (* x (* x x)) r)) nil xs))");
  EXPECT_THAT(room.Promote().promoted, IsEmpty());
  EXPECT_THAT(room.Program("cubes"), HasSubstr("(map-2 "));
}

TEST(Promotion, AnAbstractionThatNoLongerPaysIsRetiredAndStillRuns) {
  Classroom room;
  for (const char* name : {"a", "b", "c"}) {
    room.Solve(name, "[int] -> [int]",
               fmt::format("(lambda (xs) (map (lambda (x) (* (+ (- (+ x 1) (+ 1 x)) x) {})) xs))",
                           int{name[0]}));
  }
  const std::vector<uint64_t> promoted = room.Promote().promoted;
  ASSERT_EQ(promoted.size(), 1);
  const std::string name = room.learner().catalogue()->library.Find(promoted[0])->name();

  room.learner().RemoveTask(room.Key("a"));
  room.learner().RemoveTask(room.Key("b"));
  room.Solve("d", "int -> int", "(lambda (x) x)");
  EXPECT_EQ(room.Promote().retired, promoted);
  EXPECT_THAT(room.Current(), ElementsAre("c", "d"));
  EXPECT_THAT(room.Program("c"), Not(HasSubstr(name)));
  EXPECT_TRUE(room.Entry(name).retired);
  EXPECT_EQ(room.Evaluate("(car (c (list 2)))"), 198);
}

TEST(Promotion, AShorterProgramThatBehavesAlikeKeepsTheNameAndTheCallers) {
  Classroom room(kReuseOnly);
  room.Solve("total", "[int] -> int", kSlowSum);
  room.Promote();
  room.Solve("squared", "[int] -> int", "(lambda (xs) (* (total xs) (total xs)))");
  room.Promote();
  const uint64_t version = room.learner().version();

  EXPECT_THAT(room.Tell("total", kSum).improved, ElementsAre(room.Key("total")));
  room.Promote();
  EXPECT_EQ(room.Entry("total").function->code(), Parse(kSum, Scope()));
  EXPECT_THAT(Callees(room.Entry("squared").function->code()),
              ElementsAre(room.Entry("total").function));
  EXPECT_EQ(room.learner().catalogue()->library.entries().size(), 2);
  EXPECT_EQ(room.learner().version(), version);
}

TEST(Promotion, EntriesThatBehaveAlikeAreMerged) {
  Classroom room(kReuseOnly);
  room.Solve("total", "[int] -> int", kSum);
  room.Promote();
  room.Solve("added", "[int] -> int", kSlowSum);
  room.Promote();
  EXPECT_THAT(room.Current(), ElementsAre("total"));
  EXPECT_EQ(room.Evaluate("(added (list 3 4))"), 7);
}

TEST(Promotion, ASharedEntryGoesByItsHeirsNameOnceItsOwnTaskMovesOn) {
  Classroom room({.mining = false});
  room.Solve("first", "int -> int", "(lambda (x) (* (+ x x) (+ x 1)))");
  room.Promote();
  room.Solve("second", "int -> int", "(lambda (x) (* (+ x 1) (+ x x)))");
  room.Promote();
  ASSERT_EQ(room.Entry("second").name(), "first");
  room.learner().RemoveTask(room.Key("first"));
  EXPECT_EQ(room.Entry("first").name(), "second");
}

TEST(Promotion, TwoSolutionsNeverRestOnEachOther) {
  Classroom room(kReuseOnly);
  room.Solve("up", "int -> int", "(lambda (x) (+ (* x (* x x)) (* x (+ x 1))))");
  room.Solve("down", "int -> int", "(lambda (x) (- 0 (+ (* x (* x x)) (* x (+ x 1)))))");
  room.Promote();
  room.Tell("up", "(lambda (x) (- 0 (down x)))");
  room.Tell("down", "(lambda (x) (- 0 (up x)))");
  room.Promote();

  const bool up_calls = room.Program("up").find("down") != std::string::npos;
  const bool down_calls = room.Program("down").find("up") != std::string::npos;
  EXPECT_NE(up_calls, down_calls) << room.Describe();
  EXPECT_EQ(room.Evaluate("(up 2)"), 14);
  EXPECT_EQ(room.Evaluate("(down 2)"), -14);
}

TEST(Promotion, ARingOfSolutionsIsNotUnrolled) {
  const auto roundabout = [](const std::string& body) {
    return "(lambda (x) (+ (* 0 (* x (* 3 (* 4 (* 5 (* 6 (* 7 (* 8 9)))))))) " + body + "))";
  };
  Classroom room(kReuseOnly);
  room.Solve("a", "int -> int", roundabout("(+ x 1)"));
  room.Solve("b", "int -> int", roundabout("(+ x 2)"));
  room.Promote();
  room.Solve("c", "int -> int", "(lambda (x) (+ (a x) 2))");
  room.Promote();

  // Each trip round the ring changes what large numbers give, so no two versions behave alike.
  room.Tell("a", "(lambda (x) (+ (b x) (if (< x 1000) -1 0)))");
  room.Tell("b", "(lambda (x) (+ (c x) (if (< x 1000) -1 0)))");
  room.Promote();
  for (const char* name : {"a", "b", "c"}) {
    const auto best_programs = room.learner().BestProgramsOf(room.Key(name));
    ASSERT_TRUE(best_programs->exact()) << name;
    const Term whole = Inline(best_programs->best()->program, [](const Function&) { return true; });
    EXPECT_LT(whole.size(), 60) << name;
  }
}

TEST(Promotion, SupersededGuessesAreNotMined) {
  Classroom room;
  const NamedCode tests = {{"small", "(< x 3)"}, {"tiny", "(< x 1)"}};
  const std::string guess = "(lambda (x) (if (< (* x (* x (* x x))) 100000000) ";
  for (const auto& [name, test] : tests) {
    room.Pose(name, "int -> bool", "(lambda (x) " + test + ")");
    room.Tell(name, guess + test + " (= x 5000)))");
  }
  room.Promote();
  ASSERT_THAT(room.Current(), ElementsAre("small", "tiny"));

  for (const auto& [name, test] : tests) room.Tell(name, "(lambda (x) " + test + ")");
  room.Promote();
  EXPECT_THAT(room.Describe(), testing::Not(HasSubstr("f1")));
}

TEST(Promotion, ProgramsFoundWhileItRunsAreKeptAndRelinked) {
  Classroom room(kReuseOnly);
  room.Solve("total", "[int] -> int", kSlowSum);
  room.Promote();
  const Term early = Parse("(lambda (xs) (+ 1 (total xs)))", room.learner().scope());
  const Term late = Parse("(lambda (xs) (- 1 (total xs)))", room.learner().scope());
  room.Tell("total", kSum);

  const std::shared_ptr<Promotion> promotion = room.learner().PlanPromotion();
  room.Pose("early", "[int] -> int", "(lambda (xs) (+ 1 (total xs)))");
  room.Tell("early", early);
  ASSERT_TRUE(promotion->Run([] { return true; }));
  room.learner().Apply(*promotion, 1);
  room.Pose("late", "[int] -> int", "(lambda (xs) (- 1 (total xs)))");
  room.Tell("late", late);
  room.Promote();

  for (const char* name : {"early", "late"}) {
    EXPECT_THAT(Callees(room.Entry(name).function->code()),
                ElementsAre(room.Entry("total").function));
  }
}

TEST(Promotion, AStoppedJobIsPlannedAgain) {
  Classroom room;
  SolveMaps(room);
  EXPECT_FALSE(room.learner().PlanPromotion()->Run([] { return false; }));
  EXPECT_THAT(room.Current(), IsEmpty());
  room.Promote();
  EXPECT_THAT(room.Current(), Contains("map-2"));
}

TEST(Promotion, OneFoldIsEnoughToRecogniseFilter) {
  for (const char* choice : {"(cons x r) r", "r (cons x r)"}) {
    Background background = SmallBackground();
    background.vocabulary.functions.push_back({FindBuiltin("not"), 5});
    Classroom room({}, background);
    room.Solve("some", "int -> [int] -> [int]",
               fmt::format("(lambda (n xs) (fold (lambda (x r) (if (< x n) {})) nil xs))", choice));
    room.Promote();
    EXPECT_EQ(ToString(room.Entry("filter-2").function->type()), "(a -> bool) -> [a] -> [a]");
    EXPECT_THAT(room.Program("some"), HasSubstr("(filter-2 "));
    EXPECT_TRUE(room.learner().BestProgramsOf(room.Key("some"))->exact());
  }
}

TEST(Promotion, APatternThatTheSearchReachesAtOnceIsNotAdmitted) {
  Classroom room;
  for (int n = 20; n < 50; ++n) {
    room.Solve(fmt::format("p{}", n), "[int] -> [int]",
               fmt::format("(lambda (xs) (cons {} (cdr xs)))", n));
  }
  EXPECT_THAT(room.Promote().promoted, IsEmpty());
}

TEST(Promotion, AnotherNameForADearCallIsNotAdmitted) {
  Background background = SmallBackground({{"dear", "(lambda (x) (* x (* x x)))"}});
  background.vocabulary.functions.back().bits = 20;
  Classroom room({}, background);
  for (const char* body :
       {"(+ x (dear x))", "(- (dear 1) x)", "(* (dear (- 0 x)) 3)", "(dear (+ x 1))"})
    room.Solve(body, "int -> int", fmt::format("(lambda (x) {})", body));
  room.Promote();
  for (const LibraryEntry& entry : room.learner().catalogue()->library.entries())
    EXPECT_NE(entry.function->code(), Term::Reference(room.Entry("dear").function)) << entry.name();
}

TEST(Promotion, ExactFitsToOneLargeExampleAreMined) {
  Classroom room;
  for (const char* first : {"x", "(+ x x)", "(* x x)", "(- 0 x)"}) {
    const Term program = Parse(
        fmt::format("(lambda (x) (cons {} (cons (* x (* x x)) (cons (+ x (* x x)) nil))))", first),
        Scope());
    auto task = std::make_shared<Task>();
    task->type = ParseType("int -> [int]");
    const std::vector<Datum> inputs = {Datum::Int(9)};
    task->examples = {{inputs, Datum(Evaluator(program).Run(inputs))}};
    const std::shared_ptr<const PriceList> prices = room.learner().prices();
    const Verdict verdict = VerdictOn(*task, program, *prices);
    ASSERT_FALSE(verdict.convincing());
    room.learner().Absorb(room.learner().AddProblem(task, first, first), {{program, verdict}},
                          *prices, 1);
  }
  EXPECT_THAT(room.Promote().promoted, Not(IsEmpty()));
}

TEST(Promotion, EachKindOfLearningCanBeSwitchedOff) {
  Classroom none({.reuse = false, .mining = false, .weights = false});
  SolveMaps(none);
  EXPECT_EQ(none.learner().PlanPromotion(), nullptr);

  Classroom room({.reuse = false});
  SolveMaps(room);
  room.Promote();
  EXPECT_THAT(room.Current(), ElementsAre("map-2"));

  room.Restart(kReuseOnly);
  room.Promote();
  EXPECT_EQ(room.Current().size(), 7);
  EXPECT_TRUE(room.Price("each0", "each1"));
  EXPECT_FALSE(room.Price("each0", "map-2"));
}

}  // namespace
}  // namespace levin::test
