#include "scheduler/learning/disputes.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interpreter/evaluator.h"
#include "scheduler/judge/evidence.h"

namespace levin {
namespace {

// A task with more examples is seldom fitted by mistake.
constexpr size_t kMostWitnessExamples = 6;
constexpr size_t kMostWitnesses = 512;
// An output this hard to guess is not matched by chance.
constexpr double kTellingBits = 16;
// Even the right program nearly solves a variant or two of its problem.
constexpr int kExcusedDisputes = 2;
constexpr int64_t kWitnessSteps = 20'000;

// A task, and those of its examples that tell.
struct Witness {
  const Task* task;
  std::vector<const Example*> telling;
};

std::vector<Witness> WitnessesOf(const Knowledge& knowledge, Type type) {
  std::vector<Witness> witnesses;
  for (const auto& [key, known] : knowledge.tasks()) {
    const Task* task = known.answers.task().get();
    if (task == nullptr || task->type != type || task->sketch || !known.present() ||
        task->examples.size() < 2 || task->examples.size() > kMostWitnessExamples)
      continue;
    Witness& witness = witnesses.emplace_back(Witness{task, {}});
    for (const Example& example : task->examples) {
      if (search::OutputBits(example.output.value(), type.result(), ValuesOf(example.inputs)) >=
          kTellingBits)
        witness.telling.push_back(&example);
    }
    if (witnesses.size() == kMostWitnesses) break;
  }
  return witnesses;
}

// Of the witnesses that have to do with `function`, the fraction that it gets partly wrong.
double DisputedFraction(const FunctionPtr& function, std::span<const Witness> witnesses) {
  Evaluator evaluator(Term::Reference(function), kWitnessSteps);
  const auto is_right = [&](const Example& example) {
    return Equal(evaluator.Run(example.inputs), example.output.value());
  };
  int concerned = 0;
  int disputes = 0;
  for (const auto& [task, telling] : witnesses) {
    if (std::ranges::none_of(telling, [&](const Example* one) { return is_right(*one); })) continue;
    ++concerned;
    if (!std::ranges::all_of(task->examples, is_right)) ++disputes;
  }
  return disputes > kExcusedDisputes ? static_cast<double>(disputes - kExcusedDisputes) / concerned
                                     : 0;
}

}  // namespace

void NoteDisputes(Knowledge& knowledge, std::span<const TaskKey> recent) {
  absl::flat_hash_map<Type, std::vector<Witness>> witnesses;
  for (const TaskKey key : recent) {
    const KnownTask& known = knowledge.tasks().at(key);
    const Task* task = known.answers.task().get();
    if (task == nullptr || task->sketch || !knowledge.OwnsEntry(key)) continue;
    const auto [place, is_new] = witnesses.try_emplace(task->type);
    if (is_new) place->second = WitnessesOf(knowledge, task->type);
    LibraryEntry& entry = knowledge.library().Edit(known.entry);
    entry.disputed_bits = static_cast<int32_t>(DisputedFraction(entry.function, place->second) *
                                               knowledge.prices()->Bits(entry.function->code()));
  }
  knowledge.Reprice();
}

}  // namespace levin
