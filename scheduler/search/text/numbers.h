#pragma once

#include <span>
#include <string>
#include <vector>

#include "scheduler/search/text/sheet.h"

namespace levin::search {

// The ways to read a decimal from each input.
Recipes ReadNumbers(Sheet& sheet);

// The inverse of `format-number`: the formats in which the outputs show a number that was read from
// the inputs, and perhaps scaled, rounded or made the end of a range.
class NumberFormats {
 public:
  explicit NumberFormats(Sheet& sheet)
      : sheet_(sheet), split_(sheet.split()), numbers_(ReadNumbers(sheet)) {}

  // Those with which every rest starts.
  Recipes At(Rests rests);

 private:
  // What could be made of `number` to give `shown`, which has one for each of the goal's rows.
  Recipes Scalings(const Recipe* number, std::span<const int64_t> shown);
  const Recipe* Rounding(const Recipe* number, std::span<const int64_t> shown);
  // `number` plus the constant that gives `shown`, or null.
  const Recipe* Shifted(const Recipe* number, std::span<const int64_t> shown);

  Sheet& sheet_;
  Split& split_;
  Recipes numbers_;
  // Those that have explained a numeral. The other end of a range comes from the same one.
  Recipes roundings_;
};

}  // namespace levin::search
