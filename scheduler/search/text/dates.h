#pragma once

#include <string>
#include <vector>

#include "scheduler/search/text/sheet.h"

namespace levin::search {

// The ways to read a date or a time from each input, with the layouts that its whole column has.
Recipes ReadDatetimes(Sheet& sheet);

// The inverse of `format-date`: the formats in which the outputs show a date or a time that was
// read from the inputs, and perhaps moved or rounded.
class DateFormats {
 public:
  explicit DateFormats(Sheet& sheet);

  // Those with which every rest starts.
  Recipes At(Rests rests);

 private:
  struct Moment {
    const Recipe* time;
    // In each of the directives that suit it, with the directive.
    std::vector<std::pair<std::u32string_view, const Recipe*>> fields;
  };

  void Add(const Recipe* time);
  void AddOtherDay(const Recipe* time);
  void AddOtherHour(const Recipe* time);
  void AddCounted();
  void AddRounded(const Recipe* time);
  // Adds the formats that go on from `format`, which has left `rests`.
  void Extend(const Moment& moment, const std::u32string& format, const std::vector<Value>& rests,
              Recipes& found);

  Sheet& sheet_;
  Split& split_;
  std::vector<Moment> moments_;
};

}  // namespace levin::search
