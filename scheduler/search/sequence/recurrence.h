#pragma once

#include <optional>

#include "scheduler/search/sequence.h"
#include "scheduler/search/step_meter.h"

namespace levin::search {

// The program for the linear recurrence that explains most of the sequence, if any says more than
// it takes to state. Coefficients may be polynomials in the place, and so may a term that is added.
// The simplest shapes are tried first, until the steps run out.
std::optional<Term> FindRecurrence(const Sequence& sequence, StepMeter& meter);

}  // namespace levin::search
