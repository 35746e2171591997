// The exports read as a person would have written them.
#include <gmock/gmock.h>

#include "interpreter/parser.h"
#include "tests/tools/export/trial.h"
#include "tests/tools/harness/process.h"
#include "tools/levin/export/prolog/writer.h"
#include "tools/levin/export/python/writer.h"

namespace levin::test {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

// The functions of the export, from the line break before the first.
std::string PythonOf(std::string_view type, std::string_view program) {
  const FunctionPtr function =
      Function::Define(Parse(program, Scope(), {.self = "go"}), ParseType(type));
  exports::Module module((Scope()));
  module.Add(function, "go");
  const std::string text = WritePython(module);
  const size_t start = text.find("\ndef ");
  return text.substr(start, text.find("\n\nSOLUTIONS") - start);
}

TEST(PythonStyle, UsesComprehensionsAndSlices) {
  EXPECT_EQ(PythonOf("[int] -> int",
                     "(lambda (xs) (sum (map (lambda (x) (* x x)) (filter odd? (take 3 xs)))))"),
            R"(
def go(xs: list[int]) -> int:
    return sum(x * x for x in xs[:3] if x % 2 == 1)
)");
  EXPECT_EQ(PythonOf("str -> str",
                     R"((lambda (s) (join "." (map (lambda (w) (upper (take 1 w))) (words s)))))"),
            R"(
def go(text: str) -> str:
    return ".".join(s[:1].upper() for s in text.split())
)");
}

TEST(PythonStyle, WritesFoldsAndTailCallsAsLoops) {
  EXPECT_EQ(PythonOf("[int] -> [int]",
                     "(lambda (xs) (fold (lambda (x r) (if (< 2 x) (cons x r) r)) nil xs))"),
            R"(
def go(xs: list[int]) -> list[int]:
    result: list[int] = []
    for x in reversed(xs):
        if x > 2:
            result = [x, *result]
    return result
)");
  EXPECT_EQ(PythonOf("int -> int -> int", "(lambda (a b) (if (= b 0) a (go b (mod a b))))"), R"(
def go(n: int, m: int) -> int:
    while m != 0:
        n, m = m, n % m
    return n
)");
}

TEST(PythonStyle, TakesAHelperOnlyWhereASliceWouldNotRaise) {
  EXPECT_EQ(PythonOf("[int] -> [int]", "(lambda (xs) (if (null? xs) (fail) (cdr xs)))"), R"(
def go(xs: list[int]) -> list[int]:
    if not xs:
        raise ValueError("no result for this input")
    return xs[1:]
)");
  EXPECT_EQ(PythonOf("[int] -> [int]", "(lambda (xs) (cdr xs))"), R"(
def _tail(xs: Items) -> Items:
    if not xs:
        raise IndexError("no first item")
    return xs[1:]


def go(xs: list[int]) -> list[int]:
    return _tail(xs)
)");
}

TEST(PythonStyle, BreaksLongLines) {
  EXPECT_THAT(
      PythonOf(
          "str -> [str]",
          R"((lambda (s) (map (lambda (w) (append "a rather long greeting, (for) " (append w ", and a long farewell"))) (split ", " s))))"),
      EndsWith(R"(
    return [
        "a rather long greeting, (for) " + s + ", and a long farewell"
        for s in text.split(", ")
    ]
)"));
}

TEST(PythonStyle, SatisfiesTheLinterAndTheTypeChecker) {
  Trial trial;
  trial.Define("map", "(lambda (f xs) (if (null? xs) nil (cons (f (car xs)) (map f (cdr xs)))))");
  trial.Add("[int] -> [int]", "(lambda (xs) (map inc (rotate 1 xs)))", {});
  trial.Add("str -> [int]", "(lambda (s) (map ord (capitalize s)))", {});
  trial.Add("[(int, str)] -> bool", R"((lambda (ps) (member? (tuple 1 "a") ps)))", {});
  trial.Add("[int] -> int", "(lambda (xs) (fold-left - (sum xs) (scan + xs)))", {});
  exports::Module module = trial.Module();
  for (exports::Routine& routine : module.routines()) routine.description = "Two\n\"lines\"";
  TempBank files;
  const std::string path = files.Write("learnt.py", WritePython(module));

  const Exit lint = Process({"flake8", "--isolated", "--extend-ignore=E501", path}).Wait();
  EXPECT_EQ(lint.status, 0) << lint.out << lint.err;
  const Exit types =
      Process({"mypy", "--strict", "--no-warn-return-any", "--cache-dir=/dev/null", path}).Wait();
  EXPECT_EQ(types.status, 0) << types.out << types.err;
}

TEST(PrologStyle, InventsAPredicateForEachLambda) {
  Trial trial;
  trial.Define("twice", "(lambda (f x) (f (f x)))");
  trial.Add("int -> [int] -> [int]",
            "(lambda (n xs) (map (lambda (x) (twice (lambda (y) (* n y)) x)) xs))", {});
  EXPECT_THAT(WriteProlog(trial.Module()), HasSubstr(R"(
% twice: (a -> a) -> a -> a
twice(F, X, Result) :-
    call(F, X, Y),
    call(F, Y, Result).

% program: int -> [int] -> [int]
program(N, Xs, Result) :-
    maplist(program_1(N), Xs, Result).

program_1(N, M, Result) :-
    twice(program_2(N), M, Result).

program_2(N, M, Result) :-
    Result is N * M.
)"));
}

}  // namespace
}  // namespace levin::test
