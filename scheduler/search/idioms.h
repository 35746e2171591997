// A rule needs a function to attach to. Where a vocabulary has none but can spell one, as `fold`,
// `if`, `cons` and `nil` spell `filter`, the spelling stands in, at the price of all its parts.
#pragma once

#include "interpreter/term.h"
#include "interpreter/vocabulary.h"

namespace levin::search {

Vocabulary WithIdioms(Vocabulary vocabulary);

// Writes the idioms in `term` out in full.
Term SpellIdioms(const Term& term);

}  // namespace levin::search
