// (parse-int s): numbers that are spelt out in an input give a goal for the text.
#include "scheduler/judge/words.h"
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

// How `input` spells `number`: as a word, which may have leading zeros, or else as a part of one.
std::optional<Value> SpellingIn(Value input, Value number, Split& split) {
  const Value plain = split.Sequence(Datum::Text(std::to_string(number.AsInt())).value().items());
  if (PlaceOf(plain, input, split.meter()) == input.size()) return std::nullopt;
  for (const Value word : WordsOf(input)) {
    if (NumberIn(word) == number.AsInt()) return word;
  }
  return plain;
}

void InvertParse(Split& split) {
  const Production* parse = split.Role("parse-int");
  if (parse == nullptr) return;
  const TypeId text = parse->RoleSlot(0).type;
  const Table& table = split.solver().table();
  Goal numerals = split.goal();
  numerals.type = text;
  const bool is_spelt_out = split.EveryRow([&](size_t row) {
    for (size_t slot = 0; slot < table.variable_count(); ++slot) {
      if (table.context().variables[slot] != text) continue;
      if (const auto spelling = SpellingIn(table.frame(row)[slot], split.output(row), split)) {
        numerals.outputs[row] = *spelling;
        return true;
      }
    }
    return false;
  });
  if (!is_spelt_out) return;
  if (const auto found = split.Solve(numerals, parse->cost, 1))
    split.Offer(Compose(*parse, split.grammar(), {*found}));
}

}  // namespace

const Rule kParseRule{.fits = IsInteger, .apply = InvertParse, .share = 2};

}  // namespace levin::search
