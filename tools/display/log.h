// The log: timed lines on standard error. Any thread may write to it.
#pragma once

#include <string_view>

namespace levin {

void Log(std::string_view message);
void LogWarning(std::string_view message);

// Keeps only warnings.
void QuietLog();

}  // namespace levin
