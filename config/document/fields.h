// Strict access to a document's parts. Everything here throws LineError, and calls the node `what`.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/document/node.h"

namespace levin {

// A mapping whose keys, in any letter case, are each among `keys` and appear at most once.
class Fields {
 public:
  Fields(const Node& mapping, std::string_view what, std::initializer_list<std::string_view> keys);

  // Null if the key is absent.
  const Node* Find(std::string_view key) const;
  // Null too if the key has no value.
  const Node* Optional(std::string_view key) const;
  const Node& Required(std::string_view key) const;
  // The items of an optional list.
  std::span<const Node> Items(std::string_view key) const;

 private:
  int line_;
  std::string_view what_;
  std::vector<std::pair<std::string_view, const Node*>> values_;
};

// Any scalar, as typed.
const std::string& TextOf(const Node& node, std::string_view what);
bool BoolOf(const Node& node, std::string_view what);

}  // namespace levin
