// DreamCoder keeps tasks in two forms. Its data files have {"type": {"input", "output"}} and
// examples {"i", "o"}; the messages to its solver have a "request" and examples {"inputs",
// "output"}.
#include <fmt/format.h>

#include <boost/json/stream_parser.hpp>
#include <boost/json/value.hpp>
#include <set>
#include <utility>

#include "config/document/node.h"
#include "config/io/text.h"
#include "tools/levin/import/formats.h"

namespace levin {
namespace {

using Json = boost::json::value;

const Json* OptionalMember(const Json& json, std::string_view key) {
  return json.is_object() ? json.get_object().if_contains(key) : nullptr;
}

const Json& RequiredMember(const Json& json, std::string_view key) {
  const Json* member = OptionalMember(json, key);
  if (member == nullptr) throw InputError(fmt::format("`{}` is missing", key));
  return *member;
}

const boost::json::array& ArrayMember(const Json& json, std::string_view key) {
  const boost::json::array* array = RequiredMember(json, key).if_array();
  if (array == nullptr) throw InputError(fmt::format("`{}` is not a list", key));
  return *array;
}

std::string_view TextMember(const Json& json, std::string_view key) {
  const boost::json::string* text = RequiredMember(json, key).if_string();
  if (text == nullptr) throw InputError(fmt::format("`{}` is not text", key));
  return *text;
}

// From a name such as "list-of-int".
std::string NamedType(std::string_view name) {
  constexpr std::string_view kList = "list-of-";
  size_t depth = 0;
  for (; name.starts_with(kList); ++depth) name.remove_prefix(kList.size());
  if (name == "string") name = "str";
  if (name != "int" && name != "bool" && name != "char" && name != "str") {
    throw InputError(fmt::format("there is no type like {}", Excerpt(name)));
  }
  return std::string(depth, '[').append(name).append(depth, ']');
}

std::string RequestedType(const Json& type) {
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

ForeignProblem ConvertTask(const Json& task) {
  ForeignProblem problem{std::string(TextMember(task, "name")), {}};
  problem.fields["description"] = problem.name;
  if (const Json* request = OptionalMember(task, "request")) {
    problem.fields["type"] = RequestedType(*request);
  } else if (const Json* type = OptionalMember(task, "type")) {
    problem.fields["type"] =
        NamedType(TextMember(*type, "input")) + " -> " + NamedType(TextMember(*type, "output"));
  }
  boost::json::array& examples = problem.fields["examples"].emplace_array();
  for (const Json& example : ArrayMember(task, "examples")) {
    const Json* input = OptionalMember(example, "i");
    examples.push_back(
        input != nullptr
            ? MakeExample(boost::json::array(1, *input), RequiredMember(example, "o"))
            : MakeExample(ArrayMember(example, "inputs"), RequiredMember(example, "output")));
  }
  return problem;
}

Json ParseTaskFile(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = kMaxNesting;
  boost::json::stream_parser parser({}, options);
  boost::json::error_code error;
  const size_t used = parser.write(text, error);
  if (!error) parser.finish(error);
  if (error)
    throw LineError(LineAt(text, used - (used == text.size() ? 1 : 0)),
                    "not valid JSON: " + error.message());
  return parser.release();
}

}  // namespace

ForeignFile ReadDreamCoder(std::string_view text) {
  const Json document = ParseTaskFile(text);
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
