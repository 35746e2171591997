#include "config/settings.h"

#include <gmock/gmock.h>

#include <functional>
#include <numbers>

#include "config/document/json.h"
#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/parser.h"
#include "tests/config/error_of.h"
#include "tests/tools/harness/temp_bank.h"

namespace levin {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

std::vector<std::string> OfferedNames(const Settings& settings) {
  std::vector<std::string> names;
  names.reserve(settings.vocabulary.functions.size());
  for (const auto& offer : settings.vocabulary.functions) {
    names.push_back(settings.scope.NameOf(*offer.function));
  }
  return names;
}

std::string ValueUnder(const Settings& settings, const char* program) {
  const Term term = Parse(program, settings.scope);
  return ToJsonText(Evaluator(term).Run(std::span<const Value>()), InferType(term));
}

std::string SettingsError(const char* text) {
  return test::ErrorOf([&] { ParseSettings(text); });
}

TEST(Settings, DefinitionsMayCallEachOtherInAnyOrder) {
  const Settings settings = ParseSettings(R"(define:
  - {name: first, code: (lambda (n) (+ (a n) (later n)))}
  - {name: a, code: (lambda (n) (if (< n 1) 1 (+ (b (dec n) 2) (a (dec n)))))}
  - {name: b, code: (lambda (n k) (if (< n 1) k (* k (sum (map c (list (dec n) (b 0 0)))))))}
  - {name: c, code: (lambda (n) (if (< n 1) (later n) (+ (c (dec n)) (b (dec n) (a (dec n))))))}
  - {name: later, code: (lambda (n) (+ n 100))}
)");
  const std::function<int64_t(int64_t)> later = [](int64_t n) { return n + 100; };
  std::function<int64_t(int64_t)> a;
  std::function<int64_t(int64_t)> c;
  const auto b = [&](int64_t n, int64_t k) { return n < 1 ? k : k * (c(n - 1) + c(0)); };
  a = [&](int64_t n) { return n < 1 ? 1 : b(n - 1, 2) + a(n - 1); };
  c = [&](int64_t n) { return n < 1 ? later(n) : c(n - 1) + b(n - 1, a(n - 1)); };
  EXPECT_EQ(ValueUnder(settings, "(first 4)"), std::to_string(a(4) + later(4)));
  EXPECT_EQ(ValueUnder(settings, "(b 3 5)"), std::to_string(b(3, 5)));
  EXPECT_EQ(ValueUnder(settings, "(c 3)"), std::to_string(c(3)));

  EXPECT_THROW(ParseSettings(R"(define:
  - {name: a, code: (lambda (n) (not (b n)))}
  - {name: b, code: (lambda (n) (inc (a n)))})"),
               InputError);
}

TEST(Settings, DefaultToCore) {
  for (const char* text : {"", "# nothing\n", "---\n", "{}", "define:\n"}) {
    const Settings settings = ParseSettings(text);
    EXPECT_EQ(settings.primitives, "core");
    EXPECT_TRUE(settings.vocabulary.open_literals);
    EXPECT_EQ(settings.sweeps, std::nullopt);
    EXPECT_GE(settings.threads, 1);
    EXPECT_GT(settings.memory, 0);
  }
}

TEST(Settings, HendersonsWeightsAreInNats) {
  const Vocabulary vocabulary = ParseSettings("Primitives: MagicLisper").vocabulary;
  const auto cons = std::ranges::find(vocabulary.functions, FindBuiltin("cons"),
                                      &Vocabulary::PricedFunction::function);
  EXPECT_DOUBLE_EQ(cons->bits * std::numbers::ln2, 2.1);
  EXPECT_DOUBLE_EQ(vocabulary.variable_bits * std::numbers::ln2, 0.4);
  EXPECT_EQ(vocabulary.functions.size() + vocabulary.constants.size(), 21);
  EXPECT_THAT(vocabulary.types, ElementsAre(Type::Int(), Type::Bool(), Type::List(Type::Int())));
  EXPECT_EQ(ParseSettings("primitives: dreamcoder").vocabulary.functions.size(), 20);
}

TEST(Settings, AListOffersOnlyWhatItNames) {
  const Settings settings = ParseSettings("primitives: [cdr, car, cdr]\nconstants: [2, '-', 2]");
  EXPECT_THAT(OfferedNames(settings), ElementsAre("car", "cdr"));
  EXPECT_EQ(settings.vocabulary.constants.size(), 2);
  EXPECT_FALSE(settings.vocabulary.open_literals);
}

TEST(Settings, DefinitionsBuildOnEachOther) {
  const Settings settings = ParseSettings(R"yaml(
primitives: none
define:
  - {name: ages, value: [[ann, 31], [bob, 4]], hidden: True}
  - name: length
    code: (lambda (xs) (if (null? xs) 100 (+ 1 (length (cdr xs)))))
    cost: 2.5
  - {name: people, code: (length ages)}
)yaml");
  EXPECT_THAT(OfferedNames(settings), ElementsAre("length", "people"));
  EXPECT_EQ(settings.vocabulary.functions[0].bits, 2.5);
  EXPECT_EQ(settings.vocabulary.functions[1].bits, 4);
  EXPECT_EQ(ValueUnder(settings, "(tuple people (car ages))"), R"([102, ["ann", 31]])");
}

TEST(Settings, FlagsWin) {
  const Settings settings =
      ParseSettings("primitives: none\nthreads: 3\nmemory: 1G\nsweeps: 9", {"nil,if", 4, 5, {}});
  EXPECT_EQ(settings.primitives, "if,nil");
  EXPECT_EQ(settings.sweeps, 4);
  EXPECT_EQ(settings.threads, 5);
  EXPECT_EQ(settings.memory, 1U << 30);
}

TEST(Settings, TheLanguageHashFollowsTheLanguageAlone) {
  const auto hash = [](const std::string& rest) {
    return ParseSettings("define: [{name: k, " + rest).language_hash;
  };
  EXPECT_EQ(hash("value: 1}]"), hash("value: 1}]\nthreads: 7 # more"));
  for (const char* other : {"value: 2}]", "value: 1, cost: 3}]", "value: 1, hidden: true}]",
                            "value: 1}]\nconstants: [9]", "value: 1}]\nprimitives: none"}) {
    EXPECT_NE(hash("value: 1}]"), hash(other)) << other;
  }
}

TEST(Settings, ErrorsGiveLineAndCause) {
  EXPECT_EQ(SettingsError("\nthread: 2"),
            "levin.yaml:2: unknown key `thread` in the settings; did you mean `threads`?");
  EXPECT_EQ(SettingsError("threads: 0"),
            "levin.yaml:1: `threads` must be a whole number from 1 to 1024, not `0`");
  EXPECT_THAT(SettingsError("primitives: magiclisp"), testing::EndsWith("mean `magiclisper`?"));
  EXPECT_THAT(SettingsError("primitives: [car, 0]"), StartsWith("levin.yaml:1: `0` is a literal"));
  EXPECT_EQ(SettingsError("define:\n- {name: k, value: 1}\n- {name: k, value: 2}"),
            "levin.yaml:3: `k` is defined twice");
  EXPECT_EQ(SettingsError("define:\n- name: k"),
            "levin.yaml:2: `k` needs either `code` or `value`");
  EXPECT_THAT(SettingsError("define:\n- name: k\n  code: (car 1)"),
              StartsWith("levin.yaml:3: in `k`: "));
  EXPECT_THAT(SettingsError("define: [{name: k, value: 1, cost: nan}]"),
              StartsWith("levin.yaml:1: `cost` must be"));
  EXPECT_THAT(SettingsError("define: [{name: a b, value: 1}]"),
              StartsWith("levin.yaml:1: `a b` cannot be a name"));
}

TEST(Settings, AreFoundUnderAnySpellingButOnlyOne) {
  test::TempBank bank({{"Levin.YML", "sweeps: 3"}});
  EXPECT_EQ(LoadSettings(bank.path()).sweeps, 3);
  bank.Write("levin.yaml", "");
  EXPECT_EQ(test::ErrorOf([&] { LoadSettings(bank.path()); }),
            "Levin.YML: levin.yaml also holds settings; keep one");
  EXPECT_THAT(test::ErrorOf([&] { LoadSettings(bank.PathOf("no")); }),
              StartsWith("cannot open the bank"));
}

}  // namespace
}  // namespace levin
