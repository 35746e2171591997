// The commands. Each declares its flags, parses them and runs. Results go to standard output, and
// progress to standard error. Each may throw InputError, StateError or EvaluationError.
#pragma once

#include <cstdint>

#include "tools/levin/commands/flags.h"

namespace levin {

enum class ExitStatus : uint8_t { kDone = 0, kNoValue = 1, kBadInput = 2, kBadState = 3 };

ExitStatus RunSolve(Flags& flags);
ExitStatus RunFill(Flags& flags);
ExitStatus RunLearn(Flags& flags);
ExitStatus RunServe(Flags& flags);
ExitStatus RunStatus(Flags& flags);
ExitStatus RunLibrary(Flags& flags);
ExitStatus RunShow(Flags& flags);
ExitStatus RunEval(Flags& flags);
ExitStatus RunExport(Flags& flags);
ExitStatus RunReport(Flags& flags);
ExitStatus RunPin(Flags& flags);
ExitStatus RunUnpin(Flags& flags);
ExitStatus RunRename(Flags& flags);
ExitStatus RunForget(Flags& flags);
ExitStatus RunBuiltins(Flags& flags);
ExitStatus RunCall(Flags& flags);
ExitStatus RunImport(Flags& flags);
ExitStatus RunCompress(Flags& flags);

}  // namespace levin
