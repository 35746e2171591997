#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/judge/verdict.h"
#include "scheduler/judge/words.h"

namespace levin::search {

// Judges any number of programs for one task, working out only once what they share.
class Judge {
 public:
  struct Report {
    Verdict verdict;
    // The same for programs that agree on the examples and on inputs near them.
    uint64_t behaviour = 0;
    uint64_t steps = 0;
  };

  explicit Judge(const Task& task);

  Report Examine(const Term& program, const PriceList& prices);

 private:
  // The price of doubting an example, on which a program has `given` another output.
  double ExceptionBits(uint32_t example, Value given, const PriceList& prices) const;

  // Adds to `report` what the program does on made-up inputs. Returns whether it cuts words.
  bool TryOtherInputs(const Term& program, Report& report);

  // Whether the examples would notice if a number that the program compares with were one off.
  bool LimitsAreSettled(const Term& program, Report& report) const;

  const Task& task_;
  std::vector<double> evidence_;
  // Made on first use, since a miss needs none.
  std::vector<std::vector<Datum>> nearby_;
  std::optional<WordCheck> words_;
  int64_t step_limit_;
};

}  // namespace levin::search
