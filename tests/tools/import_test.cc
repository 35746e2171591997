#include <gmock/gmock.h>

#include <sstream>
#include <string>

#include "tests/config/error_of.h"
#include "tests/tools/harness/temp_bank.h"
#include "tools/levin/import/command.h"

namespace levin {
namespace {

using ::testing::HasSubstr;

class Import : public ::testing::Test {
 protected:
  // Returns the notes, followed by the error if there is one.
  std::string Run(std::string_view content) {
    std::ostringstream out;
    std::ostringstream notes;
    const std::string error = test::ErrorOf([&] {
      RunImport({folder_.Write("source.txt", content), folder_.PathOf("bank")}, out, notes);
    });
    return notes.str() + (error == "no error" ? "" : error);
  }
  std::string Written(const std::string& id) const { return folder_.Read("bank/" + id + ".yaml"); }

 private:
  test::TempBank folder_;
};

TEST_F(Import, DreamCoderData) {
  const std::string notes = Run(R"([
    {"name": "../shift by k=2", "type": {"input": "list-of-int", "output": "bool"},
     "examples": [{"i": [1], "o": true}, {"i": [], "o": false}]},
    {"name": "shift by k 2", "examples": [{"i": 1, "o": 3}]},
    {"name": "levin", "examples": [{"i": 1, "o": 3}]},
    {"name": "half", "type": {"input": "real", "output": "real"}, "examples": []},
    {"name": "loose", "examples": [{"i": 1, "o": 0.5}]}])");
  EXPECT_EQ(Written("shift-by-k-2"), R"(description: "../shift by k=2"
type: "[int] -> bool"
examples:
  - {input: [1], output: true}
  - {input: [], output: false}
)");
  EXPECT_THAT(Written("shift-by-k-2-2"), HasSubstr("{input: 1, output: 3}"));
  EXPECT_THAT(Written("levin-2"), HasSubstr("{input: 1, output: 3}"));
  EXPECT_THAT(notes, HasSubstr("left out task 4: there is no type like `real`"));
  EXPECT_THAT(notes, HasSubstr("left out `loose`: loose.yaml: `0.5` is not a whole number"));
}

TEST_F(Import, DreamCoderRequests) {
  const std::string notes = Run(R"({"tasks": [{"name": "first", "maximumFrontier": 5,
    "request": {"constructor": "->", "arguments": [
      {"constructor": "list", "arguments": [{"constructor": "char", "arguments": []}]},
      {"constructor": "char", "arguments": []}]},
    "examples": [{"inputs": [["h", "i"]], "output": "h"}]}]})");
  EXPECT_THAT(Written("first"), HasSubstr(R"(type: "[char] -> char")"));
  EXPECT_THAT(notes, HasSubstr("left out the tasks' `maximumFrontier`"));
}

TEST_F(Import, BothVersionsOfSygus) {
  const std::string notes = Run(R"sl(; version 1
(set-logic SLIA)
(synth-fun old ((s String) (n Int)) String ((Start String (s " " (str.at Start -1)))))
(synth-fun new ((n Int)) Bool ((B Bool) (I Int)) ((B Bool (true (= I I))) (I Int (n (- 2) 7 7))))
(synth-fun bits ((x (_ BitVec 8))) (_ BitVec 8))
(declare-var s String)
(constraint (= (old "say ""\u{e9}""; \d" -1) "007"))
(constraint (= false (new (- 4))))
(constraint (new 5))
(constraint (= (old s 0) s))
(check-synth))sl");
  EXPECT_EQ(Written("old"), R"(type: "str -> int -> str"
constants: [" ", -1]
examples:
  - {inputs: ["say \"é\"; \\d", -1], output: "007"}
)");
  EXPECT_EQ(Written("new"), R"(type: "int -> bool"
constants: [-2, 7]
examples:
  - {input: -4, output: false}
  - {input: 5, output: true}
)");
  EXPECT_THAT(notes, HasSubstr("left out `bits`"));
  EXPECT_THAT(notes, HasSubstr("left out constraints that are not examples: line 10\n"));
}

TEST_F(Import, PrologFacts) {
  const std::string notes = Run(R"pl(% pos(no(1, 2)).
:- use_module(library(lists)).
pos(pick([a-1, 'B''s. c'-2], -3, "x\n")). /* pos(no(1, 2)). */
neg(pick([], 0, y)).
pos(pick(Xs, 0, y)).
pos(odd(0'a)). neg(odd(2)).
pos(child(ann, bob)). pos(child(ann, cy)).
)pl");
  EXPECT_EQ(Written("pick"), R"(examples:
  - {inputs: [[["a", 1], ["B's. c", 2]], -3], output: "x\n"}
)");
  EXPECT_EQ(Written("odd"),
            "examples:\n  - {input: 97, output: true}\n  - {input: 2, output: false}\n");
  EXPECT_THAT(notes, HasSubstr("left out `child`, which is not a function: line 7"));
  EXPECT_THAT(notes, HasSubstr("just one right output: line 4"));
  EXPECT_THAT(notes, HasSubstr("compound terms or bodies: line 5"));
  EXPECT_THAT(notes, HasSubstr("in levin.yaml: line 2"));
}

TEST_F(Import, NeverOverwrites) {
  EXPECT_EQ(Run("pos(f(1, 2))."), "");
  const std::string notes = Run("pos(f(1, 3)).");
  EXPECT_THAT(notes, HasSubstr("the id `f` is taken"));
  EXPECT_THAT(notes, HasSubstr("no problem was imported"));
  EXPECT_THAT(Written("f"), HasSubstr("output: 2"));
}

TEST_F(Import, AMalformedFileGetsItsLine) {
  EXPECT_THAT(Run("[\n{\"name\" 1}]"), HasSubstr("source.txt:2: not valid JSON"));
  EXPECT_THAT(Run("(a)\n(b (c)"), HasSubstr("source.txt:2: unclosed bracket"));
  EXPECT_THAT(Run("a.\npos(f('x, 1))."), HasSubstr("source.txt:2: unclosed quote"));
  EXPECT_THAT(Run("in,out\n1,2\n"), HasSubstr("source.txt:1: expected DreamCoder tasks"));
  EXPECT_THAT(Run(std::string(100'000, '(')), HasSubstr("nesting"));
}

}  // namespace
}  // namespace levin
