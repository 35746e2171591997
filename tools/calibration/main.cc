// Fits the Calibration of scheduler/judge/model.h: makes up problems, searches each, and finds the
// weights under which what then becomes of the tests is likeliest. The same arguments give the same
// numbers.

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "boost/pfr/core.hpp"
#include "config/io/text.h"
#include "config/memory.h"
#include "config/settings.h"
#include "fmt/core.h"
#include "scheduler/judge/judge.h"
#include "scheduler/search/attempt.h"
#include "tools/calibration/practice.h"

namespace levin {
namespace {

constexpr uint64_t kFirstPracticeSteps = uint64_t{1} << 14;
constexpr uint64_t kLastPracticeSteps = uint64_t{1} << 23;

// A program that fitted its examples.
struct Observation {
  Grounds grounds;
  bool passed;
};

struct Fitting {
  Term program;
  Verdict verdict;
};

// The exact programs that doubling budgets find before the best is settled, best first.
std::vector<Fitting> SearchPractice(const Task& task, const Vocabulary& vocabulary) {
  const auto shared_task = std::make_shared<const Task>(task);
  const auto shared_vocabulary = std::make_shared<const Vocabulary>(vocabulary);
  const PriceList prices(vocabulary);
  search::Judge judge(task, prices);
  std::vector<Fitting> found;
  Effort effort;
  uint64_t last_steps = kLastPracticeSteps;
  for (effort.steps = kFirstPracticeSteps; effort.steps <= last_steps; effort.steps *= 2) {
    const Findings findings =
        Attempt(shared_task, shared_vocabulary, effort).Run([] { return true; });
    std::ranges::copy(findings.counterexamples, std::back_inserter(effort.focus));
    for (const Term& program : findings.programs) {
      Verdict verdict = judge.Examine(program);
      if (verdict.fit != Verdict::Fit::kExact) continue;
      if (verdict.bits < effort.best_bits) {
        effort.best_bits = verdict.bits;
        last_steps = std::min(kLastPracticeSteps, StepsToSettle(verdict, effort.steps));
      }
      found.push_back({program, std::move(verdict)});
    }
  }
  std::ranges::stable_sort(found, Better, &Fitting::verdict);
  return found;
}

std::vector<Observation> Observe(const PracticeGrammar& grammar, uint64_t problems) {
  const Vocabulary vocabulary = ParseSettings("").vocabulary;
  const PriceList prices(vocabulary);
  std::vector<Observation> observations;
  for (uint64_t seed = 0; seed < problems; ++seed) {
    const std::optional<PracticeProblem> problem = grammar.Draw(seed);
    if (!problem) continue;
    const std::vector<Fitting> found = SearchPractice(problem->task, vocabulary);
    if (found.empty()) continue;
    const Term& best = found.front().program;
    search::Judge judge(problem->task, prices);
    Verdict verdict = judge.Examine(best);
    Grounds grounds = judge.Weigh(best, verdict).grounds;
    // It fails on an unlabelled input, which leaves nothing to weigh.
    if (std::isinf(verdict.odds)) continue;
    std::vector<const Verdict*> others;
    others.reserve(found.size());
    for (const Fitting& other : found) others.push_back(&other.verdict);
    grounds.rival_weight += RivalWeight(verdict, others);
    Evaluator evaluator(best);
    const bool passed = std::ranges::all_of(problem->tests, [&](const Example& test) {
      return Equal(evaluator.Run(test.inputs), test.output.value());
    });
    observations.push_back({grounds, passed});
  }
  return observations;
}

double SurpriseBits(std::span<const Observation> observations, const Calibration& calibration) {
  double bits = 0;
  for (const auto& [grounds, passed] : observations) {
    const double odds = OddsAgainst(grounds, calibration);
    bits += std::log2(1 + (passed ? odds : 1 / odds));
  }
  return bits;
}

// Scales one weight at a time, by ever finer factors, for as long as that helps.
Calibration FitCalibration(std::span<const Observation> observations) {
  constexpr int kRounds = 200;
  constexpr double kLeastGain = 1e-3;
  Calibration calibration;
  boost::pfr::for_each_field(calibration, [](double& weight) { weight = 1; });
  double least = SurpriseBits(observations, calibration);
  for (int round = 0; round < kRounds; ++round) {
    const double factor = 1 + (std::exp2(-round % 8));
    boost::pfr::for_each_field(calibration, [&](double& weight) {
      const double before = weight;
      for (const double tried : {before * factor, before / factor}) {
        const double kept = std::exchange(weight, tried);
        const double bits = SurpriseBits(observations, calibration);
        if (bits > least - kLeastGain) weight = kept;
        if (weight == tried) least = bits;
      }
    });
  }
  return calibration;
}

void PrintReliability(std::span<const Observation> observations, const Calibration& calibration) {
  struct Band {
    double programs = 0;
    double confidence = 0;
    double passed = 0;
  };
  std::array<Band, 6> bands{};
  for (const auto& [grounds, passed] : observations) {
    const double confidence = 1 / (1 + OddsAgainst(grounds, calibration));
    const auto add = [&, passed = passed](Band& band) {
      band = {band.programs + 1, band.confidence + confidence, band.passed + (passed ? 1 : 0)};
    };
    add(bands.at(std::min<size_t>(4, static_cast<size_t>(5 * confidence))));
    if (confidence >= kTrustedConfidence) add(bands.back());
  }
  fmt::print("| Fifth | Programs | Mean confidence | Pass |\n| --- | ---: | ---: | ---: |\n");
  for (size_t i = 0; i < bands.size(); ++i) {
    const auto [programs, confidence, passed] = bands.at(i);
    fmt::print("| {} | {} | {:.2f} | {:.2f} |\n", i < 5 ? std::to_string(i + 1) : "Trusted",
               programs, confidence / programs, passed / programs);
  }
}

}  // namespace
}  // namespace levin

int main(int count, char** words) try {
  const std::span arguments(words, count);
  if (arguments.size() != 3) {
    fmt::print(stderr, "usage: calibrate GRAMMAR PROBLEMS\n");
    return 2;
  }
  const levin::PracticeGrammar grammar(levin::ReadFile(arguments[1], levin::kMaxInputBytes));
  const std::vector observations = levin::Observe(grammar, std::stoull(arguments[2]));
  const levin::Calibration fitted = levin::FitCalibration(observations);
  fmt::print("Calibration, in the order of its fields:");
  boost::pfr::for_each_field(fitted, [](double weight) { fmt::print(" {:.2g}", weight); });
  fmt::print("\n\n");
  levin::PrintReliability(observations, fitted);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "calibrate: {}\n", error.what());
  return 1;
}
