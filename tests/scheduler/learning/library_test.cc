#include "scheduler/learning/library.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "interpreter/parser.h"
#include "interpreter/printer.h"

namespace levin {
namespace {

using ::testing::ElementsAre;

class LibraryTest : public ::testing::Test {
 protected:
  std::string Add(const std::string& name, std::string_view code,
                  LibraryEntry::Origin origin = LibraryEntry::Origin::kSolution) {
    return library_.Add({.function = Function::Define(Parse(code, library_.scope())),
                         .origin = origin,
                         .names = {name}});
  }
  uint64_t Id(std::string_view name) const { return library_.Find(name)->function->id(); }

  Library library_;
};

TEST_F(LibraryTest, ATakenNameGetsASuffix) {
  EXPECT_EQ(Add("length", "(lambda (x) (+ x 1))"), "length-2");
  for (int n = 3; n < 20; ++n) {
    EXPECT_EQ(Add("length", "(lambda (x) (+ x " + std::to_string(n) + "))"),
              "length-" + std::to_string(n));
  }
  EXPECT_FALSE(library_.scope().Find("length")->is_defined());
}

TEST_F(LibraryTest, OnlyADefinitionHidesABuiltin) {
  EXPECT_EQ(Add("length", "(lambda (x) (+ x 1))", LibraryEntry::Origin::kDefined), "length");
  EXPECT_EQ(Add("length", "(lambda (x) (+ x 2))", LibraryEntry::Origin::kDefined), "length-2");
}

TEST_F(LibraryTest, TheSameFunctionIsOneEntryWithSeveralNames) {
  Add("twice", "(lambda (x) (+ x x))");
  EXPECT_EQ(Add("double", "(lambda (n) (+ n n))"), "double");
  ASSERT_EQ(library_.entries().size(), 1);
  EXPECT_THAT(library_.entries()[0].names, ElementsAre("twice", "double"));
  EXPECT_EQ(Print(Parse("(double 1)", library_.scope()), library_.scope()), "(twice 1)");
}

TEST_F(LibraryTest, AnOldNameStillRuns) {
  Add("f1", "(lambda (x) (+ x x))");
  library_.Prefer(Add("twice", "(lambda (x) (+ x x))"));
  EXPECT_EQ(Print(Parse("(f1 1)", library_.scope()), library_.scope()), "(twice 1)");
}

TEST_F(LibraryTest, KnowsWhatCallsWhat) {
  Add("a", "(lambda (x) (+ x x))");
  Add("b", "(lambda (x) (a (a x)))");
  Add("apart", "(lambda (x) (* x x))");
  Add("c", "(lambda (x) (b (apart x)))");
  Add("d", "(lambda (x) (a (* x 3)))");
  library_.Edit(Id("d")).retired = true;

  const Library copy = library_;
  EXPECT_THAT(copy.Dependents({{Id("a")}}), ElementsAre(Id("a"), Id("b"), Id("c"), Id("d")));
  EXPECT_THAT(copy.Dependencies({{Id("c")}}), ElementsAre(Id("a"), Id("b"), Id("apart"), Id("c")));
  EXPECT_THAT(copy.Callers(Id("a")), ElementsAre(Id("b")));
}

}  // namespace
}  // namespace levin
