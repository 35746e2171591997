#include "interpreter/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 32
#include <pcre2.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace levin {
namespace {

PCRE2_SPTR Units(std::u32string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? U"" : text.data());
}

struct MatchAccount {
  Machine* machine;
  int64_t place = 0;
};

// Called before each item of the pattern, so that backtracking is paid for and can be stopped.
int ChargeItem(pcre2_callout_block* block, void* data) {
  auto& account = *static_cast<MatchAccount*>(data);
  const auto place = static_cast<int64_t>(block->current_position);
  const auto moved = static_cast<size_t>(std::abs(place - std::exchange(account.place, place)));
  return account.machine->Spend(1 + (moved / kItemsPerStep)) ? 0 : PCRE2_ERROR_CALLOUT;
}

// What a thread needs to match any pattern.
struct Matcher {
  static constexpr uint32_t kMostGroups = 32;
  static constexpr uint32_t kMostKibibytes = 16 << 10;

  Matcher() { pcre2_set_heap_limit(context, kMostKibibytes); }
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher() {
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
  }

  pcre2_match_data* data = pcre2_match_data_create(kMostGroups + 1, nullptr);
  pcre2_match_context* context = pcre2_match_context_create(nullptr);
};

}  // namespace

std::u32string ToUtf32(Value text) {
  std::u32string characters(text.size(), 0);
  std::ranges::transform(text, characters.begin(), &Value::AsChar);
  return characters;
}

std::u32string EscapeRegex(std::u32string_view text) {
  constexpr std::u32string_view kSpecial = UR"(\^$.|?*+()[]{})";
  std::u32string pattern;
  for (const char32_t c : text) {
    if (kSpecial.find(c) != std::u32string_view::npos) pattern += U'\\';
    pattern += c;
  }
  return pattern;
}

struct Regex::Compiled {
  pcre2_code* code = nullptr;
  uint32_t groups = 0;
};

Regex::Regex(std::unique_ptr<Compiled> compiled) : compiled_(std::move(compiled)) {}

Regex::~Regex() { pcre2_code_free(compiled_->code); }

std::shared_ptr<const Regex> Regex::Compile(const std::u32string& pattern) {
  constexpr size_t kMostCharactersKept = size_t{1} << 14;
  thread_local absl::flat_hash_map<std::u32string, std::shared_ptr<const Regex>> known;
  thread_local size_t characters_kept = 0;
  if (const auto found = known.find(pattern); found != known.end()) return found->second;
  characters_kept += pattern.size();
  if (characters_kept > kMostCharactersKept) {
    known.clear();
    characters_kept = pattern.size();
  }
  int error = 0;
  PCRE2_SIZE place = 0;
  auto compiled = std::make_unique<Compiled>();
  compiled->code =
      pcre2_compile(Units(pattern), pattern.size(),
                    PCRE2_UTF | PCRE2_UCP | PCRE2_AUTO_CALLOUT | PCRE2_NEVER_BACKSLASH_C, &error,
                    &place, nullptr);
  const bool is_valid =
      pcre2_pattern_info(compiled->code, PCRE2_INFO_CAPTURECOUNT, &compiled->groups) == 0 &&
      compiled->groups <= Matcher::kMostGroups;
  std::shared_ptr<const Regex> regex(new Regex(std::move(compiled)));
  return known[pattern] = is_valid ? regex : nullptr;
}

size_t Regex::groups() const { return compiled_->groups; }

void Regex::ForEach(Machine& machine, std::u32string_view text,
                    absl::FunctionRef<bool(const Match&)> visit) const {
  constexpr size_t kStepsToStart = 8;
  thread_local const Matcher matcher;
  MatchAccount account{&machine};
  machine.Touch(text.size());
  uint32_t options = PCRE2_NO_UTF_CHECK;
  for (size_t start = 0; machine.Spend(kStepsToStart);) {
    pcre2_set_callout(matcher.context, ChargeItem, &account);
    const int count = pcre2_match(compiled_->code, Units(text), text.size(), start, options,
                                  matcher.data, matcher.context);
    // To pass one of the library's own limits is to give up, too.
    if (count < 0 && count != PCRE2_ERROR_NOMATCH) machine.fuel() = -1;
    if (count < 0) return;
    const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(matcher.data);
    Match match(groups() + 1);
    for (size_t i = 0; std::cmp_less(i, count); ++i) {
      if (ends[2 * i] != PCRE2_UNSET)
        match[i] = text.substr(ends[2 * i], ends[(2 * i) + 1] - ends[2 * i]);
    }
    start = ends[1];
    options = PCRE2_NO_UTF_CHECK | (match[0].empty() ? PCRE2_NOTEMPTY_ATSTART : 0);
    if (!visit(match)) return;
  }
}

Regex::Match Regex::First(Machine& machine, std::u32string_view text) const {
  Match first;
  ForEach(machine, text, [&](const Match& match) {
    first = match;
    return false;
  });
  return first;
}

}  // namespace levin
