// Reads the numbers that limit a run, from a flag or from the settings. Each parser throws
// InputError, calling the value `name`, if `text` is malformed, zero, negative or absurd.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace levin {

// "250ms", "1.5s", "10m", "1h30m" or "2d". A bare number is seconds.
std::chrono::milliseconds ParseDuration(std::string_view name, std::string_view text);

// Bytes, from "256M", "2G" or "1.5GiB". Every unit is a power of 1024.
uint64_t ParseMemory(std::string_view name, std::string_view text);

int ParseThreads(std::string_view name, std::string_view text);
int ParseSweeps(std::string_view name, std::string_view text);

}  // namespace levin
