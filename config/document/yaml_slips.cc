#include "config/document/yaml_slips.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "config/document/scalar.h"

namespace levin {
namespace {

constexpr std::string_view kNoBreakSpace =
    "there is a no-break space where YAML needs an ordinary one";

// Whether a quote at `offset` opens a value, rather than being part of one as in 5" or it's.
bool OpensQuote(std::string_view line, size_t offset, bool in_brackets) {
  if (line[offset] != '"' && line[offset] != '\'') return false;
  const size_t before = line.substr(0, offset).find_last_not_of(" \t");
  return before == std::string_view::npos || line.find_first_of(":-[{,'", before) == before ||
         (in_brackets && line[offset] == '"');
}

// The quote or bracket that a line opens and does not close, or 0.
char LeftOpen(std::string_view line) {
  std::string brackets;
  for (size_t i = 0; i < line.size() && line.substr(i, 2) != " #"; ++i) {
    const char c = line[i];
    if (OpensQuote(line, i, !brackets.empty())) {
      i = ClosingQuote(line, i);
      if (i == std::string_view::npos) return c;
    } else if (c == '[' || c == '{') {
      brackets += c;
    } else if ((c == ']' && brackets.ends_with('[')) || (c == '}' && brackets.ends_with('{'))) {
      brackets.pop_back();
    }
  }
  // A line that ends like this means to go on.
  const char last = line[line.find_last_not_of(" \t")];
  return brackets.empty() || last == ',' || last == '[' || last == '{' ? '\0' : brackets.back();
}

// Empty if the line has none.
std::string FindSlip(std::string_view line) {
  const size_t indent = line.find_first_not_of(" \t");
  if (indent == std::string_view::npos || line[indent] == '#') return "";
  if (line.substr(0, indent).find('\t') != std::string_view::npos) {
    return "YAML is indented with spaces, not tabs";
  }
  if (LowerCase(line.substr(indent)).starts_with("type: [")) return "put the type in quotes";
  if (line.starts_with("```")) return "this is a Markdown fence, not YAML; remove the line";
  if (line.substr(indent).starts_with("\u00a0") || line.find(":\u00a0") != std::string_view::npos) {
    return std::string(kNoBreakSpace);
  }
  const char open = LeftOpen(line);
  if (open == '"' || open == '\'') return fmt::format("unclosed quote: a {} is missing", open);
  return open == 0 ? "" : fmt::format("unclosed bracket: a {} is missing", open == '[' ? ']' : '}');
}

std::string_view SyntaxHint(std::string_view complaint, std::string_view line) {
  if (complaint.ends_with("Unicode character escape code")) {
    return "; YAML has no surrogate pairs, so write the character itself, or name the file .json";
  }
  if (complaint.ends_with("escape character") || complaint.ends_with("number")) {
    return R"(; write a backslash as \\, or use single quotes)";
  }
  if (complaint.starts_with("mapping values") || complaint.ends_with("unexpected ':'")) {
    return "; check the indentation, and put text that holds a colon in quotes";
  }
  const bool has_symbol = line.find_first_of("*&@%`|>!?") != std::string_view::npos;
  if (has_symbol || complaint.starts_with("block sequence")) {
    return "; put text that starts with a symbol in quotes";
  }
  if (std::ranges::count(line, '\'') > 2) return "; between single quotes, write ' twice";
  return line.find('\t') == std::string_view::npos ? "; check the indentation"
                                                   : "; write spaces, not tabs";
}

// Items with nothing but commas between them, as 1,200 in [1,200, 800].
using Run = std::span<const Node>;

size_t LeadingDigits(std::string_view text) {
  return std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
}

bool IsCutAtDigits(const Node& before, const Node& after) {
  return before.kind == Node::Kind::kPlain && after.kind == Node::Kind::kPlain &&
         !before.text.empty() && absl::ascii_isdigit(before.text.back()) &&
         LeadingDigits(after.text) > 0;
}

bool HasThousands(Run run) {
  const auto is_other_cut = [](const Node& before, const Node& after) {
    return !IsCutAtDigits(before, after) || LeadingDigits(after.text) != 3;
  };
  return run.size() > 1 && std::ranges::adjacent_find(run, is_other_cut) == run.end();
}

bool HasDecimalComma(Run run) { return run.size() == 2 && IsCutAtDigits(run[0], run[1]); }

void CheckNumbers(std::span<const Node> items, std::span<const std::string_view> gaps) {
  // A line break is no sign that the writer spaces items apart.
  if (std::ranges::find(gaps, ", ") == gaps.end()) return;
  std::vector<Run> runs;
  for (size_t start = 0, end = 1; end <= items.size(); ++end) {
    if (end < items.size() && gaps[end] == ",") continue;
    runs.push_back(items.subspan(start, end - start));
    start = end;
  }
  const auto cut = std::ranges::all_of(runs, HasDecimalComma)
                       ? runs.begin()
                       : std::ranges::find_if(runs, HasThousands);
  if (cut == runs.end()) return;
  throw LineError(cut->front().line,
                  fmt::format("{} may be one number or two; write numbers without commas, and a "
                              "space after every comma between them",
                              Excerpt(cut->front().text + ',' + (*cut)[1].text)));
}

// How many more parentheses a plain scalar opens than it closes.
ptrdiff_t OpenParentheses(const Node& item) {
  if (item.kind != Node::Kind::kPlain || item.text.size() == 1) return 0;
  return std::ranges::count(item.text, '(') - std::ranges::count(item.text, ')');
}

void CheckParentheses(std::span<const Node> items) {
  const auto opener =
      std::ranges::find_if(items, [](const Node& item) { return OpenParentheses(item) > 0; });
  if (std::none_of(opener, items.end(),
                   [](const Node& item) { return OpenParentheses(item) < 0; })) {
    return;
  }
  throw LineError(opener->line,
                  fmt::format("a comma cuts {} short; write a tuple between square brackets, as in "
                              "[1, 30], or put text in quotes",
                              Describe(*opener)));
}

}  // namespace

LineError ExplainSyntaxError(std::string_view text, int line, std::string_view complaint) {
  const int last = std::min(line, LineAt(text, text.size() - 1));
  std::string_view typed;
  for (int number = 1; number <= last; ++number) {
    typed = text.substr(0, text.find('\n'));
    text.remove_prefix(typed.size() + 1);
    if (const std::string slip = FindSlip(typed); !slip.empty()) return {number, slip};
  }
  return {last, fmt::format("not valid YAML: {} in {}{}", complaint, Excerpt(typed),
                            SyntaxHint(complaint, typed))};
}

void CheckComment(const Node& scalar, std::string_view rest) {
  const size_t hash = rest.find_first_not_of(" \t");
  if (hash == std::string_view::npos || rest[hash] != '#') return;
  const std::string_view line = rest.substr(0, rest.find('\n'));
  const size_t first = rest.find_first_not_of('#', hash);
  if (absl::ascii_isspace(rest[first])) return;
  // Words after a number or a boolean are a remark on it, as in `threads: 4 #cores`.
  const Spelling spelling = SpellingOf(scalar);
  const bool is_value = spelling == Spelling::kValue;
  if (is_value && absl::ascii_isalpha(rest[first])) return;
  throw LineError(scalar.line,
                  fmt::format("YAML drops {} as a comment; put the text in quotes, or a space "
                              "after the # of a comment",
                              Excerpt(line.substr(hash))));
}

void CheckCommas(std::span<const Node> items, std::span<const std::string_view> gaps) {
  CheckParentheses(items);
  CheckNumbers(items, gaps);
}

void CheckColon(const Node& key, std::string_view rest) {
  const size_t next = rest.find_first_not_of(" \t\n");
  if (next == std::string_view::npos || (rest[next] != ',' && rest[next] != '}')) return;
  std::string_view hint =
      "if a comma cut a value short here, put text in quotes, a list or a tuple between [ and ], "
      "and a number without commas";
  if (key.text.find(':') != std::string::npos) hint = "put a space after the colon";
  if (key.text.find(":\u00a0") != std::string::npos) hint = kNoBreakSpace;
  throw LineError(key.line, fmt::format("{} is a key with no value; {}", Describe(key), hint));
}

}  // namespace levin
