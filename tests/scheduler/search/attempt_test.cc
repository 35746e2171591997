#include <gtest/gtest.h>

#include <thread>

#include "scheduler/judge/evidence.h"
#include "scheduler/search/obstacle.h"
#include "tests/interpreter/random_program.h"
#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

const char* const kListFunctions =
    "if = < + - * cons car cdr null? nil length take drop append reverse sort sum map filter fold";

std::string Answer(const Task& task, const Vocabulary& vocabulary, const Scope& scope = {}) {
  return Print(SweepTask(task, vocabulary).program, scope, task.type);
}

Task Unexplainable() {
  Task task = TaskOf("(lambda (xs) (cons 1 xs))");
  Random random(5);
  for (Example& example : task.examples) example.output = RandomDatum(task.type.result(), random);
  return task;
}

Attempt AttemptAt(const Task& task, uint64_t steps, size_t table_bytes = size_t{64} << 20) {
  Effort effort;
  effort.steps = steps;
  effort.table_bytes = table_bytes;
  return {std::make_shared<Task>(task), std::make_shared<Vocabulary>(VocabularyOf(kListFunctions)),
          effort};
}

TEST(Attempt, SharesGiveTheSameInAnyOrderOnAnyThread) {
  const Task task = TaskOf("(lambda (xs) (append (map (lambda (x) (* x x)) xs) (sort xs)))");
  Attempt first = AttemptAt(task, 1 << 20);
  Attempt second = AttemptAt(task, 1 << 20);
  ASSERT_EQ(first.Prepare(kNeverStop).steps, second.Prepare(kNeverStop).steps);
  std::vector<Findings> at_once(second.share_count());
  {
    std::vector<std::jthread> threads;
    for (size_t i = at_once.size(); i-- > 0;)
      threads.emplace_back([&, i] { at_once[i] = second.RunShare(i, kNeverStop); });
  }
  size_t found = 0;
  for (size_t i = 0; i < first.share_count(); ++i) {
    const Findings alone = first.RunShare(i, kNeverStop);
    EXPECT_EQ(alone.steps, at_once[i].steps);
    EXPECT_EQ(alone.programs, at_once[i].programs);
    found += alone.programs.size();
  }
  EXPECT_GT(found, 0);
}

// Random programs give many odd tasks: constant, empty, with one example, and of any type.
TEST(Attempt, AnswersAnyTaskWithWellTypedPrograms) {
  auto vocabulary = std::make_shared<Vocabulary>(VocabularyOf("if"));
  for (const FunctionPtr& function : Builtins().subspan(1))
    vocabulary->functions.push_back({function, 5});
  ProgramGenerator generator(6);
  int answered = 0;
  for (int round = 0; round < 60; ++round) {
    auto task = std::make_shared<Task>();
    task->type = generator.ProgramType();
    const Term hidden = generator.Program(task->type, round % 4);
    for (int i = 0; i <= round % 9; ++i) AddExample(*task, hidden, generator.Arguments(task->type));
    if (task->examples.empty()) continue;
    Effort effort;
    effort.steps = 1 << (16 + round % 3 * 2);
    for (const Term& program : Attempt(task, vocabulary, effort).Run(kNeverStop).programs) {
      EXPECT_EQ(TryInferType(program, task->type), task->type) << Print(hidden, {}, task->type);
      answered += Fits(*task, program) ? 1 : 0;
    }
  }
  EXPECT_GT(answered, 30);
}

TEST(Attempt, ATestThatIsAlwaysTrueLeavesRulesNothingToSplit) {
  const Vocabulary vocabulary = VocabularyOf("or and < length");
  const Task task = TaskOf("(lambda (xs) (= (sum xs) (sum xs)))");
  EXPECT_TRUE(Fits(task, SweepTask(task, vocabulary, 16).program));
}

TEST(Attempt, KeepsToItsBudgetAndStopsWhenTold) {
  constexpr uint64_t kSteps = 1 << 21;
  const Findings whole = AttemptAt(Unexplainable(), kSteps).Run(kNeverStop);
  EXPECT_FALSE(whole.stopped);
  EXPECT_GT(whole.steps, kSteps / 8);
  // Each share ends just past its limit.
  EXPECT_LT(whole.steps, kSteps + (kSteps / 50));
  const Findings stopped = AttemptAt(Unexplainable(), UINT64_MAX).Run([] { return false; });
  EXPECT_TRUE(stopped.stopped);
  EXPECT_LT(stopped.steps, kSteps);
}

TEST(Attempt, GoesDeeperThanItsTablesHaveRoomFor) {
  const Task task = TaskOf("(lambda (xs) (sum (cdr (sort (cdr xs)))))");
  const Findings findings = AttemptAt(task, 1 << 21, 4096).Run(kNeverStop);
  EXPECT_TRUE(std::ranges::any_of(findings.programs,
                                  [&](const Term& program) { return Fits(task, program); }));
}

TEST(Attempt, SpellsNumbersWithWhatItIsGiven) {
  const Task task = TaskOf("(lambda (xs) (take 3 xs))");
  EXPECT_EQ(Answer(task, VocabularyOf("take +", false)), "(lambda (xs) (take (+ (+ 1 1) 1) xs))");
}

TEST(Attempt, InventsLambdasForADefinedFunction) {
  Scope scope;
  DefineIn(scope, "until", "(lambda (done step x) (if (done x) x (until done step (step x))))");
  DefineIn(scope, "big?", "(lambda (n) (< 99 n))");
  DefineIn(scope, "double", "(lambda (n) (+ n n))");
  const Task task = TaskOf(
      "(lambda (n) (car (drop-while (lambda (m) (< m 100)) (scan (lambda (m k) (* 2 m)) (replicate "
      "9 n)))))",
      {"1", "3", "7", "55", "130"});
  EXPECT_EQ(Answer(task, VocabularyOf("until big? double", false, scope), scope),
            "(lambda (x) (until big? double x))");
}

TEST(Attempt, AFavouriteComesSooner) {
  const Task task = TaskOf("(lambda (xs) (sum (cdr (sort (cdr (reverse xs))))))");
  Vocabulary vocabulary = VocabularyOf(kListFunctions);
  const uint64_t plain = SweepTask(task, vocabulary, 24, kAllRules).steps;
  for (const auto& [parent, child] :
       {std::pair("sum", "cdr"), {"cdr", "sort"}, {"sort", "cdr"}, {"cdr", "reverse"}}) {
    vocabulary.affinities.push_back(
        {FindBuiltin(parent)->symbol(), 0, FindBuiltin(child)->symbol(), -3});
  }
  const Swept favoured = SweepTask(task, vocabulary, 24, kAllRules);
  EXPECT_TRUE(Fits(task, favoured.program));
  EXPECT_LT(favoured.steps, plain / 2);
}

TEST(Attempt, FillsTheHolesOfASketch) {
  const auto filled = [](const char* program, const char* sketch) {
    Task task = TaskOf(program);
    task.sketch = Parse(sketch, {}, {.allow_holes = true});
    return Answer(task, VocabularyOf(kListFunctions));
  };
  EXPECT_EQ(filled("(lambda (n xs) (append xs (list n)))", "(lambda (n xs) (fold ? ? xs))"),
            "(lambda (x xs) (fold cons (cons x nil) xs))");
  EXPECT_EQ(filled("(lambda (xs) (map (lambda (x) (pow x (length xs))) xs))",
                   "(lambda (xs) (map (lambda (x) (pow ? ?)) xs))"),
            "(lambda (xs) (map (lambda (x) (pow x (length xs))) xs))");
  EXPECT_EQ(filled("(lambda (xs) (reverse xs))", "?"), "(lambda (xs) (reverse xs))");
}

TEST(Attempt, AHoleMayCallAFunctionInItsScope) {
  Scope scope;
  DefineIn(scope, "with-cube", "(lambda (k x) (k (lambda (y) (* y (* y y))) x))");
  Task task = TaskOf("(lambda (n) (inc (* n (* n n))))");
  task.sketch = Parse("(lambda (n) (with-cube (lambda (f x) ?) n))", scope, {.allow_holes = true});
  EXPECT_TRUE(Fits(task, SweepTask(task, VocabularyOf("inc")).program));

  DefineIn(scope, "fix", "(lambda (f x) (f (lambda (y) (fix f y)) x))");
  task = TaskOf("(lambda (xs) (sum xs))");
  task.sketch = Parse("(lambda (xs) (fix ? xs))", scope, {.allow_holes = true});
  EXPECT_TRUE(Fits(task, SweepTask(task, VocabularyOf("if null? car cdr +"), 24).program));
}

TEST(Attempt, ASketchGetsNumbersAndFunctions) {
  Task line = TaskOf("(lambda (x) (+ (* x 37) 5))");
  line.sketch = Parse("(lambda (x) (+ (* x ?) ?))", {}, {.allow_holes = true});
  EXPECT_EQ(Answer(line, VocabularyOf("sum")), "(lambda (x) (+ (* x 37) 5))");
  Task letter = TaskOf(R"((lambda (s) (append "Dear " s)))");
  letter.sketch = Parse("(lambda (s) (append ? s))", {}, {.allow_holes = true});
  EXPECT_EQ(Answer(letter, VocabularyOf("sum")), R"((lambda (s) (append "Dear " s)))");
  Task chain = TaskOf("(lambda (xs) (reverse (sort xs)))");
  chain.sketch = Parse("(lambda (xs) (? (sort xs)))", {}, {.allow_holes = true});
  EXPECT_EQ(Answer(chain, VocabularyOf("reverse")), "(lambda (xs) (reverse (sort xs)))");
}

TEST(Attempt, TakesLabelsAndLargeNumbersFromTheOutputs) {
  const Vocabulary vocabulary = VocabularyOf("if = even? + * show");
  for (const char* program :
       {R"((lambda (x) (if (even? x) "yes" "no")))", R"((lambda (x) (if (= x 0) "none" (show x))))",
        "(lambda (x) (+ (* x 1000) 4611686018427387904))"}) {
    const Task task = TaskOf(program, {"0", "3", "8", "15", "22", "41", "96"});
    EXPECT_EQ(Answer(task, vocabulary), program);
  }
}

TEST(Attempt, LearnsFromTheOneExampleInAThousand) {
  const std::string program = "(lambda (x) (if (< x 0) 0 (* x x)))";
  std::vector<std::string> inputs;
  inputs.reserve(1000);
  for (int x = 0; x < 1000; ++x) inputs.push_back(std::to_string(x == 700 ? -9 : x));
  const Task task = TaskOf(program, inputs);
  const Swept found = SweepTask(task, VocabularyOf("* max"));
  EXPECT_EQ(found.verdict.fit, Verdict::Fit::kExact);
}

TEST(Attempt, StepsGrowNoFasterThanTheLists) {
  const auto steps_for = [](int length) {
    std::vector<std::string> inputs;
    inputs.reserve(4);
    for (int i = 0; i < 4; ++i)
      inputs.push_back("(map (lambda (x) (mod (* x x) 1009)) (range " + std::to_string(length - i) +
                       "))");
    const Swept found =
        SweepTask(TaskOf("(lambda (xs) (map (lambda (x) (* x 3)) (reverse xs)))", inputs),
                  VocabularyOf(kListFunctions), 26);
    EXPECT_TRUE(found.verdict.trusted);
    return found.steps;
  };
  // Fifty times the length, and up to twice that for where the doublings fall.
  EXPECT_LT(steps_for(1000), 2 * 50 * steps_for(20));
}

TEST(Verdict, OneWrongExampleIsAnException) {
  Task task = TaskOf("(lambda (xs) (map (lambda (x) (+ (* x x) 1)) (reverse xs)))");
  const Task clean = task;
  task.examples[3].output = Datum::Sequence(std::vector{Datum::Int(8), Datum::Int(0)});
  const Swept found = SweepTask(task, VocabularyOf(kListFunctions));
  EXPECT_EQ(found.verdict.fit, Verdict::Fit::kApproximate);
  EXPECT_EQ(found.verdict.misses, std::vector<uint32_t>{3});
  EXPECT_TRUE(Fits(clean, found.program));
}

TEST(Verdict, AMistakeCostsItsPriceAndAtMostItsEvidence) {
  const std::string code = "(lambda (xs) (sum xs))";
  const PriceList prices(VocabularyOf("sum"));
  Task task = TaskOf(code);
  const double clean = VerdictOn(task, Parse(code, {}), prices).bits;
  task.examples[3].output = Datum::Int(7919);
  const Verdict verdict = VerdictOn(task, Parse(code, {}), prices);
  ASSERT_EQ(verdict.fit, Verdict::Fit::kApproximate);
  EXPECT_GT(verdict.bits, clean + kMistakeBits);
  EXPECT_LT(verdict.bits, clean + kMistakeBits + search::EvidenceBits(task)[3] + 0.1);
}

TEST(Verdict, APlainSpecialCaseIsNoException) {
  const Task task = TaskOf("(lambda (xs) (if (null? xs) 9 (sum xs)))",
                           {"(list 1 5)", "(list 7)", "(list 3 3 8)", "(cdr (list 0))",
                            "(list 6 2)", "(list 40 1)", "(list 5 5 5)"});
  EXPECT_EQ(Answer(task, VocabularyOf(kListFunctions)), "(lambda (xs) (if (null? xs) 9 (sum xs)))");
}

TEST(Verdict, RandomOutputsAreNotExplained) {
  EXPECT_EQ(SweepTask(Unexplainable(), VocabularyOf(kListFunctions)).verdict.fit,
            Verdict::Fit::kMiss);
}

TEST(Verdict, TrustNeedsEvidence) {
  const PriceList prices(VocabularyOf(kListFunctions));
  const Term square = Parse("(lambda (x) (* x x))", {});
  EXPECT_FALSE(VerdictOn(TaskOf("(lambda (x) (* x x))", {"2"}), square, prices).trusted);
  EXPECT_TRUE(VerdictOn(TaskOf("(lambda (x) (* x x))", {"2", "7", "12"}), square, prices).trusted);
}

TEST(Verdict, ALimitIsTrustedOnlyIfExamplesLieOnBothSidesOfIt) {
  const std::string program = "(lambda (xs) (filter (lambda (x) (< 50 x)) xs))";
  const auto is_trusted = [&](const std::string& last) {
    const Task task =
        TaskOf(program, {"(list 3 97 12 64 71 8 88)", "(list 55 20 91 33 76 60)",
                         "(list 82 47 5 69 58 14 99)", "(list 73 66 29 85 41)", last});
    return VerdictOn(task, Parse(program, {}), PriceList(VocabularyOf("filter <"))).trusted;
  };
  EXPECT_TRUE(is_trusted("(list 50 51)"));
  EXPECT_FALSE(is_trusted("(list 49 51)"));
  EXPECT_FALSE(is_trusted("(list 50 52)"));
}

TEST(Verdict, RivalsAreToldApart) {
  const Task task = TaskOf("(lambda (x) (* x x))", {"2"});
  const auto input =
      FindDisagreement(task, Parse("(lambda (x) (* x x))", {}), Parse("(lambda (x) (+ x x))", {}))
          .value_or(std::vector{Datum::Int(2)});
  EXPECT_NE(input[0].value().AsInt() * input[0].value().AsInt(), 2 * input[0].value().AsInt());
  EXPECT_EQ(
      FindDisagreement(task, Parse("(lambda (x) (* x 2))", {}), Parse("(lambda (x) (+ x x))", {})),
      std::nullopt);
}

TEST(Verdict, ACutAtASeparatorBeatsOneAtAPlaceThatOnlyHappensToFit) {
  const std::string meant = R"((lambda (s) (car (split ";" s))))";
  const Task task =
      TaskOf(meant, {R"("north;7;ab")", R"("quick;412;c")", R"("stone;56;def")", R"("river;9;g")"});
  const PriceList prices(VocabularyOf("take car split"));
  const Verdict by_place = VerdictOn(task, Parse("(lambda (s) (take 5 s))", {}), prices);
  const Verdict by_separator = VerdictOn(task, Parse(meant, {}), prices);
  ASSERT_EQ(by_place.fit, Verdict::Fit::kExact);
  EXPECT_FALSE(by_place.trusted);
  EXPECT_TRUE(Better(by_separator, by_place));

  const std::string cut = "(lambda (s) (take 3 s))";
  const Task codes = TaskOf(cut, {R"("Lisbon")", R"("Nairobi")", R"("Oslo")", R"("Toronto")"});
  EXPECT_GT(VerdictOn(codes, Parse(cut, {}), prices).confidence, by_place.confidence)
      << "these examples cut words too";
}

TEST(Verdict, ATasksOwnConstantIsNamedRatherThanSpelt) {
  const std::string program = R"((lambda (s) (append s "a long suffix")))";
  Task task = TaskOf(program);
  const PriceList prices(VocabularyOf("append"));
  const double spelt = VerdictOn(task, Parse(program, {}), prices).bits;
  task.constants = {Parse(R"("a long suffix")", {})};
  EXPECT_EQ(VerdictOn(task, Parse(program, {}), prices).bits, spelt - (13 * 5));
}

TEST(Verdict, OneSlipInALongOutputIsNotWorthMemorising) {
  const std::string memorising =
      "(lambda (xs) (append (init (sort xs)) (list (+ (count 5 xs) (maximum xs)))))";
  const Task task = TaskOf(
      memorising, {"(list 9 5 31 14 2 27 18 40 6)", "(list 3 8 1)", "(list 7 70 4 12)",
                   "(list 6 0 22)", "(list 11 4 9 2)", "(list 30 20 21)", "(list 8 8 13 1)"});
  const PriceList prices(VocabularyOf("append init sort list + count maximum"));
  const Verdict plain = VerdictOn(task, Parse("(lambda (xs) (sort xs))", {}), prices);
  EXPECT_EQ(plain.fit, Verdict::Fit::kApproximate);
  EXPECT_TRUE(Better(plain, VerdictOn(task, Parse(memorising, {}), prices)));
}

TEST(Verdict, ASpecialCaseAtTheEdgeIsBelievedEvenWhereMistakesAreCommon) {
  const std::string special = "(lambda (xs) (if (null? xs) -1 (sum xs)))";
  const Task task =
      TaskOf(special, {"(list 9 5 31)", "(cdr (list 0))", "(list 7 70 4)", "(list 6 22)",
                       "(list 11 4 9 2)", "(list 30 20 21)", "(list 8 8 13 1)"});
  Vocabulary vocabulary = VocabularyOf("if null? sum");
  vocabulary.mistake_rate = 1.0 / 64;
  const PriceList prices(vocabulary);
  EXPECT_TRUE(Better(VerdictOn(task, Parse(special, {}), prices),
                     VerdictOn(task, Parse("(lambda (xs) (sum xs))", {}), prices)));
}

TEST(Verdict, NamesAnObstacle) {
  const Task task = TaskOf("(lambda (x) (show x))");
  EXPECT_EQ(FindObstacle(task, VocabularyOf("+ nil cons car", false)), "no primitive returns str");
  EXPECT_EQ(FindObstacle(task, VocabularyOf("upper", false)),
            "no primitive that returns str can be given its arguments");
  EXPECT_EQ(FindObstacle(task, VocabularyOf("show", false)), std::nullopt);
  EXPECT_EQ(FindObstacle(task, Vocabulary()), "there are no primitives or definitions to call");
  EXPECT_EQ(
      FindObstacle(TaskOf("(lambda (x) (tuple x (inc x)))"), VocabularyOf("+ nil car", false)),
      "no primitive returns a tuple");
  Task torn = TaskOf("(lambda (x) (inc x))", {"1", "2", "3", "2"});
  EXPECT_EQ(FindObstacle(torn, VocabularyOf("+")), std::nullopt);
  torn.examples.back().output = Datum::Int(7);
  EXPECT_EQ(FindObstacle(torn, VocabularyOf("+")),
            "examples 2 and 4 give different outputs for the same input");
}

TEST(Verdict, TheNearestMissNeedNotFitAnyExample) {
  Task task =
      TaskOf("(lambda (xs) (sort xs))", {"(list 5 1 9 4)", "(list 8 2 7 3 6)", "(list 9 0 4 2)"});
  for (int64_t odd_one = 31; Example & example : task.examples) {
    std::vector<Datum> items(example.output.value().begin(), example.output.value().end());
    items.push_back(Datum::Int(odd_one = odd_one * 37 % 1009));
    example.output = Datum::Sequence(items);
  }
  EXPECT_EQ(Print(SweepTask(task, VocabularyOf("sort reverse cdr", false), 16).program, {}),
            "(lambda (xs) (sort xs))");
}

}  // namespace
}  // namespace levin
