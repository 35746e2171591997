#pragma once

#include "scheduler/search/table.h"

namespace levin::search {

// The context in which the bodies of lambdas with `signature` are told apart, inside `parent`.
//
// Each probe is a row of the parent with made-up arguments: parts of that row's values, or what the
// grammar's functions make of those. Terms that differ only elsewhere get merged, so every attempt
// draws new probes. New values are kept in `storage`.
Context MakeProbes(const Table& parent, const Signature& signature, Storage& storage,
                   StepMeter& meter);

}  // namespace levin::search
