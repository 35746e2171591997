#include "scheduler/learning/description.h"

#include <algorithm>
#include <bit>

#include "interpreter/behaviour.h"

namespace levin {
namespace {

// A function that behaves like a built-in is described by saying which. See generalisation.h.
constexpr double kRoleCallBits = 5;
constexpr double kRoleDefinitionBits = 6;

// A call of a solution says that one comes, and which. A search is offered only the likeliest
// entries, so past some size a library costs no more to choose from.
constexpr double kOpeningCallBits = 2;
constexpr double kLeastSolutionCallBits = 7;
constexpr double kMostSolutionCallBits = 10;
constexpr double kMostFlukeBits = 12;
constexpr double kMostRepeatBits = 8;

}  // namespace

double CallBits(const LibraryEntry& entry, size_t library_size) {
  if (entry.origin == LibraryEntry::Origin::kMined) return MinedCallBits(entry.function);
  // A solution that is longer than what it explains may be a fluke. Its callers pay the difference.
  const double unpaid = std::clamp<double>(-entry.margin, 0, kMostFlukeBits);
  return unpaid + std::clamp(kOpeningCallBits + std::bit_width(library_size),
                             kLeastSolutionCallBits, kMostSolutionCallBits);
}

double RepeatBits(const FunctionPtr& solution, const PriceList& prices) {
  const double saving = prices.Bits(solution->code()) - prices.Bits(Term::Reference(solution));
  return std::clamp(saving, 0.0, kMostRepeatBits);
}

double MinedCallBits(const FunctionPtr& function) {
  return SureRoleOf(function) ? kRoleCallBits : kMinedCallBits;
}

double DefinitionBits(const FunctionPtr& function, const PriceList& prices) {
  const double bits = prices.Bits(function->code());
  return SureRoleOf(function) ? std::min(bits, kRoleDefinitionBits) : bits;
}

}  // namespace levin
