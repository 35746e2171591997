#include "tools/levin/export/prolog/unicode.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unictype.h>

#include <array>

#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"

namespace levin::exports::prolog {
namespace {

using Entries = std::vector<std::string>;

constexpr char32_t kCapitalSigma = U'Σ';
constexpr char32_t kFinalSigma = U'ς';

// Runs a built-in on characters and short texts.
class Probe {
 public:
  explicit Probe(std::string_view builtin) : evaluator_(Term::Reference(FindBuiltin(builtin))) {}

  bool Holds(char32_t c) { return evaluator_.Run(std::array{Value::Small(c)}).AsBool(); }

  std::vector<uint32_t> Changed(std::initializer_list<char32_t> text) {
    std::vector<Value> items;
    for (const char32_t c : text) items.push_back(Value::Small(c));
    std::vector<uint32_t> changed;
    for (const Value c : evaluator_.Run(std::array{Value::Sequence(items.data(), items.size())})) {
      changed.push_back(c.AsChar());
    }
    return changed;
  }

 private:
  Evaluator evaluator_;
};

// The others have no class and no case.
std::vector<uint32_t> AssignedCharacters() {
  constexpr uint32_t kOthers = UC_CATEGORY_MASK_Cn | UC_CATEGORY_MASK_Co | UC_CATEGORY_MASK_Cs;
  std::vector<uint32_t> characters;
  for (uint32_t c = 0; c <= 0x10ffff; ++c) {
    if (!uc_is_general_category_withtable(c, kOthers)) characters.push_back(c);
  }
  return characters;
}

// First-Last for each run of characters for which `holds` does.
Entries Ranges(absl::FunctionRef<bool(char32_t)> holds) {
  std::vector<std::pair<uint32_t, uint32_t>> ranges;
  for (const uint32_t c : AssignedCharacters()) {
    if (!holds(c)) continue;
    if (ranges.empty() || ranges.back().second + 1 != c) ranges.emplace_back(c, c);
    ranges.back().second = c;
  }
  Entries entries;
  for (const auto& [first, last] : ranges) entries.push_back(fmt::format("{}-{}", first, last));
  return entries;
}

Entries Class(std::string_view builtin) {
  Probe probe(builtin);
  return Ranges([&](char32_t c) { return probe.Holds(c); });
}

Entries Blanks(std::string_view builtin) {
  Probe trim(builtin);
  return Ranges([&](char32_t c) { return trim.Changed({c}).empty(); });
}

// A sigma is final after a cased character, whatever case-ignorable ones lie between.
Entries Cased(std::string_view builtin) {
  Probe lower(builtin);
  return Ranges(
      [&](char32_t c) { return lower.Changed({c, kCapitalSigma}).back() == kFinalSigma; });
}

Entries CaseIgnorable(std::string_view builtin) {
  Probe lower(builtin);
  return Ranges([&](char32_t c) {
    return lower.Changed({'A', c, kCapitalSigma}).back() == kFinalSigma &&
           lower.Changed({c, kCapitalSigma}).back() != kFinalSigma;
  });
}

// shift(First, Last, Step, By): every Step-th character from First to Last changes by as much.
Entries Shifts(std::string_view builtin) {
  struct Shift {
    uint32_t first;
    uint32_t last;
    uint32_t step;
    int64_t by;
  };
  Probe probe(builtin);
  std::vector<Shift> shifts;
  for (const uint32_t c : AssignedCharacters()) {
    const std::vector<uint32_t> changed = probe.Changed({c});
    if (changed.size() != 1 || changed[0] == c) continue;
    const int64_t by = int64_t{changed[0]} - c;
    Shift* run = shifts.empty() || shifts.back().by != by ? nullptr : &shifts.back();
    if (run != nullptr && (run->first == run->last || run->step == c - run->last)) {
      run->step = c - run->last;
      run->last = c;
    } else {
      shifts.push_back({c, c, 1, by});
    }
  }
  Entries entries;
  for (const auto& [first, last, step, by] : shifts) {
    entries.push_back(fmt::format("shift({}, {}, {}, {})", first, last, step, by));
  }
  return entries;
}

// Code-Codes for each character that becomes several.
Entries Expansions(std::string_view builtin) {
  Probe probe(builtin);
  Entries entries;
  for (const uint32_t c : AssignedCharacters()) {
    const std::vector<uint32_t> changed = probe.Changed({c});
    if (changed.size() != 1) entries.push_back(fmt::format("{}-[{}]", c, fmt::join(changed, ", ")));
  }
  return entries;
}

struct RangeTable {
  std::string_view name;
  Entries (*make)(std::string_view builtin);
  std::string_view builtin;
};

constexpr auto kTables = std::to_array<RangeTable>({
    {"blank_ranges", Blanks, "trim"},
    {"digit_ranges", Class, "digit?"},
    {"letter_ranges", Class, "letter?"},
    {"capital_ranges", Class, "upper?"},
    {"cased_ranges", Cased, "lower"},
    {"case_ignorable_ranges", CaseIgnorable, "lower"},
    {"upper_shifts", Shifts, "upper"},
    {"upper_expansions", Expansions, "upper"},
    {"lower_shifts", Shifts, "lower"},
    {"lower_expansions", Expansions, "lower"},
});

std::string Fact(std::string_view name, const Entries& entries) {
  constexpr size_t kWidth = 96;
  std::string fact = fmt::format("{}([", name);
  size_t column = kWidth;
  for (const std::string& entry : entries) {
    if (column + entry.size() > kWidth) {
      fact += "\n   ";
      column = 3;
    }
    fact += fmt::format(" {}{}", entry, &entry == &entries.back() ? "" : ",");
    column += entry.size() + 2;
  }
  return fact + "\n]).";
}

}  // namespace

std::vector<std::string> UnicodeTables(const Prelude& prelude) {
  std::vector<std::string> facts;
  for (const RangeTable& table : kTables) {
    if (prelude.Mentions(table.name)) facts.push_back(Fact(table.name, table.make(table.builtin)));
  }
  return facts;
}

}  // namespace levin::exports::prolog
