// Problems that levin sets itself, and so knows the answers to. They are DreamCoder's dreams.
#pragma once

#include <optional>

#include "interpreter/hash.h"
#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin {

struct PracticeProblem {
  Task task;
  Term program;
};

// Draws a program of the type of `model` by the prices of `vocabulary`, and runs it briefly on the
// first inputs of `model`. Gives nothing if it fails, or only gives a constant or an input.
std::optional<PracticeProblem> DrawPracticeProblem(const Task& model, const Vocabulary& vocabulary,
                                                   Random& random);

}  // namespace levin
