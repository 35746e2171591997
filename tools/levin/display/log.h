// The log: timed lines on standard error. Any thread may write to it, and none waits for its
// reader. Lines are dropped, and counted, while a megabyte of them is unread.
#pragma once

#include <string_view>

namespace levin {

void Log(std::string_view message);
void LogWarning(std::string_view message);

// Writes `text` as it is, in its turn among the lines.
void LogRaw(std::string_view text);

// Waits until all has been written, unless the reader is not keeping up.
void FlushLog();

// Keeps only warnings.
void QuietLog();

}  // namespace levin
