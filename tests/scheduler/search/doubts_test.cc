#include "scheduler/judge/doubts.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "interpreter/pattern.h"
#include "interpreter/printer.h"
#include "interpreter/type_reader.h"
#include "scheduler/judge/evidence.h"
#include "scheduler/judge/nearby.h"
#include "tests/scheduler/search/searching.h"

namespace levin::search {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kLastWord = "(lambda (s) (last (words s)))";
constexpr const char* kSecondWord = "(lambda (s) (nth 1 (words s)))";

PriceList WordPrices() { return PriceList(VocabularyOf("last car nth words take < if")); }

Task Surnames(const std::vector<std::string>& unlabelled) {
  Task task = TaskOf(kLastWord, {R"("Ada Quist")", R"("Bartholomew Oak")", R"("Ivo Marchetti")",
                                 R"("Selma Rook")", R"("Pia Lindqvist")", R"("Al Young")"});
  std::vector<std::vector<Datum>> rows;
  rows.reserve(unlabelled.size());
  for (const std::string& text : unlabelled) rows.push_back({Datum::Text(text)});
  task.unlabelled = MakeUnlabelled(std::move(rows), task.type);
  return task;
}

Verdict OnSurnames(const char* program, const std::vector<std::string>& unlabelled) {
  return VerdictOn(Surnames(unlabelled), Parse(program, {}), WordPrices());
}

TEST(Confidence, GrowsWithTheExamples) {
  const std::string program = "(lambda (xs) (reverse (sort xs)))";
  const PriceList prices(VocabularyOf("reverse sort"));
  double before = 0;
  for (const size_t count : {1, 4, 16, 64}) {
    const Verdict verdict = VerdictOn(TaskOf(program, {}, count), Parse(program, {}), prices);
    EXPECT_GT(verdict.confidence, before) << count;
    EXPECT_EQ(verdict.trusted, verdict.confidence >= kTrustedConfidence);
    before = verdict.confidence;
  }
  EXPECT_GT(before, 0.99);
}

TEST(Confidence, FallsWhereARivalDisagreesOnAnUnlabelledInput) {
  EXPECT_GT(OnSurnames(kSecondWord, {"Tomas Bell", "Mary Moss"}).confidence, 0.7);
  EXPECT_LT(OnSurnames(kSecondWord, {"Tomas Bell", "Mary Jo Moss"}).confidence, 0.4);
}

TEST(Confidence, IsNoneIfTheProgramFailsOnAnUnlabelledInput) {
  const Verdict fails = OnSurnames(kSecondWord, {"Tomas Bell", "Cher"});
  EXPECT_EQ(fails.confidence, 0);
  EXPECT_GE(fails.bits, OnSurnames(kSecondWord, {"Tomas Bell"}).bits + (kIrregularityBits / 4));
}

TEST(Confidence, IsLowForATableOfTheExamples) {
  const std::string program = "(lambda (x) (if (< x 3) 7 (if (< x 6) 2 (if (< x 8) 9 4))))";
  const Task task = TaskOf(program, {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"});
  const Verdict verdict = VerdictOn(task, Parse(program, {}), WordPrices());
  EXPECT_LT(verdict.confidence, 0.5);
  EXPECT_FALSE(verdict.convincing());
}

TEST(Confidence, OfASeriesCountsTheSolutionsThatItCallsAndAnyRival) {
  const std::string code = "(lambda (x) (+ (div (* 7 x) 5) (div (* x x) 11)))";
  const FunctionPtr solution = Function::Define(Parse(code, {}), ParseType("int -> int"));
  const Task task = SequenceTask(code, 24);
  const Term call = Term::Reference(solution);
  PriceList prices(StandardLibrary());
  Verdict verdict = VerdictOn(task, call, prices);
  ASSERT_TRUE(verdict.trusted);
  prices.NoteLearned(*solution, true);
  EXPECT_GT(VerdictOn(task, call, prices).odds, 2 * verdict.odds);

  Verdict rival = verdict;
  rival.bits += 40;
  ++rival.behaviour;
  SetConfidence(verdict, RivalWeight(verdict, std::array<const Verdict*, 1>{&rival}));
  EXPECT_FALSE(verdict.trusted);
}

TEST(Confidence, ASeriesOfSmallTermsNeedsMoreOfThem) {
  const auto is_trusted = [](const std::string& code, int64_t terms) {
    return VerdictOn(SequenceTask(code, terms), Parse(code, {}), PriceList(StandardLibrary()))
        .trusted;
  };
  EXPECT_TRUE(is_trusted("(lambda (x) (* x (* x x)))", 12));
  EXPECT_FALSE(is_trusted("(lambda (x) 0)", 12));
}

TEST(Confidence, IsNothingIfASeriesBreaksOffBeforeItsTermsAreTooLarge) {
  const auto confidence = [](const std::string& code) {
    return VerdictOn(SequenceTask(code, 90), Parse(code, {}), PriceList(StandardLibrary()))
        .confidence;
  };
  // Both overflow at 93.
  EXPECT_EQ(confidence("(lambda (x) (mod (* x 100000000000000000) 1009))"), 0);
  EXPECT_GT(confidence("(lambda (x) (* x 100000000000000000))"), 0);
}

TEST(Confidence, RepeatedInputsMakeNoSeries) {
  const std::string code = "(lambda (x) (* x x))";
  const auto is_series = [&](const std::vector<std::string>& inputs) {
    return VerdictOn(TaskOf(code, inputs), Parse(code, {}), WordPrices()).extrapolates;
  };
  EXPECT_TRUE(is_series({"3", "1", "2", "4"}));
  EXPECT_FALSE(is_series({"3", "1", "3", "4"}));
}

TEST(Ranking, PrefersAProgramThatWorksOnShortListsToo) {
  const char* const total = "(lambda (xs) (take-while (lambda (x) (< 0 x)) xs))";
  const Task task = TaskOf(total, {"(list 4 7 0 2)", "(list 5 0 0 9 1)", "(list 3 3 8 0)"});
  const PriceList prices(StandardLibrary());
  const Term partial = Parse("(lambda (xs) (take (index 0 xs) xs))", {});
  EXPECT_TRUE(Better(VerdictOn(task, Parse(total, {}), prices), VerdictOn(task, partial, prices)));
}

TEST(Ranking, AParameterThatMakesNoDifferenceIsIgnored) {
  const PriceList prices(StandardLibrary());
  const auto surcharge = [&](const std::string& body) {
    const std::string code = "(lambda (x y) " + body + ")";
    const Term program = Parse(code, {});
    return VerdictOn(TaskOf(code), program, prices).bits - prices.Bits(program);
  };
  EXPECT_DOUBLE_EQ(surcharge("(+ y (+ x x))"), 0);
  EXPECT_DOUBLE_EQ(surcharge("(+ y (- x x))"), kUnusualUseBits);
  EXPECT_DOUBLE_EQ(surcharge("(+ y y)"), kUnusualUseBits);
}

TEST(Ranking, DoesNotDependOnWhetherTheExamplesAreSortedByOutput) {
  const std::string code = "(lambda (x y) (< x y))";
  const PriceList prices(StandardLibrary());
  Task task = TaskOf(code, {}, 0);
  for (int64_t i = 0; i < 80; ++i)
    AddExample(task, Parse(code, {}), {Datum::Int(i), Datum::Int(i < 40 ? i + 30 : i - 30)});
  EXPECT_DOUBLE_EQ(VerdictOn(task, Parse(code, {}), prices).bits, prices.Bits(Parse(code, {})));
}

TEST(Confidence, OfARepeatCountsTheLooseNumbersOfWhatItCalls) {
  const std::string code = "(lambda (x) (if (< x 21) 0 x))";
  const FunctionPtr solution = Function::Define(Parse(code, {}), ParseType("int -> int"));
  const Task task = TaskOf(code, {"3", "9", "11", "60", "75", "98", "5", "64", "2", "83", "71"});
  PriceList prices(StandardLibrary());
  const double as_a_given = VerdictOn(task, Term::Reference(solution), prices).confidence;
  prices.NoteLearned(*solution, true);
  EXPECT_LT(VerdictOn(task, Term::Reference(solution), prices).confidence, as_a_given - 0.2);
}

TEST(Shorten, MendsAPartInsideALambda) {
  const Term plain = Parse("(lambda (xs) (map (lambda (x) (inc (count x xs))) xs))", {});
  const Task task = TaskOf(Print(plain, {}), {"(list 4 7 4)", "(list 5 0 0 0)", "(list 3 9)"});
  const PriceList prices(StandardLibrary());
  search::Judge judge(task, prices);
  EXPECT_EQ(judge.Shorten(Parse(
                "(lambda (xs) (map (lambda (x) (nth (count x xs) (cdr (range 9)))) xs))", {})),
            plain);
  EXPECT_EQ(judge.Shorten(plain), std::nullopt);
}

TEST(Doubts, NameTheCommonestNewPatternFirst) {
  const Task task = Surnames({"Tomas Bell", "R2", "Bell, Tomas", "Mary Moss", "Moss, Mary"});
  Doubts doubts(task, Parse(kLastWord, {}), {}, WordPrices());
  EXPECT_THAT(doubts.Doubtful(), ElementsAre(2, 1, 4));
  EXPECT_EQ(doubts.Ask(false).value().index, 2);

  const Task tidy = Surnames({"Tomas Bell", "Mary Moss"});
  Doubts none(tidy, Parse(kLastWord, {}), {}, WordPrices());
  EXPECT_THAT(none.Doubtful(), IsEmpty());
  EXPECT_FALSE(none.Ask(false).has_value());
}

TEST(Doubts, MakeUpAQuestionFromTheExamplesOwnWords) {
  const Task task = Surnames({});
  const std::vector others = {Parse(kSecondWord, {})};
  const auto question = Doubts(task, Parse(kLastWord, {}), others, WordPrices()).Ask(false).value();
  EXPECT_EQ(PatternOf(question.inputs, task.type), "Aa Aa Aa");
  EXPECT_EQ(question.programs.size(), 2);
}

TEST(Doubts, BisectALimit) {
  const std::string program = "(lambda (x) (if (< x 21) 0 x))";
  const Task task = TaskOf(program, {"3", "20", "11", "60", "75", "98", "5", "64"});
  Doubts doubts(task, Parse(program, {}), {}, WordPrices());
  const std::vector<LooseNumber> numbers = doubts.LooseNumbers();
  ASSERT_EQ(numbers.size(), 1);
  EXPECT_EQ(numbers[0].least, Datum::Int(21));
  EXPECT_EQ(numbers[0].most, Datum::Int(60));
  EXPECT_THAT(doubts.Ask(false).value().inputs, ElementsAre(Datum::Int(40)));
}

TEST(Noise, AnyKindOfWrongOutputIsPassedOverUnlessThereIsToBeNone) {
  const std::string program = "(lambda (xs) (reverse xs))";
  const PriceList prices(VocabularyOf("reverse"));
  const Task clean = TaskOf(program, {"(list 3 14 15)", "(list 92 6 53 5)", "(list 8 97)",
                                      "(list 9 32 38 4)", "(list 62 64 33)", "(list 83 27 9 50)"});
  for (const char* wrong : {"(list 97 8)", "(list 5 53 7 92)", "(list 5 53 92)", "(list 700)"}) {
    Task task = clean;
    task.examples[1].output = EvaluateConstant(Parse(wrong, {})).value();
    EXPECT_TRUE(VerdictOn(task, Parse(program, {}), prices).blames_examples()) << wrong;
    task.noise = Noise::kNone;
    EXPECT_EQ(VerdictOn(task, Parse(program, {}), prices).fit, Verdict::Fit::kMiss);
  }
}

TEST(Noise, NoExampleIsBlamedToSaveAPoorProgram) {
  // A few steps of Euclid's algorithm.
  const Term poor = Parse("(lambda (x) (if (= (mod 60 x) 0) x (mod 60 x)))", {});
  Task task = TaskOf("(lambda (x) (if (= (mod 60 x) 0) x (mod 60 x)))",
                     {"4", "6", "8", "14", "16", "18", "20", "24", "27", "28", "40", "45", "36"});
  task.examples.back().output = Datum::Int(12);
  EXPECT_EQ(VerdictOn(task, poor, PriceList(VocabularyOf("if = mod"))).fit, Verdict::Fit::kMiss);
}

TEST(MadeUpInputs, AreValuesOfAnyType) {
  for (const char* text : {"t -> t where t = | leaf | node(t, int, t)", "int? -> int?",
                           "{a: decimal, b: [str]} -> str", "[(char, bool)] -> [decimal?]"}) {
    Task task;
    task.type = ParseType(text);
    const Type input = task.type.parameters()[0];
    for (Random random(1); task.examples.size() < 8;)
      task.examples.push_back(
          {{RandomDatum(input, random)}, RandomDatum(task.type.result(), random)});
    for (const double bits : EvidenceBits(task)) EXPECT_TRUE(bits >= 0 && bits < 1000) << text;
    for (const Change change : kChanges) {
      for (const std::vector<Datum>& inputs : NearbyInputs(task, 20, change))
        EXPECT_EQ(EvaluateConstant(Term::Quote(inputs[0].value(), input)), inputs[0]) << text;
    }
  }
}

}  // namespace
}  // namespace levin::search
