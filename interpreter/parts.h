// The one way to walk a value by its type.
#pragma once

#include <cstddef>
#include <span>

#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

// A view of what a value is made of: a list's items, or a tuple's fields. A scalar has none.
class Parts {
 public:
  struct Part {
    Value value;
    Type type;
  };
  struct Cursor {
    Part operator*() const { return (*parts)[index]; }
    void operator++() { ++index; }
    friend bool operator==(Cursor, Cursor) = default;

    const Parts* parts;
    size_t index;
  };

  // Requires data of that type.
  Parts(Value value, Type type)
      : whole_(value),
        values_(type.is_scalar() ? Value::Empty() : value),
        types_(type.arguments()) {}

  size_t size() const { return values_.size(); }
  Part operator[](size_t index) const {
    return {values_[index], types_[types_.size() == 1 ? 0 : index]};
  }
  Cursor begin() const { return {this, 0}; }
  Cursor end() const { return {this, size()}; }

  // The value with these parts in place of its own. Only a list may get another number of them.
  Datum With(std::span<const Datum> parts) const {
    return whole_.is_sequence() ? Datum::Sequence(parts) : Datum(whole_);
  }

 private:
  Value whole_;
  Value values_;
  std::span<const Type> types_;
};

}  // namespace levin
