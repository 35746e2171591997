// What library entries add to the description of a bank. These prices do not follow the fitted
// weights, so that programs found hours apart can be compared, and no rewrite is undone by the
// next.
#pragma once

#include "scheduler/judge/prices.h"
#include "scheduler/learning/library.h"

namespace levin {

// A call of a learned entry, in a library of that many.
double CallBits(const LibraryEntry& entry, size_t library_size);
double MinedCallBits(const FunctionPtr& function);

// The definition of a mined function.
double DefinitionBits(const FunctionPtr& function, const PriceList& prices);

}  // namespace levin
