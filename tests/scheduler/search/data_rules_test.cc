// The rules for records, decimals and trees.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>

#include "interpreter/decimal.h"
#include "interpreter/parts.h"
#include "tests/scheduler/search/searching.h"

namespace levin {
namespace {

// Amounts up to 400 with two places, and a few texts that recur.
Datum DrawLikeData(Type type, Random& random) {
  constexpr std::array kWords{"oak", "elm", "fir", "yew"};
  if (type == Type::Decimal())
    return Datum::Int(DecimalStep(2) * static_cast<int64_t>(1 + random.Below(40'000)));
  if (type == Type::Int()) return Datum::Int(static_cast<int64_t>(random.Below(40)));
  if (type == Type::Str()) return Datum::Text(kWords[random.Below(kWords.size())]);
  Datum drawn = RandomDatum(type, random);
  if (type.is_named()) return drawn;
  std::vector<Datum> parts;
  for (const auto [part, part_type] : Parts(drawn.value(), type))
    parts.push_back(DrawLikeData(part_type, random));
  return Parts(drawn.value(), type).With(parts);
}

Task DataTask(const std::string& type, const std::string& program, size_t count,
              uint64_t seed = 0) {
  Task task;
  task.type =
      ParseType(type + " where tree = | leaf | node(tree, int, tree); rose = | rose(int, [rose])");
  const Term term = Parse(program, {}, {.type = task.type});
  for (Random random(seed); task.examples.size() < count;) {
    std::vector<Datum> inputs;
    for (const Type parameter : task.type.parameters())
      inputs.push_back(DrawLikeData(parameter, random));
    AddExample(task, term, std::move(inputs));
  }
  return task;
}

struct DataCase {
  const char* rule;
  const char* name;
  const char* type;
  const char* program;
  size_t examples = 10;
};

class DataRule : public testing::TestWithParam<DataCase> {};

TEST_P(DataRule, FindsWhatTheOtherRulesCannotFindAsSoon) {
  const Vocabulary vocabulary = StandardLibrary();
  const auto& [rule, name, type, program, examples] = GetParam();
  const Task task = DataTask(type, program, examples);
  const Swept found = SweepTask(task, vocabulary, 25);
  ASSERT_EQ(found.verdict.fit, Verdict::Fit::kExact);
  EXPECT_TRUE(Fits(DataTask(type, program, 20, 1), found.program))
      << Print(found.program, {}, task.type);
  EXPECT_GT(found.rules.at(std::countr_zero(RuleNamed(rule))).goals_met, 0);
  const Swept without = SweepTask(task, vocabulary, found.doubling, RuleNamed(rule));
  EXPECT_TRUE(!Fits(task, without.program) || found.verdict.bits < without.verdict.bits)
      << Print(without.program, {}, task.type);
}

INSTANTIATE_TEST_SUITE_P(
    Search, DataRule,
    testing::Values(
        DataCase{"constructor", "Record", "{a: int, b: str} -> {n: int, s: str?, t: str}",
                 "(lambda (r) (record (n (* 17 (get a r))) (s (some (upper (get b r)))) (t (get b "
                 "r))))"},
        DataCase{"constructor", "NullOrNot", "int -> int?",
                 "(lambda (x) (if (even? x) null (some (+ (* x 13) 5))))", 16},
        DataCase{"rate", "RateOfAProduct", "decimal -> decimal -> decimal",
                 "(lambda (x y) (round 2 (*. (*. x y) 0.0825)))"},
        DataCase{"rate", "RateAndFee", "decimal -> decimal",
                 "(lambda (x) (round-down 2 (+. (*. x 0.029) 0.3)))", 20},
        DataCase{"rate", "Quotient", "decimal -> decimal -> decimal",
                 "(lambda (x y) (round 1 (*. (/. x y) 100.0)))"},
        DataCase{"tiers", "Tariff", "decimal -> decimal",
                 "(lambda (x) (if (< x 100.0) 5.0 (if (< x 250.0) (round 2 (*. x 0.12)) (round 2 "
                 "(-. (*. x 0.3) 45.0)))))",
                 60},
        DataCase{
            "table", "Table", "{id: int, wood: str} -> int",
            R"((lambda (r) (lookup (get wood r) (list (tuple "oak" 710) (tuple "elm" 563) (tuple "fir" 444) (tuple "yew" 678)))))",
            24},
        DataCase{"whole-tiers", "Surcharge", "int -> bool -> int",
                 "(lambda (n b) (+ (if (< n 10) 3 (if (< n 25) 8 (- (* n 3) 60))) (if b 7 0)))",
                 96},
        DataCase{"expansion", "Rows", "[{id: int, parts: [int]}] -> [{of: int, size: int}]",
                 "(lambda (rs) (concat-map (lambda (r) (map (lambda (n) (record (of (get id r)) "
                 "(size (+ (* n 23) 11)))) (get parts r))) rs))",
                 5},
        DataCase{"subtrees", "TreeMap", "rose -> rose",
                 "(lambda (t) (fold-tree t (rose (lambda (x ts) (make rose (+ (* x 19) 3) ts)))))"},
        DataCase{"tree-fold", "Mirror", "tree -> tree",
                 "(lambda (t) (fold-tree t (leaf (make leaf)) (node (lambda (l x r) (make node r x "
                 "l)))))",
                 3},
        DataCase{"subtrees", "Insertion", "tree -> int -> tree",
                 "(lambda (t n) (recurse (lambda (f u) (case u (leaf (make node (make leaf) n "
                 "(make leaf))) "
                 "(node (lambda (l x r) (if (< n x) (make node (f l) x r) (make node l x (f "
                 "r))))))) t))",
                 24},
        DataCase{
            "two-lists", "Merge", "[int] -> [int] -> [int]",
            "(lambda (xs ys) (recurse2 (lambda (f a b) (if (or (null? a) (null? b)) (append a b) "
            "(if (< (car b) (car a)) (cons (car a) (f (cdr a) b)) (cons (car b) (f a (cdr b)))))) "
            "xs ys))",
            24},
        DataCase{"two-lists", "Alternation", "[int] -> [int] -> [int]",
                 "(lambda (xs ys) (recurse2 (lambda (f a b) (if (null? a) b (cons (car a) (f b "
                 "(cdr a))))) xs ys))",
                 24},
        DataCase{"expansion", "InnerLists", "[[int]] -> [int]",
                 "(lambda (xss) (concat-map (lambda (xs) (scan (lambda (a x) (+ (* a 13) x)) xs)) "
                 "xss))"},
        DataCase{"groups", "Runs", "[int] -> [[int]]",
                 "(lambda (xs) (group-while (lambda (x y) (< (- y x) 13)) xs))", 40}),
    [](const auto& tested) { return tested.param.name; });

TEST(DataRules, ATreesHeightFollowsFromItsDepths) {
  const std::string height =
      "(lambda (t) (fold-tree t (rose (lambda (x hs) (inc (fold max 0 hs))))))";
  const Swept found = SweepTask(DataTask("rose -> int", height, 10), StandardLibrary(), 19);
  EXPECT_TRUE(Fits(DataTask("rose -> int", height, 40, 1), found.program))
      << Print(found.program, {});
}

TEST(DataRules, TuplesAreTotalledByKey) {
  const std::string type = "[(str, int)] -> [(str, int)]";
  const std::string totals =
      "(lambda (rs) (map (lambda (g) (tuple (get 0 (car g)) (sum (map (lambda (r) (get 1 r)) g)))) "
      "(group-by (lambda (r) (get 0 r)) rs)))";
  const Swept found = SweepTask(DataTask(type, totals, 8), StandardLibrary(), 23);
  EXPECT_TRUE(Fits(DataTask(type, totals, 40, 1), found.program));
}

TEST(DataRules, ATableNeedsKeysThatRecur) {
  Task task;
  task.type = ParseType("str -> int");
  Random random(3);
  for (int i = 0; i < 20; ++i) {
    task.examples.push_back({{Datum::Text(fmt::format("key {}", random.Next()))},
                             Datum::Int(static_cast<int64_t>(random.Below(1000)))});
  }
  EXPECT_FALSE(Fits(task, SweepTask(task, StandardLibrary(), 19).program));
}

TEST(DataRules, ASketchGetsTheLimitAndRateOfATier) {
  const std::string program = "(lambda (x) (if (< x 150.0) x (round 2 (*. x 0.925))))";
  Task task = DataTask("decimal -> decimal", program, 60);
  task.sketch = Parse("(lambda (x) (if (< x ?) x (round 2 (*. x ?))))", {}, {.allow_holes = true});
  EXPECT_EQ(Print(SweepTask(task, StandardLibrary()).program, {}, task.type), program);
}

TEST(DataRules, AProblemIsOfferedNothingOfTypesThatItLacks) {
  const Task task = TaskOf("(lambda (xs) (map (lambda (x) (* x 37)) (reverse xs)))");
  const Vocabulary whole = StandardLibrary();
  Vocabulary plain = whole;
  std::erase_if(plain.functions, [](const Vocabulary::PricedFunction& priced) {
    const Function& function = *priced.function;
    return function.builtin().habit == Builtin::Habit::kRecords ||
           Holds(function.type(), [](Type part) {
             return part == Type::Decimal() || part.is_optional() || part.is_record() ||
                    part.is_union();
           });
  });
  ASSERT_LT(plain.functions.size() + 25, whole.functions.size());
  EXPECT_EQ(SweepTask(task, whole).steps, SweepTask(task, plain).steps);
}

}  // namespace
}  // namespace levin
