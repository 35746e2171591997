#include "scheduler/judge/doubts.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "interpreter/pattern.h"
#include "scheduler/judge/nearby.h"

namespace levin {
namespace {

// Each is run on every row of a column, so they are few and brief.
constexpr size_t kMostContenders = 6;
constexpr int64_t kDoubtSteps = 1'000'000;
// A query cannot be interrupted, so it stops looking after this many.
constexpr int64_t kStepsToListDoubts = 10 * kDefaultStepLimit;

}  // namespace

Doubts::Doubts(const Task& task, Term program, std::span<const Term> others, PriceList prices)
    : task_(task),
      program_(std::move(program)),
      prices_(std::move(prices)),
      judge_(task, prices_),
      evaluator_(program_, kDoubtSteps) {
  for (const Example& example : task.examples)
    answered_.insert(search::HashOfInputs(example.inputs));
  std::vector<Verdict> verdicts;
  verdicts.reserve(others.size());
  for (const Term& other : others) verdicts.push_back(judge_.Examine(other));
  Verdict verdict = judge_.Examine(program_);
  if (verdict.fit == Verdict::Fit::kMiss) return;
  auto [grounds, rivals, numbers] = judge_.Weigh(program_, verdict);
  numbers_ = std::move(numbers);
  for (size_t i = 0; i < others.size(); ++i) {
    if (verdicts[i].misses == verdict.misses)
      rivals.push_back({others[i], 0, std::exp2(std::min(0.0, verdict.bits - verdicts[i].bits))});
  }
  // One that pays for a broken regularity, or as much, is not worth a person's time.
  std::erase_if(rivals,
                [](const auto& rival) { return rival.weight < std::exp2(-kIrregularityBits / 2); });
  std::ranges::stable_sort(
      rivals, {}, [](const auto& rival) { return std::pair(rival.misses > 0, -rival.weight); });
  for (size_t i = 0; i < std::min(rivals.size(), kMostContenders); ++i)
    contenders_.emplace_back(rivals[i], kDoubtSteps);
}

bool Doubts::IsAnswered(std::span<const Datum> inputs) const {
  return answered_.contains(search::HashOfInputs(inputs));
}

double Doubts::Dissent(std::span<const Datum> inputs, Value output, size_t misses) {
  double weight = 0;
  for (auto& [rival, evaluator] : contenders_) {
    if (rival.misses > misses) break;
    const Value other = evaluator.Run(inputs);
    if (!other.failed() && !Equal(other, output)) weight += rival.weight;
  }
  return weight;
}

double Doubts::Doubt(std::span<const Datum> inputs) {
  const Value output = evaluator_.Run(inputs);
  const bool is_novel = (judge_.NovelArguments(inputs) & search::UsedParameters(program_)) != 0;
  if (output.gave_up()) return is_novel ? 1 : 0;
  if (output.failed()) return 1 + static_cast<double>(contenders_.size());
  // An output may well be odd where its input is, so the two count as one.
  const bool is_odd = is_novel || judge_.regularities().Broken(inputs, output).any();
  return (is_odd ? 1 : 0) + Dissent(inputs, output, 0);
}

const std::vector<uint32_t>& Doubts::Doubtful() {
  if (doubtful_) return *doubtful_;
  const std::vector<std::vector<Datum>>& rows = task_.unlabelled.inputs;
  absl::flat_hash_map<std::string, std::vector<std::pair<double, uint32_t>>> by_pattern;
  int64_t steps = 0;
  for (uint32_t i = 0; i < rows.size() && steps < kStepsToListDoubts; ++i) {
    if (const double doubt = Doubt(rows[i]); doubt > 0 && !IsAnswered(rows[i]))
      by_pattern[PatternOf(rows[i], task_.type)].emplace_back(-doubt, i);
    steps += evaluator_.steps() * static_cast<int64_t>(1 + contenders_.size());
  }
  // The first answer for a pattern is likely to settle all its rows, and leaves little to the next.
  std::vector<std::pair<double, uint32_t>> ranked;
  for (auto& [pattern, group] : by_pattern) {
    std::ranges::sort(group);
    for (size_t i = 1; i < group.size(); ++i) {
      group[0].first += group[i].first;
      group[i].first /= static_cast<double>(rows.size());
    }
    ranked.insert(ranked.end(), group.begin(), group.end());
  }
  std::ranges::sort(ranked);
  doubtful_.emplace();
  for (const auto& [doubt, index] : ranked) doubtful_->push_back(index);
  return *doubtful_;
}

Doubts::Question Doubts::QuestionOn(std::vector<Datum> inputs, std::optional<uint32_t> index) {
  Question question{std::move(inputs), index, {program_}};
  std::vector<uint64_t> outputs = {Hash(evaluator_.Run(question.inputs))};
  for (auto& [rival, evaluator] : contenders_) {
    const Value output = evaluator.Run(question.inputs);
    if (rival.misses > 0 || output.failed() || std::ranges::count(outputs, Hash(output)) != 0)
      continue;
    outputs.push_back(Hash(output));
    question.programs.push_back(rival.program);
  }
  return question;
}

std::optional<Doubts::Question> Doubts::Ask(bool must_ask) {
  const Unlabelled& unlabelled = task_.unlabelled;
  if (!Doubtful().empty()) return QuestionOn(unlabelled.inputs[Doubtful()[0]], Doubtful()[0]);
  if (!unlabelled.inputs.empty()) {
    std::vector<uint32_t> open = unlabelled.sample;
    std::erase_if(open, [&](uint32_t row) { return IsAnswered(unlabelled.inputs[row]); });
    if (!must_ask || open.empty()) return std::nullopt;
    const uint32_t index = std::ranges::max(open, {}, [&](uint32_t row) {
      const Value output = evaluator_.Run(unlabelled.inputs[row]);
      return output.failed() ? 0 : Dissent(unlabelled.inputs[row], output, SIZE_MAX);
    });
    return QuestionOn(unlabelled.inputs[index], index);
  }
  for (const LooseNumber& number : numbers_) {
    if (number.telling_input) return QuestionOn(*number.telling_input, std::nullopt);
  }
  for (const Contender& contender : contenders_) {
    if (contender.rival.misses > 0 && !must_ask) break;
    if (auto inputs = FindDisagreement(task_, program_, contender.rival.program))
      return QuestionOn(*std::move(inputs), std::nullopt);
  }
  if (!must_ask) return std::nullopt;
  for (const auto change : search::kChanges) {
    for (std::vector<Datum>& inputs : search::NearbyInputs(task_, kMostContenders, change)) {
      if (!evaluator_.Run(inputs).failed()) return QuestionOn(std::move(inputs), std::nullopt);
    }
  }
  return std::nullopt;
}

std::vector<LooseNumber> Doubts::LooseNumbers() const {
  std::vector<LooseNumber> numbers = numbers_;
  std::erase_if(numbers, [&](const LooseNumber& number) {
    const auto differs = [&](const Term& extreme) {
      return FindDisagreement(task_, program_, extreme).has_value();
    };
    return !number.telling_input && std::ranges::none_of(number.extremes, differs);
  });
  return numbers;
}

}  // namespace levin
