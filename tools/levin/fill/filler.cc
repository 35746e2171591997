#include "tools/levin/fill/filler.h"

#include <utility>

#include "tools/levin/query/doubt_detail.h"

namespace levin {

Filler::Filler(const Snapshot& snapshot, const ProblemView& view, const TableColumns& columns,
               std::span<const Example> answers)
    : columns_(columns) {
  for (const Example& answer : answers) {
    std::string key;
    for (const Datum& input : answer.inputs) key.append(ToUtf8(input.value())).push_back('\0');
    known_[key].text = ToUtf8(answer.output.value());
  }
  if (view.program() == nullptr) return;
  evaluator_.emplace(*view.program());
  doubts_ = DoubtsAbout(snapshot, view);
}

Filler::Output Filler::OutputOf(const CsvRow& row) {
  constexpr size_t kMostKnownBytes = size_t{8} << 20;
  std::string key;
  for (const size_t column : columns_.inputs) key.append(row[column]).push_back('\0');
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  if (!evaluator_) return {};
  const std::vector<Datum> inputs = columns_.InputsOf(row);
  const Value value = evaluator_->Run(inputs);
  Output output{value.failed() ? "" : ToUtf8(value), value.failed(),
                value.failed() || doubts_->Concern(inputs)};
  if (known_bytes_ < kMostKnownBytes) {
    known_bytes_ += sizeof(decltype(known_)::value_type) + key.size() + output.text.size();
    known_.emplace(std::move(key), output);
  }
  return output;
}

std::string Filler::ValueOf(const CsvRow& row) {
  const RowPlace place{rows_++, row.line};
  Output output = OutputOf(row);
  if (const std::string_view given = columns_.OutputOf(row); !given.empty()) {
    if (given != output.text) result_.contradicted.push_back(place);
    return "";
  }
  if (output.failed) result_.failed.push_back(place);
  if (output.doubtful) result_.doubtful.push_back(place);
  if (!output.text.empty()) ++result_.filled;
  return std::move(output.text);
}

}  // namespace levin
