#include "config/document/json.h"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <span>

#include "config/document/data.h"
#include "config/document/parse.h"
#include "config/io/json_text.h"
#include "interpreter/errors.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

void AppendParts(const Parts& parts, std::span<const std::string> keys, std::string_view brackets,
                 std::string& out) {
  out += brackets.front();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) out += ", ";
    if (!keys.empty()) out += QuoteJson(keys[i]) + ": ";
    AppendJson(parts[i].value, parts[i].type, out);
  }
  out += brackets.back();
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
  if (type.is_scalar() && !type.scalar().quoted) {
    out += type.scalar().write(value);
  } else if (type.is_scalar() || type == Type::Str()) {
    out += QuoteJson(type.is_scalar() ? type.scalar().write(value) : ToUtf8(value));
  } else if (type.is_optional()) {
    if (value.empty()) out += "null";
    for (const auto [content, content_type] : Parts(value, type))
      AppendJson(content, content_type, out);
  } else if (type.is_union()) {
    const Parts parts(value, type);
    const std::string name = QuoteJson(type.labels()[parts.variant()]);
    out += parts.size() == 0 ? name : "{" + name + ": ";
    if (parts.size() == 0) return;
    AppendParts(parts, {}, "[]", out);
    out += '}';
  } else {
    AppendParts(Parts(value, type), type.labels(), type.is_record() ? "{}" : "[]", out);
  }
}

std::string ToJsonText(Value value, Type type) {
  std::string text;
  AppendJson(value, type, text);
  return text;
}

boost::json::value ToJson(Value value, Type type) {
  boost::json::parse_options options;
  options.max_depth = SIZE_MAX;
  return boost::json::parse(ToJsonText(value, type), {}, options);
}

}  // namespace levin
