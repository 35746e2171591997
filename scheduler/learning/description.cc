#include "scheduler/learning/description.h"

#include <algorithm>
#include <bit>

#include "interpreter/behaviour.h"

namespace levin {

double CallBits(const LibraryEntry& entry, size_t library_size) {
  if (entry.origin == LibraryEntry::Origin::kMined) return MinedCallBits(entry.function);
  // A solution that is longer than what it explains may be a fluke. Its callers pay the difference.
  const double unpaid = std::clamp<double>(-entry.margin, 0, kMostCallBits) + entry.disputed_bits;
  // The entries share a quarter of the weight. A search is offered only the likeliest, so past some
  // size a library costs no more to choose from.
  return unpaid + std::clamp(static_cast<double>(std::bit_width(4 * library_size)), kLeastCallBits,
                             kMostCallBits);
}

double MinedCallBits(const FunctionPtr& function) {
  return SureRoleOf(function) ? kRoleBits : kLeastCallBits;
}

double DefinitionBits(const FunctionPtr& function, const PriceList& prices) {
  const double bits = prices.Bits(function->code());
  return SureRoleOf(function) ? std::min(bits, kRoleBits) : bits;
}

}  // namespace levin
