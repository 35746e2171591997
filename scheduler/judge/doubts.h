#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "interpreter/evaluator.h"
#include "scheduler/judge/judge.h"

namespace levin {

// Where a program may be wrong, and what to ask to find out. One thread at a time.
class Doubts {
 public:
  struct Question {
    std::vector<Datum> inputs;
    // Its index among the unlabelled inputs, unless it is made up.
    std::optional<uint32_t> index;
    // The program, and rivals that each give another output there.
    std::vector<Term> programs;
  };

  // `others` are other programs that fit. The task must outlive this.
  Doubts(const Task& task, Term program, std::span<const Term> others, PriceList prices);
  Doubts(const Doubts&) = delete;
  Doubts& operator=(const Doubts&) = delete;
  ~Doubts() = default;

  // Whether the program fails on `inputs` or breaks a regularity there, a rival disagrees, or an
  // argument that it uses looks like no example's.
  bool Concern(std::span<const Datum> inputs) { return Doubt(inputs) > 0; }
  // The indexes of the unlabelled inputs of which that is so, the most telling first.
  const std::vector<uint32_t>& Doubtful();
  // The input whose answer would settle most. If none is in doubt and `must_ask` is set, the one on
  // which the examples say least.
  std::optional<Question> Ask(bool must_ask);
  // Those for which the choice makes a difference.
  std::vector<LooseNumber> LooseNumbers() const;

 private:
  struct Contender {
    Contender(const search::Judge::Rival& rival, int64_t step_limit)
        : rival(rival), evaluator(rival.program, step_limit) {}

    search::Judge::Rival rival;
    Evaluator evaluator;
  };

  bool IsAnswered(std::span<const Datum> inputs) const;
  double Doubt(std::span<const Datum> inputs);
  // The weight of the rivals with at most that many misses that do not give `output`.
  double Dissent(std::span<const Datum> inputs, Value output, size_t misses);
  Question QuestionOn(std::vector<Datum> inputs, std::optional<uint32_t> index);

  const Task& task_;
  Term program_;
  PriceList prices_;
  search::Judge judge_;
  Evaluator evaluator_;
  // The hashes of the examples' inputs.
  absl::flat_hash_set<uint64_t> answered_;
  std::vector<LooseNumber> numbers_;
  // Those that fit first, and then by weight.
  std::deque<Contender> contenders_;
  std::optional<std::vector<uint32_t>> doubtful_;
};

}  // namespace levin
