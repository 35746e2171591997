#include "scheduler/search/joint/transforms.h"

#include <algorithm>
#include <optional>

#include "interpreter/builtins.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/search/joint/parts.h"
#include "scheduler/search/sequence/relation.h"

namespace levin::search {
namespace {

constexpr size_t kMostLists = 4;
// Longer sequences are undone only this far.
constexpr size_t kMostSourceTerms = 40;
constexpr int64_t kStepsPerList = 20'000;
// A source is kept if it has this fraction of the whole's roughness, or this many bits a term.
constexpr double kSimplerFraction = 0.75;
constexpr double kTameBits = 6;
// So no sum of products overflows a Wide.
constexpr Wide kLargestAddend = Wide{1} << 58;

bool IsAddend(Wide number) { return -kLargestAddend < number && number < kLargestAddend; }

// The source whose terms, from 1 on, are those that `next` gives, if it gives `count` of them.
template <typename Next>
std::optional<Source> Undone(const Source& whole, size_t count, const Next& next,
                             std::function<Term(const Term&)> rebuild) {
  std::vector<int64_t> terms;
  while (terms.size() < count) {
    const std::optional<Wide> term = next(terms);
    if (!term || !IsAddend(*term)) return std::nullopt;
    terms.push_back(static_cast<int64_t>(*term));
  }
  return Source{{1, std::move(terms)},
                [inner = std::move(rebuild), outer = whole.rebuild](const Term& source) {
                  return outer(inner(source));
                }};
}

// The weights w for which term n is the sum of w(k) * term(n - k), or that sum over n.
std::optional<Source> Weights(const Source& whole, bool is_mean) {
  const Sequence& sequence = whole.sequence;
  const auto zeros = static_cast<int64_t>(std::ranges::find_if(sequence.terms, std::identity()) -
                                          sequence.terms.begin());
  if (std::cmp_greater(zeros, kMostExceptions)) return std::nullopt;
  const auto terms = std::span(sequence.terms).subspan(zeros);
  const auto next = [&](const std::vector<int64_t>& weights) -> std::optional<Wide> {
    const size_t n = weights.size() + 1;
    Wide rest = Wide{terms[n]} * (is_mean ? n : 1);
    for (size_t k = 1; k < n; ++k) rest -= Wide{weights[k - 1]} * terms[n - k];
    return rest % terms[0] == 0 ? std::optional(rest / terms[0]) : std::nullopt;
  };
  return Undone(whole, terms.size() - 1, next, [=](const Term& weight) {
    // The weights are listed once, and stand outside the input until the two change places.
    const Formula formula(sequence, true);
    Term sum =
        CallOf("sum", {CallOf("zip-with", {Term::Reference(FindBuiltin("*")), Term::Variable(3),
                                           CallOf("reverse", {Term::Variable(0)})})});
    if (is_mean) sum = CallOf("div", {sum, formula.Place(-zeros)});
    const Term loop = Substitute(formula.Program(sum, zeros + 1).body(),
                                 std::array{Term::Variable(0), Term::Variable(1)});
    const Term lags = CallOf("from-to", {Term::Int(1), Formula(sequence, false).Place(-zeros)});
    return Term::Lambda(1, Term::Apply(Term::Lambda(1, loop), {CallOf("map", {weight, lags})}));
  });
}

// The addends whose sum over the places of n is term n, where n counts from 1 after `skipped`.
std::optional<Source> Addends(const Source& whole, const Places& places, int64_t skipped) {
  const auto terms = std::span(whole.sequence.terms).subspan(skipped);
  const auto next = [&](const std::vector<int64_t>& addends) {
    Wide rest = terms[addends.size()];
    for (const int64_t place : places.below[addends.size()]) rest -= addends[place - 1];
    return std::optional(rest);
  };
  return Undone(whole, terms.size(), next,
                [=, sequence = whole.sequence, function = places.function](const Term& addend) {
                  const Formula formula(sequence, false);
                  const Term list = Term::Call(function, {formula.Place(1 - skipped)});
                  return formula.Program(CallOf("sum", {CallOf("map", {addend, list})}), skipped);
                });
}

// Requires that `whole` starts at 1.
std::optional<Source> Quotients(const Source& whole) {
  const auto next = [&](const std::vector<int64_t>& quotients) -> std::optional<Wide> {
    const int64_t term = whole.sequence.terms[quotients.size()];
    const int64_t place = std::ssize(quotients) + 1;
    return term % place == 0 ? std::optional(term / place) : std::nullopt;
  };
  return Undone(whole, whole.sequence.terms.size(), next, [](const Term& quotient) {
    return Term::Lambda(1, CallOf("*", {Term::Variable(0), At(quotient, Term::Variable(0))}));
  });
}

std::optional<Places> AsPlaces(const FunctionPtr& function, StepMeter& meter) {
  if (Ground(function->type()) != Type::Function({Type::Int()}, Type::List(Type::Int())))
    return std::nullopt;
  Places places{function, {}};
  for (int64_t number = 1; places.below.size() < kMostSourceTerms; ++number) {
    std::vector<int64_t>& below = places.below.emplace_back();
    RunOnNumber(meter, kStepsPerList, number, [&](const Value* argument) {
      const Value list = function->Call(meter.machine(), argument);
      if (list.failed()) return list;
      for (const Value place : list) below.push_back(place.AsInt());
      return list;
    });
    std::ranges::sort(below);
    if (std::erase(below, number) != 1 ||
        (!below.empty() && (below.front() < 1 || below.back() > number)))
      return std::nullopt;
  }
  // All the places would make a running total, which remainders cover.
  const size_t last = places.below.back().size();
  return last == 0 || last == kMostSourceTerms - 1 ? std::nullopt : std::optional(places);
}

}  // namespace

Transforms::Transforms(const Stock& stock, StepMeter& meter) {
  for (const Stock::Item& item : stock.items()) {
    if (places_.size() == kMostLists || !meter.Charge(1)) return;
    std::optional<Places> places = AsPlaces(item.function, meter);
    if (places && std::ranges::count(places_, places->below, &Places::below) == 0)
      places_.push_back(std::move(*places));
  }
}

std::vector<Source> Transforms::SourcesOf(Sequence sequence, StepMeter& meter) const {
  sequence.terms.resize(std::min(sequence.terms.size(), kMostSourceTerms));
  if (!std::ranges::all_of(sequence.terms, IsAddend)) return {};
  const auto count = static_cast<double>(sequence.terms.size());
  const double roughest = std::max(kSimplerFraction * Roughness(sequence.terms), kTameBits * count);
  std::vector<Source> sources{{std::move(sequence), std::identity()}};
  const auto add = [&](std::optional<Source> source) {
    meter.Charge(static_cast<uint64_t>(count * count / 4));
    if (source) sources.push_back(std::move(*source));
  };
  for (const bool is_mean : {false, true}) add(Weights(sources.front(), is_mean));
  const size_t wholes = sources.size();
  for (const Places& places : places_) {
    add(Addends(sources.front(), places, 1));
    for (size_t i = 0; i < wholes; ++i) add(Addends(sources[i], places, 0));
  }
  for (size_t i = sources.size(); i-- > wholes;) add(Quotients(sources[i]));
  sources.erase(sources.begin());
  std::erase_if(sources,
                [&](const Source& source) { return Roughness(source.sequence.terms) > roughest; });
  return sources;
}

}  // namespace levin::search
