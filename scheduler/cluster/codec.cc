#include "scheduler/cluster/codec.h"

#include <bit>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "boost/pfr/core.hpp"
#include "interpreter/builtins.h"

namespace levin {
namespace {

template <typename T>
concept Word = std::integral<T> || std::is_enum_v<T>;

// Its fields are found by reflection, so none can be left off the wire.
template <typename T>
concept Struct = std::is_aggregate_v<T>;

}  // namespace

class Codec::Writer {
 public:
  Writer(Codec& codec, Words& message) : codec_(codec), message_(message) {}

  void Put(Word auto word) { message_.push_back(static_cast<uint64_t>(word)); }
  void Put(double real) { Put(std::bit_cast<uint64_t>(real)); }
  void Put(const Struct auto& plain) {
    boost::pfr::for_each_field(plain, [this](const auto& field) { this->Put(field); });
  }
  template <typename First, typename Second>
  void Put(const std::pair<First, Second>& pair) {
    Put(pair.first);
    Put(pair.second);
  }
  template <typename T>
  void Put(std::span<const T> items) {
    Put(items.size());
    for (const T& item : items) Put(item);
  }
  template <typename T>
  void Put(const std::vector<T>& items) {
    Put(std::span(items));
  }
  void Put(const std::string& text) { Put(std::span(text)); }
  template <typename T>
  void Put(const std::optional<T>& maybe) {
    Put(maybe.has_value());
    if (maybe) Put(*maybe);
  }
  void Put(const PriceList::Prices& prices) {
    Put(std::vector<std::pair<uint64_t, double>>(prices.begin(), prices.end()));
  }
  void Put(const PriceList& prices) { Put(prices.table()); }

  void Put(Value value) {
    Put(value.is_sequence());
    value.is_sequence() ? Put(value.items()) : Put(value.AsInt());
  }
  void Put(const Datum& datum) { Put(datum.value()); }

  void Put(Type type) { Put(ToFullString(type)); }

  void Put(const Term& term) {
    Put(term.kind());
    Put(term.children());
    if (term.kind() == Term::Kind::kVariable) Put(term.index());
    if (term.kind() == Term::Kind::kLambda) Put(term.arity());
    if (term.kind() == Term::Kind::kCall) Put(term.function());
    if (term.kind() != Term::Kind::kLiteral) return;
    Put(term.literal());
    Put(term.literal_type());
  }

  void Put(const FunctionPtr& function) {
    Put(function->id());
    const bool is_new = codec_.Functions().try_emplace(function->id(), function).second;
    Put(is_new);
    if (!is_new) return;
    Put(function->kind());
    if (!function->is_defined()) {
      Put(function->field());
      Put(function->subject());
      return;
    }
    Put(function->code());
    Put(function->type());
  }

  template <typename T>
  void Put(const std::shared_ptr<const T>& object) {
    Put(object != nullptr);
    if (object == nullptr) return;
    Sent& sent = codec_.sent_[object.get()];
    const bool is_new = sent.object.expired();
    if (is_new && sent.number != 0) codec_.expired_.push_back(sent.number);
    if (is_new) sent = {object, ++codec_.sent_count_};
    Put(sent.number);
    Put(is_new);
    if (is_new) Put(*object);
  }

 private:
  Codec& codec_;
  Words& message_;
};

class Codec::Reader {
 public:
  Reader(Codec& codec, const Words& message, size_t offset)
      : codec_(codec), message_(message), offset_(offset) {}

  template <typename T>
  T Get() {
    return Get(std::type_identity<T>());
  }

 private:
  template <typename T>
  using Of = std::type_identity<T>;

  template <Word T>
  T Get(Of<T>) {
    return static_cast<T>(message_.at(offset_++));
  }
  double Get(Of<double>) { return std::bit_cast<double>(Get<uint64_t>()); }
  template <Struct T>
  T Get(Of<T>) {
    return GetFields<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
  }
  template <typename T, size_t... Field>
  T GetFields(std::index_sequence<Field...>) {
    return {Get<boost::pfr::tuple_element_t<Field, T>>()...};
  }
  template <typename First, typename Second>
  std::pair<First, Second> Get(Of<std::pair<First, Second>>) {
    return {Get<First>(), Get<Second>()};
  }
  template <typename T>
  std::vector<T> Get(Of<std::vector<T>>) {
    const auto size = Get<size_t>();
    std::vector<T> items;
    items.reserve(size);
    while (items.size() < size) items.push_back(Get<T>());
    return items;
  }
  std::string Get(Of<std::string>) {
    std::string text(Get<size_t>(), ' ');
    for (char& byte : text) byte = Get<char>();
    return text;
  }
  template <typename T>
  std::optional<T> Get(Of<std::optional<T>>) {
    return Get<bool>() ? std::optional(Get<T>()) : std::nullopt;
  }
  PriceList::Prices Get(Of<PriceList::Prices>) {
    const auto entries = Get<std::vector<std::pair<uint64_t, double>>>();
    return {entries.begin(), entries.end()};
  }
  PriceList Get(Of<PriceList>) { return PriceList(Get<PriceList::Table>()); }

  Datum Get(Of<Datum>) {
    return Get<bool>() ? Datum::Sequence(Get<std::vector<Datum>>()) : Datum::Int(Get<int64_t>());
  }

  Type Get(Of<Type>) { return ParseType(Get<std::string>()); }

  Term Get(Of<Term>) {
    const auto kind = Get<Term::Kind>();
    auto children = Get<std::vector<Term>>();
    switch (kind) {
      case Term::Kind::kVariable:
        return Term::Variable(Get<uint32_t>());
      case Term::Kind::kLiteral: {
        auto value = Get<Datum>();
        return Term::Literal(std::move(value), Get<Type>());
      }
      case Term::Kind::kCall:
        return Term::Call(Get<FunctionPtr>(), std::move(children));
      case Term::Kind::kRecurse:
        return Term::Recurse(std::move(children));
      case Term::Kind::kApply:
        return Term::Apply(children.front(), {children.begin() + 1, children.end()});
      case Term::Kind::kLambda:
        return Term::Lambda(Get<uint32_t>(), children.front());
      case Term::Kind::kHole:
        break;
    }
    return Term::Hole();
  }

  FunctionPtr Get(Of<FunctionPtr>) {
    const auto id = Get<uint64_t>();
    if (Get<bool>()) {
      FunctionPtr function = GetNewFunction();
      codec_.Functions().try_emplace(id, std::move(function));
    }
    return codec_.Functions().at(id);
  }

  FunctionPtr GetNewFunction() {
    const auto kind = Get<Function::Kind>();
    if (kind != Function::Kind::kDefined) {
      const auto number = Get<uint32_t>();
      return Function::Member(kind, number, Get<Type>());
    }
    auto code = Get<Term>();
    return Function::Define(std::move(code), Get<Type>());
  }

  template <typename T>
  std::shared_ptr<const T> Get(Of<std::shared_ptr<const T>>) {
    if (!Get<bool>()) return nullptr;
    const auto number = Get<uint64_t>();
    if (Get<bool>()) {
      auto object = std::make_shared<const T>(Get<T>());
      codec_.received_[number] = std::move(object);
    }
    return std::static_pointer_cast<const T>(codec_.received_.at(number));
  }

  Codec& codec_;
  const Words& message_;
  size_t offset_;
};

absl::flat_hash_map<uint64_t, FunctionPtr>& Codec::Functions() {
  if (functions_.empty()) {
    for (const FunctionPtr& builtin : Builtins()) functions_.emplace(builtin->id(), builtin);
  }
  return functions_;
}

void Codec::CollectExpired() {
  if (sent_.size() < collect_at_) return;
  absl::erase_if(sent_, [&](const auto& entry) {
    const Sent& sent = entry.second;
    const bool expired = sent.object.expired();
    if (expired) expired_.push_back(sent.number);
    return expired;
  });
  collect_at_ = 2 * sent_.size();
}

void Codec::Write(const Assignment& assignment, Words& message) {
  CollectExpired();
  Writer writer(*this, message);
  writer.Put(std::exchange(expired_, {}));
  writer.Put(assignment);
}

Assignment Codec::ReadAssignment(const Words& message, size_t offset) {
  Reader reader(*this, message, offset);
  for (const uint64_t number : reader.Get<std::vector<uint64_t>>()) received_.erase(number);
  return reader.Get<Assignment>();
}

void Codec::Write(const Outcome& outcome, Words& message) { Writer(*this, message).Put(outcome); }

void Codec::Write(const Problem& problem, Words& message) { Writer(*this, message).Put(problem); }

Problem Codec::ReadProblem(const Words& message) {
  return Reader(*this, message, 0).Get<Problem>();
}

Outcome Codec::ReadOutcome(const Words& message, size_t offset) {
  return Reader(*this, message, offset).Get<Outcome>();
}

}  // namespace levin
