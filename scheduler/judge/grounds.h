#pragma once

#include "scheduler/judge/model.h"

namespace levin {

// The reasons to doubt a program that fits, as measured. None depends on the Calibration.
struct Grounds {
  // Its length, and that of the outputs that it gets right.
  double program_bits = 0;
  double evidence_bits = 0;
  double examples = 1;
  // The items of the lists that it spells out, as a fraction of those of the outputs. Each may only
  // repeat one.
  double tabled = 0;
  // One, and one more for each choice that it makes. Where examples show several cases, more may be
  // hidden.
  double cases = 1;
  // The weight of the programs that disagree with it on other inputs, if it has 1. Each example
  // that one gets wrong quarters its weight, since an answer that rests on few is not secure.
  double rival_weight = 0;
  bool reads_text = false;
  // How much of its word each output keeps, from 0 to 1, where the inputs are single words; but 0
  // if some keep all and some do not.
  double unconditional_edit = 0;
  // How many new patterns the unlabelled texts have for each of the examples', and how many
  // regularities it breaks.
  double surprises = 0;
  // Whether the examples' inputs fill their range, so that any other lies beyond them.
  bool extrapolates = false;
};

// The odds that it fits only by chance.
double FlukeOdds(const Grounds& grounds, const Calibration& calibration = {});

// The odds that it is wrong on some further input, for any reason.
double OddsAgainst(const Grounds& grounds, const Calibration& calibration = {});

}  // namespace levin
