#include "config/document/parse.h"

#include <string>
#include <utility>

#include "config/text.h"

namespace levin {

Node ParseDocument(std::string_view bytes, std::string_view file) {
  const std::string text = DecodeText(bytes);
  const size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string::npos) return {Node::Kind::kPlain, 1, "", {}};
  if (LowerCase(file).ends_with(".json")) return ParseJson(text);
  if (std::optional<Node> document = ParseSimpleYaml(text)) return *std::move(document);
  if (text[start] != '{') return ParseYaml(text);
  // JSON is YAML too, but yaml-cpp refuses some of it, such as surrogate pairs.
  try {
    return ParseJson(text, Node::Kind::kPlain);
  } catch (const LineError&) {
    return ParseYaml(text);
  }
}

}  // namespace levin
