// The built-ins for regular expressions. They agree with Python's `re`.
#include "interpreter/builtins/tables.h"
#include "interpreter/regex.h"

namespace levin::builtins {
namespace {

constexpr Value kBadPattern = Value::Failed(Failure::kBadArgument);

// Null unless it is a pattern with at most one group.
std::shared_ptr<const Regex> RegexOf(Machine& machine, Value pattern) {
  machine.Touch(4 * pattern.size());
  std::shared_ptr<const Regex> regex = Regex::Compile(ToUtf32(pattern));
  return regex != nullptr && regex->groups() <= 1 ? regex : nullptr;
}

// The stretch of `text` that `part` is of `characters`, its copy.
Value StretchOf(Value text, std::u32string_view characters, std::u32string_view part) {
  return part.empty() ? Value::Empty() : text.Slice(part.data() - characters.data(), part.size());
}

Value Matches(Machine& machine, Value pattern, Value text) {
  const std::shared_ptr<const Regex> regex = RegexOf(machine, pattern);
  if (regex == nullptr) return kBadPattern;
  const std::u32string characters = ToUtf32(text);
  Builder found(machine);
  bool has_room = true;
  regex->ForEach(machine, characters, [&](const Regex::Match& match) {
    has_room = found.Add(StretchOf(text, characters, match.back()));
    return has_room;
  });
  return has_room && machine.Spend(1) ? found.Finish() : machine.GiveUp();
}

Value HasMatch(Machine& machine, Value pattern, Value text) {
  const std::shared_ptr<const Regex> regex = RegexOf(machine, pattern);
  if (regex == nullptr) return kBadPattern;
  const bool found = !regex->First(machine, ToUtf32(text)).empty();
  return machine.Spend(1) ? Value::Bool(found) : machine.GiveUp();
}

Value ReplaceMatches(Machine& machine, Value pattern, Value replacement, Value text) {
  const std::shared_ptr<const Regex> regex = RegexOf(machine, pattern);
  const std::u32string written = ToUtf32(replacement);
  const size_t place = std::min(written.find(U"\\1"), written.size());
  const bool has_group = place < written.size();
  if (regex == nullptr || (has_group && regex->groups() == 0) ||
      std::ranges::count(written, U'\\') != (has_group ? 1 : 0))
    return kBadPattern;
  const std::u32string characters = ToUtf32(text);
  Builder built(machine);
  size_t done = 0;
  bool has_room = true;
  regex->ForEach(machine, characters, [&](const Regex::Match& match) {
    const size_t start = match[0].data() - characters.data();
    has_room = built.AddAll(text.Slice(done, start - done)) &&
               built.AddAll(replacement.Slice(0, place)) &&
               (!has_group || (built.AddAll(StretchOf(text, characters, match[1])) &&
                               built.AddAll(replacement.From(place + 2))));
    done = start + match[0].size();
    return has_room;
  });
  return has_room && built.AddAll(text.From(done)) && machine.Spend(1) ? built.Finish()
                                                                       : machine.GiveUp();
}

// Classes and repeats are what patterns are mostly made of, so they cost less than literal text.
double PatternBits(Value pattern) {
  const std::u32string text = ToUtf32(pattern);
  const auto is_one_of = [](char32_t c, std::u32string_view set) {
    return set.find(c) != std::u32string_view::npos;
  };
  double bits = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char32_t c = text[i];
    if (c == U'[' || c == U'{') {
      constexpr size_t kUsualSet = 7;
      const size_t end = std::min(text.find(c == U'[' ? U']' : U'}', i), text.size());
      bits += 3 + static_cast<double>(std::max(end - i, kUsualSet) - kUsualSet);
      i = end;
    } else if (c == U'\\') {
      ++i;
      bits += i < text.size() && is_one_of(text[i], U"dDsSwWb") ? 2 : 3;
    } else if (is_one_of(c, U"()+*?:^$.|")) {
      bits += 0.5;
    } else {
      bits += c < U'0' ? 3 : 4;
    }
  }
  return 0.5 + bits;
}

constexpr std::array kMatching{
    Row<Matches>("(matches p s)", "str -> str -> [str]", kEveryday, "re.findall($0, $1)",
                 "all_matches($0, $1, $r)",
                 "The stretches of s that the [pattern](language.md#patterns) p matches, or those "
                 "that its group does.",
                 kPartial)
        .In(PatternBits),
    Row<HasMatch>("(matches? p s)", "str -> str -> bool", kEveryday,
                  "re.search($0, $1) is not None", "has_match($0, $1, $r)",
                  "Whether p matches anywhere in s.", kPartial)
        .In(PatternBits),
    Row<ReplaceMatches>("(replace-matches p new s)", "str -> str -> str -> str", kUsual,
                        "re.sub($0, $1, $2)", "replace_matches($0, $1, $2, $r)",
                        "s with new for each match of p. Its one backslash may be `\\1`, for what "
                        "the group matched.",
                        kPartial)
        .In(PatternBits),
};

}  // namespace

std::span<const Builtin> Matching() { return kMatching; }

}  // namespace levin::builtins
