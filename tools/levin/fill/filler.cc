#include "tools/levin/fill/filler.h"

#include "tools/levin/query/doubt_detail.h"

namespace levin {

Filler::Filler(const Snapshot& snapshot, const ProblemView& view, const TableColumns& columns,
               const Answers& answers)
    : columns_(columns), answers_(answers) {
  if (view.program() == nullptr) return;
  evaluator_.emplace(*view.program());
  doubts_ = DoubtsAbout(snapshot, view);
}

const std::string* Filler::AnswerFor(const CsvRow& row) const {
  if (answers_.empty()) return nullptr;
  std::vector<std::string> inputs;
  inputs.reserve(columns_.inputs.size());
  for (const size_t column : columns_.inputs) inputs.emplace_back(row[column]);
  const auto answer = answers_.find(inputs);
  return answer == answers_.end() ? nullptr : &answer->second;
}

std::string Filler::ValueOf(const CsvRow& row) {
  const RowPlace place{rows_++, row.line};
  const std::string_view given = columns_.OutputOf(row);
  if (const std::string* answer = given.empty() ? AnswerFor(row) : nullptr) {
    if (!answer->empty()) ++result_.filled;
    return *answer;
  }
  if (!evaluator_) return "";
  const std::vector<Datum> inputs = columns_.InputsOf(row);
  const Value value = evaluator_->Run(inputs);
  std::string text = value.failed() ? "" : ToUtf8(value);
  if (!given.empty()) {
    if (given != text) result_.contradicted.push_back(place);
    return "";
  }
  if (value.failed()) result_.failed.push_back(place);
  if (value.failed() || doubts_->Concern(inputs)) result_.doubtful.push_back(place);
  if (!text.empty()) ++result_.filled;
  return text;
}

}  // namespace levin
