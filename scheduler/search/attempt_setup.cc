#include "scheduler/search/attempt_setup.h"

#include <bit>

#include "interpreter/hash.h"
#include "scheduler/search/constants.h"
#include "scheduler/search/idioms.h"
#include "scheduler/search/sample.h"

namespace levin::search {
namespace {

// Counts the doublings of the budget, so that each can make another choice.
uint64_t TurnOf(const Effort& effort) { return std::bit_width(effort.steps); }

Universe UniverseFor(const Task& task, const Vocabulary& vocabulary, const Effort& effort,
                     const std::optional<Sketch>& sketch) {
  Universe universe(task, vocabulary, effort.steps);
  if (sketch) sketch->AddTypes(universe);
  return universe;
}

// The sample, and then rows from all over the column.
std::vector<Value> UnlabelledFrames(const Unlabelled& unlabelled) {
  constexpr size_t kMostRows = 2000;
  std::vector<Value> frames;
  const auto add = [&](size_t row) {
    for (const Datum& input : unlabelled.inputs[row]) frames.push_back(input.value());
  };
  for (const uint32_t row : unlabelled.sample) add(row);
  const size_t rest =
      unlabelled.inputs.size() > unlabelled.sample.size() ? unlabelled.inputs.size() : 0;
  for (size_t row = 0; row < rest; row += 1 + (rest / kMostRows)) add(row);
  return frames;
}

}  // namespace

AttemptSetup::AttemptSetup(const Task& task, const Vocabulary& vocabulary, const Effort& effort)
    : sample_(ChooseSample(task, effort.focus, TurnOf(effort))),
      sketch_(task.sketch ? std::optional(Sketch(task, vocabulary, TurnOf(effort))) : std::nullopt),
      grammar_(UniverseFor(task, vocabulary, effort, sketch_),
               (effort.without & RuleNamed("filter")) == 0 ? WithIdioms(vocabulary) : vocabulary) {
  AddConstants(task, sample_, effort, grammar_);
  if (sketch_) sketch_->AddSignatures(grammar_);
  grammar_.Finish(vocabulary.affinities);
  const Universe& universe = grammar_.universe();
  for (const Type type : task.type.parameters()) context_.variables.push_back(universe.Find(type));
  context_.innermost = context_.variables.size();
  context_.task = &task;
  context_.rows = sample_.size();
  context_.seed = Mix(effort.seed, effort.steps);
  context_.hint_type = universe.Find(task.type.result());
  for (const uint32_t i : sample_) {
    const Example& example = task.examples[i];
    for (const Datum& input : example.inputs) context_.frames.push_back(input.value());
    context_.hints.push_back(example.output.value());
    example_weight_ = std::max(example_weight_, Weight(example));
  }
  context_.unlabelled = UnlabelledFrames(task.unlabelled);
  goal_ = {
      .type = context_.hint_type, .outputs = context_.hints, .rows = FirstRows(sample_.size())};
}

}  // namespace levin::search
