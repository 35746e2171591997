#include "tools/levin/fill/filler.h"

namespace levin {

std::string Filler::ValueOf(const CsvRow& row) {
  const RowPlace place{rows_++, row.line};
  const std::vector<Datum> inputs = columns_.InputsOf(row);
  const Value value = evaluator_.Run(inputs);
  std::string text = value.failed() ? "" : ToUtf8(value);
  if (const std::string_view given = columns_.OutputOf(row); !given.empty()) {
    if (given != text) result_.contradicted.push_back(place);
    return "";
  }
  if (value.failed() || doubts_.Concern(inputs)) result_.doubtful.push_back(place);
  if (value.failed()) {
    result_.failed.push_back(place);
  } else {
    ++result_.filled;
  }
  return text;
}

}  // namespace levin
