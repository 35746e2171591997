// Readers of documents. All throw LineError.
#pragma once

#include <boost/json/fwd.hpp>
#include <string_view>

#include "config/document/node.h"

namespace levin {

// Reads a file's bytes as JSON if the name `file` ends in .json, and otherwise as YAML. An empty
// file is a null.
Node ParseDocument(std::string_view bytes, std::string_view file);

// The nodes have no lines.
Node ToNode(const boost::json::value& json);

// The parts of ParseDocument, which take the result of DecodeText.

// Allows comments and trailing commas.
Node ParseJson(std::string_view commented);

// Also refuses the slips in yaml_slips.h.
Node ParseYaml(std::string_view text);

}  // namespace levin
