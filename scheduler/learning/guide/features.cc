#include "scheduler/learning/guide/features.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "interpreter/builtins.h"
#include "interpreter/hash.h"
#include "interpreter/inference.h"
#include "interpreter/machine.h"
#include "interpreter/parts.h"

namespace levin {
namespace {

constexpr size_t kExamplesObserved = 8;
constexpr size_t kFieldsObserved = 4;
constexpr size_t kLeavesObserved = 128;
constexpr int64_t kProbeSteps = 1000;
constexpr size_t kProbeWords = 2048;

// The kinds of fact.
enum class Fact : uint8_t { kType, kValue, kFixed, kComputes, kCompared, kShared, kGrowth };

uint64_t Token(Fact fact, uint64_t a, uint64_t b = 0) {
  return Mix(Mix(static_cast<uint64_t>(fact) + 1, a), b);
}

struct Probe {
  FunctionPtr function;
  Type result;
};

// The functions of `core` that take one value of `type`.
const std::vector<Probe>& ProbesFor(Type type) {
  thread_local absl::flat_hash_map<Type, std::vector<Probe>> known;
  const auto [place, is_new] = known.try_emplace(type);
  if (!is_new) return place->second;
  for (const FunctionPtr& function : Builtins()) {
    if (function->kind() != Function::Kind::kBuiltin || function->arity() != 1 ||
        function->builtin().price == 0) {
      continue;
    }
    if (const auto call = Unify(function->type(), Type::Function({type}, Type::Variable(0))))
      place->second.push_back({function, Ground(call->result())});
  }
  return place->second;
}

// What a probe gave. The value itself has the probe 0.
struct Reading {
  uint64_t probe;
  Type type;
  uint64_t hash;
  // 0 unless it is a scalar.
  int64_t number;
};

// The sign and the rough number of digits.
int Magnitude(int64_t number) {
  const uint64_t size = number < 0 ? -static_cast<uint64_t>(number) : number;
  const auto scale = static_cast<int>(std::bit_width(static_cast<uint64_t>(std::bit_width(size))));
  return number < 0 ? -scale : scale;
}

void CollectLeaves(Value value, Type type, size_t& room, absl::flat_hash_set<uint64_t>& leaves) {
  if (type.is_scalar()) leaves.insert(Mix(type.hash(), Hash(value)));
  for (const auto [part, part_type] : Parts(value, type)) {
    if (room == 0) return;
    CollectLeaves(part, part_type, --room, leaves);
  }
}

// 0 if none of `some` is among `others`, 2 if all are, and otherwise 1.
uint64_t Overlap(const absl::flat_hash_set<uint64_t>& some,
                 const absl::flat_hash_set<uint64_t>& others) {
  const auto is_shared = [&](uint64_t leaf) { return others.contains(leaf); };
  if (std::ranges::all_of(some, is_shared)) return 2;
  return std::ranges::any_of(some, is_shared) ? 1 : 0;
}

class Observer {
 public:
  explicit Observer(Type type) : type_(type) {}

  // The facts of one example, perhaps with repeats.
  std::vector<uint64_t> FactsOf(const Example& example) {
    std::vector<std::vector<Reading>> inputs;
    absl::flat_hash_set<uint64_t> taken;
    for (size_t i = 0; i < std::min(example.inputs.size(), kFieldsObserved); ++i) {
      size_t room = kLeavesObserved;
      CollectLeaves(example.inputs[i].value(), type_.parameters()[i], room, taken);
      Read(example.inputs[i].value(), type_.parameters()[i], inputs);
    }
    std::vector<std::vector<Reading>> outputs;
    absl::flat_hash_set<uint64_t> given;
    size_t room = kLeavesObserved;
    CollectLeaves(example.output.value(), type_.result(), room, given);
    Read(example.output.value(), type_.result(), outputs);

    std::vector<uint64_t> facts = {Token(Fact::kShared, 0, Overlap(given, taken)),
                                   Token(Fact::kShared, 1, Overlap(taken, given))};
    for (const std::vector<Reading>& output : outputs) {
      Describe(output, facts);
      for (const std::vector<Reading>& input : inputs) Relate(input, output, facts);
    }
    return facts;
  }

 private:
  // Adds the readings of a value, or of each field of a tuple.
  void Read(Value value, Type type, std::vector<std::vector<Reading>>& all) {
    if (type.kind() == Type::Kind::kTuple) {
      for (const auto [field, field_type] : Parts(value, type)) {
        if (all.size() < kFieldsObserved) Read(field, field_type, all);
      }
      return;
    }
    std::vector<Reading>& readings = all.emplace_back();
    const auto add = [&](const Function* probe, Type result) {
      machine_.Reset();
      machine_.Refuel(kProbeSteps);
      const Value given = probe == nullptr ? value : probe->Call(machine_, &value);
      if (given.failed()) return;
      const uint64_t hash = Hash(given, machine_.fuel());
      if (machine_.Outcome(given).failed()) return;
      readings.push_back({probe == nullptr ? 0 : probe->id(), result, hash,
                          result.is_scalar() ? given.AsInt() : 0});
    };
    add(nullptr, type);
    if (readings.empty()) return;
    for (const Probe& probe : ProbesFor(type)) add(probe.function.get(), probe.result);
  }

  static void Describe(std::span<const Reading> output, std::vector<uint64_t>& facts) {
    for (const Reading& reading : output) {
      if (reading.type.is_scalar()) {
        const uint64_t size =
            reading.type == Type::Char() ? reading.number / 32 : Magnitude(reading.number);
        facts.push_back(Token(Fact::kValue, Mix(reading.probe, reading.type.hash()), size));
      }
      if (reading.probe != 0 && reading.hash == output[0].hash)
        facts.push_back(Token(Fact::kFixed, reading.probe));
    }
  }

  static void Relate(std::span<const Reading> input, std::span<const Reading> output,
                     std::vector<uint64_t>& facts) {
    for (const Reading& before : input) {
      for (const Reading& after : output) {
        if (before.type != after.type) continue;
        if (before.hash == after.hash && (before.probe == after.probe || after.probe == 0)) {
          facts.push_back(Token(Fact::kComputes, before.probe, after.probe));
        } else if (before.probe == after.probe && before.type == Type::Int()) {
          facts.push_back(
              Token(Fact::kCompared, before.probe, before.number < after.number ? 1 : 0));
        }
      }
    }
  }

  Type type_;
  Machine machine_{kProbeWords};
};

// How a number that is given changes from each example to the next, in the order of the inputs.
std::vector<uint64_t> GrowthFacts(std::vector<const Example*> examples, Type type) {
  if (type.result() != Type::Int() || type.parameters()[0] != Type::Int()) return {};
  std::ranges::stable_sort(
      examples, {}, [](const Example* example) { return example->inputs[0].value().AsInt(); });
  std::vector<uint64_t> facts;
  for (size_t i = 1; i < examples.size(); ++i) {
    const int64_t before = examples[i - 1]->output.value().AsInt();
    const int64_t after = examples[i]->output.value().AsInt();
    const int digits = static_cast<int>(std::bit_width(static_cast<uint64_t>(after))) -
                       static_cast<int>(std::bit_width(static_cast<uint64_t>(before)));
    facts.push_back(Token(Fact::kGrowth, Magnitude(digits), after < before ? 1 : 0));
  }
  return facts;
}

void AddTypeFeatures(Type type, uint64_t place, Features& features) {
  features.push_back(Token(Fact::kType, place, type.hash()) % kFeatureCount);
  for (const Type argument : type.arguments()) AddTypeFeatures(argument, 0, features);
}

template <typename T>
std::vector<T> Distinct(std::vector<T> items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

}  // namespace

Features FeaturesOf(Type type) {
  Features features;
  AddTypeFeatures(type, 1, features);
  AddTypeFeatures(type.result(), 2, features);
  for (const Type parameter : type.parameters()) AddTypeFeatures(parameter, 3, features);
  return Distinct(std::move(features));
}

Features FeaturesOf(const Task& task) {
  const size_t count = std::min(task.examples.size(), kExamplesObserved);
  std::vector<const Example*> examples;
  examples.reserve(count);
  for (size_t i = 0; i < count; ++i)
    examples.push_back(&task.examples[i * task.examples.size() / count]);

  Observer observer(task.type);
  absl::flat_hash_map<uint64_t, size_t> holds;
  for (const Example* example : examples) {
    for (const uint64_t fact : Distinct(observer.FactsOf(*example))) ++holds[fact];
  }
  Features features = FeaturesOf(task.type);
  for (const uint64_t fact : GrowthFacts(examples, task.type))
    features.push_back(fact % kFeatureCount);
  for (const auto& [fact, times] : holds) {
    if (2 * times > count) features.push_back(fact % kFeatureCount);
    if (times == count) features.push_back(Mix(fact, 1) % kFeatureCount);
  }
  return Distinct(std::move(features));
}

}  // namespace levin
