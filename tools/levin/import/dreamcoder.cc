// DreamCoder keeps tasks in several forms. Its list data has {"type": {"input", "output"}} and
// examples {"i", "o"}. Its text data has no type, and examples [inputs, output]. What it dumps, or
// sends to its solver, has a "request" and examples {"inputs", "output"}.
#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "bank/problem.h"
#include "config/document/node.h"
#include "config/io/json_value.h"
#include "config/io/text.h"
#include "interpreter/datum.h"
#include "interpreter/type.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

using Json = boost::json::value;

// From a name such as "list-of-int".
std::string NamedType(std::string_view name) {
  constexpr std::string_view kList = "list-of-";
  size_t depth = 0;
  for (; name.starts_with(kList); ++depth) name.remove_prefix(kList.size());
  if (name == "string" || name == "tfullstr" || name == "tsubstr") name = "str";
  if (name != "int" && name != "bool" && name != "char" && name != "str") {
    throw InputError(fmt::format("there is no type like {}", Excerpt(name)));
  }
  return std::string(depth, '[').append(name).append(depth, ']');
}

// From a type as DreamCoder prints it, such as "list(t0) -> pair(t0, int)".
std::string PrintedType(std::string_view printed) {
  std::string type;
  std::string closers;
  while (!printed.empty()) {
    const size_t length = std::ranges::find_if_not(printed, absl::ascii_isalnum) - printed.begin();
    const std::string_view word = printed.substr(0, std::max<size_t>(length, 1));
    printed.remove_prefix(word.size());
    if (word == "(") {
      closers += type.ends_with("list") ? ']' : ')';
      if (type.ends_with("list") || type.ends_with("pair")) type.resize(type.size() - 4);
      type += closers.back() == ']' ? '[' : '(';
    } else if (word == ")" && !closers.empty()) {
      type += closers.back();
      closers.pop_back();
    } else {
      const bool is_variable = length > 1 && word[0] == 't' && absl::ascii_isdigit(word[1]);
      const bool is_kept = length == 0 || is_variable || word == "list" || word == "pair";
      type += is_kept ? std::string(word) : NamedType(word);
    }
  }
  return type;
}

std::string RequestedType(const Json& type) {
  if (IsText(type)) return PrintedType(type.get_string());
  if (const Json* index = OptionalMember(type, "index"); index != nullptr && index->is_int64()) {
    return {static_cast<char>('a' + static_cast<uint64_t>(index->get_int64()) % 26)};
  }
  const std::string_view constructor = TextMember(type, "constructor");
  const boost::json::array& arguments = ArrayMember(type, "arguments");
  std::vector<std::string> parts;
  for (const Json& argument : arguments) parts.push_back(RequestedType(argument));
  if (constructor == "->") return fmt::to_string(fmt::join(parts, " -> "));
  if (constructor == "list") return fmt::format("[{}]", fmt::join(parts, ", "));
  if (constructor == "pair") return fmt::format("({})", fmt::join(parts, ", "));
  return NamedType(constructor);
}

// DreamCoder's text is a list of characters.
void JoinCharacters(Json& json, Type type) {
  boost::json::array* items = json.if_array();
  if (items == nullptr || !type.is_list()) return;
  const auto is_character = [](const Json& item) {
    return IsText(item) && Datum::Text(item.get_string()).value().size() == 1;
  };
  if (type == Type::Str() && std::ranges::all_of(*items, is_character)) {
    std::string text;
    for (const Json& item : *items) text += item.get_string();
    json = text;
    return;
  }
  for (Json& item : *items) JoinCharacters(item, type.element());
}

boost::json::object ConvertExample(const Json& example, std::optional<Type> type) {
  boost::json::array values;
  if (const boost::json::array* pair = example.if_array()) {
    if (pair->size() != 2 || !pair->front().is_array()) {
      throw InputError("an example is not [inputs, output]");
    }
    values = pair->front().get_array();
    values.push_back(pair->back());
  } else if (const Json* input = OptionalMember(example, "i")) {
    values.push_back(*input);
    values.push_back(RequiredMember(example, "o"));
  } else {
    values = ArrayMember(example, "inputs");
    values.push_back(RequiredMember(example, "output"));
  }
  if (type && type->arguments().size() == values.size()) {
    for (size_t i = 0; i < values.size(); ++i) JoinCharacters(values[i], type->arguments()[i]);
  }
  Json output = std::move(values.back());
  values.pop_back();
  return MakeExample(std::move(values), std::move(output));
}

std::optional<Type> TypeOfTask(const Json& task) {
  if (const Json* request = OptionalMember(task, "request")) {
    return ParseType(RequestedType(*request));
  }
  if (const Json* type = OptionalMember(task, "type")) {
    return ParseType(NamedType(TextMember(*type, "input")) + " -> " +
                     NamedType(TextMember(*type, "output")));
  }
  const boost::json::array& examples = ArrayMember(task, "examples");
  if (examples.empty() || !examples.front().is_array()) return std::nullopt;
  return ParseType("str -> str");
}

ForeignProblem ConvertTask(const Json& task) {
  ForeignProblem problem;
  problem.name = TextMember(task, "name");
  problem.fields["description"] = problem.name;
  const std::optional<Type> type = TypeOfTask(task);
  if (type) problem.fields["type"] = ToString(*type);
  boost::json::array& examples = problem.fields["examples"].emplace_array();
  for (const Json& example : ArrayMember(task, "examples")) {
    examples.push_back(ConvertExample(example, type));
  }
  return problem;
}

}  // namespace

ForeignFile ReadDreamCoder(std::string_view text) {
  Json document = ParseJsonText(text, kMaxNesting);
  if (OptionalMember(document, "examples") != nullptr) document = boost::json::array(1, document);
  const Json* wrapped = OptionalMember(document, "tasks");
  const boost::json::array* tasks = (wrapped != nullptr ? *wrapped : document).if_array();
  if (tasks == nullptr) throw LineError(1, "expected a list of DreamCoder tasks");
  ForeignFile file;
  std::set<std::string> other_keys;
  for (size_t i = 0; i < tasks->size(); ++i) {
    try {
      file.problems.push_back(ConvertTask((*tasks)[i]));
      for (const auto& member : (*tasks)[i].get_object()) other_keys.insert(Excerpt(member.key()));
    } catch (const InputError& error) {
      file.notes.push_back(fmt::format("left out task {}: {}", i + 1, error.what()));
    }
  }
  for (const char* key : {"name", "type", "request", "examples"}) other_keys.erase(Excerpt(key));
  if (!other_keys.empty()) {
    file.notes.push_back(fmt::format("left out the tasks' {}", fmt::join(other_keys, ", ")));
  }
  return file;
}

}  // namespace levin
