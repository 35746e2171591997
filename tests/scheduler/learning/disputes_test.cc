#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "fmt/format.h"
#include "scheduler/learning/knowledge.h"
#include "tests/scheduler/learning/classroom.h"
#include "tests/scheduler/search/searching.h"

namespace levin::test {
namespace {

// What a call of `solution` pays for disputes, in a family of problems that raise each item to at
// least 5. All but the first have a small item in one example.
int DisputedBits(const std::string& solution) {
  const std::string family = "(lambda (xs) (map (lambda (x) (+ 100 (max x 5))) xs))";
  Classroom room;
  std::vector<TaskKey> keys;
  for (int i = 0; i < 8; ++i) {
    const std::vector inputs = {fmt::format("(list 31 {} 77 12)", 20 + i),
                                fmt::format("(list 64 9 {} 45)", i == 0 ? 8 : 1)};
    const std::string name = fmt::format("raise-{}", i);
    keys.push_back(room.learner().AddProblem(std::make_shared<const Task>(TaskOf(family, inputs)),
                                             name, name));
  }
  const Term program = Parse(solution, {});
  const PriceList& prices = *room.learner().prices();
  const Task& task = *room.learner().knowledge().tasks().at(keys[0]).answers.task();
  room.learner().Absorb(keys[0], {{program, VerdictOn(task, program, prices)}}, prices, 1);
  room.Promote();
  const int bits = room.Entry("raise-0").disputed_bits;
  EXPECT_GT(room.learner().prices()->Bits(Term::Reference(room.Entry("raise-0").function)), bits);
  room.Restart();
  EXPECT_EQ(room.Entry("raise-0").disputed_bits, bits);
  return bits;
}

TEST(Disputes, ASolutionThatIsOnlyNearlyItsFamilysIsDearToCall) {
  EXPECT_GT(DisputedBits("(lambda (xs) (map (lambda (x) (+ 100 x)) xs))"), 10);
  EXPECT_EQ(DisputedBits("(lambda (xs) (map (lambda (x) (+ 100 (max x 5))) xs))"), 0);
}

}  // namespace
}  // namespace levin::test
