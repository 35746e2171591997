// Which files in a bank are problems, and what their ids are. Paths are relative to the bank.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace levin {

inline constexpr std::array<std::string_view, 5> kProblemExtensions = {".yaml", ".yml", ".json",
                                                                       ".csv", ".tsv"};

// The last part of `path`.
std::string_view BaseName(std::string_view path);

// Where `directory` is "" for the bank itself.
std::string JoinPath(std::string_view directory, std::string_view name);

// Judges by the base name alone.
bool IsProblemFile(std::string_view path);

std::string_view WithoutExtension(std::string_view path);

// Why no problem can have this id, or "" if one can.
std::string_view FaultInId(std::string_view id);

}  // namespace levin
