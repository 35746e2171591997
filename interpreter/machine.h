#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "interpreter/memo.h"
#include "interpreter/value.h"

namespace levin {

// What one thread needs to run code: an arena for new values, and a count of the steps left.
//
// A step is one call, or a few items of data touched. Nothing is freed during an evaluation; the
// caller releases the arena afterwards, which ends the life of every value made in it.
class Machine {
 public:
  // The deepest nesting of calls, counted in term nodes. It keeps well inside a thread's stack.
  static constexpr int kMaxDepth = 16'000;

  // The arena holds `capacity` words. Its pages are not touched until they are used.
  // No one piece of it may be longer than `longest`.
  explicit Machine(size_t capacity, size_t longest = kMaxLength)
      : arena_(new Value[capacity]),
        top_(arena_.get()),
        end_(arena_.get() + capacity),
        longest_(std::min(longest, kMaxLength)) {}

  // Starts an evaluation that may take `steps`.
  void Refuel(int64_t steps) {
    fuel_ = steps;
    limit_ = Failure::kOutOfSteps;
  }
  int64_t& fuel() { return fuel_; }
  // Takes `steps`. False means that the caller must stop and return GiveUp().
  [[nodiscard]] bool Spend(size_t steps) { return (fuel_ -= static_cast<int64_t>(steps)) >= 0; }
  // Charges for a pass over `items`. The next Spend notices if that was too much.
  void Touch(size_t items) { fuel_ -= static_cast<int64_t>(items / kItemsPerStep); }
  Value GiveUp() const { return Value::Failed(limit_); }
  // Whether this evaluation has asked for more than the arena could give.
  bool lacked_room() const { return limit_ == Failure::kTooLarge; }
  size_t capacity() const { return end_ - arena_.get(); }
  // The outcome of an evaluation that returned `value`, which is void if the steps ran out.
  Value Outcome(Value value) const { return fuel_ < 0 ? GiveUp() : value; }

  // Returns uninitialised words, or null if the caller must return GiveUp(). A refusal costs
  // nothing, so asking for a huge value fails at once.
  Value* Allocate(size_t words) {
    if (words > longest_ || words > static_cast<size_t>(end_ - top_)) {
      limit_ = Failure::kTooLarge;
      return nullptr;
    }
    if (static_cast<int64_t>(words / kItemsPerStep) > fuel_) return nullptr;
    Touch(words);
    Value* cells = top_;
    top_ += words;
    return cells;
  }
  Value Int(int64_t number) {
    if (Value::FitsInline(number)) [[likely]] {
      return Value::Small(number);
    }
    Value* cell = Allocate(1);
    if (cell == nullptr) return GiveUp();
    *cell = Value::Raw(static_cast<uint64_t>(number));
    return Value::Boxed(cell);
  }

  // The list of `head` and then `tail`. A long list is copied with room to spare in front, so that
  // building one item by item takes linear time.
  Value Prepend(Value head, Value tail) {
    const size_t size = tail.size() + 1;
    if (!tail.empty() && tail.begin() == front_ && front_ != spare_ && size <= kMaxLength) {
      *--front_ = head;
      return Value::Sequence(front_, size);
    }
    const size_t spare =
        size < kShortList || size > kMaxLength ? 0 : std::min(size, kMaxLength - size);
    Value* cells = Allocate(spare + size);
    if (cells == nullptr) return GiveUp();
    if (spare != 0) {
      spare_ = cells;
      front_ = cells += spare;
    }
    cells[0] = head;
    CopyItems(tail, cells + 1);
    return Value::Sequence(cells, size);
  }

  bool Owns(const Value* cells) const {
    return std::less_equal<>()(arena_.get(), cells) && std::less<>()(cells, end_);
  }
  Value* Mark() const { return top_; }
  // Frees everything allocated since `mark`.
  void Release(Value* mark) {
    top_ = mark;
    spare_ = front_;
  }
  void Reset() { Release(arena_.get()); }

  // Brackets a call of code that is `height` nodes tall. If Enter is false, return GiveUp().
  [[nodiscard]] bool Enter(int height) {
    if (depth_ + height > kMaxDepth) {
      limit_ = Failure::kTooDeep;
      return false;
    }
    if (!Spend(1)) return false;
    depth_ += height;
    return true;
  }
  void Leave(int height) { depth_ -= height; }

  // It lasts from one evaluation to the next.
  Memo& memo() { return memo_; }

 private:
  static constexpr size_t kShortList = 12;

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would touch every page.
  std::unique_ptr<Value[]> arena_;
  Value* top_;
  Value* end_;
  size_t longest_;
  // The free words in front of the list that Prepend made last.
  Value* spare_ = nullptr;
  Value* front_ = nullptr;
  int64_t fuel_ = 0;
  int depth_ = 0;
  Failure limit_ = Failure::kOutOfSteps;
  Memo memo_;
};

}  // namespace levin
