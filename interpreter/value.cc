#include "interpreter/value.h"

#include <algorithm>
#include <bit>

#include "interpreter/hash.h"

namespace levin {
namespace {

// Charges for looking at `items`, and says whether the walk may go on.
bool MayWalk(size_t items, int64_t& fuel) {
  fuel -= 1 + static_cast<int64_t>(items / kItemsPerStep);
  return fuel >= 0;
}

}  // namespace

std::string_view Describe(Failure failure) {
  switch (failure) {
    case Failure::kRequested:
      return "the program called fail";
    case Failure::kOverflow:
      return "integer overflow";
    case Failure::kDivisionByZero:
      return "division by zero";
    case Failure::kEmptyList:
      return "the list is empty";
    case Failure::kOutOfRange:
      return "index out of range";
    case Failure::kBadArgument:
      return "an argument is outside the function's domain";
    case Failure::kOutOfSteps:
      return "out of steps";
    case Failure::kTooDeep:
      return "recursion too deep";
    case Failure::kTooLarge:
      break;
  }
  return "value too large";
}

int Compare(Value a, Value b, int64_t& fuel) {
  if (!a.is_sequence()) {
    return static_cast<int>(a.AsInt() > b.AsInt()) - static_cast<int>(a.AsInt() < b.AsInt());
  }
  const size_t common = std::min(a.size(), b.size());
  if (!MayWalk(common, fuel)) return 0;
  for (size_t i = 0; i < common; ++i) {
    if (a[i].bits() == b[i].bits()) continue;
    if (const int order = Compare(a[i], b[i], fuel); order != 0) return order;
  }
  return static_cast<int>(a.size() > common) - static_cast<int>(b.size() > common);
}

bool EqualContents(Value a, Value b, int64_t& fuel) {
  if (!a.is_sequence()) return a.is_boxed() && a.AsInt() == b.AsInt();
  size_t same = 0;
  while (same < a.size() && fuel >= 0 && Equal(a[same], b[same], fuel)) ++same;
  return MayWalk(same, fuel) && same == a.size();
}

uint64_t Hash(Value value, int64_t& fuel) {
  if (value.failed()) return 0;
  if (value.is_small()) return value.bits();
  if (!value.is_sequence()) return Mix(0, value.AsInt());
  if (!MayWalk(value.size(), fuel)) return 0;
  // One cheap multiplication per item, and a proper mix at the end.
  uint64_t hash = value.size();
  for (const Value item : value) {
    hash = (std::rotl(hash, 23) + (item.is_small() ? item.bits() : Hash(item, fuel))) *
           0xff51afd7ed558ccdULL;
  }
  return Mix(2, hash);
}

size_t Weight(Value value, int64_t& fuel) {
  if (!value.is_sequence() || !MayWalk(value.size(), fuel)) return 1;
  size_t weight = 1;
  for (const Value item : value) weight += item.is_sequence() ? Weight(item, fuel) : 1;
  return weight;
}

}  // namespace levin
