// The Python and Prolog exports give what levin gives, and fail where it fails.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "interpreter/parser.h"
#include "interpreter/printer.h"
#include "tests/interpreter/random_program.h"
#include "tests/tools/export/trial.h"
#include "tests/tools/harness/process.h"
#include "tools/levin/export/syntax.h"

namespace levin::test {
namespace {

// Returns how many of the calls count.
int AddRandomProgram(Trial& trial, ProgramGenerator& generator, const Term& program, Type type,
                     int calls) {
  trial.Add(fmt::format("{}: {}", trial.size(), Print(program, Scope(), type)), program, type);
  int counted = 0;
  for (int i = 0; i < calls; ++i) counted += trial.Call(generator.Arguments(type)) ? 1 : 0;
  return counted;
}

// A call of `function` at `type`: data comes from parameters, and functions are made up.
std::pair<Term, Type> CallOn(const FunctionPtr& function, Type type, ProgramGenerator& generator) {
  std::vector<Type> parameters = {Type::Int()};
  std::ranges::copy_if(type.parameters(), std::back_inserter(parameters), &Type::is_data);
  std::vector<Term> arguments;
  uint32_t next = parameters.size() - 1;
  for (const Type parameter : type.parameters()) {
    arguments.push_back(parameter.is_data() ? Term::Variable(--next)
                                            : generator.Program(parameter, 2));
  }
  return {Term::Lambda(parameters.size(), Term::Call(function, arguments)),
          Type::Function(parameters, type.result())};
}

// A built-in that has no translation fails this.
TEST(ExportAgreement, OnEachBuiltinAlone) {
  Trial trial;
  ProgramGenerator generator(1);
  for (const FunctionPtr& builtin : Builtins()) {
    // Its type does not say enough to call it by. The random programs have it.
    if (builtin->kind() == Function::Kind::kGet) continue;
    int counted = 0;
    for (const std::string_view item :
         {"int", "char", "str", "(bool, [int])", "{a: int?, b: [decimal]}",
          "t where t = | z | one(bool) | a(t, t)"}) {
      const auto [program, type] =
          CallOn(builtin, Ground(builtin->type(), ParseType(item)), generator);
      counted += AddRandomProgram(trial, generator, program, type, 7);
    }
    EXPECT_GT(counted, 0) << builtin->builtin_name();
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnRandomPrograms) {
  Trial trial;
  std::vector<FunctionPtr> functions(Builtins().begin(), Builtins().end());
  for (const auto& [name, code] : std::map<std::string, std::string_view>{
           {"each", "(lambda (f xs) (if (null? xs) nil (cons (f (car xs)) (each f (cdr xs)))))"},
           {"ends", "(lambda (xs) (tuple (take 1 xs) (take-last 1 xs)))"},
           {"keep", "(lambda (p xs) (fold (lambda (x r) (if (p x) (cons x r) r)) nil xs))"},
           {"let", "(lambda (x f) ((lambda (y z) (f y)) x (f x)))"},
           {"shed", "(lambda (p xs) (if (p xs) xs (shed p (cdr xs))))"},
       }) {
    functions.push_back(trial.Define(name, code));
  }
  for (int i = 0; i < 8; ++i) functions.push_back(FindBuiltin("if"));

  // --gtest_shuffle tries other seeds.
  ProgramGenerator generator(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 2, functions);
  int counted = 0;
  for (int i = 0; i < 300; ++i) {
    const Type type = generator.ProgramType();
    counted += AddRandomProgram(trial, generator, generator.Program(type, 2 + i % 4), type, 5);
  }
  EXPECT_GT(counted, 1200);
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, AtTheEdgesOfNumbers) {
  Trial trial;
  for (const std::string_view name : {"div", "mod", "pow", "-", "min"}) {
    trial.Add("int -> int -> int", fmt::format("(lambda (a b) ({} a b))", name),
              {"[-7, 2]", "[7, -2]", "[-7, -2]", "[7, 0]", "[0, 0]", "[-1, 9223372036854775807]"});
    trial.Add("int -> int", fmt::format("(lambda (a) ({0} ({0} -3 2) ({0} a 2)))", name),
              {"[3]", "[-3]"});
  }
  for (const std::string_view name :
       {"take", "drop", "take-last", "drop-last", "every", "rotate", "remove-at"}) {
    trial.Add("int -> str -> str", fmt::format("(lambda (n s) ({} n s))", name),
              {R"([-1, "abc"])", R"([0, "abc"])", R"([4, "abc"])", R"([1, ""])",
               R"([9223372036854775807, "abc"])", R"([-9223372036854775808, "abc"])"});
  }
  trial.Add("int -> char", "(lambda (n) (chr n))",
            {"[-1]", "[0]", "[55296]", "[1114111]", "[1114112]", "[9223372036854775807]"});
  trial.Add("int -> bool", "(lambda (n) (square? n))",
            {"[9223372030926249001]", "[9223372030926249000]", "[-4]"});
  trial.Add("str -> int", "(lambda (s) (parse-int s))",
            {R"(["-007"])", R"(["-"])", R"([""])", R"(["+1"])", R"([" 1"])", R"(["1_0"])",
             R"(["٣"])", R"(["0x1"])", R"(["0'a"])", R"(["1e3"])", R"(["1\n"])", R"(["-0"])"});
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, AtTheEdgesOfDecimals) {
  Trial trial;
  for (const std::string_view name :
       {"round", "round-even", "round-down", "round-up", "show-decimal"}) {
    trial.Add(name == "show-decimal" ? "int -> decimal -> str" : "int -> decimal -> decimal",
              fmt::format("(lambda (k d) ({} k d))", name),
              {"[0, 2.5]", "[0, -2.5]", "[0, 3.5]", "[2, 0.125]", "[2, -0.001]", "[8, 0.00000001]",
               "[9, 1.5]", "[-1, 15]", "[1, 91234567890.25]", "[3, 0]"});
  }
  trial.Add("decimal -> decimal -> decimal", "(lambda (a b) (/. a b))",
            {"[2, 3]", "[-2, 3]", "[1, 0]", "[0, 0]", "[0.00000001, -2]", "[90000000000, 7]"});
  trial.Add("str -> decimal", "(lambda (s) (+. -0.5 (parse-decimal s)))",
            {R"(["-0.50"])", R"(["007"])", R"([".5"])", R"(["5."])", R"(["1.2.3"])", R"(["1e3"])",
             R"(["-.5"])", R"(["1.-5"])", R"([""])"});
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnPatterns) {
  Trial trial;
  const std::initializer_list<std::string_view> texts = {R"x(["Zoë O'Neil, 12b (x-7)"])x",
                                                         R"([""])", R"(["aB\n😀 ٣4"])"};
  for (const std::string_view pattern :
       {R"(\\d+)", R"([^\\W\\d_]+)", R"(\\((.*?)\\))", "[a-z]*", "^|$", R"(\\B[A-Z])", "(x)?-"}) {
    trial.Add(
        "str -> ([str], bool, str)",
        fmt::format(
            R"((lambda (s) (tuple (matches "{0}" s) (not (matches? "{0}" s)) (replace-matches "{0}" "_" s))))",
            pattern),
        texts);
  }
  trial.Add("str -> str", R"x((lambda (s) (replace-matches "([A-Z])" "<\\1>" s)))x", texts);
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnDatesAndTimes) {
  Trial trial;
  const std::initializer_list<std::string_view> texts = {R"(["2021-01-03T23:59:59"])",
                                                         R"(["on 22nd Sept. 1846, 12:05 a.m"])",
                                                         R"(["3/4/69 1pm"])",
                                                         R"(["13/4/2020"])",
                                                         R"(["Feb 29, 1900"])",
                                                         R"(["may 2020"])",
                                                         R"(["31.12.68 25:00"])",
                                                         R"(["2024 366"])",
                                                         R"(["2023 366"])",
                                                         R"(["0:07"])",
                                                         R"(["13:00 PM"])",
                                                         R"(["0999-01-01"])",
                                                         R"(["11NOV11 10:00:61"])",
                                                         R"(["none"])",
                                                         R"(["227"])"};
  for (const std::string_view read : {R"((parse-date "%m/%d/%y|%d.%m.%y|%Y %j" s))",
                                      R"((parse-time "" s))", R"((parse-time "%H%M" s))"}) {
    for (const std::string_view format :
         {"%A %o %B, Q%q %G-W%-V %j %-I:%M:%S%P 100%%", "%a %d %b %y %H %p", "%e"}) {
      trial.Add(
          "str -> str",
          fmt::format(R"((lambda (s) (format-date "{}" (add-days -1 (floor-minutes 45 {})))))",
                      format, read),
          texts);
    }
    trial.Add("str -> datetime", fmt::format("(lambda (s) {})", read), texts);
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnNumbersInText) {
  Trial trial;
  for (const std::string_view marks : {",.", ".,", " ,"}) {
    trial.Add("str -> decimal", fmt::format(R"((lambda (s) (parse-number "{}" s)))", marks),
              {R"(["-$1,234.50"])", "[\"(1.234,5)\"]", R"(["1 234,5-"])", R"(["a-7"])",
               R"(["-.5"])", R"(["No.5"])", R"(["1.5e+3"])", R"(["−2E-9"])", R"(["0.123456785"])",
               R"(["1,2345"])", R"(["n/a"])"});
  }
  for (const std::string_view format :
       {"#,##0.00", "#.##0,0##", "000", "0.##", "??0.0??", "#", "0.000000000"}) {
    trial.Add("decimal -> str", fmt::format(R"((lambda (d) (format-number "{}" d)))", format),
              {"[1234567.005]", "[-0.001]", "[-2.5]", "[0]", "[999.9995]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnRecordsAndDeclaredTypes) {
  Trial trial;
  trial.Define("least", "(lambda (xs) (car (sort xs)))");
  trial.Add(R"([{"it's $0": int?, z: (int, int)}] -> {"it's $0": int?, z: (int, int)})",
            "(lambda (rs) (least rs))", {R"([[{"it's $0": -1, "z": [1, 2]}, {"z": [3, 4]}]])"});
  trial.Add("e -> int where e = | mod | div(e, e) | number(int)",
            "(lambda (e) (fold-tree e (number abs) (mod 7) (div div)))",
            {R"(["mod"])", R"([{"div": ["mod", {"number": [-2]}]}])",
             R"([{"div": ["mod", {"number": [0]}]}])"});
  trial.Add("r -> [str] where r = | stop | go([(str, r?)])",
            "(lambda (t) (fold-tree t (stop nil) (go (lambda (ps) (concat-map (lambda (p) (cons "
            "(get 0 p) (default nil (get 1 p)))) ps)))))",
            {R"([{"go": [[["a", null], ["b", {"go": [[["c", "stop"]]]}]]]}])"});
  trial.Add("n -> n where n = {kids: [n], size: int}",
            "(lambda (t) (fold-tree t (record (lambda (ts n) (record (size (inc n)) (kids (reverse "
            "ts)))))))",
            {R"([{"size": 1, "kids": [{"size": 2, "kids": []}, {"size": 3, "kids": []}]}])"});
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnUnicode) {
  Trial trial;
  for (const std::string_view name : {"upper", "lower", "capitalize", "trim", "sort", "reverse"}) {
    trial.Add("str -> str", fmt::format("(lambda (s) ({} s))", name),
              {R"(["ßtraße İı ǆǅ ﬁ 😀"])", R"(["ΟΔΟΣ Σ ΑΣ.Α ΑΣ'Α Α'Σ Α:Σ"])", R"(["ǆΣ"])",
               R"(["\u001c\u00a0a\u0000\u2003\u200b\u0085"])"});
  }
  // Every character of the scripts that have case, and a sample of the rest.
  std::vector<Datum> characters;
  for (char32_t c = 0; c < 0x32000; c += c < 0x600 ? 1 : 97) {
    if (c < 0xd800 || c > 0xdfff) characters.push_back(Datum::Char(c));
  }
  for (const std::string_view body :
       {"(tuple (upper s) (lower s) (words s))",
        "(tuple (filter digit? s) (filter letter? s) (list (filter upper? s)))"}) {
    trial.Add(std::string(body), Parse(fmt::format("(lambda (s) {})", body), Scope()),
              ParseType("str -> (str, str, [str])"));
    EXPECT_TRUE(trial.Call(std::array{Datum::Sequence(characters)}));
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, LiteralsStayText) {
  Trial trial;
  std::vector<char32_t> characters = {0x85, 0xa0, 0xe9, 0x2028, 0x202e, 0xfeff, 0x1f600, 0x10ffff};
  for (char32_t c = 0; c < 0x80; ++c) characters.push_back(c);
  for (const char32_t c : characters) {
    const Datum character = Datum::Char(c);
    const Term literal = Term::Literal(character, Type::Char());
    const Term text = Term::Literal(Datum::Sequence(std::vector(100, character)), Type::Str());
    const auto call = [](std::string_view name, const Term& a, const Term& b) {
      return Term::Call(FindBuiltin(name), {a, b});
    };
    const Term body = Term::Call(
        Function::Tuple(3), {call("cons", literal, text), call("<", literal, Term::Variable(0)),
                             call("=", Term::Variable(0), literal)});
    trial.Add("id " + ToUtf8(character.value()), Term::Lambda(1, body),
              ParseType("char -> (str, bool, bool)"));
    trial.Call(std::array{Datum::Char('M')});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, FailsWhereAnUnusedValueFails) {
  Trial trial;
  for (const std::string_view body : {
           "((lambda (unused) 1) (car xs))",
           "((lambda (unused) 1) (if (null? xs) (fail) 2))",
           "(get 0 (tuple 1 (cdr xs)))",
           "(length (replicate 0 (car xs)))",
           "(length (map (if (= (car xs) 1) inc dec) nil))",
           "(if (any (lambda (x) true) (map (lambda (n) (nth n xs)) (range 1))) 1 2)",
           "(if (or (null? xs) (= (car xs) 1)) 1 2)",
           "(if (and (not (null? xs)) (null? (cdr xs))) 1 2)",
           "(if (null? xs) (length (cdr xs)) 0)",
           "(length (filter (lambda (n) (= n (car xs))) (range 2)))",
           "(if (null? xs) 0 (sum (map (lambda (ys) (length (cdr ys))) (list (cdr xs)))))",
       }) {
    trial.Add("[int] -> int", fmt::format("(lambda (xs) {})", body), {"[[]]", "[[1]]", "[[2, 3]]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, FailsBeforeWhatWouldNeverEnd) {
  Trial trial;
  trial.Define("forever", "(lambda (n) (unfold (lambda (x) false) inc inc n))");
  for (const std::string_view body : {
           "(nth (car xs) (forever 0))",
           "(sum (map (lambda (n) (nth (car xs) (forever n))) (range 1)))",
           "(+ (car xs) (fold + 0 (forever 0)))",
           "(+ (car xs) (nth (div 1 1) (forever 0)))",
           "(paralist (lambda (x rest r) r) (cdr xs) (car (forever 0)))",
           "(length (map forever (filter (lambda (n) (< 0 (div 1 n))) (list 1 0))))",
       }) {
    trial.Add("[int] -> int", fmt::format("(lambda (xs) {})", body), {"[[]]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnClosuresAndRecursion) {
  Trial trial;
  trial.Define("until", "(lambda (done step x) (if (done x) x (until done step (step x))))");
  trial.Define("size", "(lambda (xs) (if (null? xs) 0 (inc (size (cdr xs)))))");
  trial.Define("wind", "(lambda (n f) (if (= n 0) (f 0) (wind (dec n) (lambda (x) (+ n (f x))))))");
  trial.Define("delays", "(lambda (g xs) (map (lambda (x) (g (lambda () x))) xs))");
  trial.Define("choose", "(lambda (test a b) (if test (a) (b)))");
  trial.Define("table", R"((list (tuple "a" 1) (tuple "b" 2)))");
  for (const std::string_view body : {
           "(until (lambda (x) (< (* n 600) x)) inc 0)",
           "(size (range (* n 600)))",
           "(wind n (lambda (x) x))",
           "(sum (map (lambda (f) (f 10)) (map (lambda (x) (lambda (y) (* x y))) (range n))))",
           "((fold (lambda (x f) (lambda (y) (f (+ x y)))) (lambda (y) y) (range n)) 0)",
           "(sum (map (lambda (f) (f)) (delays (lambda (f) f) (range n))))",
           "(choose (= n 0) (lambda () 7) (lambda () (div 6 n)))",
           "(get 1 (nth n table))",
           "(paralist (lambda (x xs r) (+ x (paranat (lambda (i s) (+ i s)) 3 r))) (range n) 0)",
       }) {
    trial.Add("int -> int", fmt::format("(lambda (n) {})", body), {"[0]", "[1]", "[3]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

TEST(ExportAgreement, OnDeepPrograms) {
  Trial trial;
  for (const std::string_view layer : {"(if (< n 9) {} 0)", "(- 1 {})", "(sum (list {}))",
                                       "(fold (lambda (x r) {}) 0 (list n))"}) {
    std::string body = "n";
    for (int i = 0; i < 40; ++i) body = fmt::format(fmt::runtime(layer), body);
    trial.Add("int -> int", fmt::format("(lambda (n) {})", body), {"[3]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

// The names come from the languages themselves.
TEST(ExportAgreement, WhateverFunctionsAreCalled) {
  const std::string words =
      Process({"python3", "-c", "import builtins, keyword; print(*dir(builtins), *keyword.kwlist)"})
          .Wait()
          .out +
      Process({"swipl", "-g",
               "forall((current_predicate(system:N/2) ; current_op(_, _, N)), writeln(N))", "-t",
               "halt"})
          .Wait()
          .out +
      "SOLUTIONS solution maplist keep_if reduce sys T x xs result _tail";
  const std::vector<std::string_view> listed = exports::WordsIn(words);
  std::set<std::string> names(listed.begin(), listed.end());
  ASSERT_GT(names.size(), 500);
  names.insert({"größe", "日本", "中国", "a-b", "a_b", "a.b", "9lives", "+++", "ok?"});

  Trial trial;
  int number = 0;
  for (const std::string& name : names) {
    if (!IsValidName(name) || FindBuiltin(name) != nullptr) continue;
    trial.Define(name, fmt::format("(lambda (n) (+ n {}))", ++number));
    trial.Add("[int] -> [int]",
              fmt::format("(lambda (ns) (cons ({0} 1) (map {0} (cdr ns))))", name), {"[[1, 2]]"});
  }
  for (const FunctionPtr& builtin : Builtins()) {
    const std::string name(builtin->builtin_name());
    if (!IsValidName(name) || name == "+") continue;
    trial.Define(name, fmt::format("(lambda (n) (+ n {}))", ++number));
    trial.Add("int -> int", fmt::format("(lambda (n) ({} n))", name), {"[1]"});
  }
  EXPECT_TRUE(trial.ExportsAgree());
}

}  // namespace
}  // namespace levin::test
