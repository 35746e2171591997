// Lining a stored list up with the output shows what a lambda made of each item. That gives cases
// for the lambda, which is then searched for alone.
#include <algorithm>
#include <functional>

#include "scheduler/judge/evidence.h"
#include "scheduler/search/rules/body.h"
#include "scheduler/search/rules/rules.h"

namespace levin::search {
namespace {

// What the lambda gives on each item from the first, or kUnclear.
using ItemResults = std::vector<Value>;
constexpr Value kUnclear = Value::Failed(Failure::kRequested);

// Adds the results that would make `output` of `source`. False if there are none.
using Aligner = absl::FunctionRef<bool(Value source, Value output, ItemResults& results)>;

bool OneForOne(Value source, Value output, ItemResults& results) {
  if (source.size() != output.size()) return false;
  results.assign(output.begin(), output.end());
  return true;
}

bool RunningTotals(Value source, Value output, ItemResults& results) {
  if (!OneForOne(source, output, results)) return false;
  if (!source.empty()) results[0] = kUnclear;
  return source.empty() || Equal(source[0], output[0]);
}

// Each item after the first goes on with a group, or starts one.
bool GroupsOfNeighbours(Value source, Value output, ItemResults& results) {
  for (const Value group : output) {
    const Value rest = source.From(results.size());
    if (group.empty() || group.size() > rest.size() || !Equal(group, rest.Slice(0, group.size())))
      return false;
    results.push_back(results.empty() ? kUnclear : Value::Bool(false));
    results.insert(results.end(), group.size() - 1, Value::Bool(true));
  }
  return results.size() == source.size();
}

// Of equal items, the first is taken to be the one that is kept.
bool KeptItems(Value source, Value output, ItemResults& results) {
  if (source.size() < output.size()) return false;
  for (const Value item : source) {
    results.push_back(Value::Bool(!output.empty() && Equal(item, output[0])));
    if (results.back().AsBool()) output = output.From(1);
  }
  return output.empty();
}

// It is unclear from the first to the last of equal items that could be kept in each other's place.
bool ClearlyKeptItems(Value source, Value output, ItemResults& results) {
  if (!KeptItems(source, output, results)) return false;
  size_t earliest = source.size();
  size_t latest = source.size();
  const ItemResults kept = results;
  for (size_t place = output.size(); place-- > 0;) {
    const size_t unclear_end = earliest;
    while (!kept[--earliest].AsBool()) continue;
    while (!Equal(source[--latest], output[place])) continue;
    for (size_t i = earliest; latest != earliest && i <= latest && i <= unclear_end; ++i)
      results[i] = kUnclear;
  }
  return true;
}

// The test of `take-while` or `drop-while` holds up to the cut.
template <bool kTakes>
bool UpToCut(Value source, Value output, ItemResults& results) {
  if (output.size() > source.size()) return false;
  const size_t cut = kTakes ? output.size() : source.size() - output.size();
  if (!Equal(source.Slice(kTakes ? 0 : cut, output.size()), output)) return false;
  results.assign(cut, Value::Bool(true));
  if (cut < source.size()) results.push_back(Value::Bool(false));
  return true;
}

bool EqualParts(Value source, Value output, ItemResults& results) {
  const size_t size = source.empty() ? 0 : output.size() / source.size();
  if (size == 1 || size * source.size() != output.size()) return false;
  for (size_t i = 0; i < source.size(); ++i) results.push_back(output.Slice(i * size, size));
  return source.empty() || size > 1;
}

// Each item's part is as long as the list in its `field`, or else as the item itself.
bool PartsLikeItems(std::optional<size_t> field, Value source, Value output, ItemResults& results) {
  for (const Value item : source) {
    const size_t size = (field ? item[*field] : item).size();
    if (size > output.size()) return false;
    results.push_back(output.Slice(0, size));
    output = output.From(size);
  }
  return output.empty();
}

// Each item's part is a run of copies of it, which may be empty.
bool RunsOfCopies(Value source, Value output, ItemResults& results) {
  size_t running = source.size();
  for (const Value item : source) {
    const auto is_copy = [&](Value other) { return Equal(other, item); };
    const size_t copies = std::ranges::find_if_not(output, is_copy) - output.begin();
    // Equal items that meet, once those without copies are gone, could share a run in any way.
    const bool shares_run = running < source.size() && is_copy(source[running]);
    if (shares_run) results[running] = kUnclear;
    if (copies != 0) running = results.size();
    results.push_back(shares_run ? kUnclear : output.Slice(0, copies));
    output = output.From(copies);
  }
  return output.empty();
}

// Each part starts with its item, and ends where the next item is.
bool ItemsWithAdditions(Value source, Value output, ItemResults& results) {
  if (source.empty() || output.empty()) return source.size() == output.size();
  ItemResults first_places;
  ItemResults is_item;
  if (!Equal(source[0], output[0]) || !KeptItems(output, source, first_places)) return false;
  ClearlyKeptItems(output, source, is_item);
  for (size_t start = 0, end = 1; start < output.size(); start = end++) {
    while (end < output.size() && !first_places[end].AsBool()) ++end;
    const bool is_clear =
        is_item[start].AsBool() && (end == output.size() || is_item[end].AsBool());
    results.push_back(is_clear ? output.Slice(start, end - start) : kUnclear);
  }
  return true;
}

std::vector<const Entry*> FindAligned(Split& split, TypeId type, size_t count, Aligner align,
                                      std::string_view not_role = {}) {
  ItemResults results;
  const auto aligns = [&](Value source, Value output) {
    results.clear();
    return align(source, output, results);
  };
  return FindSources(split, type, count, aligns, not_role);
}

// A call on stored lists, whose lambda is yet to be found.
struct Alignment {
  int cost() const { return call->cost + source->cost + (guide != nullptr ? guide->cost : 0); }
  size_t arity(const Split& split) const {
    return split.grammar().signature(call->RoleSlot(0).signature).arity();
  }
  // The items of the source that have a counterpart in the guide.
  Value Items(size_t row) const {
    const Value items = source->values[row];
    return guide == nullptr ? items
                            : items.Slice(0, std::min(items.size(), guide->values[row].size()));
  }

  // None unless every row lines up.
  std::vector<Case> Cases(Split& split, Aligner align) const {
    // Without a second list, a first parameter of two is the total or the item before.
    const bool looks_back = guide == nullptr && arity(split) == 2;
    std::vector<Case> cases;
    ItemResults results;
    for (const size_t row : split.rows()) {
      results.clear();
      const Value items = Items(row);
      split.meter().Charge(1 + (items.size() / 2));
      if (!align(items, split.output(row), results)) return {};
      for (size_t i = 0; i < results.size(); ++i) {
        if (results[i].failed()) continue;
        Case& next = cases.emplace_back(Case{row, {items[i]}, results[i]});
        if (guide != nullptr) next.arguments.push_back(guide->values[row][i]);
        if (looks_back)
          next.arguments = {(call->role == "scan" ? split.output(row) : items)[i - 1], items[i]};
      }
    }
    return cases;
  }

  std::optional<Solution> With(const std::optional<Solution>& body, Split& split) const {
    if (!body) return std::nullopt;
    return guide == nullptr ? split.Call(call, {body, split.Of(*source)})
                            : split.Call(call, {body, split.Of(*source), split.Of(*guide)});
  }

  const Production* call;
  const Entry* source;
  // The second list of `zip-with`, or null.
  const Entry* guide = nullptr;
};

// The bits of a few results, given their arguments. A list that is the wrong source has items that
// say nothing of the results, which shows where those are lists or texts themselves.
int Strangeness(Split& split, const Production& production, std::span<const Case> cases) {
  constexpr size_t kCasesWeighed = 6;
  const Type type = split.universe().type(production.RoleSlot(0).type);
  double bits = 0;
  for (const Case& call : cases.first(std::min(cases.size(), kCasesWeighed))) {
    if (!call.output.is_sequence()) break;
    bits += OutputBits(call.output, type, std::span(call.arguments).first(1));
    split.meter().Charge(20);
  }
  return static_cast<int>(bits);
}

// The whole of a rule for some instances of a function of a lambda and one list.
void AlignOneList(Split& split, std::span<const Production* const> calls, Aligner align,
                  double fraction) {
  constexpr size_t kMostSources = 40;
  // Long lists get fewer guesses, since all their cases are held at once.
  constexpr size_t kMostCasesHeld = size_t{1} << 16;
  const StepMeter::Allowance allowance(split.meter(), fraction);
  size_t held = 0;
  struct Guess {
    Alignment alignment;
    std::vector<Case> cases;
    int rank;
    bool is_sure;
  };
  std::vector<Guess> guesses;
  for (const Production* call : calls) {
    const size_t count = std::clamp<size_t>(split.meter().remaining() / 8000, 2, kMostSources);
    // Two calls in a row are one call with a longer lambda.
    for (const Entry* source :
         FindAligned(split, call->RoleSlot(1).type, count, align, call->role)) {
      if (held > kMostCasesHeld || split.meter().exhausted()) break;
      const Alignment alignment{call, source};
      const size_t arity = alignment.arity(split);
      std::vector<Case> cases = alignment.Cases(split, align);
      if (cases.empty() || !IsFunction(split, cases, arity, Reach::kEverything)) continue;
      // That equal items get equal results across the examples is unlikely to be chance.
      const bool is_sure = IsFunction(split, cases, arity, Reach::kParameters) && source->uses != 0;
      const int rank = alignment.cost() + Strangeness(split, *call, cases) - (is_sure ? 6 : 0);
      held += cases.size();
      guesses.push_back({alignment, std::move(cases), rank, is_sure});
    }
  }
  std::ranges::stable_sort(guesses, {}, &Guess::rank);
  for (size_t rank = 0; rank < guesses.size() && !split.meter().exhausted(); ++rank) {
    auto& [alignment, cases, order, is_sure] = guesses[rank];
    const double first_part = is_sure ? 0.8 : 0.4;
    const double part = rank == 0 ? first_part : FractionOfRank(rank) / 4;
    split.Offer(alignment.With(
        SolveBody(split, *alignment.call, std::move(cases), alignment.source->cost, part), split));
  }
}

void AlignOneList(Split& split, std::string_view role, Aligner align, double fraction = 1) {
  AlignOneList(split, split.grammar().WithRole(role, split.goal().type), align, fraction);
}

// (concat-map f xs), where f makes an item of the output for each in a list that x is or has.
void AlignInnerLists(Split& split, const Production* call) {
  const Type item = split.universe().type(call->RoleSlot(1).type).element();
  const auto align_by = [&](std::optional<size_t> field) {
    AlignOneList(split, {&call, 1}, std::bind_front(PartsLikeItems, field), 0.7);
  };
  if (item.is_list()) align_by(std::nullopt);
  for (size_t field = 0; item.is_record() && field < item.fields().size(); ++field) {
    if (item.fields()[field].is_list()) align_by(field);
  }
}

// (map f (filter p xs)), where the test needs what f leaves out, such as another field of a record.
void AlignFilterUnderMap(Split& split) {
  constexpr size_t kSourcesSeen = 8;
  const StepMeter::Allowance allowance(split.meter(), 0.15);
  for (const Entry* source : FindAligned(split, split.goal().type, kSourcesSeen, KeptItems)) {
    const Production* map = source->production;
    if (map == nullptr || map->role != "map" || map->RoleSlot(1).type == split.goal().type)
      continue;
    const Entry& items = source->Operand(map->places[1]);
    const Production* filter = split.grammar().FindRole("filter", map->RoleSlot(1).type);
    if (filter == nullptr || items.values == nullptr || !split.NeverFails(items)) continue;
    std::vector<Case> cases = Alignment{filter, source, &items}.Cases(split, ClearlyKeptItems);
    for (Case& call : cases) call.arguments[0] = call.arguments[1];
    const auto test = SolveBody(split, *filter, std::move(cases), source->cost, 0.6);
    const Solution body{split.Of(*source).term.children()[map->places[0]].body(),
                        source->cost - map->cost - items.cost};
    split.Offer(split.Call(map, {body, split.Call(filter, {test, split.Of(items)})}));
  }
}

// Calls of `zip-with` that give `result`, cheapest first: each of `sources`, beside the cheapest
// other lists with which it lines up.
std::vector<Alignment> GuessPairs(
    Split& split, TypeId result, Aligner align,
    absl::FunctionRef<std::vector<const Entry*>(TypeId type)> find_sources) {
  constexpr size_t kGuidesSeen = 20;
  std::vector<Alignment> guesses;
  for (const Production* zip : split.grammar().WithRole("zip-with", result)) {
    const std::vector<const Entry*> sources = find_sources(zip->RoleSlot(1).type);
    for (auto source = sources.begin(); source != sources.end(); ++source) {
      size_t seen = 0;
      const StepMeter::Allowance allowance(split.meter(), 0.06);
      split.solver().Scan(zip->RoleSlot(2).type, split.bound(), 4, [&](const Entry& guide) {
        const bool is_needless = std::find(sources.begin(), source + 1, &guide) <= source ||
                                 (guide.production != nullptr && guide.production->role == "map");
        const Alignment guess{zip, *source, &guide};
        if (is_needless || !split.NeverFails(guide) || guess.Cases(split, align).empty())
          return true;
        guesses.push_back(guess);
        return ++seen < kGuidesSeen;
      });
    }
  }
  std::ranges::stable_sort(guesses, {}, &Alignment::cost);
  return guesses;
}

constexpr size_t kPairedSources = 3;
// No pair is much likelier than the next, so the fractions fall slowly.
double FractionOfPair(size_t rank) { return FractionOfRank(6 + rank); }

}  // namespace

void AlignMap(Split& split) { AlignOneList(split, "map", OneForOne); }

void AlignFilter(Split& split) {
  AlignFilterUnderMap(split);
  AlignOneList(split, "filter", KeptItems);
}

void AlignScan(Split& split) { AlignOneList(split, "scan", RunningTotals); }

void AlignGroups(Split& split) { AlignOneList(split, "group-while", GroupsOfNeighbours); }

void AlignCuts(Split& split) {
  AlignOneList(split, "take-while", UpToCut<true>, 0.6);
  AlignOneList(split, "drop-while", UpToCut<false>);
}

void AlignParts(Split& split) {
  for (const Production* call : split.grammar().WithRole("concat-map", split.goal().type))
    AlignInnerLists(split, call);
  AlignOneList(split, "concat-map", EqualParts, 0.7);
  // With at most one copy of each, it is a filter.
  const auto has_no_run = [&](size_t row) {
    const Value output = split.output(row);
    return std::ranges::adjacent_find(output, [](Value a, Value b) { return Equal(a, b); }) ==
           output.end();
  };
  if (!split.EveryRow(has_no_run)) AlignOneList(split, "concat-map", RunsOfCopies, 0.7);
  AlignOneList(split, "concat-map", ItemsWithAdditions, 0.3);
}

// One of the lists may be a range, which makes this a map with an index.
void AlignZip(Split& split) {
  const auto long_enough = [&](TypeId type) {
    const auto suits = [](Value source, Value output) { return source.size() >= output.size(); };
    return FindSources(split, type, kPairedSources, suits, "map");
  };
  size_t rank = 0;
  for (const Alignment& guess : GuessPairs(split, split.goal().type, OneForOne, long_enough)) {
    if (split.meter().exhausted()) return;
    std::vector<Case> cases = guess.Cases(split, OneForOne);
    if (!IsFunction(split, cases, 2, Reach::kEverything)) continue;
    const Reach reach =
        IsFunction(split, cases, 2, Reach::kParameters) ? Reach::kParameters : Reach::kEverything;
    split.Offer(
        guess.With(SolveBody(split, *guess.call, std::move(cases), guess.cost() - guess.call->cost,
                             FractionOfPair(rank++), reach),
                   split));
  }
}

// A filter whose test needs the item's place, its neighbour or its counterpart in another list:
// (concat (zip-with (lambda (x y) (if (p x y) (list x) nil)) xs ys))
void AlignSieve(Split& split) {
  const Production* concat = split.Role("concat");
  const Production* choose = split.Role("if");
  const Solution item{Term::Variable(1), split.grammar().variable_cost()};
  const std::optional<Solution> kept = split.Call(split.Role("list"), {item});
  const std::optional<Solution> dropped = split.Call(split.Role("nil"), {});
  if (choose == nullptr || !kept || !dropped) return;
  const int frame = concat->cost + choose->cost + kept->cost + dropped->cost;
  if (frame >= split.bound()) return;
  const auto holding_output = [&](TypeId type) {
    return FindAligned(split, type == split.goal().type ? type : kNoType, kPairedSources,
                       KeptItems);
  };
  size_t rank = 0;
  for (const Alignment& guess :
       GuessPairs(split, concat->RoleSlot(0).type, KeptItems, holding_output)) {
    if (split.meter().exhausted()) return;
    const auto test =
        SolveCases(split, split.grammar().signature(guess.call->RoleSlot(0).signature).parameters,
                   choose->RoleSlot(0).type, guess.Cases(split, ClearlyKeptItems),
                   frame + guess.cost(), FractionOfPair(rank++));
    split.Offer(split.Call(concat, {guess.With(split.Call(choose, {test, kept, dropped}), split)}));
  }
}

}  // namespace levin::search
