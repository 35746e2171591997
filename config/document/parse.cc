#include "config/document/parse.h"

#include <string>

#include "config/io/text.h"

namespace levin {

Node ParseDocument(std::string_view bytes, std::string_view file) {
  const std::string text = DecodeText(bytes);
  if (text.find_first_not_of(" \t\n") == std::string::npos) return {.line = 1};
  return LowerCase(file).ends_with(".json") ? ParseJson(text) : ParseYaml(text);
}

}  // namespace levin
