#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fmt/core.h"
#include "interpreter/errors.h"
#include "interpreter/hash.h"
#include "tests/scheduler/learning/classroom.h"

namespace levin::test {
namespace {

// An expression in x, over the background and the entries so far.
std::string RandomArithmetic(Random& random, const std::vector<std::string>& entries, int depth) {
  if (depth == 0) return random.Below(3) == 0 ? "1" : "x";
  const auto below = [&] { return RandomArithmetic(random, entries, depth - 1); };
  if (!entries.empty() && random.Below(3) == 0) {
    const std::string& entry = entries[random.Below(entries.size())];
    return fmt::format("({} {})", entry, below());
  }
  const char operation = "+-+-*"[random.Below(5)];
  const std::string left = below();
  return fmt::format("({} {} {})", operation, left, below());
}

TEST(Records, NothingLearntIsLostOrChangesItsMeaning) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    Classroom room;
    std::vector<std::string> names;
    std::map<std::string, int64_t> meanings;
    for (int round = 0; round < 6; ++round) {
      const std::vector<std::string> callable = names;
      for (int i = 0; i < 4; ++i) {
        names.push_back(fmt::format("p{}", names.size()));
        const std::string body = RandomArithmetic(random, callable, 2);
        room.Solve(names.back(), "int -> int",
                   fmt::format("(lambda (x) (+ (* 0 (+ x 1)) {}))", body));
        if (random.Below(2) == 0) continue;
        room.Promote();
        room.Tell(names.back(), fmt::format("(lambda (x) {})", body));
      }
      room.Promote();

      const std::string before = room.Describe();
      room.Restart();
      ASSERT_EQ(room.Describe(), before);
      EXPECT_THAT(room.learner().TakeRecords(), ::testing::IsEmpty());
      for (const std::string& name : names) {
        ASSERT_TRUE(room.learner().BestProgramsOf(room.Key(name))->exact()) << name << before;
        const int64_t value = room.Evaluate(fmt::format("({} 2)", name));
        ASSERT_EQ(meanings.try_emplace(name, value).first->second, value) << name << before;
      }
    }
  }
}

TEST(Records, AQueryNeedsNeitherTasksNorSettings) {
  Classroom room({}, SmallBackground({{"twice", "(lambda (x) (+ x x))"}}));
  const TaskKey key = room.Solve("octuple", "int -> int", "(lambda (x) (twice (twice (twice x))))");
  room.Promote();
  const Learner reader(room.Records());
  EXPECT_EQ(reader.BestProgramsOf(key)->best()->program,
            room.learner().BestProgramsOf(key)->best()->program);
  EXPECT_EQ(reader.catalogue()->usage[0].saved_bits,
            room.learner().catalogue()->usage[0].saved_bits);
}

TEST(Records, DamageIsAStateError) {
  Classroom room;
  room.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  room.Promote();
  for (size_t i = 0; i < room.Records().size(); ++i) {
    std::vector<Record> records = room.Records();
    records[i].value.resize(records[i].value.size() / 2);
    EXPECT_THROW(Learner{records}, StateError) << records[i].key;
  }
}

TEST(Records, NewDefinitionsKeepTheProgramsThatStillFit) {
  Classroom room({}, SmallBackground({{"same", "(lambda (x) (+ x x))"},
                                      {"changed", "(lambda (x) (+ x 1))"},
                                      {"retyped", "(lambda (x) (- x 1))"},
                                      {"length", "(lambda (x) (* x x))"}}));
  for (const char* name : {"same", "changed", "retyped", "length"}) {
    room.Solve(fmt::format("by-{}", name), "int -> int",
               fmt::format("(lambda (x) ({0} ({0} x)))", name));
  }
  room.Promote();
  const NamedCode definitions = {{"same", "(lambda (x) (* x 2))"},
                                 {"changed", "(lambda (x) (+ x 2))"},
                                 {"retyped", "(lambda (x) (car x))"},
                                 {"by-same", "(lambda (x) 7)"}};
  for (int restart = 0; restart < 2; ++restart) {
    room.Restart({}, SmallBackground(definitions));
    room.Promote();
    EXPECT_THAT(room.Program("by-same"), ::testing::HasSubstr("(same (same "));
    EXPECT_EQ(room.Program("by-changed"), "");
    EXPECT_EQ(room.learner().scope().Find("by-changed"), nullptr);
    EXPECT_EQ(room.Program("by-retyped"), "");
    EXPECT_EQ(room.learner().scope().Find("by-retyped"), nullptr);
    EXPECT_THAT(room.Program("by-length"), ::testing::HasSubstr("(length-old (length-old "));
    EXPECT_EQ(room.Evaluate("(+ (by-same 1) (by-same-2 1))"), 11);
    EXPECT_EQ(room.Evaluate("(length (list 5))"), 1);
  }
}

TEST(Records, ANameMeansItsProblemsProgramUnderAnyHistoryOfDefinitions) {
  const std::vector<NamedCode> choices = {{},
                                          {{"g", "(lambda (x) (+ x x))"}},
                                          {{"g", "(lambda (x) (* x x))"}},
                                          {{"g", "(lambda (x) (if (< x 1000) (+ x x) 0))"}}};
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    Classroom room({}, SmallBackground(choices[1]));
    room.Solve("p", "int -> int", "(lambda (x) (g (+ (g x) 1)))");
    room.Solve("p-2", "int -> int", "(lambda (x) (- (g x) 1))");
    for (int change = 0; change < 8; ++change) {
      const NamedCode& definitions = choices[random.Below(choices.size())];
      room.Promote();
      room.Restart({}, SmallBackground(definitions));
      room.Promote();
      ASSERT_EQ(room.learner().scope().Find("g") != nullptr, !definitions.empty());
      for (const char* name : {"p", "p-2"}) {
        if (room.Program(name).empty()) {
          ASSERT_EQ(room.learner().scope().Find(name), nullptr) << room.Describe();
        } else {
          ASSERT_EQ(room.Evaluate(fmt::format("({} 5000)", name)),
                    room.Evaluate(fmt::format("({} 5000)", room.Program(name))));
        }
      }
    }
  }
}

TEST(Records, ASolutionThatADefinitionRefutesIsRetiredThoughAMissArrivesFirst) {
  Classroom room({}, SmallBackground({{"g", "(lambda (x) (+ x x))"}}));
  room.Solve("p", "int -> int", "(lambda (x) (g (+ (g x) 1)))");
  room.Promote();
  room.Restart({}, SmallBackground({{"g", "(lambda (x) (* x x))"}}));
  room.Tell("p", "(lambda (x) (+ x 2))");
  room.Promote();
  EXPECT_THAT(room.Current(), ::testing::ElementsAre("g"));
}

TEST(Records, ANewDefinitionDoesNotCaptureAnImportedOne) {
  Classroom source({}, SmallBackground({{"g", "(lambda (x) (+ x x))"}}));
  source.Solve("p", "int -> int", "(lambda (x) (g (+ (g x) 1)))");
  source.Promote();
  Classroom room;
  room.learner().Import(source.Records());
  room.Solve("q", "int -> int", "(lambda (x) (p (p x)))");
  room.Promote();
  room.Restart({}, SmallBackground({{"g", "(lambda (x) (* x x))"}}));
  EXPECT_EQ(room.Program("q"), "(lambda (x) (p (p x)))");
}

TEST(Records, ARunnerUpDoesNotOvertakeAFrozenSolutionWhenPricesChange) {
  const auto program_under_dear_addition = [](LearningOptions options) {
    Classroom room;
    room.Pose("double", "int -> int", "(lambda (x) (+ x x))");
    room.Tell("double", "(lambda (x) (+ x x))");
    room.Tell("double", "(lambda (x) (* x 2))");
    room.Promote();
    Background background = SmallBackground();
    for (auto& [function, bits] : background.vocabulary.functions)
      bits += function == FindBuiltin("+") ? 20 : 0;
    room.Restart(options, std::move(background));
    return room.Program("double");
  };
  EXPECT_EQ(program_under_dear_addition({}), "(lambda (x) (* x 2))");
  EXPECT_EQ(program_under_dear_addition({.frozen = true}), "(lambda (x) (+ x x))");
}

TEST(Records, AnotherBanksLibraryAndWeightsCarryOver) {
  Classroom source;
  source.Solve("cube", "int -> int", "(lambda (x) (* x (* x x)))");
  source.Pose("open", "int -> int", "(lambda (x) (+ x 5))");
  source.Promote();

  Classroom room({.frozen = true});
  room.learner().Import(source.Records());
  room.Pose("open", "int -> int", "(lambda (x) (+ x 5))");
  room.Solve("ninth", "int -> int", "(lambda (x) (cube (cube x)))");
  room.Promote();
  EXPECT_THAT(room.Current(), ::testing::ElementsAre("cube"));
  EXPECT_EQ(room.Price("open", "cube"), source.Price("open", "cube"));
  EXPECT_EQ(room.Price("open", "*"), source.Price("open", "*"));

  room.Restart();
  const uint64_t version = room.learner().version();
  room.learner().Import(source.Records());
  EXPECT_EQ(room.learner().version(), version);
}

}  // namespace
}  // namespace levin::test
