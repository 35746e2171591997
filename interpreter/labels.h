// Programs name fields and constructors, but a function is made for one type. The parser writes a
// stand-in for each such call, and the types of the whole program then settle which is meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "interpreter/function.h"
#include "interpreter/term.h"

namespace levin {

class LabelledCalls {
 public:
  // A stand-in for a call of that family. `labels` has the one name that `get` or `make` takes, or
  // a name for each argument of `record`, or for each after the first of `case` or `fold-tree`.
  Term StandIn(Function::Kind kind, std::vector<std::string> labels, std::vector<Term> arguments);
  // `term`, which must be of that type.
  Term Ascribe(Type type, Term term);

  // Replaces every stand-in. Where the types leave it open, a constructor is sought among the named
  // types in sight and those in `declarations`, and a record has just the fields that are used.
  // Throws InputError.
  Term Settle(Term term, std::optional<Type> expected,
              std::span<const TypeDeclaration> declarations) const;

  struct Call {
    Function::Kind kind;
    std::vector<std::string> labels;
  };

 private:
  std::vector<Call> calls_;
  std::vector<FunctionPtr> ascriptions_;
};

// The label of the only function of a fold over a record.
inline constexpr std::string_view kRecordLabel = "record";

}  // namespace levin
