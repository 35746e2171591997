#include "tools/levin/query/sample_call.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "interpreter/builtins.h"
#include "interpreter/evaluator.h"
#include "interpreter/inference.h"
#include "interpreter/random_data.h"

namespace levin {
namespace {

constexpr int kSampleTries = 200;
constexpr int64_t kSampleSteps = 20'000;

std::optional<Term> SampleArgument(Type type, Random& random) {
  if (type.is_data()) return Term::Quote(RandomDatum(type, random).value(), type);
  std::vector<FunctionPtr> fitting;
  for (const FunctionPtr& builtin : Builtins()) {
    if (builtin->kind() == Function::Kind::kBuiltin && builtin->arity() > 0 &&
        Unify(builtin->type(), type)) {
      fitting.push_back(builtin);
    }
  }
  if (!fitting.empty()) return Term::Reference(fitting[random.Below(fitting.size())]);
  if (!type.result().is_data()) return std::nullopt;
  return Term::Lambda(type.parameters().size(), *SampleArgument(type.result(), random));
}

// How little a call teaches: a tiny or huge one, or one that gives nothing or an argument back.
int64_t Dullness(const SampleCall& sample) {
  constexpr int64_t kBestArgumentSize = 5;
  constexpr int64_t kBestValueSize = 4;
  constexpr int64_t kEchoPenalty = 20;
  const Value value = sample.value.value();
  const Term echo = Term::Quote(value, sample.type);
  int64_t dullness = std::abs(static_cast<int64_t>(Weight(value)) - kBestValueSize);
  for (const Term& argument : sample.call.children()) {
    const size_t size = argument.kind() == Term::Kind::kLiteral ? Weight(argument.literal().value())
                                                                : argument.size();
    dullness += std::abs(static_cast<int64_t>(size) - kBestArgumentSize);
    if (argument == echo) dullness += kEchoPenalty;
  }
  return dullness;
}

}  // namespace

std::optional<SampleCall> FindSampleCall(const FunctionPtr& function, uint64_t seed) {
  const Type type = Ground(function->type());
  if (!type.result().is_data()) return std::nullopt;
  Random random(seed);
  std::vector<SampleCall> samples;
  for (int i = 0; i < kSampleTries; ++i) {
    std::vector<Term> arguments;
    for (const Type parameter : type.parameters()) {
      std::optional<Term> argument = SampleArgument(parameter, random);
      if (!argument) return std::nullopt;
      arguments.push_back(*std::move(argument));
    }
    const Term call = Term::Call(function, std::move(arguments));
    Evaluator evaluator(call, kSampleSteps);
    const Value value = evaluator.Run(std::span<const Value>());
    if (!value.failed()) samples.push_back({call, Datum(value), type.result()});
  }
  if (samples.empty()) return std::nullopt;
  return *std::ranges::min_element(samples, {}, Dullness);
}

}  // namespace levin
