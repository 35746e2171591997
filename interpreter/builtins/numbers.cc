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
    Row<Add>("(+ a b)", kBinary, kEveryday, "$0 + $1", "$r is $0 + $1", "The sum.",
             kPartial | kCommutative),
    Row<Subtract>("(- a b)", kBinary, kEveryday, "$0 - $1", "$r is $0 - $1", "The difference.",
                  kPartial),
    Row<Multiply>("(* a b)", kBinary, kUsual, "$0 * $1", "$r is $0 * $1", "The product.",
                  kPartial | kCommutative),
    Row<Divide>("(div a b)", kBinary, kRare, "$0 // $1", "quotient($0, $1, $r)",
                "The quotient, rounded down. Fails if b is 0.", kPartial),
    Row<Modulo>("(mod a b)", kBinary, kUsual, "$0 % $1", "modulo($0, $1, $r)",
                "The remainder, with the sign of b. Fails if b is 0.", kPartial),
    Row<Power>("(pow a n)", kBinary, kRare, "_power($0, $1)", "raised($0, $1, $r)",
               "a to the power n. Fails if n is negative.", kPartial),
    Row<Increment>("(inc n)", "int -> int", kUsual, "$0 + 1", "$r is $0 + 1", "n plus 1.",
                   kPartial),
    Row<Decrement>("(dec n)", "int -> int", kUsual, "$0 - 1", "$r is $0 - 1", "n minus 1.",
                   kPartial),
    Row<Absolute>("(abs n)", "int -> int", kRare, "abs($0)", "$r is abs($0)", "n without its sign.",
                  kPartial),
    Row<IsEven>("(even? n)", "int -> bool", kUsual, "$0 % 2 == 0", "$0 mod 2 =:= 0",
                "Whether n is even."),
    Row<IsOdd>("(odd? n)", "int -> bool", kRare, "$0 % 2 == 1", "$0 mod 2 =:= 1",
               "Whether n is odd."),
    Row<IsPrime>("(prime? n)", "int -> bool", kNotInCore, "_is_prime($0)", "prime($0)",
                 "Whether n is a prime number."),
    Row<IsSquare>("(square? n)", "int -> bool", kNotInCore, "_is_square($0)", "perfect_square($0)",
                  "Whether n is an integer's square."),
    Row<Total<Add, 0>>("(sum ns)", "[int] -> int", kUsual, "sum(@0)", "sum_list($0, $r)",
                       "The sum of a list.", kPartial),
    Row<Total<Multiply, 1>>("(product ns)", "[int] -> int", kRare, "prod(@0)",
                            "product_list($0, $r)", "The product of a list.", kPartial),
    Row<Range>("(range n)", "int -> [int]", kUsual, "list(range($0))", "numbers_below($0, $r)",
               "The integers from 0 up to, not including, n."),
    Row<FromTo>("(from-to a b)", "int -> int -> [int]", kRare, "list(range($0, $1 + 1))",
                "from_to($0, $1, $r)", "The integers from a up to and including b."),
};

}  // namespace

std::span<const Builtin> Numbers() { return kNumbers; }

}  // namespace levin::builtins
