#pragma once

#include <string>

#include "compress/library.h"
#include "tools/levin/compress/notation.h"

namespace levin {

// The JSON text of a result, in the shape of Stitch's out.json. Every abstraction has a name.
std::string WriteCompression(const compress::Library& library, Notation& notation,
                             bool for_dreamcoder);

}  // namespace levin
