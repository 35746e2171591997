#include "config/document/node.h"

#include <fmt/format.h>

#include <iterator>
#include <set>

#include "config/io/text.h"

namespace levin {

bool Node::is_null() const {
  return (kind == Kind::kPlain || kind == Kind::kLiteral) &&
         (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL");
}

std::string Describe(const Node& node) {
  if (node.is_sequence()) return fmt::format("a list of {}", node.items.size());
  if (!node.is_scalar()) return "a mapping";
  if (node.kind == Node::Kind::kQuoted) return Excerpt('"' + node.text + '"');
  return node.text.empty() ? "nothing" : Excerpt(node.text);
}

void NodeBuilder::AddScalar(Node::Kind kind, std::string_view text, int line) {
  // Long text counts for its memory, or aliases could multiply it without bound.
  size_ += 1 + text.size() / sizeof(uint64_t);
  if (size_ > max_nodes_) {
    throw LineError(line, fmt::format("there are more than the limit of {} values", max_nodes_));
  }
  pending_.push_back({.kind = kind, .line = line, .text = std::string(text)});
}

void NodeBuilder::AddCopy(const Node& node, int line) {
  if (node.is_scalar()) {
    AddScalar(node.kind, node.text, line);
    last().bracketed = node.bracketed;
    return;
  }
  Open(node.kind, line);
  for (const Node& item : node.items) AddCopy(item, line);
  Close();
}

void NodeBuilder::Open(Node::Kind kind, int line) {
  if (open_.size() == kMaxNesting) {
    throw LineError(line, fmt::format("the nesting is deeper than the limit of {}", kMaxNesting));
  }
  AddScalar(kind, "", line);
  open_.push_back(pending_.size());
}

void NodeBuilder::Close() {
  const auto first = pending_.begin() + static_cast<ptrdiff_t>(open_.back());
  open_.pop_back();
  std::prev(first)->items.assign(std::move_iterator(first), std::move_iterator(pending_.end()));
  pending_.erase(first, pending_.end());
}

const Node& FieldOf(const Node& mapping, std::string_view key) {
  static const Node null{.kind = Node::Kind::kLiteral, .text = "null"};
  for (size_t i = 0; i < mapping.items.size(); i += 2) {
    const Node& value = mapping.items[i + 1];
    if (mapping.items[i].text == key) return value.is_null() && value.text.empty() ? null : value;
  }
  return null;
}

std::vector<std::string_view> KeysOf(const Node& mapping) {
  std::vector<std::string_view> keys;
  std::set<std::string_view> seen;
  for (size_t i = 0; i < mapping.items.size(); i += 2) {
    const Node& key = mapping.items[i];
    if (!key.is_scalar())
      throw LineError(key.line, fmt::format("{} cannot be a key; write a name", Describe(key)));
    if (!seen.insert(key.text).second)
      throw LineError(key.line, fmt::format("the key {} is given twice", Describe(key)));
    // YAML reads {a:1} as one key with no value.
    const Node& value = mapping.items[i + 1];
    if (key.kind == Node::Kind::kPlain && key.bracketed && value.is_null() && value.text.empty() &&
        key.text.find(':') != std::string::npos)
      throw LineError(key.line,
                      fmt::format("{} has no value; put a space after its colon", Describe(key)));
    keys.emplace_back(key.text);
  }
  return keys;
}

}  // namespace levin
