#include "scheduler/search/text/cuts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <set>
#include <utility>

#include "interpreter/hash.h"
#include "interpreter/regex.h"
#include "scheduler/search/text/tokens.h"

namespace levin::search {
namespace {

using Patterns = std::vector<std::u32string>;

constexpr auto kTokenPatterns = std::to_array<std::u32string_view>(
    {UR"(\d+)", UR"(\w+)", UR"(\S+)", kLetters, U"[A-Z]", U"[A-Z]+", U"[a-z]+", U"[A-Z][a-z]*",
     UR"(\d)", UR"(-?\d+)", UR"([\d.]+)", kNumeral, U".+", UR"(\b\w)"});
constexpr auto kReplacedPatterns =
    std::to_array<std::u32string_view>({UR"(\s+)", UR"(\W+)", UR"(\D)", UR"(\d+)", UR"([^\d.])",
                                        UR"([\W\d]+)", U"[A-Z]", UR"(\B[A-Z])", UR"(\B[A-Z]+)"});
constexpr uint64_t kStepsToCompile = 250;
constexpr size_t kWhole = SIZE_MAX;

// Letters beyond ASCII all become one, so this may only be used to rule a text out.
std::u32string WithoutCase(std::u32string folded) {
  for (char32_t& c : folded) c = c >= U'A' && c <= U'Z' ? c + (U'a' - U'A') : std::min(c, U'\x80');
  return folded;
}

// The starts of `text` that have up to `count` tokens, from the empty one up.
std::vector<std::u32string_view> FirstTokens(std::u32string_view text, size_t count) {
  std::vector<std::u32string_view> starts;
  for (size_t end = 0; end <= text.size() && starts.size() <= count; ++end) {
    if (IsTokenEdge(text, end)) starts.push_back(text.substr(0, end));
  }
  return starts;
}

// Patterns for what is beside a stretch, given the tokens there from the nearest outwards.
Patterns ContextsOf(std::span<const std::u32string_view> tokens, bool on_left) {
  constexpr size_t kMostMarks = 3;
  if (tokens.empty()) return {U"", on_left ? U"^" : U"$"};
  Patterns contexts = {U""};
  std::u32string marks;
  const auto beyond_marks = [&](const std::u32string& next) {
    return on_left ? next + marks : marks + next;
  };
  for (const std::u32string_view token : tokens.first(std::min(tokens.size(), kMostMarks + 1))) {
    if (IsMarkCharacter(token[0])) {
      marks = contexts.emplace_back(beyond_marks(PatternLike(token, Likeness::kLoose)));
      continue;
    }
    contexts.push_back(beyond_marks(IsDigitCharacter(token[0]) ? UR"(\d)" : U"[A-Za-z]"));
    contexts.push_back(beyond_marks(std::u32string(token)));
    break;
  }
  return contexts;
}

// Patterns for a stretch itself. `marks` are all that it may hold.
Patterns BodiesOf(std::u32string_view stretch, std::u32string_view marks,
                  std::u32string_view after) {
  const std::u32string first = PatternLike(stretch.substr(0, 1), Likeness::kSameClass);
  const std::u32string start = first.ends_with(U"+") ? first.substr(0, first.size() - 1) : first;
  Patterns bodies = {PatternLike(stretch, Likeness::kLoose),
                     PatternLike(stretch, Likeness::kSameClass),
                     PatternLike(stretch, Likeness::kSameWidth),
                     UR"(\S+)",
                     U".*",
                     U".*?",
                     start + U".*",
                     start + U".*?"};
  if (!marks.empty()) bodies.push_back(SetOf(UR"(\w)", marks) + U"+");
  if (!after.empty() && IsMarkCharacter(after[0]))
    bodies.push_back(SetOf(U"^", after.substr(0, 1)) + U"*");
  return bodies;
}

// The body is a group, unless there is nothing but an anchor around it.
std::u32string InContext(std::u32string left, const std::u32string& body,
                         const std::u32string& right) {
  const bool is_bare = (left.empty() || left == U"^") && (right.empty() || right == U"$");
  return left.append(is_bare ? U"" : U"(").append(body).append(is_bare ? U"" : U")").append(right);
}

}  // namespace

Cuts::Cuts(Sheet& sheet) : sheet_(sheet), split_(sheet.split()), outputs_(split_.table().rows()) {
  for (const size_t row : split_.rows())
    outputs_[row] = WithoutCase(sheet.Characters(split_.output(row)));
  const Recipes inputs = sheet.Inputs(Type::Str());
  for (const Recipe* input : inputs) {
    Consider(input, true);
    CutTokens(input);
    Replace(input);
  }
  const auto length = [&](size_t row) { return outputs_[row].size(); };
  for (const Recipe* input : inputs)
    CutStretches(input, *std::ranges::max_element(split_.rows(), {}, length));
}

void Cuts::CutTokens(const Recipe* input) {
  constexpr int64_t kFurthestItem = 6;
  constexpr size_t kWidestGroup = 8;
  const size_t first_row = split_.rows().front();
  Patterns patterns(kTokenPatterns.begin(), kTokenPatterns.end());
  for (const char32_t mark : MarksIn(sheet_, input))
    patterns.push_back(SetOf(U"^", {&mark, 1}) + U"+");
  for (const std::u32string_view token : TokensOf(outputs_[first_row])) {
    const std::u32string pattern = PatternLike(token, Likeness::kSameWidth);
    if (IsDigitCharacter(token[0]) && std::ranges::count(patterns, pattern) == 0)
      patterns.push_back(pattern);
  }
  patterns.emplace_back(UR"(\d+|\D+)");
  const std::u32string separators = MarksIn(sheet_, nullptr);
  // The output may be the input in groups of one width.
  const std::u32string& output = outputs_[first_row];
  if (const size_t width = output.find_first_of(separators); width != 0 && width <= kWidestGroup) {
    const std::string count = width == 1 ? "" : "{1," + std::to_string(width) + "}";
    if (std::ranges::none_of(sheet_.At(input, first_row),
                             [&](Value c) { return c.AsChar() == output[width]; }))
      patterns.push_back(U"." + std::u32string(count.begin(), count.end()));
  }
  for (const std::u32string& pattern : patterns) {
    if (split_.meter().exhausted()) return;
    const Recipe* all = sheet_.Call("matches", {sheet_.Text(pattern), input});
    if (sheet_.At(all, first_row).failed()) continue;
    const auto count = static_cast<int64_t>(sheet_.At(all, first_row).size());
    for (int64_t index = 0; index < std::min(count, kFurthestItem); ++index) {
      Consider(sheet_.Item(index, all), index < 3);
      if (index < kFurthestItem / 2) Consider(sheet_.Item(-index - 1, all), index == 0);
    }
    JoinTokens(all, separators);
    // The token at one end may be treated in another way than the rest.
    const auto has_few = [&](size_t row) { return sheet_.At(all, row).size() < 3; };
    if (split_.EveryRow(has_few)) continue;
    for (const std::string_view rest : {"cdr", "init"})
      JoinTokens(sheet_.Call(rest, {all}), separators);
  }
}

void Cuts::JoinTokens(const Recipe* tokens, std::u32string_view separators) {
  const auto needs_capitals = [&](const Recipe* joined) {
    return joined != nullptr && joined->cost < split_.bound() && Occurs(joined, kWhole) &&
           !AddInSomeCase(joined);
  };
  if (needs_capitals(sheet_.Call("concat", {tokens})))
    AddInSomeCase(sheet_.Each("concat-map", "capitalize", tokens));
  for (const char32_t mark : separators) {
    const Recipe* separator = sheet_.Text({&mark, 1});
    if (needs_capitals(sheet_.Call("join", {separator, tokens})))
      AddInSomeCase(sheet_.Call("join", {separator, sheet_.Each("map", "capitalize", tokens)}));
  }
}

void Cuts::ReplaceWords(const Recipe* input) {
  constexpr size_t kMostReplacements = 4;
  const Recipe* text = input;
  const auto is_right = [&](size_t row) { return Equal(sheet_.At(text, row), split_.output(row)); };
  for (size_t count = 0; count < kMostReplacements && text != nullptr; ++count) {
    const auto wrong = std::ranges::find_if_not(split_.rows(), is_right);
    if (wrong == split_.rows().end()) break;
    text = MendFirstDifference(text, *wrong);
  }
  if (text != input) Consider(text, false);
}

const Recipe* Cuts::MendFirstDifference(const Recipe* text, size_t row) {
  constexpr size_t kMostTokens = 3;
  // How far a text agrees with the outputs in all. Where it is right, its end counts too.
  const auto agreement = [&](const Recipe* recipe) {
    size_t total = 0;
    for (const size_t other : split_.rows()) {
      const Value value = sheet_.At(recipe, other);
      const Value output = split_.output(other);
      total +=
          std::ranges::mismatch(value, output, {}, &Value::bits, &Value::bits).in1 - value.begin();
      total += Equal(value, output) ? 1 : 0;
    }
    return total;
  };
  const std::u32string given = sheet_.Characters(sheet_.At(text, row));
  const std::u32string wanted = sheet_.Characters(split_.output(row));
  size_t start = std::ranges::mismatch(given, wanted).in1 - given.begin();
  while (!IsTokenEdge(given, start) || !IsTokenEdge(wanted, start)) --start;
  const Recipe* best = nullptr;
  size_t most = agreement(text);
  for (const std::u32string_view old :
       FirstTokens(std::u32string_view(given).substr(start), kMostTokens)) {
    // A word that one row alone has would be a line in a table of the examples.
    const Recipe* from = sheet_.Text(old);
    const Rows holding = split_.RowsWhere([&](size_t other) {
      const Value value = sheet_.At(text, other);
      return !value.failed() && PlaceOf(*from->literal, value, split_.meter()) < value.size();
    });
    if (old.empty() || (std::popcount(holding) < 2 && !std::ranges::all_of(old, IsMarkCharacter)))
      continue;
    for (const std::u32string_view put :
         FirstTokens(std::u32string_view(wanted).substr(start), kMostTokens)) {
      const Recipe* mended = sheet_.Call("replace", {from, sheet_.Text(put), text});
      if (!sheet_.NeverFails(mended) || agreement(mended) <= most) continue;
      most = agreement(mended);
      best = mended;
    }
  }
  return best;
}

void Cuts::Replace(const Recipe* input) {
  const auto replace = [&](const std::u32string& pattern, const std::u32string& replacement) {
    Consider(
        sheet_.Call("replace-matches", {sheet_.Text(pattern), sheet_.Text(replacement), input}),
        false);
  };
  // What is replaced in a text leaves most of it.
  const size_t row = split_.rows().front();
  if (3 * outputs_[row].size() < sheet_.At(input, row).size()) return;
  ReplaceWords(input);
  const std::u32string marks = MarksIn(sheet_, nullptr).substr(0, 2);
  for (const std::u32string_view view : kReplacedPatterns) {
    if (split_.meter().exhausted()) return;
    const std::u32string pattern(view);
    replace(pattern, U"");
    for (const char32_t mark : marks) {
      replace(pattern, {mark});
      replace(U"(" + pattern + U")", mark + std::u32string(UR"(\1)"));
    }
  }
}

// The longest stretches of whole tokens that one row's input and output share.
void Cuts::CutStretches(const Recipe* input, size_t row) {
  constexpr size_t kMostStretches = 5;
  const size_t steps = sheet_.At(input, row).size() * outputs_[row].size() / 16;
  if (steps >= split_.meter().remaining() || !split_.meter().Charge(steps)) return;
  const std::u32string text = sheet_.Characters(sheet_.At(input, row));
  const std::u32string folded = WithoutCase(text);
  const std::u32string output = sheet_.Characters(split_.output(row));
  // The longest come first, as a length and a start.
  std::set<std::pair<size_t, size_t>, std::greater<>> stretches;
  for (size_t from = 0; from < output.size(); ++from) {
    size_t longest = 0;
    for (size_t start = 0; start < text.size() && IsTokenEdge(output, from); ++start) {
      if (folded[start] != outputs_[row][from] || !IsTokenEdge(text, start)) continue;
      const std::u32string_view rest = std::u32string_view(outputs_[row]).substr(from);
      size_t length =
          std::ranges::mismatch(rest, std::u32string_view(folded).substr(start)).in1 - rest.begin();
      while (!IsTokenEdge(text, start + length) || !IsTokenEdge(output, from + length)) --length;
      if (length < longest) continue;
      longest = length;
      const std::u32string_view stretch = rest.substr(0, length);
      const size_t lead = std::ranges::find_if_not(stretch, IsMarkCharacter) - stretch.begin();
      if (lead == length) continue;
      const size_t trail = std::ranges::find_if_not(std::views::reverse(stretch), IsMarkCharacter) -
                           stretch.rbegin();
      stretches.insert({{length, start}, {length - lead - trail, start + lead}});
    }
    from += std::max<size_t>(longest, 1) - 1;
  }
  size_t rank = 0;
  for (const auto& [length, start] : stretches) {
    if (rank++ == kMostStretches) return;
    const StepMeter::Allowance allowance(split_.meter(), 0.6);
    CutByContext(input, row, start, length);
  }
}

void Cuts::CutByContext(const Recipe* input, size_t row, size_t start, size_t length) {
  constexpr int kPlainCutCost = 17;
  const Value stretch = sheet_.At(input, row).Slice(start, length);
  const auto is_plainly_cut = [&](Alike& alike) {
    return Equal(sheet_.At(alike.recipes[0], row), stretch) &&
           Settle(alike).best_cost <= kPlainCutCost;
  };
  if (std::ranges::any_of(found_, is_plainly_cut)) return;

  const std::u32string whole = sheet_.Characters(sheet_.At(input, row));
  const std::u32string_view text = whole;
  std::vector<std::u32string_view> before = TokensOf(text.substr(0, start));
  std::ranges::reverse(before);
  const Patterns lefts = ContextsOf(before, true);
  const Patterns rights = ContextsOf(TokensOf(text.substr(start + length)), false);
  std::u32string marks = MarksIn(sheet_, input);
  const std::u32string written = MarksIn(sheet_, nullptr);
  std::erase_if(marks, [&](char32_t mark) { return written.find(mark) == std::u32string::npos; });
  // The shortest come first.
  std::set<std::pair<size_t, std::u32string>> patterns;
  for (const std::u32string& body :
       BodiesOf(text.substr(start, length), marks, text.substr(start + length))) {
    for (const std::u32string& left : lefts) {
      for (const std::u32string& right : rights) {
        const std::u32string pattern = InContext(left, body, right);
        patterns.emplace(pattern.size(), pattern);
      }
    }
  }
  split_.meter().Charge(20 * patterns.size());
  for (const auto& [size, pattern] : patterns) {
    if (!split_.meter().Charge(kStepsToCompile)) return;
    const Recipe* all = sheet_.Call("matches", {sheet_.Text(pattern), input});
    const Value matches = sheet_.At(all, row);
    if (matches.failed()) continue;
    const auto is_stretch = [&](Value match) { return match.bits() == stretch.bits(); };
    const int64_t index = std::ranges::find_if(matches, is_stretch) - matches.begin();
    const auto count = static_cast<int64_t>(matches.size());
    if (index == count) continue;
    Consider(sheet_.Item(index, all), false);
    if (index >= count - 2) Consider(sheet_.Item(index - count, all), false);
  }
}

bool Cuts::Occurs(const Recipe* cut, size_t length) {
  return split_.EveryRow([&](size_t row) {
    const Value text = sheet_.At(cut, row);
    if (text.failed() || !split_.meter().Charge(3 + (outputs_[row].size() / kItemsPerStep)))
      return false;
    const Value start = text.Slice(0, std::min(length, text.size()));
    return outputs_[row].find(WithoutCase(sheet_.Characters(start))) != std::u32string::npos;
  });
}

void Cuts::Consider(const Recipe* cut, bool shortened) {
  constexpr int64_t kLongestShortening = 4;
  if (cut == nullptr || cut->cost >= split_.bound()) return;
  if (Occurs(cut, kWhole)) {
    AddInSomeCase(cut);
  } else if (const Value text = sheet_.At(cut, split_.rows().front());
             !text.failed() && !text.empty()) {
    const bool has_blanks = text[0].AsChar() <= U' ' || text[text.size() - 1].AsChar() <= U' ';
    if (const Recipe* trimmed = has_blanks ? sheet_.Call("trim", {cut}) : nullptr;
        Occurs(trimmed, kWhole))
      AddInSomeCase(trimmed);
  }
  for (int64_t length = 1; shortened && length <= kLongestShortening && Occurs(cut, length);
       ++length)
    AddInSomeCase(sheet_.Call("take", {sheet_.Number(length), cut}));
}

bool Cuts::AddInSomeCase(const Recipe* cut) {
  bool is_added = false;
  for (const std::string_view change : {"", "lower", "upper", "capitalize"}) {
    const Recipe* cased = change.empty() ? cut : sheet_.Call(change, {cut});
    uint64_t key = 0;
    const bool occurs = split_.EveryRow([&](size_t row) {
      const Value text = sheet_.At(cased, row);
      key = Mix(key, Hash(text));
      return !text.failed() && (text.empty() || PlaceOf(text, split_.output(row), split_.meter()) <
                                                    split_.output(row).size());
    });
    if (!occurs) continue;
    const auto [place, is_new] = by_values_.try_emplace(key, found_.size());
    Alike& alike = is_new ? found_.emplace_back() : found_[place->second];
    alike.recipes.push_back(cased);
    alike.is_settled = false;
    is_added = true;
    if (change.empty()) break;
  }
  return is_added;
}

const Cuts::Alike& Cuts::Settle(Alike& alike) {
  if (alike.is_settled) return alike;
  alike.best = nullptr;
  std::ranges::stable_sort(alike.recipes, {}, &Recipe::cost);
  for (const Recipe* recipe : alike.recipes) {
    if (alike.best != nullptr && (recipe->cost >= alike.best_cost || split_.meter().exhausted()))
      break;
    const int cost = recipe->cost + sheet_.Unease(*recipe);
    if (alike.best == nullptr || cost < alike.best_cost)
      std::tie(alike.best, alike.best_cost) = std::pair(recipe, cost);
  }
  alike.is_settled = !split_.meter().exhausted();
  return alike;
}

Recipes Cuts::At(Rests rests, bool at_end) {
  Recipes fitting;
  for (Alike& alike : found_) {
    if (sheet_.Fits(alike.recipes[0], rests, at_end)) fitting.push_back(Settle(alike).best);
  }
  return fitting;
}

}  // namespace levin::search
