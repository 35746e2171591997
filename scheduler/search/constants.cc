#include "scheduler/search/constants.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "interpreter/decimal.h"
#include "interpreter/parts.h"
#include "scheduler/judge/regularities.h"
#include "scheduler/judge/words.h"
#include "scheduler/search/lines.h"
#include "scheduler/search/split.h"
#include "scheduler/search/tuning.h"

namespace levin::search {
namespace {

constexpr int64_t kLargestNumeral = 10;
// What a number past 2 costs on top, where positions are avoided.
constexpr int kPositionCost = 30;
constexpr size_t kMostOfAKind = 8;

// A table keeps only the cheapest of the terms that agree, so (take 5 s) hides a cut at a
// separator. Once a task on words has a program, every other doubling does without such numbers.
bool AvoidsPositions(const Task& task, const Effort& effort) {
  return std::isfinite(effort.best_bits) && std::bit_width(effort.steps) % 2 == 0 &&
         Regularities(task).MovesWords();
}

void AddNumerals(bool avoid_positions, Grammar& grammar) {
  const TypeId integer = grammar.universe().Find(Type::Int());
  if (integer == kNoType) return;
  const Production* add = grammar.FindRole("+", integer);
  const Production* multiply = grammar.FindRole("*", integer);
  const std::optional<Solution> one = Literal(Value::Small(1), integer, grammar);
  if (!one || (add == nullptr && !grammar.open_literals())) return;
  std::vector<Solution> numerals{*one, *one};
  for (int64_t n = 2; n <= kLargestNumeral; ++n) {
    std::optional<Solution> best = Literal(Value::Small(n), integer, grammar);
    const auto consider = [&](const Production* operation, int64_t a, int64_t b) {
      if (operation == nullptr || grammar.open_literals()) return;
      Solution spelling = Compose(*operation, grammar, std::array{numerals[a], numerals[b]});
      if (!best || spelling.cost < best->cost) best = std::move(spelling);
    };
    consider(add, n - 1, 1);
    for (int64_t factor = 2; factor * factor <= n; ++factor) {
      if (n % factor == 0) consider(multiply, n / factor, factor);
    }
    numerals.push_back(best.value_or(*one));
    const int premium =
        (grammar.open_literals() ? 0 : 1) + (avoid_positions && n > 2 ? kPositionCost : 0);
    grammar.AddConstant(numerals.back().term, one->cost + premium + ToCost(std::log2(n)));
  }
}

// What one value holds that might be a constant.
struct Sightings {
  std::set<int64_t> numbers;
  // Characters other than letters and digits, and runs of them.
  std::set<std::u32string> marks;
  std::set<char32_t> characters;

  void Note(Value value, Type type) {
    if (type == Type::Int()) numbers.insert(value.AsInt());
    if (type == Type::Str()) {
      NoteText(value);
      return;
    }
    constexpr size_t kMostItems = 100;
    const Parts parts(value, type);
    for (size_t i = 0; i < std::min(parts.size(), kMostItems); ++i)
      Note(parts[i].value, parts[i].type);
  }

  void NoteText(Value text) {
    std::u32string run;
    for (const Value c : text) {
      characters.insert(c.AsChar());
      if (IsMark(c)) {
        marks.insert({c.AsChar()});
        run += c.AsChar();
      } else if (!run.empty()) {
        marks.insert(std::exchange(run, {}));
      }
    }
    if (!run.empty()) marks.insert(run);
  }
};

// The keys that were seen at least `least` times, commonest first.
template <typename Key>
std::vector<Key> Commonest(const std::map<Key, size_t>& counts, size_t least) {
  std::vector<Key> keys;
  for (const auto& [key, count] : counts) {
    if (count >= least) keys.push_back(key);
  }
  std::ranges::stable_sort(keys, std::greater(), [&](const Key& key) { return counts.at(key); });
  keys.resize(std::min(keys.size(), kMostOfAKind));
  return keys;
}

void AddText(std::u32string_view text, int cost, Grammar& grammar) {
  std::vector<Value> characters;
  for (const char32_t c : text) characters.push_back(Value::Small(c));
  grammar.AddConstant(
      Term::Literal(Datum(Value::Sequence(characters.data(), characters.size())), Type::Str()),
      cost);
  if (text.size() == 1)
    grammar.AddConstant(Term::Literal(Datum::Char(text[0]), Type::Char()), cost + 1);
}

void AddRecurring(const Task& task, std::span<const uint32_t> sample, Grammar& grammar) {
  std::map<int64_t, size_t> numbers;
  std::map<std::u32string, size_t> marks;
  std::map<char32_t, size_t> lost;
  std::set<char32_t> written;
  for (const uint32_t i : sample) {
    const Example& example = task.examples[i];
    Sightings seen;
    seen.Note(example.output.value(), task.type.result());
    written.merge(seen.characters);
    for (size_t k = 0; k < example.inputs.size(); ++k)
      seen.Note(example.inputs[k].value(), task.type.parameters()[k]);
    for (const int64_t number : seen.numbers)
      numbers[number] += number < 0 || number > kLargestNumeral ? 1 : 0;
    for (const std::u32string& mark : seen.marks) ++marks[mark];
    for (const char32_t c : seen.characters) ++lost[c];
  }
  for (const int64_t number : Commonest(numbers, std::max<size_t>((sample.size() + 1) / 2, 3))) {
    grammar.AddConstant(Term::Int(number), 7);
  }
  for (const std::u32string& mark : Commonest(marks, (sample.size() + 2) / 3))
    AddText(mark, mark.size() == 1 ? 4 : 5, grammar);
  // A character that nearly every input has, and no output, may be cut at or taken out.
  std::erase_if(lost, [&](const auto& count) { return written.contains(count.first); });
  for (const char32_t c : Commonest(lost, std::max<size_t>(sample.size() * 4 / 5, 3)))
    AddText({&c, 1}, 7, grammar);
  AddText(U"", 4, grammar);
}

// Outputs that recur whole are labels, such as "yes" and "no".
void AddLabels(const Task& task, std::span<const uint32_t> sample, Grammar& grammar) {
  constexpr int kDearestLabel = 9;
  for (const uint32_t i : sample) {
    const Datum& output = task.examples[i].output;
    if (std::ranges::count(sample, output,
                           [&](uint32_t other) { return task.examples[other].output; }) < 2)
      continue;
    const int cost = ToCost(LiteralBits(output.value(), task.type.result()));
    grammar.AddConstant(Term::Quote(output.value(), task.type.result()),
                        std::min(cost, kDearestLabel));
  }
}

using FieldValues = std::map<std::pair<uint64_t, size_t>, std::map<std::string, size_t>>;

// Counts the texts in each field of each type of record.
void CountFieldValues(Value value, Type type, FieldValues& counts) {
  constexpr size_t kMostItems = 100;
  const Parts parts(value, type);
  for (size_t i = 0; type != Type::Str() && i < std::min(parts.size(), kMostItems); ++i) {
    if (type.is_record() && parts[i].type == Type::Str())
      ++counts[{type.hash(), i}][ToUtf8(parts[i].value)];
    CountFieldValues(parts[i].value, parts[i].type, counts);
  }
}

// A field with a few values that recur, such as a status, is there to be tested.
void AddFieldValues(const Task& task, std::span<const uint32_t> sample, Grammar& grammar) {
  FieldValues counts;
  for (const uint32_t i : sample) {
    for (size_t k = 0; k < task.examples[i].inputs.size(); ++k)
      CountFieldValues(task.examples[i].inputs[k].value(), task.type.parameters()[k], counts);
  }
  for (const auto& [field, values] : counts) {
    size_t total = 0;
    for (const auto& [text, count] : values) total += count;
    if (values.size() > kMostOfAKind || 3 * values.size() > 2 * total) continue;
    for (const auto& [text, count] : values)
      grammar.AddConstant(Term::Literal(Datum::Text(text), Type::Str()),
                          4 + ToCost(std::log2(values.size())));
  }
}

// The numbers in a value that is one, or a record of them.
void CollectNumbers(Value value, Type type, std::vector<std::optional<int64_t>>& numbers) {
  if (IsIntOrDecimal(type)) numbers.push_back(UnitsOf(value, type));
  if (!type.is_record()) return;
  for (const auto [part, part_type] : Parts(value, type)) CollectNumbers(part, part_type, numbers);
}

// The outputs against each number in the inputs.
std::vector<std::vector<Point>> PointsByNumber(const Task& task, std::span<const uint32_t> sample) {
  std::vector<std::vector<Point>> columns;
  for (const uint32_t i : sample) {
    std::vector<std::optional<int64_t>> numbers;
    for (size_t k = 0; k < task.examples[i].inputs.size(); ++k)
      CollectNumbers(task.examples[i].inputs[k].value(), task.type.parameters()[k], numbers);
    columns.resize(numbers.size());
    const std::optional<int64_t> y = UnitsOf(task.examples[i].output.value(), task.type.result());
    for (size_t k = 0; k < numbers.size(); ++k) {
      if (y && numbers[k]) columns[k].push_back({*numbers[k], *y});
    }
  }
  return columns;
}

// The limits and rates of the tiers, if the outputs have any, in the ways that a sketch may want
// them: 1.075 or 0.075, below 21 or up to 20.
void AddTierNumbers(const Task& task, std::span<const uint32_t> sample, Grammar& grammar) {
  constexpr int kTierNumberCost = 3;
  const Type result = task.type.result();
  if (!IsIntOrDecimal(result)) return;
  const auto add = [&](int64_t units) {
    if (result == Type::Decimal())
      grammar.AddConstant(Term::Literal(Datum::Int(units), result), kTierNumberCost);
    if (units % kDecimalOne == 0)
      grammar.AddConstant(Term::Int(units / kDecimalOne), kTierNumberCost);
  };
  for (const std::vector<Point>& points : PointsByNumber(task, sample)) {
    const bool whole =
        std::ranges::all_of(points, [](const Point& point) { return point.x % kDecimalOne == 0; });
    const auto places =
        result == Type::Decimal() ? std::optional(PlacesAmong(points)) : std::nullopt;
    for (const auto& [line, limit] : FitTiers(points, places, whole ? kDecimalOne : 1)) {
      for (const int64_t units : {line.slope, std::abs(line.slope - kDecimalOne),
                                  std::abs(line.offset), limit, limit - (whole ? kDecimalOne : 0)})
        add(units);
    }
  }
}

// A sketch has no rules to work out its numbers, so they are tried one by one.
void AddLargerNumbers(uint64_t steps, Grammar& grammar) {
  const auto largest =
      static_cast<int64_t>(std::min(std::cbrt(static_cast<double>(steps)), 1000.0));
  for (int64_t n = -kLargestNumeral; n <= largest; ++n) {
    grammar.AddConstant(Term::Int(n), ToCost(LiteralBits(Value::Small(n), Type::Int())));
  }
}

// Nor has it rules to find what all outputs start or end with, or add to an input.
void AddCommonParts(const Task& task, Grammar& grammar) {
  constexpr int kCommonPartCost = 7;
  const Type type = task.type.result();
  const Example& first = task.examples.front();
  const Value output = first.output.value();
  for (const Datum& input : first.inputs) {
    if (type != Type::Int() || !output.is_small() || !input.value().is_small()) continue;
    grammar.AddConstant(Term::Int(std::abs(output.AsInt() - input.value().AsInt())),
                        kCommonPartCost);
  }
  if (!type.is_list()) return;
  constexpr size_t kLongestPart = 100;
  size_t prefix = kLongestPart;
  size_t suffix = kLongestPart;
  for (const Example& example : task.examples) {
    const Value other = example.output.value();
    prefix = std::min(prefix, other.size());
    suffix = std::min(suffix, other.size());
    while (!Equal(output.Slice(0, prefix), other.Slice(0, prefix))) --prefix;
    while (!Equal(output.From(output.size() - suffix), other.From(other.size() - suffix))) --suffix;
  }
  for (const Value part : {output.Slice(0, prefix), output.From(output.size() - suffix)}) {
    grammar.AddConstant(Term::Quote(part, type), kCommonPartCost);
  }
}

}  // namespace

void AddConstants(const Task& task, std::span<const uint32_t> sample, const Effort& effort,
                  Grammar& grammar) {
  for (const Term& constant : task.constants) grammar.AddConstant(constant, ToCost(kLiteralBits));
  AddNumerals(AvoidsPositions(task, effort), grammar);
  if (!grammar.open_literals()) return;
  AddRecurring(task, sample, grammar);
  AddLabels(task, sample, grammar);
  AddFieldValues(task, sample, grammar);
  if (!task.sketch) return;
  AddTierNumbers(task, sample, grammar);
  AddLargerNumbers(effort.steps, grammar);
  AddCommonParts(task, grammar);
}

}  // namespace levin::search
