// Readers of documents. All throw LineError.
#pragma once

#include <boost/json/fwd.hpp>
#include <optional>
#include <string_view>

#include "config/document/node.h"

namespace levin {

// Reads a file's bytes as JSON if the name `file` ends in .json, and otherwise as YAML. An empty
// file is a null.
Node ParseDocument(std::string_view bytes, std::string_view file);

// The nodes have no lines.
Node ToNode(const boost::json::value& json);

// The parts of ParseDocument, which take the result of DecodeText.

// Allows comments and trailing commas. Numbers, booleans and nulls are given the kind `unquoted`.
Node ParseJson(std::string_view commented, Node::Kind unquoted = Node::Kind::kLiteral);

Node ParseYaml(std::string_view text);

// Gives what ParseYaml would, many times faster, for the YAML that most files keep to: block
// collections whose scalars and flow collections each fit on a line. Gives nothing for any other.
std::optional<Node> ParseSimpleYaml(std::string_view text);

}  // namespace levin
