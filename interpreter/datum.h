#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/value.h"

namespace levin {

// An immutable data value that owns its memory. Copies share it, and any thread may read it.
class Datum {
 public:
  // The empty list.
  Datum() = default;
  // A deep copy. Requires data: no closure and no failure.
  explicit Datum(Value value);

  static Datum Int(int64_t number);
  static Datum Bool(bool truth) { return Datum(Value::Bool(truth)); }
  static Datum Char(char32_t code_point) { return Datum(Value::Small(code_point)); }
  // A list or tuple. Throws InputError past kMaxLength.
  static Datum Sequence(std::span<const Datum> items);
  // Throws InputError past kMaxLength, or if `utf8` is not UTF-8.
  static Datum Text(std::string_view utf8);

  // Valid while any copy of this Datum lives.
  Value value() const { return value_; }

  friend bool operator==(const Datum& a, const Datum& b) { return Equal(a.value_, b.value_); }

 private:
  Value value_ = Value::Empty();
  // One allocation holds the cells and their count of owners.
  std::shared_ptr<const Value[]> cells_;  // NOLINT(modernize-avoid-c-arrays)
};

// Views of `data`, valid while it lives.
std::vector<Value> ValuesOf(std::span<const Datum> data);

// The UTF-8 form of a `str`, or of a single `char`.
std::string ToUtf8(Value text);

}  // namespace levin
