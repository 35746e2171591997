// SyGuS-IF, versions 1 and 2. They differ in their grammars, of which only the literals are kept,
// and in writing a negative number as -1 or (- 1).
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "bank/problem.h"
#include "config/document/node.h"
#include "config/io/text.h"
#include "interpreter/datum.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

// Undoes SMT-LIB's \u{1F600} and \u00e9. Any other backslash stands for itself.
std::string UnescapeSmt(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const bool braced = text.starts_with("\\u{");
    const size_t end = braced ? text.substr(0, 9).find('}') : 6;
    if (text.starts_with("\\u") && end <= text.size()) {
      uint32_t code = 0;
      const auto parsed =
          std::from_chars(text.data() + (braced ? 3 : 2), text.data() + end, code, 16);
      if (parsed.ec == std::errc() && parsed.ptr == text.data() + end &&
          (code & ~0x7ffU) != 0xd800) {
        out += ToUtf8(Datum::Char(code).value());
        text.remove_prefix(end + (braced ? 1 : 0));
        continue;
      }
    }
    out += text.front();
    text.remove_prefix(1);
  }
  return out;
}

// Takes a string from the start of `text`. Within it, "" is one quote.
std::string TakeSmtString(std::string_view& text, int line) {
  std::string content;
  while (true) {
    const size_t close = text.find('"', 1);
    if (close == std::string_view::npos) throw LineError(line, "unclosed quote");
    content += text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    if (!text.starts_with('"')) return content;
    content += '"';
  }
}

// The file's s-expressions, as the items of one sequence.
Node ParseExpressions(std::string_view text) {
  NodeBuilder builder;
  builder.Open(Node::Kind::kSequence, 1);
  std::vector<int> open_lines;
  for (int line = 1; !text.empty();) {
    const char c = text.front();
    size_t length = 1;
    if (c == '\n') {
      ++line;
    } else if (c == ';') {
      length = text.find('\n');
    } else if (c == '(') {
      builder.Open(Node::Kind::kSequence, open_lines.emplace_back(line));
    } else if (c == ')') {
      if (open_lines.empty()) throw LineError(line, "a ) closes nothing");
      open_lines.pop_back();
      builder.Close();
    } else if (c == '"') {
      const std::string content = TakeSmtString(text, line);
      builder.AddScalar(Node::Kind::kQuoted, UnescapeSmt(content), line);
      line += static_cast<int>(std::ranges::count(content, '\n'));
      length = 0;
    } else if (c != ' ' && c != '\t') {
      length = text.find_first_of(" \t\n();\"");
      builder.AddScalar(Node::Kind::kPlain, text.substr(0, length), line);
    }
    text.remove_prefix(length);
  }
  if (!open_lines.empty()) throw LineError(open_lines.front(), "unclosed bracket: a ) is missing");
  builder.Close();
  return std::move(builder.last());
}

// The symbol that a list starts with, or "".
std::string_view HeadSymbol(const Node& node) {
  if (node.items.empty() || node.items[0].kind != Node::Kind::kPlain) return "";
  return node.items[0].text;
}

std::optional<boost::json::value> SmtLiteral(const Node& node) {
  if (node.kind == Node::Kind::kQuoted) return boost::json::value(node.text);
  if (node.text == "true" || node.text == "false") return boost::json::value(node.text == "true");
  const bool negated = HeadSymbol(node) == "-" && node.items.size() == 2;
  const std::string digits = negated ? '-' + node.items[1].text : node.text;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return boost::json::value(number);
}

std::string_view TypeOfSort(const Node& sort) {
  if (sort.text == "Int") return "int";
  if (sort.text == "Bool") return "bool";
  if (sort.text == "String") return "str";
  throw InputError("only the sorts Int, Bool and String can be carried over");
}

void GatherGrammarLiterals(const Node& node, std::set<std::string>& seen,
                           boost::json::array& constants) {
  const std::optional<boost::json::value> literal = SmtLiteral(node);
  if (!literal) {
    for (const Node& item : node.items) GatherGrammarLiterals(item, seen, constants);
  } else if (!literal->is_bool()) {
    const std::string key =
        literal->is_string() ? '"' + node.text : fmt::to_string(literal->get_int64());
    if (seen.insert(key).second) constants.push_back(*literal);
  }
}

class SygusReader {
 public:
  ForeignFile Read(const Node& commands) {
    for (const Node& command : commands.items) {
      const std::string_view head = HeadSymbol(command);
      if (head == "synth-fun") {
        Declare(command);
      } else if (head == "constraint") {
        if (command.items.size() != 2 || !Constrain(command.items[1]))
          constraints_.Add(command.line);
      } else if (head != "declare-var" && head != "check-synth" && !head.starts_with("set-")) {
        commands_.Add(command.line);
      }
    }
    grammars_.Report("the grammar, apart from its literals", file_);
    constraints_.Report("constraints that are not examples", file_);
    commands_.Report("other commands", file_);
    if (file_.problems.size() == 1) file_.problems[0].name.clear();
    return std::move(file_);
  }

 private:
  // (synth-fun NAME ((PARAMETER SORT) ...) SORT GRAMMAR...)
  void Declare(const Node& command) {
    if (command.items.size() < 4) {
      throw LineError(command.line, "synth-fun needs a name, parameters and a sort");
    }
    ForeignProblem problem{command.items[1].text, {}};
    std::vector<std::string_view> types;
    try {
      for (const Node& parameter : command.items[2].items) {
        types.push_back(TypeOfSort(parameter.items.empty() ? parameter : parameter.items.back()));
      }
      types.push_back(TypeOfSort(command.items[3]));
    } catch (const InputError& error) {
      file_.notes.push_back(fmt::format("left out {}: {}", Excerpt(problem.name), error.what()));
      return;
    }
    problem.fields["type"] = fmt::to_string(fmt::join(types, " -> "));
    boost::json::array constants;
    std::set<std::string> seen;
    for (const Node& part : std::span(command.items).subspan(4)) {
      GatherGrammarLiterals(part, seen, constants);
    }
    if (command.items.size() > 4) grammars_.Add(command.line);
    if (!constants.empty()) problem.fields["constants"] = std::move(constants);
    problem.fields["examples"].emplace_array();
    indexes_[problem.name] = file_.problems.size();
    file_.problems.push_back(std::move(problem));
  }

  // False unless the constraint gives a function's output on literal arguments.
  bool Constrain(const Node& term) {
    const std::vector<Node>& items = term.items;
    if (HeadSymbol(term) == "=" && items.size() == 3) {
      return AddExample(items[1], SmtLiteral(items[2])) ||
             AddExample(items[2], SmtLiteral(items[1]));
    }
    if (HeadSymbol(term) == "not" && items.size() == 2) return AddExample(items[1], false);
    return AddExample(term, true);
  }

  bool AddExample(const Node& call, std::optional<boost::json::value> output) {
    const auto index = indexes_.find(HeadSymbol(call));
    if (call.items.empty() || index == indexes_.end() || !output) return false;
    boost::json::array inputs;
    for (const Node& argument : std::span(call.items).subspan(1)) {
      std::optional<boost::json::value> input = SmtLiteral(argument);
      if (!input) return false;
      inputs.push_back(*std::move(input));
    }
    boost::json::array& examples = file_.problems[index->second].fields["examples"].get_array();
    examples.push_back(MakeExample(std::move(inputs), *std::move(output)));
    return true;
  }

  ForeignFile file_;
  // Each function's place in file_.problems.
  std::map<std::string, size_t, std::less<>> indexes_;
  LeftOut grammars_;
  LeftOut constraints_;
  LeftOut commands_;
};

}  // namespace

ForeignFile ReadSygus(std::string_view text) { return SygusReader().Read(ParseExpressions(text)); }

}  // namespace levin
