#include "scheduler/search/text/format_tests.h"

#include <algorithm>
#include <bit>
#include <map>

#include "interpreter/hash.h"
#include "interpreter/pattern.h"
#include "interpreter/regex.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

// What the tokens of one text suggest testing for.
void AddTestPatterns(std::u32string_view text, std::vector<std::u32string>& patterns) {
  const auto add = [&](const std::u32string& pattern) {
    if (std::ranges::count(patterns, pattern) == 0) patterns.push_back(pattern);
  };
  const std::vector<std::u32string_view> tokens = TokensOf(text);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_number = IsDigitCharacter(tokens[i][0]);
    const std::u32string pattern = is_number ? UR"(\d)" : EscapeRegex(tokens[i]);
    add(is_number ? PatternLike(tokens[i], Likeness::kSameWidth) : pattern);
    if (i == 0) add(U"^" + pattern);
    if (i + 1 == tokens.size()) add(pattern + U"$");
    if (i == 0 || !IsMarkCharacter(tokens[i][0])) continue;
    add((IsMarkCharacter(tokens[i - 1][0]) ? EscapeRegex(tokens[i - 1]) : UR"(\w)") + pattern);
    add((pattern + U".*").append(pattern));
  }
  add(U"^" + PatternLike(text, Likeness::kSameClass) + U"$");
}

}  // namespace

std::vector<FormatTest> ListFormatTests(Sheet& sheet) {
  Split& split = sheet.split();
  Recipes tests;
  for (const Recipe* input : sheet.Inputs(Type::Str())) {
    tests.push_back(sheet.Call("null?", {input}));
    std::vector<std::u32string> patterns = {UR"(\d)", UR"(\w)", UR"(\s)",  UR"(\W)", UR"(\D)",
                                            U"[a-z]", U"[A-Z]", U"^[a-z]", U"^[A-Z]"};
    for (const size_t row : split.rows()) {
      const std::u32string text = ToUtf32(sheet.At(input, row));
      if (!split.meter().Charge(text.size() * patterns.size() / 8)) break;
      tests.push_back(sheet.Call("=", {input, sheet.Text(text)}));
      AddTestPatterns(text, patterns);
    }
    for (const std::u32string& pattern : patterns)
      tests.push_back(sheet.Call("matches?", {sheet.Text(pattern), input}));
  }
  std::erase(tests, nullptr);
  std::ranges::stable_sort(tests, {}, &Recipe::cost);
  std::vector<FormatTest> kept;
  for (const Recipe* test : tests) {
    if (!split.meter().Charge(100) || !sheet.NeverFails(test)) continue;
    const Rows rows = split.RowsWhere([&](size_t row) { return sheet.At(test, row).AsBool(); });
    if (std::ranges::count(kept, rows, &FormatTest::rows) == 0) kept.push_back({test, rows});
  }
  return kept;
}

std::vector<Rows> ClusterByFormat(Sheet& sheet) {
  const Split& split = sheet.split();
  std::map<std::string, Rows> by_pattern;
  const Recipes inputs = sheet.Inputs(Type::Str());
  for (const size_t row : split.rows()) {
    std::string pattern;
    for (const Recipe* input : inputs) pattern += PatternOf(sheet.At(input, row), Type::Str());
    by_pattern[pattern] |= Rows{1} << row;
  }
  std::vector<Rows> clusters;
  clusters.reserve(by_pattern.size());
  for (const auto& [pattern, rows] : by_pattern) clusters.push_back(rows);
  // The order of equals differs from one attempt to the next.
  std::ranges::sort(clusters, std::greater(), [&](Rows rows) {
    return std::pair(std::popcount(rows), Mix(split.table().context().seed, rows));
  });
  return clusters;
}

}  // namespace levin::search
