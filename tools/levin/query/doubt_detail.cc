#include "tools/levin/query/doubt_detail.h"

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "config/document/json.h"
#include "fmt/core.h"

namespace levin {
namespace {

boost::json::object DescribeQuestion(const Snapshot& snapshot, const ProblemView& view,
                                     const Doubts::Question& question) {
  const Type type = view.task().type;
  boost::json::array answers;
  for (const Term& program : question.programs) {
    Evaluator evaluator(program);
    const Value value = evaluator.Run(question.inputs);
    if (value.failed()) continue;
    answers.push_back({{"program", snapshot.Text(view, program)},
                       {"output", ToJson(value, type.result())},
                       {"example", FormatExample({question.inputs, Datum(value)}, type)}});
  }
  return {{"inputs", InputsToJson(question.inputs, type)},
          {"index", question.index ? boost::json::value(*question.index) : nullptr},
          {"answers", std::move(answers)}};
}

std::string DescribeLooseNumber(const Scope& scope, const LooseNumber& number) {
  const auto write = number.literal.literal_type().scalar().write;
  const std::string value = write(number.literal.literal().value());
  std::string subject = "the number " + value;
  if (number.parent != nullptr) {
    subject = number.parent->builtin_name() == "<"
                  ? "the limit " + value
                  : fmt::format("the {} given to {}", value, scope.NameOf(*number.parent));
  }
  if (number.least && number.most) {
    return fmt::format("{} is somewhere from {} to {}", subject, write(number.least->value()),
                       write(number.most->value()));
  }
  if (number.least) return fmt::format("{} is at least {}", subject, write(number.least->value()));
  if (number.most) return fmt::format("{} is at most {}", subject, write(number.most->value()));
  return subject + " could be any";
}

}  // namespace

std::unique_ptr<Doubts> DoubtsAbout(const Snapshot& snapshot, const ProblemView& view) {
  std::vector<Term> others;
  for (const Candidate& other : std::span(view.best_programs->programs).subspan(1))
    others.push_back(other.program);
  // The stored verdict has settled which examples are wrong.
  Vocabulary vocabulary = snapshot.settings->vocabulary;
  vocabulary.mistake_rate = static_cast<double>(view.best_programs->best()->verdict.misses.size()) /
                            static_cast<double>(view.task().examples.size());
  return std::make_unique<Doubts>(view.task(), *view.program(), others, PriceList(vocabulary));
}

void AddDoubtDetail(const Snapshot& snapshot, const ProblemView& view,
                    boost::json::object& detail) {
  const std::unique_ptr<Doubts> doubts = DoubtsAbout(snapshot, view);
  detail["doubtful"] = boost::json::array(doubts->Doubtful().begin(), doubts->Doubtful().end());
  if (const auto question = doubts->Ask(!view.best_programs->trusted()))
    detail["question"] = DescribeQuestion(snapshot, view, *question);
  boost::json::array& unsettled = detail["unsettled"].emplace_array();
  for (const LooseNumber& number : doubts->LooseNumbers())
    unsettled.emplace_back(DescribeLooseNumber(snapshot.scope(), number));
}

}  // namespace levin
