#include "scheduler/judge/judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "interpreter/behaviour.h"
#include "interpreter/evaluator.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/rewrite.h"
#include "scheduler/judge/evidence.h"
#include "scheduler/judge/nearby.h"

namespace levin::search {
namespace {

constexpr size_t kNearbyInputs = 16;
// The surcharges for ignoring an input, and for failing on every nearby input.
constexpr double kIgnoredInputBits = 4;
constexpr double kFragilityBits = 12;
// For cutting words that the examples keep whole.
constexpr double kBrokenWordBits = 16;
// And for each odd call.
constexpr double kListOrderingBits = 12;
constexpr double kOddExtremeBits = 4;
constexpr double kIdleLambdaBits = 4;

constexpr size_t kExamplesToPointAt = 64;
// One example in this many may be wrong.
constexpr size_t kExamplesPerException = 6;
constexpr double kTrustedMargin = 2;
// A longer program has more parts that may be right by chance, and must explain that much more.
constexpr double kPlainBits = 24;

// Whether the examples can be expected to pin down the test of each `if` outside a lambda. Each
// says one bit about it, and many tests split a few examples in the same way.
bool TestsAreSettled(const Term& term, size_t examples, const PriceList& prices) {
  if (term.kind() == Term::Kind::kLambda) return true;
  const bool is_if = term.kind() == Term::Kind::kCall && term.function()->builtin_name() == "if";
  if (is_if && prices.Bits(term.children().front()) > static_cast<double>(examples)) return false;
  return std::ranges::all_of(
      term.children(), [&](const Term& child) { return TestsAreSettled(child, examples, prices); });
}

// Whether `term` is a number that the search had to guess. A test against 0 or 1 is one of sign or
// of emptiness, and the task's own constants are given.
bool IsGuessedNumber(const Term& term, const Task& task) {
  if (term.kind() != Term::Kind::kLiteral || term.literal_type() != Type::Int()) return false;
  const Value number = term.literal().value();
  return number.is_small() && std::abs(number.AsInt()) > 1 &&
         std::ranges::count(task.constants, term) == 0;
}

// `program` with one guessed operand of a `<` moved by one, in each way that there is.
std::vector<Term> Nudged(const Term& program, const Task& task) {
  std::vector<Term> variants;
  Walk(program, [&](const Term& call) {
    if (call.kind() != Term::Kind::kCall || call.function()->builtin_name() != "<") return;
    for (size_t side = 0; side < 2; ++side) {
      const Term& limit = call.children()[side];
      if (!IsGuessedNumber(limit, task)) continue;
      for (const int64_t nudge : {-1, 1}) {
        std::vector<Term> operands(call.children().begin(), call.children().end());
        operands[side] = Term::Int(limit.literal().value().AsInt() + nudge);
        const Term moved = call.WithChildren(std::move(operands));
        variants.push_back(
            Transform(program, [&](const Term& node) { return node == call ? moved : node; }));
      }
    }
  });
  return variants;
}

// What `term` saves by naming the task's own constants, rather than spelling them.
double GivenBits(const Term& term, const Task& task, const PriceList& prices) {
  if (std::ranges::count(task.constants, term) != 0)
    return std::max(0.0, prices.Bits(term) - kGivenConstantCost - std::log2(task.constants.size()));
  double bits = 0;
  for (const Term& child : term.children()) bits += GivenBits(child, task, prices);
  return bits;
}

bool IsEdge(const Datum& input) {
  const Value value = input.value();
  return value.is_sequence() ? value.size() < 2 : value.AsInt() == 0;
}

// Lists of numbers are seldom put in order, and a test that does so splits examples much at random.
// Nor is the field of a text often picked for being first in the alphabet.
double OrderingBits(const FunctionPtr& function, Type argument) {
  if (!argument.is_list() || argument == Type::Str()) return 0;
  const std::optional<Role> like = RoleOf(function);
  const std::string_view role = like ? like->builtin->builtin_name() : "";
  if (role == "<" || role == "min" || role == "max") return kListOrderingBits;
  const bool picks = role == "minimum" || role == "maximum";
  return picks && argument.element() != Type::Int() ? kOddExtremeBits : 0;
}

// Whether it is given a lambda that ignores what it is there for, such as a fold's total.
bool HasIdleLambda(const Term& call) {
  if (call.children().empty() || call.children().front().kind() != Term::Kind::kLambda)
    return false;
  const Term& lambda = call.children().front();
  const uint64_t essential = EssentialParameters(call.function()->builtin_name(), lambda.arity());
  for (uint32_t i = 0; i < lambda.arity() && essential != 0; ++i) {
    if (((essential >> i) & 1) != 0 && Uses(lambda.body(), lambda.arity() - 1 - i)) return false;
  }
  return essential != 0;
}

// The surcharges for calls that are likelier to fit by chance than to be meant.
double OddCallBits(const TypedTerm& node) {
  double bits = 0;
  if (node.term.kind() == Term::Kind::kCall) {
    if (HasIdleLambda(node.term)) bits += kIdleLambdaBits;
    if (!node.children.empty()) bits += OrderingBits(node.term.function(), node.children[0].type);
  }
  for (const TypedTerm& child : node.children) bits += OddCallBits(child);
  return bits;
}

}  // namespace

Judge::Judge(const Task& task) : task_(task), evidence_(EvidenceBits(task)) {
  size_t heaviest = 0;
  for (const Example& example : task.examples) heaviest = std::max(heaviest, Weight(example));
  // Room for a program that is quadratic in its input.
  step_limit_ = static_cast<int64_t>(
      std::min<size_t>(1'000'000 + (16 * heaviest * heaviest), kDefaultStepLimit));
}

double Judge::ExceptionBits(uint32_t example, Value given, const PriceList& prices) const {
  const Datum& output = task_.examples[example].output;
  double bits = CorrectionBits(given, output.value(), task_.type.result());
  // An output that another example has too, as after pasting a row, is described by pointing there.
  const size_t others = std::min(task_.examples.size(), kExamplesToPointAt);
  for (size_t other = 0; other < others; ++other) {
    if (other != example && task_.examples[other].output == output)
      bits = std::min(bits, 1 + std::log2(others));
  }
  // Special cases are found at the edges however common mistakes are, which fall anywhere.
  const bool at_edge = std::ranges::any_of(task_.examples[example].inputs, IsEdge);
  return bits + (at_edge ? kRareDoubtBits : prices.doubt_bits());
}

bool Judge::TryOtherInputs(const Term& program, Report& report) {
  if (!words_) {
    nearby_ = NearbyInputs(task_, kNearbyInputs);
    words_.emplace(task_);
  }
  Evaluator brief(
      program, std::min<int64_t>(step_limit_, 10'000 + (4 * static_cast<int64_t>(report.steps))));
  const auto run = [&](const std::vector<Datum>& input) {
    const Value value = brief.Run(input);
    report.steps += brief.steps();
    report.behaviour = Mix(report.behaviour, Hash(value));
    return value;
  };
  for (const std::vector<Datum>& input : nearby_) {
    if (run(input).failed()) report.verdict.bits += kFragilityBits / kNearbyInputs;
  }
  // Once may be chance.
  const bool breaks_words = std::ranges::count_if(words_->inputs(), [&](const auto& input) {
                              return words_->Breaks(input, run(input));
                            }) > 1;
  if (breaks_words) report.verdict.bits += kBrokenWordBits;
  return breaks_words;
}

bool Judge::LimitsAreSettled(const Term& program, Report& report) const {
  return std::ranges::none_of(Nudged(program, task_), [&](const Term& variant) {
    Evaluator evaluator(variant, step_limit_);
    return std::ranges::all_of(task_.examples, [&](const Example& example) {
      const bool fits = Equal(evaluator.Run(example.inputs), example.output.value());
      report.steps += evaluator.steps();
      return fits;
    });
  });
}

Judge::Report Judge::Examine(const Term& program, const PriceList& prices) {
  Report report;
  Verdict& verdict = report.verdict;
  Evaluator evaluator(program, step_limit_);
  verdict.bits =
      prices.Bits(program) + prices.RepeatBits(program) - GivenBits(program, task_, prices);
  double explained = 0;
  double partly_explained = 0;
  double exception_bits = 0;
  bool is_miss = false;
  bool gave_up = false;
  for (uint32_t i = 0; i < task_.examples.size(); ++i) {
    // A program that loops once would take as long on every other example.
    const Value value =
        gave_up ? Value::Failed(Failure::kOutOfSteps) : evaluator.Run(task_.examples[i].inputs);
    report.steps += gave_up ? 0 : evaluator.steps();
    gave_up = value.gave_up();
    if (Equal(value, task_.examples[i].output.value())) {
      explained += evidence_[i];
      continue;
    }
    partly_explained += evidence_[i] * Closeness(value, task_.examples[i].output.value());
    verdict.misses.push_back(i);
    report.behaviour = Mix(report.behaviour, i);
    is_miss = is_miss || value.failed() || !prices.MayBeNoisy(task_) ||
              verdict.misses.size() * kExamplesPerException > task_.examples.size();
    if (!is_miss) exception_bits += ExceptionBits(i, value, prices);
  }
  if (is_miss) {
    verdict.margin = explained + partly_explained - verdict.bits;
    return report;
  }

  const bool breaks_words = TryOtherInputs(program, report);
  for (uint32_t index = 0; index < program.arity(); ++index) {
    if (!Uses(program.body(), index)) verdict.bits += kIgnoredInputBits;
  }
  verdict.bits += OddCallBits(Annotate(program, task_.type));
  verdict.margin = explained - verdict.bits -
                   (static_cast<double>(verdict.misses.size()) * std::log2(task_.examples.size()));
  verdict.bits += exception_bits;
  if (verdict.misses.empty()) {
    verdict.fit = Verdict::Fit::kExact;
    verdict.trusted = verdict.margin >= kTrustedMargin + std::max(0.0, verdict.bits - kPlainBits) &&
                      !breaks_words &&
                      TestsAreSettled(program.body(), task_.examples.size(), prices) &&
                      LimitsAreSettled(program, report);
  } else if (verdict.margin >= prices.doubt_bits() - kRareDoubtBits) {
    // Where mistakes are common, it takes that much less to believe in one.
    verdict.fit = Verdict::Fit::kApproximate;
  }
  return report;
}

}  // namespace levin::search
