#include "tools/levin/import/prolog_tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "config/document/node.h"
#include "config/io/text.h"

namespace levin {
namespace {

bool IsPrologLetter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c);
}

bool IsPrologSymbol(char c) {
  return std::string_view(R"(+-*/\^<>=~:.?@#&$)").find(c) != std::string_view::npos;
}

}  // namespace

std::vector<PrologToken> PrologTokenizer::NextClause() {
  std::vector<PrologToken> tokens;
  for (SkipLayout(); !text_.empty(); SkipLayout()) {
    PrologToken token = TakeToken();
    if (token.kind == PrologToken::Kind::kOther && token.text == "." && !tokens.empty()) {
      return tokens;
    }
    if (tokens.size() == kMaxNodes) throw LineError(tokens[0].line, "this clause is too long");
    tokens.push_back(std::move(token));
  }
  if (tokens.empty()) return tokens;
  throw LineError(tokens[0].line,
                  "expected DreamCoder tasks, a SyGuS problem, OEIS sequences, or Prolog facts "
                  "that each end in a full stop");
}

std::string_view PrologTokenizer::Take(size_t length) {
  const std::string_view taken = text_.substr(0, length);
  text_.remove_prefix(taken.size());
  line_ += static_cast<int>(std::ranges::count(taken, '\n'));
  return taken;
}

template <typename Predicate>
std::string_view PrologTokenizer::TakeWhile(Predicate predicate) {
  return Take(std::ranges::find_if_not(text_, predicate) - text_.begin());
}

void PrologTokenizer::SkipLayout() {
  for (TakeWhile(absl::ascii_isspace); !text_.empty(); TakeWhile(absl::ascii_isspace)) {
    if (text_.starts_with('%')) {
      Take(text_.find('\n'));
    } else if (text_.starts_with("/*")) {
      const size_t end = text_.find("*/", 2);
      if (end == std::string_view::npos) throw LineError(line_, "unclosed comment");
      Take(end + 2);
    } else {
      return;
    }
  }
}

char PrologTokenizer::TakeEscape() {
  constexpr std::string_view kLetters = R"(nrt\'"`)";
  constexpr std::string_view kMeanings = "\n\r\t\\'\"`";
  const size_t index = kLetters.find(text_[1]);
  if (index == std::string_view::npos) {
    throw LineError(line_, fmt::format("unknown escape {}; write the character itself",
                                       Excerpt(text_.substr(0, 2))));
  }
  Take(2);
  return kMeanings[index];
}

std::string PrologTokenizer::TakeQuoted() {
  const char quote = Take(1)[0];
  std::string content;
  while (text_[0] != '\n') {
    if (text_[0] == '\\') {
      content += TakeEscape();
      continue;
    }
    const char c = Take(1)[0];
    if (c == quote && text_[0] != quote) return content;
    content += c == quote ? Take(1)[0] : c;
  }
  throw LineError(line_, "unclosed quote");
}

PrologToken PrologTokenizer::TakeToken() {
  using enum PrologToken::Kind;
  const int line = line_;
  const char c = text_[0];
  if (c == '\'' || c == '"') return {kQuoted, TakeQuoted(), line};
  if (text_.starts_with("0'") && absl::ascii_isprint(text_[2])) {
    Take(text_.starts_with("0'''") ? 3 : 2);
    const int code = static_cast<unsigned char>(text_[0] == '\\' ? TakeEscape() : Take(1)[0]);
    return {kNumber, std::to_string(code), line};
  }
  if (absl::ascii_isdigit(c)) {
    std::string digits(TakeWhile(IsPrologLetter));
    if (text_[0] == '.' && absl::ascii_isdigit(text_[1])) {
      digits += Take(1);
      digits += TakeWhile(IsPrologLetter);
    }
    return {kNumber, digits, line};
  }
  if (IsPrologLetter(c)) {
    const bool is_variable = absl::ascii_isupper(c) || c == '_';
    return {is_variable ? kVariable : kAtom, std::string(TakeWhile(IsPrologLetter)), line};
  }
  return {kOther, std::string(IsPrologSymbol(c) ? TakeWhile(IsPrologSymbol) : Take(1)), line};
}

}  // namespace levin
