#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "scheduler/search/text/sheet.h"

namespace levin::search {

// The ways to read a decimal from each input, and to make one of those of two inputs.
Recipes ReadNumbers(Sheet& sheet);

// The inverse of `format-number`: the formats in which the outputs show a number that was read from
// the inputs, and perhaps scaled, shifted, rounded or made the end of a range.
class NumberFormats {
 public:
  explicit NumberFormats(Sheet& sheet)
      : sheet_(sheet), split_(sheet.split()), numbers_(ReadNumbers(sheet)) {}

  // Those with which every rest starts.
  Recipes At(Rests rests);

 private:
  // Passes `add` what could be made of `number`, until it takes one of each scale.
  void AddChanged(const Recipe* number, std::span<const int64_t> shown,
                  absl::FunctionRef<bool(const Recipe*)> add);
  // What could be made of `number` to give `shown`, which has one for each of the goal's rows.
  Recipes Scalings(const Recipe* number, std::span<const int64_t> shown);
  const Recipe* Rounding(const Recipe* number, std::span<const int64_t> shown);
  // An integer that the search finds for `shown`, or null.
  const Recipe* Calculation(std::span<const int64_t> shown);
  // `number` plus the constant that gives `shown`, or null.
  const Recipe* Shifted(const Recipe* number, std::span<const int64_t> shown);

  Sheet& sheet_;
  Split& split_;
  Recipes numbers_;
  // Those that have explained a numeral. The other end of a range comes from the same one.
  Recipes roundings_;
};

}  // namespace levin::search
