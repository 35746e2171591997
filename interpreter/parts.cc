#include "interpreter/parts.h"

namespace levin {

Datum Parts::With(std::span<const Datum> parts) const {
  return type_.is_scalar() ? Datum(whole_)
                           : Assemble(type_, {parts.begin(), parts.end()}, variant_);
}

Datum Assemble(Type type, std::vector<Datum> parts, size_t variant) {
  if (type.is_union()) parts.insert(parts.begin(), Datum::Int(static_cast<int64_t>(variant)));
  return Datum::Sequence(parts);
}

}  // namespace levin
