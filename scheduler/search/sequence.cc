#include "scheduler/search/sequence.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "interpreter/builtins.h"

namespace levin::search {
namespace {

constexpr size_t kFewestTerms = 6;
// The work grows with the cube of this. Later examples still check what is found.
constexpr size_t kMostTerms = 64;

Term Multiple(int64_t factor, const std::optional<Term>& term) {
  if (!term) return Term::Int(factor);
  return factor == 1 ? *term : CallOf("*", {Term::Int(factor), *term});
}

// A term that is a number, or a multiple, may have a sign that the sum should see.
Addend WithFactorOutside(const Addend& addend) {
  if (!addend.term || addend.factor != 1) return addend;
  const Term& term = *addend.term;
  if (term.kind() == Term::Kind::kLiteral) return {term.literal().value().AsInt(), std::nullopt};
  const bool is_multiple = term.kind() == Term::Kind::kCall &&
                           term.function()->builtin_name() == "*" &&
                           term.children()[0].kind() == Term::Kind::kLiteral;
  return is_multiple ? Addend{term.children()[0].literal().value().AsInt(), term.children()[1]}
                     : addend;
}

}  // namespace

std::optional<Sequence> SequenceOf(const Task& task) {
  if (task.type != Type::Function({Type::Int()}, Type::Int())) return std::nullopt;
  const auto input = [](const Example& example) { return example.inputs[0].value().AsInt(); };
  Sequence sequence{input(*std::ranges::min_element(task.examples, {}, input)), {}};
  if (!Value::FitsInline(sequence.start)) return std::nullopt;
  std::vector<const Example*> by_place(kMostTerms);
  for (const Example& example : task.examples) {
    const uint64_t place = static_cast<uint64_t>(input(example)) - sequence.start;
    if (place < kMostTerms) by_place[place] = &example;
  }
  for (const Example* example : by_place) {
    if (example == nullptr) break;
    sequence.terms.push_back(example->output.value().AsInt());
  }
  if (sequence.terms.size() < kFewestTerms) return std::nullopt;
  return sequence;
}

int Roughness(std::span<const int64_t> terms) {
  int bits = 0;
  for (size_t i = 2; i < terms.size(); ++i) {
    const __int128_t bend = __int128_t{terms[i]} - (2 * __int128_t{terms[i - 1]}) + terms[i - 2];
    bits += std::bit_width(static_cast<uint64_t>(bend < 0 ? -bend : bend));
  }
  return bits;
}

bool CanWriteFormulas(const Vocabulary& vocabulary) {
  constexpr std::array kNeeded = {"+",        "-",       "*",       "div",       "mod", "inc",
                                  "dec",      "=",       "<",       "if",        "and", "or",
                                  "not",      "nth",     "recur",   "nth-where", "map", "sum",
                                  "zip-with", "reverse", "from-to", "filter"};
  return vocabulary.open_literals && std::ranges::all_of(kNeeded, [&](std::string_view name) {
           return std::ranges::count(vocabulary.functions, FindBuiltin(name),
                                     &Vocabulary::PricedFunction::function) != 0;
         });
}

Term Formula::Place(int64_t offset) const {
  return looks_back_ ? Plus(Term::Variable(1), offset)
                     : Plus(Term::Variable(0), offset - sequence_.start);
}

Term Formula::Earlier(Term place) { return CallOf("nth", {std::move(place), Term::Variable(0)}); }

Term Formula::Program(Term term, size_t given) const {
  std::vector<Datum> first;
  for (const int64_t number : std::span(sequence_.terms).first(given))
    first.push_back(Datum::Int(number));
  const Term listed = Term::Quote(Datum::Sequence(first).value(), Type::List(Type::Int()));
  const Term input = Term::Variable(0);
  const Term place = Plus(input, -sequence_.start);
  if (looks_back_) {
    term = CallOf("recur", {Term::Lambda(2, term), listed, place});
  } else if (given > 0) {
    const Term end = Term::Int(sequence_.start + static_cast<int64_t>(given));
    const Term early = given == 1 ? Term::Int(sequence_.terms[0]) : CallOf("nth", {place, listed});
    term = CallOf("if", {CallOf("<", {input, end}), early, term});
  }
  return Term::Lambda(1, std::move(term));
}

Term CallOf(std::string_view builtin, std::vector<Term> arguments) {
  return Term::Call(FindBuiltin(builtin), std::move(arguments));
}

Term SumOf(std::span<const Addend> addends) {
  std::vector<Addend> rest;
  for (const Addend& addend : addends) {
    if (addend.factor != 0) rest.push_back(WithFactorOutside(addend));
  }
  if (rest.empty()) return Term::Int(0);
  auto first = std::ranges::find_if(rest, [](const Addend& addend) { return addend.factor > 0; });
  if (first == rest.end()) first = std::prev(rest.end());
  Term sum = Multiple(first->factor, first->term);
  rest.erase(first);
  for (const auto& [factor, term] : rest) {
    if (!term && (factor == 1 || factor == -1)) {
      sum = CallOf(factor > 0 ? "inc" : "dec", {sum});
    } else {
      sum = CallOf(factor > 0 ? "+" : "-", {sum, Multiple(factor > 0 ? factor : -factor, term)});
    }
  }
  return sum;
}

Term Plus(Term term, int64_t offset) {
  return SumOf({{{1, std::move(term)}, {offset, std::nullopt}}});
}

Term Over(Term dividend, int64_t divisor) {
  return divisor == 1 ? dividend : CallOf("div", {std::move(dividend), Term::Int(divisor)});
}

}  // namespace levin::search
