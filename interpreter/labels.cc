#include "interpreter/labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "interpreter/errors.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"

namespace levin {
namespace {

using LabelledCall = LabelledCalls::Call;

// A stand-in applies a hole, which has any type, to its number and the arguments. The number has a
// type that no program can write.
constexpr size_t kLeadingChildren = 2;
Type NumberType() { return Type::Tuple({}); }

std::optional<size_t> StandInNumber(const Term& term) {
  if (term.kind() != Term::Kind::kApply || term.children().size() < kLeadingChildren)
    return std::nullopt;
  const Term& number = term.children()[1];
  if (number.kind() != Term::Kind::kLiteral || number.literal_type() != NumberType())
    return std::nullopt;
  return number.literal().value().AsInt();
}

bool Builds(const LabelledCall& call) {
  return call.kind == Function::Kind::kRecord || call.kind == Function::Kind::kMake;
}

// The type that each stand-in builds or takes apart, as far as it is known.
using Subjects = std::map<size_t, Type>;

void FindSubjects(const TypedTerm& typed, std::span<const LabelledCall> calls, Subjects& subjects,
                  std::vector<Type>& in_sight) {
  if (std::ranges::count(in_sight, typed.type) == 0) in_sight.push_back(typed.type);
  if (const std::optional<size_t> number = StandInNumber(typed.term))
    subjects[*number] = Builds(calls[*number]) ? typed.type : typed.children[kLeadingChildren].type;
  for (const TypedTerm& child : typed.children) FindSubjects(child, calls, subjects, in_sight);
}

// The place in `subject` of each of the call's labels, or nothing if the call does not suit it.
std::optional<std::vector<size_t>> PlacesIn(Type subject, const LabelledCall& call) {
  if (call.kind == Function::Kind::kItems || call.kind == Function::Kind::kDepths) {
    const bool suits = call.labels.empty() && Function::Items(subject) != nullptr;
    return suits ? std::optional(std::vector<size_t>()) : std::nullopt;
  }
  if (call.kind == Function::Kind::kFold && subject.is_record()) {
    if (!subject.is_named() || call.labels != std::vector{std::string(kRecordLabel)})
      return std::nullopt;
    return std::vector<size_t>{0};
  }
  const bool on_record = call.kind == Function::Kind::kGet || call.kind == Function::Kind::kRecord;
  const bool takes_all = call.kind != Function::Kind::kGet && call.kind != Function::Kind::kMake;
  const std::span<const std::string> labels = subject.labels();
  if (!(on_record ? subject.is_record() : subject.is_union())) return std::nullopt;
  if (takes_all && labels.size() != call.labels.size()) return std::nullopt;
  std::vector<size_t> places;
  for (const std::string& label : call.labels) {
    places.push_back(std::ranges::find(labels, label) - labels.begin());
    if (places.back() == labels.size()) return std::nullopt;
  }
  return places;
}

std::string NamesIn(const LabelledCall& call) {
  if (call.kind == Function::Kind::kItems) return "tree-items";
  if (call.kind == Function::Kind::kDepths) return "tree-depths";
  return fmt::to_string(fmt::join(call.labels, ", "));
}

Term CallOfMember(const LabelledCall& call, Type subject, std::span<const Term> given) {
  const std::optional<std::vector<size_t>> places = PlacesIn(subject, call);
  if (!places) {
    throw InputError(
        fmt::format("type error: {} does not suit {}", NamesIn(call), ToFullString(subject)));
  }
  std::vector<Term> arguments(given.begin(), given.end());
  const bool picks_one = call.kind == Function::Kind::kGet || call.kind == Function::Kind::kMake;
  FunctionPtr member = Function::Member(call.kind, picks_one ? places->front() : 0, subject);
  if (given.size() != member->arity()) {
    throw InputError(
        fmt::format("{} takes {} fields, not {}", call.labels[0], member->arity(), given.size()));
  }
  for (size_t i = 0; !picks_one && i < places->size(); ++i) {
    const size_t first = given.size() - places->size();
    arguments[first + (*places)[i]] = given[first + i];
  }
  return Term::Call(std::move(member), std::move(arguments));
}

Type RecordOf(std::span<const std::string> labels) {
  std::map<std::string, Type> fields;
  for (const std::string& label : labels) fields[label] = Type();
  return Type::Record({fields.begin(), fields.end()});
}

// Settles some of `open`, none of whose types is known, taking the safest guesses first.
Subjects GuessSubjects(const Subjects& open, std::span<const LabelledCall> calls,
                       std::span<const Type> in_sight) {
  std::vector<Type> named;
  for (const Type type : in_sight)
    std::ranges::copy_if(Components(type), std::back_inserter(named), &Type::is_named);
  Subjects guesses;
  for (const auto& [number, subject] : open) {
    const LabelledCall& call = calls[number];
    if (call.kind == Function::Kind::kGet || call.kind == Function::Kind::kRecord) continue;
    const auto found =
        std::ranges::find_if(named, [&](Type type) { return PlacesIn(type, call).has_value(); });
    if (found == named.end()) {
      throw InputError(fmt::format(
          "no declared type in sight suits {}; name one, as in (the \"tree\" t)", NamesIn(call)));
    }
    return {{number, *found}};
  }
  for (const auto& [number, subject] : open) {
    if (calls[number].kind == Function::Kind::kRecord)
      guesses[number] = RecordOf(calls[number].labels);
  }
  if (!guesses.empty()) return guesses;
  // What is left are fields of unknown records, the innermost first.
  const auto [first, record] = *open.begin();
  std::vector<std::string> used;
  for (const auto& [number, subject] : open) {
    if (subject == record) used.push_back(calls[number].labels[0]);
  }
  return {{first, RecordOf(used)}};
}

}  // namespace

Term LabelledCalls::StandIn(Function::Kind kind, std::vector<std::string> labels,
                            std::vector<Term> arguments) {
  const Datum number = Datum::Int(static_cast<int64_t>(calls_.size()));
  arguments.insert(arguments.begin(), Term::Literal(number, NumberType()));
  calls_.push_back({kind, std::move(labels)});
  return Term::Apply(Term::Hole(), std::move(arguments));
}

Term LabelledCalls::Ascribe(Type type, Term term) {
  ascriptions_.push_back(
      Function::Define(Term::Lambda(1, Term::Variable(0)), Type::Function({type}, type)));
  return Term::Call(ascriptions_.back(), {std::move(term)});
}

Term LabelledCalls::Settle(Term term, std::optional<Type> expected,
                           std::span<const TypeDeclaration> declarations) const {
  for (size_t left = calls_.size(); left > 0;) {
    Subjects open;
    std::vector<Type> in_sight;
    FindSubjects(Annotate(term, expected), calls_, open, in_sight);
    Subjects known = open;
    std::erase_if(known, [](const auto& entry) { return entry.second.is_variable(); });
    if (known.empty()) {
      for (const TypeDeclaration& declaration : declarations)
        in_sight.push_back(ParseType(declaration.name, declarations));
      known = GuessSubjects(open, calls_, in_sight);
    }
    left -= known.size();
    term = Transform(term, [&](const Term& node) {
      const std::optional<size_t> number = StandInNumber(node);
      if (!number || !known.contains(*number)) return node;
      return CallOfMember(calls_[*number], known.at(*number),
                          node.children().subspan(kLeadingChildren));
    });
  }
  if (ascriptions_.empty()) return term;
  InferType(term, expected);
  return Transform(term, [&](const Term& node) {
    const bool ascribes =
        node.kind() == Term::Kind::kCall && std::ranges::count(ascriptions_, node.function()) > 0;
    return ascribes ? node.children()[0] : node;
  });
}

}  // namespace levin
