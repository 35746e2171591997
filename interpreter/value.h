#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace levin {

enum class Failure : uint8_t {
  kRequested,
  kOverflow,
  kDivisionByZero,
  kEmptyList,
  kOutOfRange,
  kBadArgument,
  // The rest are limits of the evaluation rather than facts about the program.
  kOutOfSteps,
  kTooDeep,
  kTooLarge,
};

// A phrase for users, such as "division by zero".
std::string_view Describe(Failure failure);

// The longest list or text.
inline constexpr size_t kMaxLength = 0xffff;
// How many items of data may be read or written for the price of one step.
inline constexpr size_t kItemsPerStep = 4;

// One machine word that views a run-time value, or holds the failure that took its place. It owns
// nothing: the memory belongs to a Machine or a Datum.
//
// Data is uniform, and only its type says what it means. Integers, booleans (0 and 1) and
// characters (code points) are all scalars. Lists, text and tuples are all sequences, which are
// slices of immutable arrays, so that `cdr`, `take` and `drop` allocate nothing.
//
//   low bits  xx1  a scalar in the upper 63 bits
//             000  a sequence: the address of its items, with the length in the top 16 bits
//             010  the address of an integer that needs all 64 bits
//             100  the address of a closure
//             110  a failure
class Value {
 public:
  // Uninitialised, so that arenas need not touch their memory.
  Value() = default;

  static constexpr bool FitsInline(int64_t number) {
    return number >= -(int64_t{1} << 62) && number < (int64_t{1} << 62);
  }
  // Requires FitsInline(number).
  static constexpr Value Small(int64_t number) {
    return Value((static_cast<uint64_t>(number) << 1) | 1);
  }
  static constexpr Value Bool(bool truth) { return Small(truth ? 1 : 0); }
  static constexpr Value Empty() { return Value(0); }
  static constexpr Value Failed(Failure failure) {
    return Value((static_cast<uint64_t>(failure) << 3) | kFailureTag);
  }
  // Requires size <= kMaxLength.
  static Value Sequence(const Value* items, size_t size) {
    return Value(Address(items) | (uint64_t{size} << kSizeShift));
  }
  // `cell` holds the integer's bits as a Raw word.
  static Value Boxed(const Value* cell) { return Value(Address(cell) | kBoxedTag); }
  static Value Closure(const Value* cells) { return Value(Address(cells) | kClosureTag); }
  static constexpr Value Raw(uint64_t bits) { return Value(bits); }

  bool is_small() const { return (bits_ & 1) != 0; }
  bool is_sequence() const { return (bits_ & kTagMask) == 0; }
  bool is_boxed() const { return (bits_ & kTagMask) == kBoxedTag; }
  bool failed() const { return (bits_ & kTagMask) == kFailureTag; }
  // Whether a limit stopped the evaluation, so that the true outcome is unknown.
  bool gave_up() const { return failed() && failure() >= Failure::kOutOfSteps; }

  Failure failure() const { return static_cast<Failure>(bits_ >> 3); }
  int64_t AsInt() const {
    return is_small() ? static_cast<int64_t>(bits_) >> 1 : static_cast<int64_t>(cells()->bits_);
  }
  bool AsBool() const { return bits_ == Bool(true).bits_; }
  char32_t AsChar() const { return static_cast<char32_t>(bits_ >> 1); }

  // For sequences.
  size_t size() const { return bits_ >> kSizeShift; }
  bool empty() const { return size() == 0; }
  const Value* begin() const { return cells(); }
  const Value* end() const { return cells() + size(); }
  Value operator[](size_t index) const { return cells()[index]; }
  std::span<const Value> items() const { return {cells(), size()}; }
  // Requires start + count <= size().
  Value Slice(size_t start, size_t count) const { return Sequence(cells() + start, count); }
  Value From(size_t start) const { return Slice(start, size() - start); }

  uint64_t bits() const { return bits_; }
  // The memory that a sequence, boxed integer or closure points at.
  const Value* cells() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address shares its word with the tag.
    return reinterpret_cast<const Value*>(bits_ & kAddressMask);
  }

 private:
  static constexpr uint64_t kTagMask = 7;
  static constexpr uint64_t kBoxedTag = 2;
  static constexpr uint64_t kClosureTag = 4;
  static constexpr uint64_t kFailureTag = 6;
  static constexpr int kSizeShift = 48;
  static constexpr uint64_t kAddressMask = ((uint64_t{1} << kSizeShift) - 1) & ~kTagMask;

  explicit constexpr Value(uint64_t bits) : bits_(bits) {}
  static uint64_t Address(const Value* cells) { return reinterpret_cast<uintptr_t>(cells); }

  uint64_t bits_;
};

// Copies a sequence's items to `out`, and returns their end there.
inline Value* CopyItems(Value sequence, Value* out) {
  // Most are so short that a call of memcpy would cost more than the copy.
  for (const Value item : sequence) {
    *out++ = item;
    asm("");
  }
  return out;
}

// Sharing lets a value be far larger than its memory, so each walk below takes steps from `fuel`.
// Once that is negative the walk stops, and its result means nothing.

// Orders two values of one type: numbers by size and sequences as in a dictionary.
int Compare(Value a, Value b, int64_t& fuel);

bool EqualContents(Value a, Value b, int64_t& fuel);

inline bool Equal(Value a, Value b, int64_t& fuel) {
  if (a.bits() == b.bits()) return true;
  // Equal values have the same tag and length, and an inline scalar has one form.
  if (((a.bits() ^ b.bits()) & 0xffff'0000'0000'0007) != 0 || a.is_small()) return false;
  return EqualContents(a, b, fuel);
}

// Equal values hash alike in every process. All failures hash alike.
uint64_t Hash(Value value, int64_t& fuel);

// The number of scalars and sequences in the value.
size_t Weight(Value value, int64_t& fuel);

// The words of memory that a copy of `value` needs, apart from those that `keep` says may be
// shared. Copy then makes it there, moving `cells` past what it uses.
template <typename Keep>
size_t CellsToCopy(Value value, const Keep& keep) {
  if (value.is_boxed()) return keep(value.cells()) ? 0 : 1;
  if (!value.is_sequence() || value.empty() || keep(value.cells())) return 0;
  size_t count = value.size();
  for (const Value item : value) count += item.is_small() ? 0 : CellsToCopy(item, keep);
  return count;
}

template <typename Keep>
Value Copy(Value value, const Keep& keep, Value*& cells) {
  if (value.is_boxed() && !keep(value.cells())) {
    *cells = *value.cells();
    return Value::Boxed(cells++);
  }
  if (!value.is_sequence()) return value;
  if (value.empty()) return Value::Empty();
  if (keep(value.cells())) return value;
  Value* items = cells;
  cells += value.size();
  for (size_t i = 0; i < value.size(); ++i) {
    items[i] = value[i].is_small() ? value[i] : Copy(value[i], keep, cells);
  }
  return Value::Sequence(items, value.size());
}

// The same walks for values of known size, such as a Datum's.
inline bool Equal(Value a, Value b) {
  int64_t fuel = INT64_MAX;
  return Equal(a, b, fuel);
}
inline uint64_t Hash(Value value) {
  int64_t fuel = INT64_MAX;
  return Hash(value, fuel);
}
inline size_t Weight(Value value) {
  int64_t fuel = INT64_MAX;
  return Weight(value, fuel);
}

}  // namespace levin
