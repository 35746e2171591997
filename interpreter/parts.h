// The one way to walk a value by its type.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "interpreter/datum.h"
#include "interpreter/type.h"

namespace levin {

// A view of what a value is made of: a list's items, what an optional holds, or the fields of a
// tuple, a record or a constructor. A scalar has none.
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
        type_(type),
        values_(type.is_scalar() ? Value::Empty() : value.From(type.is_union() ? 1 : 0)),
        variant_(type.is_union() ? value[0].AsInt() : 0),
        types_(type.fields(variant_)) {}

  // The number of a union's constructor, and otherwise 0.
  size_t variant() const { return variant_; }

  size_t size() const { return values_.size(); }
  Part operator[](size_t index) const {
    return {values_[index], types_[types_.size() == 1 ? 0 : index]};
  }
  Cursor begin() const { return {this, 0}; }
  Cursor end() const { return {this, size()}; }

  // The value with these parts in place of its own. Only a list may get another number of them.
  Datum With(std::span<const Datum> parts) const;

 private:
  Value whole_;
  Type type_;
  Value values_;
  size_t variant_;
  std::span<const Type> types_;
};

// The value of any type but a scalar that has those parts. Throws InputError past kMaxLength.
Datum Assemble(Type type, std::vector<Datum> parts, size_t variant = 0);

}  // namespace levin
