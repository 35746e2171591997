#include "config/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "config/io/text.h"
#include "config/memory.h"

namespace levin {
namespace {

struct Unit {
  // Each between spaces.
  std::string_view spellings;
  double size;
};

constexpr double kSecond = 1000;
constexpr double kDay = 86'400 * kSecond;
constexpr std::array kTimeUnits = {
    Unit{" ms ", 1},
    Unit{"  s sec secs second seconds ", kSecond},
    Unit{" m min mins minute minutes ", 60 * kSecond},
    Unit{" h hr hrs hour hours ", 3600 * kSecond},
    Unit{" d day days ", kDay},
};
constexpr std::array kMemoryUnits = {
    Unit{"  b ", 1},
    Unit{" k kb ki kib ", 0x1p10},
    Unit{" m mb mi mib ", 0x1p20},
    Unit{" g gb gi gib ", 0x1p30},
    Unit{" t tb ti tib ", 0x1p40},
};

// Removes and returns the longest start of `text` that is made of `characters`.
std::string_view TakeRun(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

// Adds up numbers that each have a unit, as in "1h 30m". A lone number may go without.
std::optional<double> SumOfUnits(std::string_view typed, std::span<const Unit> units) {
  const std::string lower = LowerCase(typed);
  std::string_view text = lower;
  double sum = 0;
  do {
    const std::string_view digits = TakeRun(text, "0123456789.");
    TakeRun(text, " ");
    const std::string_view word = TakeRun(text, "abcdefghijklmnopqrstuvwxyz");
    TakeRun(text, " ");
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    const auto unit = std::ranges::find_if(units, [&](const Unit& candidate) {
      return candidate.spellings.find(fmt::format(" {} ", word)) != std::string_view::npos;
    });
    if (error != std::errc() || end != digits.end() || unit == units.end()) return std::nullopt;
    if (word.empty() && digits.size() != lower.size()) return std::nullopt;
    sum += number * unit->size;
  } while (!text.empty());
  return sum;
}

[[noreturn]] void RefuseQuantity(std::string_view name, std::string_view text,
                                 std::string_view wanted) {
  throw InputError(fmt::format("`{}` must be {}, not {}", name, wanted, Excerpt(text)));
}

int ParseCount(std::string_view name, std::string_view text, int most) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 1 || count > most) {
    RefuseQuantity(name, text, fmt::format("a whole number from 1 to {}", most));
  }
  return count;
}

}  // namespace

std::chrono::milliseconds ParseDuration(std::string_view name, std::string_view text) {
  const double length = SumOfUnits(text, kTimeUnits).value_or(0);
  if (length < 1 || length > 365 * kDay) {
    RefuseQuantity(name, text, "a time from 1ms to 365d, such as 1.5s, 10m or 8h");
  }
  return std::chrono::milliseconds(std::llround(length));
}

uint64_t ParseMemory(std::string_view name, std::string_view text) {
  const double bytes = SumOfUnits(text, kMemoryUnits).value_or(0);
  if (bytes < kLeastMemory || bytes > 16 * 0x1p40) {
    RefuseQuantity(name, text, "a size from 64M to 16T, such as 512M or 2G");
  }
  return static_cast<uint64_t>(bytes);
}

int ParseThreads(std::string_view name, std::string_view text) {
  return ParseCount(name, text, 1024);
}

int ParseSweeps(std::string_view name, std::string_view text) {
  return ParseCount(name, text, 100'000);
}

}  // namespace levin
