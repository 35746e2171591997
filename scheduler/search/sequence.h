// A sequence is a task from consecutive integers to integers. This reads one, and writes the
// formulas that give its terms.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin::search {

// How many first terms of a sequence a joint search may list as exceptions.
inline constexpr size_t kMostExceptions = 2;

struct Sequence {
  // The input of terms[0].
  int64_t start = 0;
  std::vector<int64_t> terms;
};

// The run of examples from the task's least input up, if it is long enough to show a pattern.
std::optional<Sequence> SequenceOf(const Task& task);

// The bits that are left to explain, once a straight line is taken out.
int Roughness(std::span<const int64_t> terms);

// Whether a vocabulary has what formulas are made of.
bool CanWriteFormulas(const Vocabulary& vocabulary);

// Writes the term at place i of a sequence, where places count from 0.
class Formula {
 public:
  // A formula that `looks_back` may use the earlier terms.
  Formula(const Sequence& sequence, bool looks_back)
      : sequence_(sequence), looks_back_(looks_back) {}

  // i + offset.
  Term Place(int64_t offset = 0) const;
  // The term at an earlier place. Requires `looks_back`.
  static Term Earlier(Term place);
  // The program that lists the first `given` terms, and works out the rest by `term`.
  Term Program(Term term, size_t given) const;

 private:
  const Sequence& sequence_;
  bool looks_back_;
};

// The call of a built-in.
Term CallOf(std::string_view builtin, std::vector<Term> arguments);

// Sums are written as a person would: with no factor of 1, and subtracting what is negative.
struct Addend {
  int64_t factor;
  // Nothing for a constant.
  std::optional<Term> term;
};
Term SumOf(std::span<const Addend> addends);
Term Plus(Term term, int64_t offset);
// `dividend` over a positive number.
Term Over(Term dividend, int64_t divisor);

}  // namespace levin::search
