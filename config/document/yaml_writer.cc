#include "config/document/yaml_writer.h"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>
#include <yaml-cpp/emitter.h>

#include <cassert>

#include "config/io/text.h"

namespace levin {
namespace {

void EmitText(const std::string& text, YAML::Emitter& out) {
  const auto* rest = reinterpret_cast<const uint8_t*>(text.data());
  for (const uint8_t* end = rest + text.size(); rest < end;) {
    ucs4_t code = 0;
    rest += u8_mbtouc(&code, rest, end - rest);
    // yaml-cpp would replace the first kind, and leave the second for a reader to refuse or fold.
    if (uc_is_property_not_a_character(code)) {
      throw LineError(0, fmt::format("U+{:04X} is not a character, and cannot be written", code));
    }
    if (code == 0x7f || code == 0x2028 || code == 0x2029) out << YAML::EscapeNonAscii;
  }
  out << YAML::DoubleQuoted << text;
}

// On one line.
void EmitValue(const Node& node, YAML::Emitter& out) {
  if (node.kind == Node::Kind::kQuoted) {
    EmitText(node.text, out);
  } else if (node.is_null()) {
    out << YAML::LowerNull << YAML::Null;
  } else if (node.is_scalar()) {
    out << node.text;
  } else if (node.is_sequence()) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Node& item : node.items) EmitValue(item, out);
    out << YAML::EndSeq;
  } else {
    out << YAML::Flow << YAML::BeginMap;
    for (size_t i = 0; i < node.items.size(); i += 2) {
      EmitValue(node.items[i + 1], out << node.items[i].text);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

std::string FormatYaml(const Node& document) {
  assert(document.kind == Node::Kind::kMapping);
  YAML::Emitter out;
  out << YAML::BeginMap;
  for (size_t i = 0; i < document.items.size(); i += 2) {
    const std::string key = LowerCase(document.items[i].text);
    const Node& value = document.items[i + 1];
    if (key == "$schema") continue;
    out << key;
    if (value.is_sequence() && !value.items.empty() &&
        value.items[0].kind == Node::Kind::kMapping) {
      out << YAML::BeginSeq;
      for (const Node& item : value.items) EmitValue(item, out);
      out << YAML::EndSeq;
    } else {
      EmitValue(value, out);
    }
  }
  out << YAML::EndMap;
  return fmt::format("{}\n", out.c_str());
}

}  // namespace levin
