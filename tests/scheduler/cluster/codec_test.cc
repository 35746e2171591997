#include "scheduler/cluster/codec.h"

#include <gtest/gtest.h>

#include "bank/problem.h"
#include "config/settings.h"
#include "interpreter/parser.h"

namespace levin {
namespace {

constexpr std::string_view kCodecSettings = R"yaml(
constants: ["é", [1, 2]]
define:
  - {name: until, code: "(lambda (done step x) (if (done x) x (until done step (step x))))"}
  - {name: third, code: "(lambda (t) (get 2 t))"}
)yaml";

constexpr std::string_view kCodecProblem = R"yaml(
sketch: (lambda (a b) (tuple ? b))
examples:
  - {inputs: [-9223372036854775808, "x"], output: [[true], "x"]}
  - {inputs: [1, ""], output: [[], ""]}
)yaml";

class CodecTest : public ::testing::Test {
 protected:
  Assignment NewAssignment(std::shared_ptr<const Vocabulary> priced) const {
    auto job = std::make_shared<Job>();
    job->ticket = {7, Pass::kLibrary, ~TaskKey{0}};
    job->task = task;
    job->prices = std::make_shared<PriceList>(*priced);
    job->searches.push_back({std::move(priced), {}});
    job->searches.back().effort.focus = {1, 0};
    return {job, Assignment::Kind::kShare, 0, 11, 3};
  }

  Assignment Send(const Assignment& assignment) {
    words.clear();
    here.Write(assignment, words);
    return there.ReadAssignment(words, 0);
  }

  Settings settings = ParseSettings(kCodecSettings);
  std::shared_ptr<const Task> task =
      std::make_shared<Task>(*ParseProblem(kCodecProblem, "p.yaml", settings.scope).task);
  std::shared_ptr<const Vocabulary> vocabulary = std::make_shared<Vocabulary>(settings.vocabulary);
  Codec here;
  Codec there;
  Words words;
};

TEST_F(CodecTest, RecordsAndDeclaredTypesArriveWithTheirFunctions) {
  task = std::make_shared<Task>(*ParseProblem(R"yaml(
types: {chain: {end: [], link: ["{cost: decimal?}", chain]}}
type: chain -> chain
sketch: (lambda (t) (fold-tree t (end ?) (link (lambda (r u) (make link (record (cost (get cost r))) u)))))
examples: [{input: {link: [{cost: 0.5}, end]}, output: end}])yaml",
                                              "p.yaml", settings.scope)
                                     .task);
  EXPECT_EQ(Hash(*Send(NewAssignment(vocabulary)).job->task), Hash(*task));
}

TEST_F(CodecTest, AnAssignmentArrivesUnchanged) {
  const Assignment sent = NewAssignment(vocabulary);
  const Assignment arrived = Send(sent);
  EXPECT_EQ(arrived.share, 3);
  EXPECT_EQ(arrived.job->ticket, sent.job->ticket);
  EXPECT_EQ(Hash(*arrived.job->task), Hash(*task));
  EXPECT_EQ(arrived.job->prices->table(), sent.job->prices->table());
  const Job::Search& search = arrived.job->searches.at(0);
  EXPECT_EQ(search.effort.focus, sent.job->searches[0].effort.focus);
  EXPECT_EQ(search.effort.best_bits, sent.job->searches[0].effort.best_bits);
  ASSERT_EQ(search.vocabulary->functions.size(), vocabulary->functions.size());
  for (size_t i = 0; i < vocabulary->functions.size(); ++i) {
    EXPECT_EQ(search.vocabulary->functions[i].function->id(),
              vocabulary->functions[i].function->id());
    EXPECT_EQ(search.vocabulary->functions[i].bits, vocabulary->functions[i].bits);
  }
  EXPECT_EQ(search.vocabulary->constants.back().term, vocabulary->constants.back().term);
}

TEST_F(CodecTest, ProgramsComeBackCallingTheSameFunctions) {
  Send(NewAssignment(vocabulary));
  Outcome outcome;
  outcome.found.push_back(
      {Parse("(lambda (x) (third (tuple x \"a\" (until null? cdr x) 4)))", settings.scope),
       {.misses = {2}, .bits = 0.1}});
  words.clear();
  there.Write(outcome, words);
  const Candidate arrived = here.ReadOutcome(words, 0).found.at(0);
  EXPECT_EQ(arrived.program, outcome.found[0].program);
  EXPECT_EQ(arrived.program.body().function(), settings.scope.Find("third"));
  EXPECT_EQ(arrived.verdict.bits, 0.1);
}

TEST_F(CodecTest, AVocabularyCrossesOnceAndIsDroppedWithTheOriginal) {
  const std::weak_ptr copy = Send(NewAssignment(vocabulary)).job->searches[0].vocabulary;
  EXPECT_EQ(Send(NewAssignment(vocabulary)).job->searches[0].vocabulary, copy.lock());
  vocabulary = std::make_shared<Vocabulary>();
  for (int i = 0; i < 20; ++i) Send(NewAssignment(vocabulary));
  EXPECT_TRUE(copy.expired());
}

}  // namespace
}  // namespace levin
