#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace levin {

inline constexpr size_t kMaxNesting = 64;
inline constexpr size_t kMaxNodes = 1'000'000;

// A YAML or JSON document. Scalars are kept as typed, since only their place says what they mean.
struct Node {
  enum class Kind : uint8_t {
    kPlain,    // YAML without quotes: a number, a boolean, a null or text.
    kQuoted,   // Text.
    kLiteral,  // A JSON number, boolean or null, which is never text.
    kSequence,
    kMapping,
  };

  bool is_scalar() const { return kind < Kind::kSequence; }
  bool is_sequence() const { return kind == Kind::kSequence; }
  bool is_null() const;

  friend bool operator==(const Node&, const Node&) = default;

  Kind kind = Kind::kPlain;
  // Whether a plain scalar stands between YAML's brackets or braces, where a comma would end it.
  bool bracketed = false;
  int line = 0;
  // NOLINTBEGIN(readability-redundant-member-init): lets callers name only the other fields.
  std::string text = {};
  // A mapping's keys and values alternate.
  std::vector<Node> items = {};
  // NOLINTEND(readability-redundant-member-init)
};

// For messages: a scalar as it was typed, or "a list of 3".
std::string Describe(const Node& node);

// Assembles a document from a parser's events. Throws LineError past the limits above.
class NodeBuilder {
 public:
  explicit NodeBuilder(size_t max_nodes = kMaxNodes) : max_nodes_(max_nodes) {}

  void AddScalar(Node::Kind kind, std::string_view text, int line);
  void AddCopy(const Node& node, int line);
  void Open(Node::Kind kind, int line);
  void Close();

  // The node that was finished last. After the last event, that is the document.
  Node& last() { return pending_.back(); }

 private:
  size_t max_nodes_;
  // The collections that are open, each followed by its finished items.
  std::vector<Node> pending_;
  std::vector<size_t> open_;
  size_t size_ = 0;
};

// The value under `key`: a null if the mapping lacks the key, or has nothing after it.
const Node& FieldOf(const Node& mapping, std::string_view key);

// The keys of a mapping, which must be scalars and differ. Throws LineError.
std::vector<std::string_view> KeysOf(const Node& mapping);

}  // namespace levin
