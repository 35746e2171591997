#include <gtest/gtest.h>

#include <map>
#include <set>

#include "scheduler/search/attempt_setup.h"
#include "scheduler/search/enumerator.h"
#include "tests/scheduler/search/searching.h"

namespace levin::search {
namespace {

// The root table of a task, and a meter with no limits to speak of.
struct Bench {
  Bench(Task given, const Vocabulary& vocabulary)
      : task(std::move(given)), setup(task, vocabulary, {}) {}

  TypeId Id(Type type) const { return setup.grammar().universe().Find(type); }
  Term Program(const Entry& entry) const {
    return Term::Lambda(table.variable_count(),
                        ToTerm(entry, table.variable_count(), setup.grammar()));
  }

  // What the plain evaluator gives on each row.
  std::string Behaviour(const Term& program, Type type) const {
    Evaluator evaluator(program);
    std::string values;
    for (const uint32_t i : setup.sample()) {
      const Value value = evaluator.Run(task.examples[i].inputs);
      values += value.failed() ? "!" : Spell(value, type) + ";";
    }
    return values;
  }

  Task task;
  AttemptSetup setup;
  Table table{setup.grammar(), setup.context()};
  StepMeter meter{{.steps = UINT64_MAX,
                   .table_bytes = SIZE_MAX,
                   .attempt_steps = 1 << 30,
                   .example_weight = 1000},
                  kNeverStop};
};

std::vector<Term> BruteForce(const Vocabulary& vocabulary, std::span<const Type> variables,
                             Type type, int cost);

std::vector<std::vector<Term>> EveryArgumentList(const Vocabulary& vocabulary,
                                                 std::span<const Type> variables,
                                                 std::span<const Type> parameters, int cost) {
  if (parameters.empty()) return std::vector<std::vector<Term>>(cost == 0 ? 1 : 0);
  std::vector<std::vector<Term>> lists;
  for (int spent = 2; spent <= cost; spent += 2) {
    for (const std::vector<Term>& front : EveryArgumentList(
             vocabulary, variables, parameters.first(parameters.size() - 1), cost - spent)) {
      for (const Term& last : BruteForce(vocabulary, variables, parameters.back(), spent)) {
        lists.emplace_back(front).push_back(last);
      }
    }
  }
  return lists;
}

// Every first-order term of exactly `cost`, the slow and obvious way. All functions cost 4 bits.
std::vector<Term> BruteForce(const Vocabulary& vocabulary, std::span<const Type> variables,
                             Type type, int cost) {
  std::vector<Term> terms;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (cost == 2 && variables[i] == type)
      terms.push_back(Term::Variable(variables.size() - 1 - i));
  }
  if (cost == 4 && type == Type::Int()) terms.insert(terms.end(), {Term::Int(0), Term::Int(1)});
  for (const auto& [function, bits] : vocabulary.functions) {
    const Type signature = Ground(function->type());
    if (cost < 4 || signature.result() != type) continue;
    for (const std::vector<Term>& arguments :
         EveryArgumentList(vocabulary, variables, signature.parameters(), cost - 4)) {
      terms.push_back(Term::Call(function, arguments));
    }
  }
  return terms;
}

class AgainstBruteForce : public testing::TestWithParam<std::tuple<const char*, int>> {};

TEST_P(AgainstBruteForce, NothingCheaperIsMissed) {
  constexpr int kReach = 20;
  const auto [names, stored] = GetParam();
  Vocabulary vocabulary = VocabularyOf(names, false);
  vocabulary.types = {Type::Int(), Type::Bool()};
  Bench bench(TaskOf("(lambda (n xs) (cons (inc n) xs))", {}, 5), vocabulary);
  ASSERT_TRUE(bench.table.BuildAll(stored, bench.meter));
  for (const Type type : {Type::Int(), bench.task.type.result()}) {
    std::set<std::string> reached{"!!!!!"};
    for (int cost = 1; cost <= kReach; ++cost) {
      Enumerator(bench.meter)
          .ForEach(bench.table, bench.Id(type), cost, false, [&](const Entry& entry) {
            reached.insert(bench.Behaviour(bench.Program(entry), type));
            return true;
          });
      for (const Term& term : BruteForce(vocabulary, bench.task.type.parameters(), type, cost)) {
        const Term program = Term::Lambda(2, term);
        ASSERT_TRUE(reached.contains(bench.Behaviour(program, type)))
            << Print(program, {}) << " at " << cost;
      }
    }
    EXPECT_GT(reached.size(), 4);
  }
}

// With all levels stored, with few, and with none.
INSTANTIATE_TEST_SUITE_P(Enumeration, AgainstBruteForce,
                         testing::Combine(testing::Values("+ - cons car cdr",
                                                          "* mod nth take length",
                                                          "if < cdr car null?"),
                                          testing::Values(20, 8, 0)));

Vocabulary Everything() {
  Vocabulary vocabulary = VocabularyOf("if");
  for (const FunctionPtr& function : Builtins().subspan(1)) {
    vocabulary.functions.push_back({function, 4});
    // Favourites bring in operands from levels that may not be built yet.
    for (const char* child : {"sum", "reverse", "<"})
      vocabulary.affinities.push_back({function->symbol(), 0, FindBuiltin(child)->symbol(), -3});
  }
  return vocabulary;
}

TEST(Enumeration, ValuesAreThoseOfThePlainEvaluator) {
  Bench bench(TaskOf("(lambda (s xs) (tuple (upper s) (sum xs)))", {}, 4), Everything());
  ASSERT_TRUE(bench.table.BuildAll(11, bench.meter));
  Random random(4);
  Machine machine(1 << 16);
  int compared = 0;
  for (TypeId id = 0; id < bench.setup.grammar().universe().size(); ++id) {
    const Type type = bench.setup.grammar().universe().type(id);
    for (const int cost : {6, 10, 11, 14, 16}) {
      Enumerator(bench.meter).ForEach(bench.table, id, cost, false, [&](const Entry& entry) {
        if (random.Below(cost < 14 ? 2 : 60) != 0) return true;
        std::string values;
        for (size_t row = 0; row < bench.table.rows(); ++row) {
          machine.Reset();
          machine.Refuel(10'000);
          const Value value = machine.Outcome(ValueAt(entry, row, bench.table.frame(row), machine));
          if (value.gave_up()) return true;
          values += value.failed() ? "!" : Spell(value, type) + ";";
        }
        ++compared;
        EXPECT_EQ(values, bench.Behaviour(bench.Program(entry), type))
            << Print(bench.Program(entry), {}, bench.task.type);
        return !testing::Test::HasFailure();
      });
    }
  }
  EXPECT_GT(compared, 300);
}

TEST(Enumeration, SlicesMakeEveryTermOnce) {
  Bench bench(TaskOf("(lambda (xs) (map inc xs))", {}, 4),
              VocabularyOf("+ * cons cdr car map fold take"));
  ASSERT_TRUE(bench.table.BuildAll(14, bench.meter));
  const auto count_terms = [&](uint64_t slices) {
    std::map<uint64_t, int> counts;
    for (uint64_t i = 0; i < slices; ++i) {
      Enumerator(bench.meter, {i, slices})
          .Generate(bench.table, bench.setup.goal().type, 24,
                    [&](const Entry& entry) { return ++counts[bench.Program(entry).hash()] > 0; });
    }
    return counts;
  };
  const std::map<uint64_t, int> whole = count_terms(1);
  EXPECT_GT(whole.size(), 1000);
  EXPECT_TRUE(count_terms(7) == whole);
}

}  // namespace
}  // namespace levin::search
