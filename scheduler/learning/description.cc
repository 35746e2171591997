#include "scheduler/learning/description.h"

#include <algorithm>

#include "interpreter/behaviour.h"

namespace levin {
namespace {

// A function that behaves like a built-in is described by saying which. See familiar.h.
constexpr double kFamiliarCallBits = 5;
constexpr double kFamiliarDefinitionBits = 6;

constexpr double kSolutionCallBits = 7;
// A solution that is longer than what it explains may be a fluke, and so is dearer to call.
constexpr double kDoubtRate = 0.2;
constexpr double kMostDoubtBits = 5;

}  // namespace

double CallBits(const LibraryEntry& entry) {
  if (entry.origin == LibraryEntry::Origin::kMined) return MinedCallBits(entry.function);
  return kSolutionCallBits + std::clamp(-entry.margin * kDoubtRate, 0.0, kMostDoubtBits);
}

double MinedCallBits(const FunctionPtr& function) {
  return Resemble(function) ? kFamiliarCallBits : kMinedCallBits;
}

double DefinitionBits(const FunctionPtr& function, const PriceList& prices) {
  const double bits = prices.Bits(function->code());
  return Resemble(function) ? std::min(bits, kFamiliarDefinitionBits) : bits;
}

}  // namespace levin
