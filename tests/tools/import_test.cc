#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>
#include <string>

#include "tests/tools/harness/process.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

using ::testing::HasSubstr;

class Import : public ::testing::Test {
 protected:
  // Returns the notes, followed by the error if there is one.
  std::string Run(std::string_view content, std::string_view background = "") {
    std::vector<std::string> words = {"import", folder_.Write("source.pl", content), bank()};
    if (!background.empty())
      words.insert(words.end(), {"--background", folder_.Write("facts.pl", background)});
    return test::Levin(words).err;
  }
  std::string Written(const std::string& id) const { return folder_.Read("bank/" + id + ".yaml"); }
  std::string bank() const { return folder_.PathOf("bank"); }
  void WriteBeside(const char* name, const char* content) { folder_.Write(name, content); }

  // The pairs of these one-letter atoms for which the learnt `relation` holds, as "ab ac ".
  std::string Pairs(const std::string& relation, std::string_view atoms) const {
    std::string lines;
    for (const char a : atoms) {
      for (const char b : atoms) lines += fmt::format("[\"{}\", \"{}\"]\n", a, b);
    }
    std::istringstream answers(test::Levin({"eval", relation, "--bank", bank()}, lines).out);
    std::string pairs;
    std::string answer;
    for (size_t i = 0; std::getline(answers, answer); ++i) {
      if (answer.ends_with("true}"))
        pairs += {atoms[i / atoms.size()], atoms[i % atoms.size()], ' '};
    }
    return pairs;
  }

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
    {"name": "loose", "examples": [{"i": 1, "o": 5}, {"i": 2, "o": true}]}])");
  EXPECT_EQ(Written("shift-by-k-2"), R"(description: "../shift by k=2"
type: "[int] -> bool"
examples:
  - {input: [1], output: true}
  - {input: [], output: false}
)");
  EXPECT_THAT(Written("shift-by-k-2-2"), HasSubstr("{input: 1, output: 3}"));
  EXPECT_THAT(Written("levin-2"), HasSubstr("{input: 1, output: 3}"));
  EXPECT_THAT(notes, HasSubstr("left out task 4: there is no type like `real`"));
  EXPECT_THAT(notes, HasSubstr("left out `loose`: loose.yaml: `true` is not of the same type"));
}

TEST_F(Import, DreamCoderRequests) {
  const std::string notes = Run(R"({"tasks": [{"name": "first", "maximumFrontier": 5,
    "request": {"constructor": "->", "arguments": [
      {"constructor": "list", "arguments": [{"constructor": "char", "arguments": []}]},
      {"constructor": "char", "arguments": []}]},
    "examples": [{"inputs": [["h", "i"]], "output": "h"}]}]})");
  EXPECT_THAT(Written("first"), HasSubstr(R"(type: "str -> char")"));
  EXPECT_THAT(notes, HasSubstr("left out the tasks' `maximumFrontier`"));
}

TEST_F(Import, DreamCoderText) {
  EXPECT_EQ(Run(R"j([
    {"name": "dumped", "request": "list(list(char)) -> pair(t0, int) -> list(char)",
     "examples": [{"inputs": [[["a", "é"], []], [true, 1]], "output": []}]},
    {"name": "data", "examples": [[[["h", "i"]], ["i"]]]}])j"),
            "");
  EXPECT_THAT(Written("dumped"), HasSubstr(R"(type: "[str] -> (a, int) -> str"
examples:
  - {inputs: [["aé", ""], [true, 1]], output: ""})"));
  EXPECT_THAT(Written("data"), HasSubstr(R"({input: "hi", output: "i"})"));
}

TEST_F(Import, OeisSequences) {
  const std::string notes =
      Run("# Stripped\r\n\r\nA900001 ,3,-1,4,1,\r\n"
          "A900002 ,7,9223372036854775808,5,\nA900003 ,1,x,\n");
  EXPECT_EQ(Written("A900001"), R"(examples:
  - {input: 0, output: 3}
  - {input: 1, output: -1}
  - {input: 2, output: 4}
tests:
  - {input: 3, output: 1}
)");
  EXPECT_EQ(Written("A900002"), "examples:\n  - {input: 0, output: 7}\n");
  EXPECT_THAT(notes, HasSubstr("past 64 bits: line 4"));
  EXPECT_THAT(notes, HasSubstr("followed by terms: line 5"));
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
  EXPECT_THAT(notes, HasSubstr("operators or bodies: line 5"));
  EXPECT_THAT(notes, HasSubstr("in levin.yaml: line 2"));
}

TEST_F(Import, PrologNumbersBesideAtomsAreText) {
  EXPECT_EQ(Run("pos(f([1,2], 2)). pos(f([a,b,c], 3))."), "");
  EXPECT_THAT(test::Levin({"show", "f", "--bank", bank()}).out, HasSubstr("[str] -> int"));
}

TEST_F(Import, MetagolCalls) {
  const std::string notes = Run(R"pl(body_pred(tail/2).
tail([_|T],T).
a :- Xs = [4,9], Pos = [rest(Xs,[9]), rest([1],[])], Neg = [rest([1],[1])], time(learn(Pos,Neg)).
:- T = [move(at(1/2),at(1/3))]/[], learn_seq([T, [below(1,5)]/[below(5,1)]], _).
b :- learn([twice([a]/[a,a],_/[])],[],Program), pprint(Program).
c :- findall(f(X,X), between(1,3,X), Pos), learn(Pos,[]).
d :- X = [X], learn([loop(X,1), two(a(1),b(1))],[]).
)pl");
  EXPECT_EQ(Written("rest"),
            "examples:\n  - {input: [4, 9], output: [9]}\n  - {input: [1], output: []}\n");
  EXPECT_THAT(Written("move"), HasSubstr("{input: [[1, 2]], output: [[1, 3]]}"));
  EXPECT_THAT(Written("below"), HasSubstr("{inputs: [5, 1], output: false}"));
  EXPECT_THAT(Written("twice"), HasSubstr(R"({input: ["a"], output: ["a", "a"]})"));
  EXPECT_THAT(notes, HasSubstr("or as pos(...) facts: line 6"));
  EXPECT_THAT(notes, HasSubstr("operators or bodies: line 7"));
  EXPECT_THAT(notes, HasSubstr("`two`, whose terms have more than one functor"));
}

TEST_F(Import, KeysNeedTheirBackground) {
  EXPECT_THAT(Run("pos(wins(7)). neg(wins(8))."), HasSubstr("`wins` may be only keys"));
  WriteBeside("bk.pl", "lap(7, fast). lap(8, slow). zero(0).");
  const std::string notes = Run("pos(loses(8)). neg(loses(7)). pos(size([], 0)).");
  EXPECT_THAT(notes, HasSubstr("left out `loses`, whose arguments are only keys into"));
  EXPECT_THAT(Written("size"), HasSubstr("{input: [], output: 0}"));
}

TEST_F(Import, RelationsAreLearntFromTheBackground) {
  const char* examples = R"pl(
pos(two(a,c)). pos(two(c,b)). pos(two(b,d)). pos(two(c,e)). pos(two(f,e)).
neg(two(a,b)). neg(two(a,d)). neg(two(c,a)). neg(two(e,c)). neg(two(a,a)). neg(two(d,e)).
pos(far(a,e)). pos(far(a,a)). pos(far(b,d)). pos(far(f,e)). pos(far(d,e)). pos(far(c,b)).
neg(far(e,a)). neg(far(d,d)). neg(far(a,f)). neg(far(d,c)). neg(far(f,c)). neg(far(e,e)).)pl";
  const char* facts = "map(a,b). map(b,c). map(c,a). map(c,d). map(d,e). map(f,d). odd(a).";
  EXPECT_EQ(Run(examples, facts), "");
  test::Levin({"learn", bank(), "--sweeps", "12", "--threads", "1"});
  EXPECT_EQ(Pairs("two", "abcdef"), "ac ba bd cb ce fe ");
  EXPECT_EQ(Pairs("far", "abcdef"), "aa ab ac ad ae ba bb bc bd be ca cb cc cd ce de fd fe ");
  EXPECT_EQ(Run("pos(more(a,b)). neg(more(b,a)).", facts), "");
  EXPECT_THAT(Run("pos(other(a,b)).", "link(a,b)."), HasSubstr("import into a new bank"));
}

TEST_F(Import, NeverOverwrites) {
  EXPECT_EQ(Run("pos(f(1, 2))."), "");
  const std::string notes = Run("pos(f(1, 3)).");
  EXPECT_THAT(notes, HasSubstr("the id `f` is taken"));
  EXPECT_THAT(notes, HasSubstr("no problem was imported"));
  EXPECT_THAT(Written("f"), HasSubstr("output: 2"));
}

TEST_F(Import, AMalformedFileGetsItsLine) {
  EXPECT_THAT(Run("[\n{\"name\" 1}]"), HasSubstr("source.pl:2: not valid JSON"));
  EXPECT_THAT(Run("(a)\n(b (c)"), HasSubstr("source.pl:2: unclosed bracket"));
  EXPECT_THAT(Run("a.\npos(f('x, 1))."), HasSubstr("source.pl:2: unclosed quote"));
  EXPECT_THAT(Run("in,out\n1,2\n"), HasSubstr("source.pl:1: expected DreamCoder tasks"));
  EXPECT_THAT(Run(std::string(100'000, '(')), HasSubstr("nesting"));
}

}  // namespace
}  // namespace levin
