#pragma once

#include <optional>
#include <string>

#include "interpreter/task.h"
#include "interpreter/vocabulary.h"

namespace levin {

// A reason why no exact program can exist, such as "no primitive returns str", if one can be known.
std::optional<std::string> FindObstacle(const Task& task, const Vocabulary& vocabulary);

}  // namespace levin
