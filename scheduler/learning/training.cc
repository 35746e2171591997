#include "scheduler/learning/training.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "scheduler/learning/guide/guide.h"
#include "scheduler/learning/guide/practice.h"

namespace levin {
namespace {

constexpr size_t kGuidedEntries = 192;
constexpr size_t kMostSolutionsTaught = 2048;
constexpr double kUnconvincingWeight = 0.3;
// The library must have this many entries, and half as many again as at the last training.
constexpr size_t kLeastTrainedAt = 8;
// About a third of the practice problems that are drawn are kept.
constexpr size_t kDrawsPerSolution = 12;
constexpr size_t kMostDraws = 1024;
constexpr double kPracticeWeight = 0.4;
constexpr size_t kStepsPerLesson = 12;

bool IsLearnt(const LibraryEntry& entry) {
  return entry.origin != LibraryEntry::Origin::kDefined && !entry.retired &&
         !entry.is_old_version();
}

// Adds a lesson for each of `precedents`, in which the uses of them all are expected already. So
// the guide learns only what sets one task apart, and practice cannot shift the bank's prices.
void AddLessons(const Prior& prior, std::span<const Precedent> precedents,
                std::vector<Features> features, std::vector<Guide::Lesson>& lessons) {
  const UseCounts all = prior.Count(precedents);
  std::vector<float> rates(all.seen.size());
  for (size_t i = 0; i < rates.size(); ++i) rates[i] = static_cast<float>(std::exp2(-all.Shift(i)));
  for (size_t i = 0; i < precedents.size(); ++i) {
    UseCounts uses = prior.Count(precedents.subspan(i, 1));
    std::ranges::transform(uses.expected, rates, uses.expected.begin(), std::multiplies());
    lessons.push_back({std::move(features[i]), std::move(uses)});
  }
}

// Practice problems take their types and inputs from the bank's, solved or not.
bool AddPractice(const Knowledge& knowledge, const Vocabulary& vocabulary, size_t draws,
                 const Checkpoint& checkpoint, std::vector<Guide::Lesson>& lessons) {
  std::vector<const Task*> models;
  for (const auto& [key, known] : knowledge.tasks()) {
    if (known.answers.task() != nullptr && known.present())
      models.push_back(known.answers.task().get());
  }
  Random random(draws);
  std::vector<Precedent> precedents;
  std::vector<Features> features;
  for (size_t draw = 0; draw < draws && !models.empty(); ++draw) {
    if (!checkpoint()) return false;
    const Task& model = *models[random.Below(models.size())];
    if (const auto problem = DrawPracticeProblem(model, vocabulary, random)) {
      precedents.emplace_back(problem->program, model.type, kPracticeWeight);
      features.push_back(FeaturesOf(problem->task));
    }
  }
  AddLessons(Prior(vocabulary), precedents, std::move(features), lessons);
  return true;
}

}  // namespace

Vocabulary GuidedVocabulary(const Knowledge& knowledge) {
  const Library& library = knowledge.library();
  std::vector<std::tuple<size_t, bool, uint64_t>> ranked;
  for (const LibraryEntry& entry : library.entries()) {
    const uint64_t id = entry.function->id();
    if (IsLearnt(entry)) ranked.emplace_back(library.Callers(id).size(), entry.convincing, id);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), kGuidedEntries));
  Vocabulary vocabulary = knowledge.PlainVocabulary();
  for (const auto& [callers, convincing, id] : ranked)
    vocabulary.functions.push_back({library.Find(id)->function, kPriorEntryBits});
  return vocabulary;
}

std::vector<const LibraryEntry*> SampleSolutions(const Library& library, size_t count) {
  std::vector<const LibraryEntry*> solutions;
  for (const LibraryEntry& entry : library.entries()) {
    if (entry.task != 0) solutions.push_back(&entry);
  }
  std::ranges::sort(solutions, {}, [](const LibraryEntry* entry) {
    return std::pair(!entry->convincing, entry->function->id());
  });
  solutions.resize(std::min(solutions.size(), count));
  return solutions;
}

Precedent PrecedentOf(const LibraryEntry& solution) {
  return {solution.function->code(), solution.function->type(),
          solution.convincing ? 1 : kUnconvincingWeight};
}

bool TrainGuide(Knowledge& knowledge, const Checkpoint& checkpoint) {
  const size_t size = std::ranges::count_if(knowledge.library().entries(), [](const auto& entry) {
    return IsLearnt(entry) || entry.task != 0;
  });
  if (size < kLeastTrainedAt || 2 * size < 3 * knowledge.guide().trained_at()) return true;

  const Vocabulary vocabulary = GuidedVocabulary(knowledge);
  const Prior prior(vocabulary);
  std::vector<Precedent> precedents;
  std::vector<Features> features;
  for (const LibraryEntry* solution : SampleSolutions(knowledge.library(), kMostSolutionsTaught)) {
    precedents.push_back(PrecedentOf(*solution));
    features.push_back(solution->features);
  }
  std::vector<Guide::Lesson> lessons;
  AddLessons(prior, precedents, std::move(features), lessons);
  const size_t draws = std::min(precedents.size() * kDrawsPerSolution, kMostDraws);
  if (!AddPractice(knowledge, vocabulary, draws, checkpoint, lessons)) return false;

  std::optional<Guide> guide =
      Guide::Train({prior.symbols().begin(), prior.symbols().end()}, lessons,
                   lessons.size() * kStepsPerLesson, size, checkpoint);
  if (guide) knowledge.SetGuide(std::move(*guide));
  return guide.has_value();
}

}  // namespace levin
