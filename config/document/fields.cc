#include "config/document/fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/io/text.h"

namespace levin {
namespace {

// The likeliest slip behind an unknown key.
std::string KeyHint(const Node& key, std::span<const std::string_view> keys) {
  if (key.text.find("\u00a0") != std::string::npos) {
    return "; there is a no-break space where YAML needs an ordinary one";
  }
  if (key.text.find(':') != std::string::npos) return "; put a space after the colon";
  if (std::string suggestion = Suggestion(key.text, keys); !suggestion.empty()) return suggestion;
  return fmt::format("; the keys are {}", fmt::join(keys, ", "));
}

LineError UnknownKey(const Node& key, std::string_view what,
                     std::span<const std::string_view> keys) {
  const std::string name = key.kind == Node::Kind::kQuoted ? Excerpt(key.text) : Describe(key);
  return {key.line, fmt::format("unknown key {} in {}{}", name, what, KeyHint(key, keys))};
}

}  // namespace

Fields::Fields(const Node& mapping, std::string_view what,
               std::initializer_list<std::string_view> keys)
    : line_(mapping.line), what_(what) {
  if (mapping.kind != Node::Kind::kMapping) {
    throw LineError(line_, fmt::format("expected {} with the keys {}, but found {}", what,
                                       fmt::join(keys, ", "), Describe(mapping)));
  }
  values_.reserve(mapping.items.size() / 2);
  for (size_t i = 0; i + 1 < mapping.items.size(); i += 2) {
    const Node& key = mapping.items[i];
    // This is how a JSON file names its schema to an editor.
    if (key.text == "$schema") continue;
    const auto* known = std::ranges::find(keys, LowerCase(key.text));
    if (known == keys.end()) throw UnknownKey(key, what, keys);
    if (Find(*known) != nullptr) {
      throw LineError(key.line, fmt::format("duplicate key `{}` in {}", *known, what));
    }
    values_.emplace_back(*known, &mapping.items[i + 1]);
  }
}

const Node* Fields::Find(std::string_view key) const {
  for (const auto& [name, value] : values_) {
    if (name == key) return value;
  }
  return nullptr;
}

const Node* Fields::Optional(std::string_view key) const {
  const Node* value = Find(key);
  return value == nullptr || value->is_null() ? nullptr : value;
}

const Node& Fields::Required(std::string_view key) const {
  const Node* value = Find(key);
  if (value == nullptr) throw LineError(line_, fmt::format("{} needs `{}`", what_, key));
  return *value;
}

std::span<const Node> Fields::Items(std::string_view key) const {
  const Node* list = Optional(key);
  if (list == nullptr) return {};
  if (!list->is_sequence()) {
    throw LineError(list->line, fmt::format("`{}` must be a list, not {}; start each item with "
                                            "a dash, or put the items between [ and ]",
                                            key, Describe(*list)));
  }
  return list->items;
}

const std::string& TextOf(const Node& node, std::string_view what) {
  if (!node.is_scalar()) {
    throw LineError(node.line, fmt::format("`{}` must be text, not {}; put it in quotes", what,
                                           Describe(node)));
  }
  return node.text;
}

bool BoolOf(const Node& node, std::string_view what) {
  const std::string word = LowerCase(node.text);
  if (word != "true" && word != "false") {
    throw LineError(node.line,
                    fmt::format("`{}` must be true or false, not {}", what, Describe(node)));
  }
  return word == "true";
}

}  // namespace levin
