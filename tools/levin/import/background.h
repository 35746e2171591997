// Ground facts as definitions, from which the search composes other relations.
#pragma once

#include <boost/json/object.hpp>
#include <cstdint>
#include <span>

#include "tools/levin/import/prolog_file.h"

namespace levin {

// What the search may use besides the definitions.
enum class Language : uint8_t {
  // Joins, unions and closures. Without negative examples, anything more would find a test that is
  // always true.
  kHornClauses,
  kWithNegation,
  kCore,
};

// The contents of levin.yaml. Requires flat facts whose every column is of one kind.
boost::json::object BackgroundSettings(std::span<const PrologFact> facts, Language language);

}  // namespace levin
