#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "interpreter/machine.h"

namespace levin::search {

// The memory of one table: handed out piece by piece, and freed all at once.
class Storage {
 public:
  // Uninitialised room for `count` objects that need no destructor.
  template <typename T>
  T* Make(size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) == alignof(Value));
    const size_t size =
        count * sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    if (size > left_) Grow(size);
    T* made = reinterpret_cast<T*>(next_);
    next_ += size;
    left_ -= size;
    used_ += size;
    return made;
  }

  // A lasting copy of `value`. The parts of it that are not in `machine`'s arena are shared.
  Value Keep(Value value, const Machine& machine) {
    if (value.is_small()) return value;
    const auto lasts = [&](const Value* cells) { return !machine.Owns(cells); };
    auto* cells = Make<Value>(CellsToCopy(value, lasts));
    return Copy(value, lasts, cells);
  }

  // What Keep would take. A value whose parts share memory may grow far beyond the arena.
  static size_t BytesToKeep(Value value, const Machine& machine) {
    return sizeof(Value) *
           CellsToCopy(value, [&](const Value* cells) { return !machine.Owns(cells); });
  }

  size_t used() const { return used_; }

 private:
  // Most tables stay tiny, so blocks start small.
  void Grow(size_t needed) {
    constexpr size_t kSmallestBlock = size_t{4} << 10;
    constexpr size_t kLargestBlock = size_t{1} << 20;
    left_ = std::max(needed, std::clamp(used_ / 2, kSmallestBlock, kLargestBlock));
    next_ = blocks_.emplace_back(new std::byte[left_]).get();
  }

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would clear the memory first.
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
  size_t used_ = 0;
};

}  // namespace levin::search
