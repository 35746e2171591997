#include <cmath>

#include "interpreter/builtins/tables.h"

namespace levin::builtins {
namespace {

constexpr Value kOverflow = Value::Failed(Failure::kOverflow);
constexpr Value kDivisionByZero = Value::Failed(Failure::kDivisionByZero);

Value Add(Machine& machine, Value a, Value b) {
  int64_t sum = 0;
  return __builtin_add_overflow(a.AsInt(), b.AsInt(), &sum) ? kOverflow : machine.Int(sum);
}

Value Subtract(Machine& machine, Value a, Value b) {
  int64_t difference = 0;
  return __builtin_sub_overflow(a.AsInt(), b.AsInt(), &difference) ? kOverflow
                                                                   : machine.Int(difference);
}

Value Multiply(Machine& machine, Value a, Value b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a.AsInt(), b.AsInt(), &product) ? kOverflow : machine.Int(product);
}

Value Negate(Machine& machine, Value n) { return Subtract(machine, Value::Small(0), n); }

Value Divide(Machine& machine, Value a, Value b) {
  const int64_t divisor = b.AsInt();
  if (divisor == 0) return kDivisionByZero;
  if (divisor == -1) return Negate(machine, a);
  const int64_t remainder = a.AsInt() % divisor;
  const bool round_down = remainder != 0 && (remainder < 0) != (divisor < 0);
  return machine.Int((a.AsInt() / divisor) - (round_down ? 1 : 0));
}

Value Modulo(Machine& machine, Value a, Value b) {
  const int64_t divisor = b.AsInt();
  if (divisor == 0) return kDivisionByZero;
  const int64_t remainder = divisor == -1 ? 0 : a.AsInt() % divisor;
  return machine.Int(remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor
                                                                        : remainder);
}

Value Power(Machine& machine, Value base, Value exponent) {
  int64_t left = exponent.AsInt();
  if (left < 0) return Value::Failed(Failure::kBadArgument);
  int64_t result = 1;
  for (int64_t square = base.AsInt(); left != 0; left /= 2) {
    --machine.fuel();
    if (left % 2 != 0 && __builtin_mul_overflow(result, square, &result)) return kOverflow;
    if (left > 1 && __builtin_mul_overflow(square, square, &square)) return kOverflow;
  }
  return machine.Int(result);
}

Value Increment(Machine& machine, Value n) { return Add(machine, n, Value::Small(1)); }
Value Decrement(Machine& machine, Value n) { return Subtract(machine, n, Value::Small(1)); }
Value Absolute(Machine& machine, Value n) { return n.AsInt() < 0 ? Negate(machine, n) : n; }
Value IsEven(Machine& /*machine*/, Value n) { return Value::Bool(n.AsInt() % 2 == 0); }
Value IsOdd(Machine& /*machine*/, Value n) { return Value::Bool(n.AsInt() % 2 != 0); }

Value IsPrime(Machine& machine, Value n) {
  const int64_t number = n.AsInt();
  for (int64_t divisor = 2; divisor <= number / divisor; ++divisor) {
    if (!machine.Spend(1)) return machine.GiveUp();
    if (number % divisor == 0) return Value::Bool(false);
  }
  return Value::Bool(number > 1);
}

Value IsSquare(Machine& /*machine*/, Value n) {
  if (n.AsInt() < 0) return Value::Bool(false);
  const auto root = static_cast<uint64_t>(std::llround(std::sqrt(static_cast<double>(n.AsInt()))));
  return Value::Bool(root * root == static_cast<uint64_t>(n.AsInt()));
}

template <Value (*kCombine)(Machine&, Value, Value), int64_t kIdentity>
Value Total(Machine& machine, Value numbers) {
  machine.Touch(2 * numbers.size());
  Value total = Value::Small(kIdentity);
  for (const Value number : numbers) {
    total = kCombine(machine, total, number);
    if (total.failed()) break;
  }
  return total;
}

Value FromTo(Machine& machine, Value first, Value last) {
  if (last.AsInt() < first.AsInt()) return Value::Empty();
  const uint64_t span = static_cast<uint64_t>(last.AsInt()) - static_cast<uint64_t>(first.AsInt());
  const size_t size = std::min(span, kMaxLength) + 1;
  Value* items = machine.Allocate(size);
  if (items == nullptr) return machine.GiveUp();
  for (size_t i = 0; i < size; ++i) {
    items[i] = machine.Int(first.AsInt() + static_cast<int64_t>(i));
    if (items[i].failed()) return items[i];
  }
  return Value::Sequence(items, size);
}

Value Range(Machine& machine, Value count) {
  if (count.AsInt() <= 0) return Value::Empty();
  const auto size = static_cast<int64_t>(std::min<uint64_t>(count.AsInt(), kMaxLength + 1));
  return FromTo(machine, Value::Small(0), Value::Small(size - 1));
}

constexpr std::string_view kBinary = "int -> int -> int";
constexpr std::array kNumbers{
    Strict<Add>("+", kBinary, "(+ a b)", "The sum.", kPartial | kCommutative),
    Strict<Subtract>("-", kBinary, "(- a b)", "The difference.", kPartial),
    Strict<Multiply>("*", kBinary, "(* a b)", "The product.", kPartial | kCommutative),
    Strict<Divide>("div", kBinary, "(div a b)", "The quotient, rounded down. Fails if b is 0.",
                   kPartial),
    Strict<Modulo>("mod", kBinary, "(mod a b)",
                   "The remainder, with the sign of b. Fails if b is 0.", kPartial),
    Strict<Power>("pow", kBinary, "(pow a n)", "a to the power n. Fails if n is negative.",
                  kPartial),
    Strict<Increment>("inc", "int -> int", "(inc n)", "n plus 1.", kPartial),
    Strict<Decrement>("dec", "int -> int", "(dec n)", "n minus 1.", kPartial),
    Strict<Absolute>("abs", "int -> int", "(abs n)", "n without its sign.", kPartial),
    Strict<IsEven>("even?", "int -> bool", "(even? n)", "Whether n is even."),
    Strict<IsOdd>("odd?", "int -> bool", "(odd? n)", "Whether n is odd."),
    Strict<IsPrime>("prime?", "int -> bool", "(prime? n)", "Whether n is a prime number."),
    Strict<IsSquare>("square?", "int -> bool", "(square? n)", "Whether n is an integer's square."),
    Strict<Total<Add, 0>>("sum", "[int] -> int", "(sum ns)", "The sum of a list.", kPartial),
    Strict<Total<Multiply, 1>>("product", "[int] -> int", "(product ns)", "The product of a list.",
                               kPartial),
    Strict<Range>("range", "int -> [int]", "(range n)",
                  "The integers from 0 up to, not including, n."),
    Strict<FromTo>("from-to", "int -> int -> [int]", "(from-to a b)",
                   "The integers from a up to and including b."),
};

}  // namespace

std::span<const Builtin> Numbers() { return kNumbers; }

}  // namespace levin::builtins
