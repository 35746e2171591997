#include "scheduler/search/text/tokens.h"

#include <algorithm>

#include "interpreter/regex.h"
#include "scheduler/judge/words.h"

namespace levin::search {
namespace {

bool IsCapital(char32_t c) { return c >= U'A' && c <= U'Z'; }

}  // namespace

bool IsDigitCharacter(char32_t c) { return c >= U'0' && c <= U'9'; }

bool IsMarkCharacter(char32_t c) { return IsMark(Value::Small(c)); }

bool IsTokenEdge(std::u32string_view text, size_t place) {
  if (place == 0 || place == text.size()) return true;
  const char32_t before = text[place - 1];
  const char32_t after = text[place];
  return IsMarkCharacter(before) || IsMarkCharacter(after) ||
         IsDigitCharacter(before) != IsDigitCharacter(after) ||
         (IsCapital(after) && !IsCapital(before));
}

std::vector<std::u32string_view> TokensOf(std::u32string_view text) {
  std::vector<std::u32string_view> tokens;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (!IsTokenEdge(text, end)) ++end;
    tokens.push_back(text.substr(start, end - start));
  }
  return tokens;
}

std::u32string PatternLike(std::u32string_view text, Likeness likeness) {
  std::u32string pattern;
  for (const std::u32string_view token : TokensOf(text)) {
    const bool is_number = IsDigitCharacter(token[0]);
    const std::string count =
        likeness == Likeness::kSameWidth ? "{" + std::to_string(token.size()) + "}" : "+";
    if (IsMarkCharacter(token[0])) {
      pattern += token == U"\n" ? UR"(\n)" : EscapeRegex(token);
    } else if (is_number ||
               (likeness != Likeness::kLoose && std::ranges::all_of(token, IsCapital))) {
      pattern.append(is_number ? UR"(\d)" : U"[A-Z]").append(count.begin(), count.end());
    } else if (const std::u32string_view word = likeness == Likeness::kLoose ? UR"(\w+)" : kLetters;
               !pattern.ends_with(word)) {
      pattern += word;
    }
  }
  return pattern;
}

std::u32string SetOf(std::u32string_view prefix, std::u32string_view marks) {
  std::u32string set = U"[" + std::u32string(prefix);
  for (const char32_t mark : marks) {
    if (std::u32string_view(UR"(\[]^-)").find(mark) != std::u32string_view::npos) set += U'\\';
    set += mark;
  }
  return set + U"]";
}

std::u32string MarksIn(Sheet& sheet, const Recipe* text) {
  constexpr size_t kMostMarks = 10;
  std::u32string marks;
  for (const size_t row : sheet.split().rows()) {
    const Value value = text == nullptr ? sheet.split().output(row) : sheet.At(text, row);
    if (sheet.split().meter().exhausted()) break;
    for (const char32_t c : sheet.Characters(value)) {
      if (IsMarkCharacter(c) && marks.find(c) == std::u32string::npos) marks += c;
      if (marks.size() == kMostMarks) return marks;
    }
  }
  return marks;
}

}  // namespace levin::search
