#include <gtest/gtest.h>

#include <map>

#include "scheduler/search/joint/joint_attempt.h"
#include "scheduler/search/joint/nearness.h"
#include "scheduler/search/joint/shortlist.h"
#include "scheduler/search/joint/variant.h"
#include "tests/interpreter/random_program.h"
#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

const Vocabulary& JointVocabulary() {
  static const Vocabulary vocabulary = VocabularyOf(
      "+ - * div mod inc dec = < if and or not nth recur nth-where map filter count sum from-to "
      "reverse take unfold zip-with");
  return vocabulary;
}

Group GroupFor(const std::vector<Task>& tasks, const std::vector<std::string>& library = {}) {
  Group group;
  for (const Task& task : tasks) group.members.push_back({std::make_shared<const Task>(task)});
  for (const std::string& code : library)
    group.library.push_back({Function::Define(Parse(code, {})), 40});
  return group;
}

// The shortest program for each member, with the shares run forwards or backwards.
std::map<uint32_t, Term> SearchTogether(const Group& group, int doublings, bool backwards = false,
                                        const Vocabulary& vocabulary = JointVocabulary()) {
  const auto prices = std::make_shared<const PriceList>(vocabulary);
  Effort effort;
  effort.steps = uint64_t{1} << doublings;
  JointAttempt attempt(std::make_shared<const Group>(group),
                       std::make_shared<const Vocabulary>(vocabulary), prices, effort);
  std::map<uint32_t, Term> best;
  const auto take = [&](const GroupFindings& findings) {
    const auto rank = [&](const Term& term) { return std::pair(prices->Bits(term), term.hash()); };
    for (const auto& [member, program] : findings.programs) {
      Term& kept = best.try_emplace(member, program).first->second;
      if (rank(program) < rank(kept)) kept = program;
    }
  };
  take(attempt.Prepare(kNeverStop));
  for (size_t i = 0; i < attempt.share_count(); ++i)
    take(attempt.RunShare(backwards ? attempt.share_count() - 1 - i : i, kNeverStop));
  return best;
}

// Each program must be found from its first terms, and give the next ones too.
void ExpectSequences(const std::vector<std::string>& programs,
                     const std::vector<std::string>& library, int doublings) {
  std::vector<Task> tasks;
  tasks.reserve(programs.size());
  for (const std::string& program : programs) tasks.push_back(SequenceTask(program, 25));
  const std::map<uint32_t, Term> found = SearchTogether(GroupFor(tasks, library), doublings);
  for (uint32_t i = 0; i < programs.size(); ++i) {
    ASSERT_TRUE(found.contains(i)) << programs[i];
    EXPECT_TRUE(Fits(SequenceTask(programs[i], 32), found.at(i))) << Print(found.at(i), {});
  }
}

const std::string kDivisorCount =
    "(lambda (m) (count 0 (map (lambda (k) (mod m k)) (from-to 1 m))))";

TEST(JointSearch, MatchesASequenceUpToAShiftAFactorALineAndItsFirstTerm) {
  ExpectSequences({"(lambda (n) (+ (* 37 (mod (* (+ n 3) (+ n 3)) 7)) (- (* 5 n) 1000)))",
                   "(lambda (n) (if (< n 1) 99 (* -4 (div (* n n) 5))))"},
                  {}, 23);
}

TEST(JointSearch, BuildsOnAPartOfASolution) {
  const std::string primes = "(lambda (j) (= 2 (" + kDivisorCount + " j)))";
  ExpectSequences(
      {"(lambda (n) (* (inc n) (" + kDivisorCount + " (inc n))))",
       "(lambda (n) (sum (map " + kDivisorCount + " (from-to 1 n))))",
       "(lambda (n) (nth-where (lambda (i) (and (= (mod i 6) 1) (" + primes + " i))) 1 n))"},
      {"(lambda (n) (+ 5 (" + kDivisorCount + " (* 3 (inc n)))))"}, 25);
}

TEST(JointSearch, SumsOverWhatALoopOfTheLibraryCounts) {
  ExpectSequences({"(lambda (n) (sum (map (lambda (d) (nth (mod d 5) (list 7 -2 0 11 3))) "
                   "(filter (lambda (k) (= (mod (inc n) k) 0)) (from-to 1 (inc n))))))"},
                  {kDivisorCount}, 25);
}

TEST(JointSearch, TakesALoopWhoseFunctionIsNoLambda) {
  const std::string odd_loop =
      "(lambda (n) (count 0 (map (if (< n 9) (lambda (k) (mod n k)) (lambda (k) (mod k 3))) "
      "(from-to 1 n))))";
  ExpectSequences({"(lambda (n) (* 3 (" + odd_loop + " n)))"}, {odd_loop}, 23);
}

TEST(JointSearch, FindsTheWeightsOfASumOfAllEarlierTerms) {
  const std::string weighted =
      "(sum (zip-with (lambda (k t) (* t (mod (* k k) 17))) (from-to 1 i) (reverse ts)))";
  ExpectSequences({"(lambda (n) (recur (lambda (i ts) " + weighted + ") (list 1) n))"}, {}, 25);
}

TEST(JointSearch, UndoesTwoSumsInTurn) {
  // The partitions into parts that leave 1, 4 or 5 over by 7.
  const std::string weight =
      "(sum (filter (lambda (d) (and (= (mod k d) 0) (member? (mod d 7) (list 1 4 5)))) "
      "(from-to 1 k)))";
  ExpectSequences({"(lambda (n) (recur (lambda (i ts) (div (sum (zip-with (lambda (k t) (* t " +
                   weight + ")) (from-to 1 i) (reverse ts))) i)) (list 1) n))"},
                  {kDivisorCount}, 25);
}

TEST(JointSearch, FindsALoopThatNoSolutionHas) { ExpectSequences({kDivisorCount}, {}, 25); }

TEST(JointSearch, FindsALoopThatShrinksTheNumber) {
  ExpectSequences({"(lambda (n) (count 1 (unfold (lambda (m) (= m 0)) (lambda (m) (mod m 3)) "
                   "(lambda (m) (div m 3)) n)))"},
                  {}, 25);
}

TEST(JointSearch, TriesALoopAsATestOfNumbersPastThoseTabulated) {
  ExpectSequences({"(lambda (n) (nth-where (lambda (i) (and (= (mod i 30) 7) (= 2 (" +
                   kDivisorCount + " i)))) 3000 n))"},
                  {kDivisorCount}, 26);
}

TEST(JointSearch, VariesTheNumbersOfASolution) {
  ExpectSequences({"(lambda (n) (mod (* n (* n (* n (* n n)))) 43))"},
                  {"(lambda (n) (mod (* n (* n (* n (* n n)))) 29))"}, 25);
}

TEST(JointSearch, SharesOneEnumerationAmongTasksWithCommonInputs) {
  const std::vector<std::string> inputs = {"(list 4 9 1 7)", "(list 8 2 6)", "(list 5 3 0 9 2)"};
  std::vector<Task> tasks;
  for (const std::string body : {"(reverse xs)", "(take 2 (reverse xs))", "(map inc xs)"})
    tasks.push_back(TaskOf("(lambda (xs) " + body + ")", inputs));
  const std::map<uint32_t, Term> found = SearchTogether(GroupFor(tasks), 22);
  ASSERT_EQ(found.size(), tasks.size());
  for (const auto& [member, program] : found) EXPECT_TRUE(Fits(tasks[member], program));
  EXPECT_EQ(SearchTogether(GroupFor(tasks), 22, true), found);
}

TEST(JointSearch, ClimbsFromASolutionToItsKinOnOtherInputs) {
  const auto recolour = [](int a, int b) {
    return fmt::format(
        "(lambda (xs) (map (lambda (x) (if (< x 4) {} (if (< x 9) {} x))) (reverse xs)))", a, b);
  };
  const std::vector<Task> tasks = {TaskOf(recolour(70, 31), {}, 8, 1),
                                   TaskOf(recolour(52, 88), {}, 8, 2)};
  const std::map<uint32_t, Term> found = SearchTogether(GroupFor(tasks, {recolour(70, 31)}), 24);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found.at(0).size(), 3);
  EXPECT_TRUE(Fits(tasks[1], found.at(1)));
}

TEST(JointSearch, AScoutSolvesAWholeFamily) {
  const std::string program = "(lambda (xs) (map (lambda (x) (- 100 (* 13 x))) (reverse xs)))";
  std::vector<Task> tasks;
  for (uint64_t seed = 0; seed < 32; ++seed) {
    Task& task = tasks.emplace_back(TaskOf(program, {}, 8, seed));
    std::erase_if(task.examples, [](const Example& one) { return one.output.value().size() < 2; });
  }
  EXPECT_EQ(SearchTogether(GroupFor(tasks), 24).size(), tasks.size());
}

TEST(JointSearch, ApproachesALongProgramThroughAnObserver) {
  const auto define = [](const std::string& code) {
    return Function::Define(Parse(code, {}), ParseType("(int, [int]) -> (int, [int])"));
  };
  Vocabulary pen;
  pen.functions = {{define("(lambda (p) (tuple (inc (get 0 p)) (get 1 p)))"), 2},
                   {define("(lambda (p) (tuple (dec (get 0 p)) (get 1 p)))"), 2},
                   {define("(lambda (p) (tuple (get 0 p) (cons (get 0 p) (get 1 p))))"), 2}};
  const FunctionPtr marks = Function::Define(Parse("(lambda (p) (sort (get 1 p)))", {}),
                                             ParseType("(int, [int]) -> [int]"));
  Task task =
      TaskOf("(lambda (p) (list 1 3 3 6 7 10 12 13 16 16 18 21))", {"(tuple 0 (cdr (list 1)))"});
  task.observed = true;
  task.sketch = Term::Lambda(1, Term::Call(marks, {Term::Hole()}));
  const std::map<uint32_t, Term> found =
      SearchTogether(GroupFor({task, task, task}), 26, false, pen);
  ASSERT_TRUE(found.contains(0));
  EXPECT_TRUE(Fits(task, found.at(0)));
}

TEST(Shortlist, RefusesRepeatsAndWhatIsClearlyLongerThanAnExactProgram) {
  const PriceList prices(JointVocabulary());
  const Task task = TaskOf("(lambda (xs) (reverse xs))");
  Shortlist shortlist(prices);
  const auto judge = [&](uint32_t member, const std::string& body) {
    const Term program = Parse("(lambda (xs) " + body + ")", {});
    if (!shortlist.Admit(member, program)) return false;
    shortlist.Note(member, program, VerdictOn(task, program, prices));
    return true;
  };
  EXPECT_TRUE(judge(0, "xs"));
  EXPECT_TRUE(judge(0, "(reverse xs)"));
  EXPECT_FALSE(judge(0, "(reverse xs)"));
  EXPECT_FALSE(judge(0, "(reverse (reverse (reverse xs)))"));
  EXPECT_TRUE(judge(1, "(reverse (reverse (reverse xs)))"));
}

TEST(Yardstick, CountsTheItemsInCommonAndThoseTooMany) {
  const auto list = [](const std::string& items) {
    return EvaluateConstant(Parse("(list " + items + ")", {})).value_or(Datum());
  };
  const Datum wanted = list("1 2 2 3");
  const search::Yardstick yardstick(wanted.value(), Type::List(Type::Int()), 2);
  search::StepMeter meter(
      {.steps = 1 << 16, .table_bytes = 0, .attempt_steps = 1 << 16, .example_weight = 2},
      kNeverStop);
  EXPECT_DOUBLE_EQ(yardstick.Nearness(list("1 2 2 3").value(), meter), 1);
  EXPECT_DOUBLE_EQ(yardstick.Nearness(list("1 2 3").value(), meter), 0.6);
  EXPECT_DOUBLE_EQ(yardstick.Nearness(list("2 1 2 3").value(), meter), 0.2);
}

TEST(JointSearch, NeverGivesATaskACallOfItsOwnSolution) {
  Group group = GroupFor({TaskOf("(lambda (xs) (take 2 (reverse xs)))")},
                         {"(lambda (xs) (take 2 (reverse xs)))"});
  EXPECT_EQ(Callees(SearchTogether(group, 21).at(0)).size(), 1);
  group.members[0].solution = group.library[0].function->id();
  for (const auto& [member, program] : SearchTogether(group, 21))
    EXPECT_TRUE(Callees(program).empty());
}

TEST(Mutator, KeepsTheTypeOfRandomPrograms) {
  ProgramGenerator generator(3);
  Random random(4);
  Vocabulary vocabulary;
  for (const FunctionPtr& builtin : Builtins()) vocabulary.functions.push_back({builtin, 4});
  int changed = 0;
  for (int round = 0; round < 200; ++round) {
    const Type type = generator.ProgramType();
    Term program = generator.Program(type);
    Group group;
    group.members.push_back({std::make_shared<const Task>(
        Task{.type = type, .examples = {}, .constants = {}, .sketch = {}})});
    group.library.push_back({Function::Define(generator.Program(type), type)});
    search::StepMeter meter(
        {.steps = 1 << 16, .table_bytes = 0, .attempt_steps = 1 << 16, .example_weight = 2},
        kNeverStop);
    const search::Stock stock(group, vocabulary, meter);
    search::Mutator mutator(type, vocabulary, stock, random);
    for (int i = 0; i < 5; ++i) {
      const Term mutant = mutator.Mutate(program);
      ASSERT_EQ(TryInferType(mutant, type), type) << Print(program, {}, type);
      changed += std::exchange(program, mutant) != mutant ? 1 : 0;
    }
  }
  EXPECT_GT(changed, 500);
}

}  // namespace
}  // namespace levin
