#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "scheduler/judge/grounds.h"
#include "scheduler/judge/loose_numbers.h"
#include "scheduler/judge/regularities.h"
#include "scheduler/judge/verdict.h"

namespace levin::search {

// Judges any number of programs for one task, working out only once what they share. The task and
// the prices must outlive it.
class Judge {
 public:
  // A variant of a program that disagrees with it on other inputs.
  struct Rival {
    Term program;
    // How many examples rule it out: none, or very few.
    size_t misses;
    // If the program has 1.
    double weight;
  };
  struct Case {
    Grounds grounds;
    // The heaviest first.
    std::vector<Rival> rivals;
    std::vector<LooseNumber> numbers;
  };

  Judge(const Task& task, const PriceList& prices);

  // The part of a verdict that ranks programs. It has no confidence yet, and so is not trusted.
  Verdict Examine(const Term& program);
  // Completes the verdict that Examine has just given, which must not be a miss, and returns the
  // case against the program. This takes a few times as long.
  Case Weigh(const Term& program, Verdict& verdict);
  // The best of the programs that fit and differ from this exact one at one place, if it is better.
  std::optional<Term> Shorten(const Term& program);

  const Regularities& regularities();
  // For each argument, from the last, whether it looks like no example's.
  uint32_t NovelArguments(std::span<const Datum> inputs);
  // The evaluation steps taken so far.
  uint64_t steps() const { return steps_; }

 private:
  // An input that is no example's, on which programs are compared.
  struct Probe {
    // The next places of a series count as blended.
    enum class Origin : uint8_t { kUnlabelled, kBlended, kSpliced };
    std::vector<Datum> inputs;
    Origin origin;
    // NovelArguments, for an unlabelled one.
    uint32_t novel = 0;
  };
  // What a program does on the examples.
  struct Run {
    std::vector<uint32_t> misses;
    double explained_bits = 0;
    // The credit for outputs that are partly right, and the cost of correcting them.
    double partly_explained_bits = 0;
    double correction_bits = 0;
    // Whether all the misses could be mistakes.
    bool excusable = true;
  };

  Run RunExamples(const Term& program);
  size_t CountMisses(const Term& program, std::span<const uint32_t> excused, size_t most);
  std::span<const Probe> probes();
  // How many regularities it breaks on the probes. Adds its outputs to `behaviour`.
  double Irregularity(const Term& program, uint64_t& behaviour);
  // The fraction of the shortest lengths at which it fails on the first example.
  double Fragility(const Term& program);
  // Those that it does not mention, or that another example's argument serves for just as well.
  size_t CountIgnoredParameters(const Term& program);
  // The call of another task's solution that it rests on, and adds nothing to on the examples.
  std::optional<Term> RepeatedCall(const Term& program);
  double Length(const Term& program, double irregularity);
  // A hash of its outputs on the probes. Where it has none, that of `usual` stands in.
  std::vector<uint64_t> Outputs(const Term& program, std::span<const uint64_t> usual);
  std::vector<Rival> FindRivals(const TypedTerm& program, std::span<const uint32_t> excused,
                                std::span<const uint64_t> outputs,
                                std::span<const LooseNumber> numbers);
  // Whether it fails on a further term of a series that, by their growth, is not too large.
  bool BreaksOff(const Term& program, std::span<const uint64_t> outputs);
  // The odds of a fluke, against those of the mistakes that would excuse its misses.
  double BlameOdds(const Grounds& grounds, size_t misses) const;
  Value Evaluate(Evaluator& evaluator, std::span<const Datum> inputs);

  const Task& task_;
  const PriceList& prices_;
  std::vector<double> evidence_;
  // The greatest input, if the examples have every integer up to it from their least.
  std::optional<int64_t> series_end_;
  int64_t step_limit_;
  // For other inputs and other programs: a few times what the last one examined took.
  int64_t brief_limit_ = 0;
  // Of that one, as far as Examine measures them.
  Grounds grounds_;
  uint64_t steps_ = 0;
  // Made on first use, since a miss needs none.
  std::optional<Regularities> regularities_;
  std::optional<std::vector<Probe>> probes_;
};

// The parameters that `program` uses, as a bit for each, from the last.
uint32_t UsedParameters(const Term& program);

}  // namespace levin::search
