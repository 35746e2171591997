#include "bank/problem_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <iterator>
#include <span>
#include <utility>

#include "bank/table_problem.h"
#include "config/document/parse.h"
#include "config/document/table.h"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "config/io/text.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr size_t kNowhere = std::string_view::npos;

// The key and the value, or nothing.
std::span<const Node> FindField(const Node& document, std::string_view key) {
  for (size_t i = 0; i + 1 < document.items.size(); i += 2) {
    if (LowerCase(document.items[i].text) == key) return std::span(document.items).subspan(i, 2);
  }
  return {};
}

// A parser gives only lines, so places are found in the text, and the result is parsed to check it.
class FileEditor {
 public:
  FileEditor(std::string_view bytes, std::string_view file)
      : decoded_(Decode(std::string(bytes))), file_(file), document_(ParseDocument(bytes, file)) {}

  std::string AddExamples(const boost::json::array& examples) const {
    const std::span<const Node> field = FindField(document_, "examples");
    const size_t start = ValueStart(field[0]);
    std::string edited = text_[start] == '[' ? AppendInBrackets(start, field[1], examples)
                                             : AppendLines(start, field, examples);
    const Node after = Reparse(edited);
    const std::vector<Node>& old = field[1].items;
    const std::vector<Node>& now = FindField(after, "examples")[1].items;
    if (now.size() != old.size() + examples.size() ||
        !std::equal(old.begin(), old.end(), now.begin()))
      Refuse();
    return edited;
  }

  std::string SetPriority(int64_t priority) const {
    const std::string number = fmt::to_string(priority);
    const std::span<const Node> field = FindField(document_, "priority");
    const size_t first_line = LineStart(document_.items[0].line);
    const size_t brace = text_.find_first_of("{:", LineStart(document_.line));
    std::string edited(text_);
    if (!field.empty()) {
      edited.replace(ValueStart(field[0]), field[1].text.size(), number);
    } else if (brace != kNowhere && text_[brace] == '{') {
      edited.insert(brace + 1, fmt::format("\"priority\": {}, ", number));
    } else {
      edited.insert(first_line,
                    fmt::format("{}priority: {}{}", IndentAt(first_line), number, Newline()));
    }
    const Node after = Reparse(edited);
    const std::span<const Node> now = FindField(after, "priority");
    if (now.empty() || now[1].text != number) Refuse();
    return edited;
  }

 private:
  [[noreturn]] void Refuse() const {
    throw InputError(
        fmt::format("{} is not laid out in a way that levin can edit; submit it whole", file_));
  }

  Node Reparse(std::string_view edited) const {
    Node after = ParseDocument(edited, file_);
    if (after.items.size() < document_.items.size()) Refuse();
    return after;
  }

  std::string_view Newline() const { return text_.find("\r\n") == kNowhere ? "\n" : "\r\n"; }

  size_t NextLine(size_t at) const { return std::min(text_.find('\n', at), text_.size() - 1) + 1; }

  size_t LineStart(int line) const {
    size_t at = text_.starts_with("\xef\xbb\xbf") ? 3 : 0;
    for (int passed = 1; passed < line; ++passed) at = NextLine(at);
    return at;
  }

  std::string_view IndentAt(size_t line_start) const {
    return text_.substr(line_start, text_.find_first_not_of(" \t", line_start) - line_start);
  }

  // The first mark after the key's colon that is no comment.
  size_t ValueStart(const Node& key) const {
    size_t at = LineStart(key.line);
    do {
      at = text_.find(key.text, at);
      if (at != kNowhere) at = text_.find_first_not_of("\"' \t", at + key.text.size());
      if (at == kNowhere) Refuse();
    } while (text_[at] != ':');
    at = text_.find_first_not_of(kBlanks, at + 1);
    while (at != kNowhere && text_[at] == '#') at = text_.find_first_not_of(kBlanks, NextLine(at));
    if (at == kNowhere) Refuse();
    return at;
  }

  // The last mark before the bracket that closes the one at `open`.
  size_t LastMarkWithin(size_t open) const {
    size_t last = open;
    int depth = 1;
    for (size_t at = open + 1; (at = text_.find_first_not_of(kBlanks, at)) != kNowhere; ++at) {
      const char mark = text_[at];
      const bool starts_value = std::string_view("[{,:'").find(text_[last]) != kNowhere;
      if ((mark == '#' || text_.substr(at, 2) == "//") && kBlanks.find(text_[at - 1]) != kNowhere) {
        at = NextLine(at) - 1;
        continue;
      }
      if ((mark == '"' || mark == '\'') && starts_value) at = ClosingQuote(text_, at);
      if (at == kNowhere) break;
      if (mark == '[') ++depth;
      if (mark == ']' && --depth == 0) return last;
      last = at;
    }
    Refuse();
  }

  std::string AppendInBrackets(size_t open, const Node& list,
                               const boost::json::array& examples) const {
    const size_t last = LastMarkWithin(open);
    const int line = list.items.back().line;
    const std::string gap =
        line == list.line ? " " : fmt::format("{}{}", Newline(), IndentAt(LineStart(line)));
    std::string added;
    for (const auto& example : examples) added += ',' + gap + JsonText(example);
    return std::string(text_).insert(text_[last] == ',' ? last : last + 1, added);
  }

  std::string AppendLines(size_t dash, std::span<const Node> field,
                          const boost::json::array& examples) const {
    const std::string_view indent = IndentAt(text_.rfind('\n', dash) + 1);
    const Node& last_value = field[1];
    const size_t limit =
        &last_value == &document_.items.back() ? text_.size() : LineStart((&last_value + 1)->line);
    size_t end = dash;
    for (size_t line = dash; line < limit; line = NextLine(line)) {
      const size_t mark = text_.find_first_not_of(" \t\r", line);
      if (text_.substr(line).starts_with("...") || mark == kNowhere) break;
      if (text_[mark] != '\n' && text_[mark] != '#') end = NextLine(line);
    }
    std::string added(text_[end - 1] == '\n' ? "" : Newline());
    for (const auto& example : examples)
      added += fmt::format("{}- {}{}", indent, JsonText(example), Newline());
    return std::string(text_).insert(end, added);
  }

  std::string decoded_;
  std::string_view text_ = decoded_;
  std::string_view file_;
  Node document_;
};

std::string CellText(const boost::json::value& json) {
  return IsText(json) ? std::string(json.get_string()) : JsonText(json);
}

// For the cells of its inputs, each example's output.
TableAnswers AnswersOf(const boost::json::array& examples) {
  TableAnswers answers;
  for (const auto& example : examples) {
    std::vector<std::string> inputs;
    if (const boost::json::value* input = OptionalMember(example, "input")) {
      inputs.push_back(CellText(*input));
    } else {
      std::ranges::transform(ArrayMember(example, "inputs"), std::back_inserter(inputs), CellText);
    }
    answers[inputs] = CellText(RequiredMember(example, "output"));
  }
  return answers;
}

}  // namespace

std::string WithExamples(std::string_view bytes, std::string_view file,
                         const boost::json::array& examples) {
  if (IsTableFile(file)) return WithAnswers(bytes, AnswersOf(examples));
  return Encode(FileEditor(bytes, file).AddExamples(examples), EncodingOf(bytes));
}

std::string WithPriority(std::string_view bytes, std::string_view file, int64_t priority) {
  if (IsTableFile(file)) throw InputError("a table has no place for a priority");
  return Encode(FileEditor(bytes, file).SetPriority(priority), EncodingOf(bytes));
}

}  // namespace levin
