#pragma once

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "interpreter/term.h"

namespace levin::exports::python {

// levin evaluates arguments from the left, and Python's idioms may not: (nth i xs) is xs[i]. That
// shows only where one argument fails and a later one never ends, so that Python would hang where
// it should raise. This finds such places and names the earlier argument first.
class Ordering {
 public:
  // A term that behaves the same, whatever the order in which the translation takes arguments.
  Term Secure(const Term& term);

  // Whether evaluating `term`, or calling it, might never end. Errs on the side of true.
  bool MayNotEnd(const Term& term);

 private:
  Term SecureCall(const Term& call);
  bool NodeMayNotEnd(const Term& node);

  // By Function::id().
  absl::flat_hash_map<uint64_t, bool> may_not_end_;
};

}  // namespace levin::exports::python
