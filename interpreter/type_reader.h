// The grammar of types. What their names mean is left to declarations.cc.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/type.h"

namespace levin {

// Types as they were written. Variable i stands for names[i], which may turn out to be declared.
struct WrittenTypes {
  // What a name was declared as: constructors, or else an alias of variants[0][0].
  struct Body {
    std::vector<std::string> constructors;
    std::vector<std::vector<Type>> variants;
  };

  // These throw InputError. ReadType adds what follows `where` to `bodies`.
  Type ReadType(std::string_view text);
  void ReadDeclaration(const TypeDeclaration& declaration);

  std::vector<std::string> names;
  std::map<std::string, Body> bodies;
};

}  // namespace levin
