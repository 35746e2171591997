// (parse-int s): numbers that are spelt out in an input give a goal for the text.
#include "scheduler/search/rules/rule.h"

namespace levin::search {
namespace {

void InvertParse(Split& split) {
  const Production* parse = split.Role("parse-int");
  if (parse == nullptr) return;
  const TypeId text = parse->RoleSlot(0).type;
  const Table& table = split.solver().table();
  bool is_spelt_out = true;
  const Goal numerals = split.Subgoal(text, [&](size_t row) {
    const Value numeral =
        split.Sequence(Datum::Text(std::to_string(split.output(row).AsInt())).value().items());
    bool found = false;
    for (size_t slot = 0; slot < table.variable_count(); ++slot) {
      const Value input = table.frame(row)[slot];
      found = found || (table.context().variables[slot] == text &&
                        PlaceOf(numeral, input, split.worker()) < input.size());
    }
    is_spelt_out = is_spelt_out && found;
    return numeral;
  });
  if (!is_spelt_out) return;
  if (const auto found = split.Solve(numerals, parse->cost, 1))
    split.Offer(Compose(*parse, split.grammar(), {*found}));
}

}  // namespace

const Rule kParseRule{.fits = IsInteger, .apply = InvertParse, .share = 2};

}  // namespace levin::search
