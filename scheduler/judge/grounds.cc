#include "scheduler/judge/grounds.h"

#include <algorithm>
#include <cmath>

namespace levin {

// A power, where counting programs would give an exponential: functions that agree for a long time
// and then part are far more common than chance would make them.
double FlukeOdds(const Grounds& grounds, const Calibration& calibration) {
  const double predicted = 1 - grounds.tabled;
  const double unexplained =
      grounds.program_bits / std::max(grounds.evidence_bits * predicted * predicted, 1.0);
  return calibration.fluke * grounds.cases * grounds.cases *
         std::pow(unexplained, calibration.fluke_power);
}

double OddsAgainst(const Grounds& grounds, const Calibration& calibration) {
  const double hidden =
      (grounds.cases *
       (grounds.reads_text ? calibration.unseen_text_case : calibration.unseen_case)) +
      (calibration.unseen_condition * grounds.unconditional_edit * grounds.unconditional_edit);
  const double parting =
      grounds.extrapolates ? kPartingBits / std::max(grounds.evidence_bits, 1.0) : 0;
  return FlukeOdds(grounds, calibration) + parting + (calibration.rival * grounds.rival_weight) +
         (hidden / grounds.examples) + (calibration.novelty * grounds.surprises);
}

}  // namespace levin
