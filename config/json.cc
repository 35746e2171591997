#include "config/json.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "config/document/data.h"
#include "config/document/parse.h"
#include "config/json_text.h"
#include "interpreter/errors.h"

namespace levin {
namespace {

Type ItemType(Type sequence, size_t index) {
  return sequence.arguments()[sequence.is_list() ? 0 : index];
}

}  // namespace

Datum FromJson(const boost::json::value& json, Type type) { return ReadDatum(ToNode(json), type); }

Type InferJsonType(const boost::json::value& json) {
  const Node node = ToNode(json);
  return InferDataType({&node});
}

Arguments ReadArguments(const boost::json::array& json, Type function) {
  const size_t count = function.parameters().size();
  if (json.size() != count) {
    throw InputError(fmt::format("a program of type {} takes {} argument{}, not {}",
                                 ToString(function), count, count == 1 ? "" : "s", json.size()));
  }
  std::vector<Node> nodes;
  nodes.reserve(count);
  for (const auto& argument : json) nodes.push_back(ToNode(argument));
  if (function.variable_count() > 0) {
    std::vector<Column> columns;
    columns.reserve(count);
    for (const Node& node : nodes) columns.push_back({&node});
    function = Ground(Instantiate(function, columns));
  }
  Arguments arguments{{}, function.result()};
  if (!arguments.result.is_data()) throw InputError("the result is a function, not a value");
  arguments.values.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const Type type = function.parameters()[i];
    if (!type.is_data()) {
      throw InputError(fmt::format(
          "argument {} is a function, which JSON cannot give; write the call as a program", i + 1));
    }
    try {
      arguments.values.push_back(ReadDatum(nodes[i], type));
    } catch (const InputError& error) {
      throw InputError(fmt::format("argument {}: {}", i + 1, error.what()));
    }
  }
  return arguments;
}

void AppendJson(Value value, Type type, std::string& out) {
  if (type == Type::Int()) {
    const fmt::format_int digits(value.AsInt());
    out.append(digits.data(), digits.size());
  } else if (type == Type::Bool()) {
    out += value.AsBool() ? "true" : "false";
  } else if (type == Type::Str() || type == Type::Char()) {
    out += QuoteJson(ToUtf8(value));
  } else {
    out += '[';
    for (size_t i = 0; i < value.size(); ++i) {
      if (i > 0) out += ", ";
      AppendJson(value[i], ItemType(type, i), out);
    }
    out += ']';
  }
}

std::string ToJsonText(Value value, Type type) {
  std::string text;
  AppendJson(value, type, text);
  return text;
}

boost::json::value ToJson(Value value, Type type) {
  if (type == Type::Int()) return value.AsInt();
  if (type == Type::Bool()) return value.AsBool();
  if (type == Type::Str() || type == Type::Char()) return boost::json::string(ToUtf8(value));
  boost::json::array items;
  items.reserve(value.size());
  for (size_t i = 0; i < value.size(); ++i) items.push_back(ToJson(value[i], ItemType(type, i)));
  return items;
}

}  // namespace levin
