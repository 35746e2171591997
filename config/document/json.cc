#include "config/document/json.h"

#include <fmt/format.h>

#include <span>

#include "config/document/data.h"
#include "config/document/parse.h"
#include "config/io/json_text.h"
#include "config/io/json_value.h"
#include "interpreter/errors.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

void WriteParts(const Parts& parts, std::span<const std::string> keys, std::string_view brackets,
                JsonWriter& out) {
  out.Open(brackets.front());
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!keys.empty()) out.Key(keys[i]);
    WriteJson(parts[i].value, parts[i].type, out);
  }
  out.Close(brackets.back());
}

}  // namespace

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

void WriteJson(Value value, Type type, JsonWriter& out) {
  if (type.is_scalar() && !type.scalar().quoted) {
    out.Literal(type.scalar().write(value));
  } else if (type.is_scalar() || type == Type::Str()) {
    out.Text(type.is_scalar() ? type.scalar().write(value) : ToUtf8(value));
  } else if (const Parts parts(value, type); type.is_optional()) {
    value.empty() ? out.Literal("null") : WriteJson(parts[0].value, parts[0].type, out);
  } else if (!type.is_union()) {
    WriteParts(parts, type.labels(), type.is_record() ? "{}" : "[]", out);
  } else if (parts.size() == 0) {
    out.Text(type.labels()[parts.variant()]);
  } else {
    out.Open('{');
    out.Key(type.labels()[parts.variant()]);
    WriteParts(parts, {}, "[]", out);
    out.Close('}');
  }
}

std::string ToJsonText(Value value, Type type) {
  std::string text;
  JsonWriter writer(text);
  WriteJson(value, type, writer);
  return text;
}

boost::json::value ToJson(Value value, Type type) {
  return ParseJsonText(ToJsonText(value, type), SIZE_MAX);
}

boost::json::array InputsToJson(std::span<const Datum> inputs, Type function) {
  boost::json::array json;
  for (size_t i = 0; i < inputs.size(); ++i) {
    json.push_back(ToJson(inputs[i].value(), function.parameters()[i]));
  }
  return json;
}

}  // namespace levin
