// `levin export` on a bank that the real binary has learnt.
#include <gmock/gmock.h>

#include <memory>

#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kAwkwardId = R"(it's "a" \N &amp; </script>)";

class ExportCommand : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    bank = std::make_unique<TempBank>();
    bank->Write("levin.yaml", R"(
primitives: [map, reverse]
define:
  - {name: plus, code: (lambda (a b) (+ a b)), hidden: true}
  - {name: double, code: (lambda (n) (plus n n)), cost: 1.5}
  - {name: length, code: '(lambda (xs) (if (null? xs) "\"" (length (cdr xs))))'}
)");
    bank->Write("doubles.yaml", R"(
name: class
description: "Say \"\"\" \\N \r:- halt(7).\n:- halt(7).\nend \""
examples: [{input: [1, 20, 300], output: [2, 40, 600]}, {input: [41, 7], output: [82, 14]}]
)");
    bank->Write(std::string(kAwkwardId) + ".yaml",
                "examples: [{input: stressed, output: desserts}, {input: levin, output: nivel}]");
    bank->Write("fluke.yaml",
                "{examples: [{input: 500, output: 2000}], tests: [{input: 1, output: 0}]}");
    bank->Write("hopeless.yaml", "examples: [{input: 1, output: true}]");
    bank->Write("broken.yaml", "examples: 3");
    ASSERT_EQ(Levin({"learn", bank->path(), "--sweeps", "6"}).status, 0);
  }
  static void TearDownTestSuite() { bank.reset(); }

  static Exit ExportTo(const std::string& format, std::vector<std::string> words = {}) {
    words.insert(words.begin(), {"export", "--bank", bank->path(), "--to", format});
    return Levin(words);
  }

  static inline std::unique_ptr<TempBank> bank;
};

TEST_F(ExportCommand, PythonKeepsIdsAndDescriptions) {
  const Exit exported = ExportTo("python");
  EXPECT_THAT(exported.err, AllOf(HasSubstr("left out 1 overfit problem: fluke"),
                                  HasSubstr("left out 1 unsolved problem: hopeless"),
                                  HasSubstr("left out 1 invalid problem: broken")));
  const Exit run = Process({"python3", "-"}, exported.out + R"(
import inspect
print(*SOLUTIONS, class_([4]), list(SOLUTIONS.values())[1]("abc"), sep="\n")
print(inspect.getdoc(class_).split("programs.")[-1].strip())
)")
                       .Wait();
  EXPECT_EQ(run.out, "doubles\n" + std::string(kAwkwardId) +
                         "\n[8]\ncba\nSay \"\"\" \\N \r:- halt(7).\n:- halt(7).\nend \"\n")
      << run.err;
}

TEST_F(ExportCommand, PrologKeepsIdsAndTakesStrings) {
  TempBank files;
  const Exit run = Process({"swipl", "--no-threads", "-f", "none", "-g",
                            R"(solution(Id, ["abc"], [c, b, a]), write(Id))", "-t", "halt",
                            files.Write("learnt.pl", ExportTo("prolog").out)})
                       .Wait();
  EXPECT_EQ(run.out, kAwkwardId);
  EXPECT_EQ(run.err, "");
}

TEST_F(ExportCommand, DotSaysWhatCallsWhat) {
  const std::string dot = ExportTo("dot").out;
  EXPECT_THAT(dot, AllOf(HasSubstr("double -> plus;"), HasSubstr("class -> double;")));
  const Exit drawn = Process({"dot", "-Tsvg"}, dot).Wait();
  EXPECT_EQ(drawn.err, "");
  EXPECT_THAT(drawn.out,
              HasSubstr(R"(solves it&#39;s &quot;a&quot; \N &amp;amp; &lt;/script&gt;)"));
}

TEST_F(ExportCommand, YamlCarriesTheLibraryToAnotherBank) {
  const std::string yaml = ExportTo("yaml").out;
  EXPECT_THAT(yaml, AllOf(HasSubstr("hidden: true"), HasSubstr("cost: 1.5")));
  const TempBank other(
      {{"levin.yaml", "primitives: none\n" + yaml},
       {"fourfold.yaml", "examples: [{input: [1, 20, 33], output: [4, 80, 132]}]"}});
  EXPECT_EQ(ProblemIn(Levin({"learn", other.path(), "--sweeps", "6", "--json"}).Json(),
                      "fourfold")["status"],
            "solved");
  EXPECT_EQ(Levin({"eval", "--bank", other.path(), "class", "[5]"}).out, "[10]\n");
  EXPECT_EQ(Levin({"eval", "--bank", other.path(), "length", "[5]"}).out, "\"\\\"\"\n");
}

TEST_F(ExportCommand, TakesOnlyWhatIsNamedAndWhatThatCalls) {
  const Exit exported = ExportTo("python", {"fluke", "hopeless", "fluke"});
  EXPECT_THAT(exported.out, AllOf(HasSubstr("def plus("), HasSubstr("it fails a test"),
                                  Not(HasSubstr("class_"))));
  EXPECT_THAT(exported.err, AllOf(HasSubstr("fluke is overfit"),
                                  HasSubstr("left out hopeless, which is unsolved")));
  EXPECT_THAT(ExportTo("python", {"double"}).out, HasSubstr("def double("));

  const Exit unknown = ExportTo("python", {"nothing"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no problem or library function is called 'nothing'"));
}

TEST_F(ExportCommand, MarksWhatIsNotTrustedInEveryFormat) {
  for (const char* format : {"python", "prolog", "dot", "yaml"}) {
    EXPECT_THAT(ExportTo(format, {"fluke"}).out, HasSubstr("NOT TRUSTED")) << format;
    EXPECT_THAT(ExportTo(format, {"double"}).out, Not(HasSubstr("NOT TRUSTED"))) << format;
  }
}

Exit RunUnitTests(const std::string& module) {
  TempBank files({{"learnt.py", module}});
  return Process({"env", "PYTHONPATH=" + files.path(), "python3", "-m", "unittest", "learnt"})
      .Wait();
}

TEST_F(ExportCommand, ItsUnitTestsFailWhereTheProgramDoes) {
  EXPECT_THAT(RunUnitTests(ExportTo("python", {"--with-tests"}).out).err,
              AllOf(HasSubstr("Ran 2 tests"), HasSubstr("\nOK")));
  EXPECT_THAT(RunUnitTests(ExportTo("python", {"--with-tests", "fluke"}).out).err,
              HasSubstr("AssertionError: 4 != 0"));
  EXPECT_EQ(ExportTo("prolog", {"--with-tests"}).status, 2);
}

TEST(ExportOfASolution, HasUnitTestsOverEveryKindOfValue) {
  const TempBank bank({{"same.yaml", R"yaml(
types:
  tree: {leaf: [], node: [tree, int, tree]}
  row: "({price: decimal, note: str?}, tree, [bool])"
type: row -> row
examples:
  - {input: [{price: 1.5, note: null}, leaf, []], output: [{price: 1.5, note: null}, leaf, []]}
  - input: [{price: 2, note: "a'"}, {node: [leaf, -1, leaf]}, [true]]
    output: [{price: 2, note: "a'"}, {node: [leaf, -1, leaf]}, [true]]
)yaml"}});
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "1"}).status, 0);
  const std::string module =
      Levin({"export", "--bank", bank.path(), "--to=python", "--with-tests"}).out;
  EXPECT_THAT(module, HasSubstr(R"(({"note": None, "price": Decimal("1.5")}, "leaf", []))"));
  EXPECT_THAT(RunUnitTests(module).err, AllOf(HasSubstr("Ran 1 test"), HasSubstr("\nOK")));
}

TEST(ExportOfASolution, IsACorpusThatCompressReads) {
  TempBank bank(
      {{"levin.yaml",
        "{primitives: [append], define: [{name: lam, code: '(lambda (s) (append s s))'}]}"},
       {"p.yaml", R"yaml(examples: [{inputs: [ab, c], output: "cc (ab"}]
sketch: '(lambda (s t) (append (lam ?) (append " (" s)))')yaml"}});
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "4"}).status, 0);
  const Exit corpus = Levin({"export", "--bank", bank.path(), "--to", "stitch"});
  EXPECT_EQ(corpus.Json().at(0),
            R"lisp((lam (lam (append (`lam` $0) (append "\u0020\u0028" $1)))))lisp");
  EXPECT_EQ(Levin({"compress", bank.Write("corpus.txt", corpus.out)}).Json().at("original"),
            corpus.Json());
}

TEST(PrintedProgram, HidesNoDefinitionAndRunsOnItsOwnInputs) {
  const TempBank bank(
      {{"levin.yaml", "define: [{name: r, code: '(lambda (n) (+ n 1))'}]"}, {"ages.yaml", R"(
type: "[(int, str, bool)] -> [int]"
examples: [{input: [[31, a, true], [8, b, false]], output: [31, 8]}, {input: [[70, c, true]], output: [70]}]
sketch: (lambda (rows) (map (lambda (row) ?) rows))
)"}});
  const std::string program(
      ProblemIn(Levin({"learn", bank.path(), "--sweeps", "4", "--json"}).Json(), "ages")["program"]
          .as_string());
  EXPECT_THAT(program, Not(HasSubstr("(r)")));
  EXPECT_EQ(
      Levin({"eval", "--bank", bank.path(), program, R"([[5, "x", true], [6, "y", false]])"}).out,
      "[5, 6]\n");
}

TEST(ExportOfASolution, HasItsProblemsNameThoughABuiltinHasItToo) {
  const TempBank bank({{"take.yaml", "examples: [{input: stressed, output: desserts}]"}});
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "4"}).status, 0);
  EXPECT_THAT(Levin({"export", "--bank", bank.path(), "--to", "python"}).out,
              HasSubstr("def take("));
}

TEST(ExportOfAnEmptyBank, LoadsEverywhere) {
  TempBank bank;
  const auto exported = [&](const std::string& format) {
    return Levin({"export", "--bank", bank.path(), "--to", format}).out;
  };
  EXPECT_EQ(Process({"python3", "-"}, exported("python") + "print(SOLUTIONS)").Wait().out, "{}\n");
  EXPECT_EQ(Process({"dot"}, exported("dot")).Wait().status, 0);
  const Exit prolog = Process({"swipl", "--no-threads", "-f", "none", "-g", "\\+ solution(_, _, _)",
                               "-t", "halt", bank.Write("learnt.pl", exported("prolog"))})
                          .Wait();
  EXPECT_EQ(prolog.status, 0);
  EXPECT_EQ(prolog.err, "");
  bank.Write("levin.yaml", exported("yaml"));
  EXPECT_EQ(Levin({"learn", bank.path()}).status, 0);
}

}  // namespace
}  // namespace levin::test
