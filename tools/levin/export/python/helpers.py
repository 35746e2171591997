"""The built-ins for which Python has no expression. Exports take those they use."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from math import isqrt
from re import fullmatch
from typing import Any, NoReturn, Optional, TypeVar, Union

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")
Items = TypeVar("Items", str, list[Any])


def _fail() -> NoReturn:
    raise ValueError("no result for this input")


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("negative exponent")
    return int(base**exponent)


def _is_prime(n: int) -> bool:
    return n > 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1))


def _is_square(n: int) -> bool:
    return n >= 0 and isqrt(n) ** 2 == n


def _tail(xs: Items) -> Items:
    if not xs:
        raise IndexError("no first item")
    return xs[1:]


def _all_but_last(xs: Items) -> Items:
    if not xs:
        raise IndexError("no last item")
    return xs[:-1]


def _index(i: int) -> int:
    """Refuse an index that Python would count from the end."""
    if i < 0:
        raise IndexError("negative index")
    return i


def _take_last(n: int, xs: Items) -> Items:
    return xs[-n:] if n > 0 else xs[:0]


def _drop_last(n: int, xs: Items) -> Items:
    return xs[:-n] if n > 0 else xs


def _insert_at(i: int, x: T, xs: Sequence[T]) -> list[T]:
    return [*xs[:_index(i)], x, *xs[i:]]


def _remove_at(i: int, xs: Items) -> Items:
    return xs[:_index(i)] + xs[i + 1:]


def _set_at(i: int, x: T, xs: Sequence[T]) -> list[T]:
    return [*xs[:i], x, *xs[i + 1:]] if _index(i) < len(xs) else list(xs)


def _every(step: int, xs: Items) -> Items:
    if step <= 0:
        raise ValueError("the step must be positive")
    return xs[::step]


def _rotate(n: int, xs: Items) -> Items:
    """Move the last item to the front, n times."""
    cut = -n % len(xs) if xs else 0
    return xs[cut:] + xs[:cut]


def _join(separator: list[T], parts: list[list[T]]) -> list[T]:
    joined = [x for part in parts for x in separator + part]
    return joined[len(separator):]


def _remove(x: T, xs: list[T]) -> list[T]:
    """Leave out the first x, if there is one."""
    return _remove_at(xs.index(x), xs) if x in xs else xs


def _unique(xs: list[T]) -> list[T]:
    return [x for i, x in enumerate(xs) if xs.index(x) == i]


def _runs(xs: Sequence[T]) -> list[list[T]]:
    """Gather equal neighbours."""
    return [list(run) for _, run in groupby(xs)]


def _places(part: list[T], xs: list[T]) -> list[int]:
    """List the places at which part occurs in xs."""
    return [i for i in range(len(xs) + 1) if xs[i:i + len(part)] == part]


def _split(separator: list[T], xs: list[T]) -> list[list[T]]:
    if not separator:
        raise ValueError("empty separator")
    parts, start = [], 0
    for place in _places(separator, xs):
        if place >= start:
            parts.append(xs[start:place])
            start = place + len(separator)
    return [*parts, xs[start:]]


def _replace(old: list[T], new: list[T], xs: list[T]) -> list[T]:
    return _join(new, _split(old, xs))


def _concat_map(f: Callable[[T], Sequence[U]], xs: Sequence[T]) -> list[U]:
    return [y for x in xs for y in f(x)]


def _fold(f: Callable[[T, U], U], acc: U, xs: Sequence[T]) -> U:
    """Combine the items from the right."""
    for x in reversed(xs):
        acc = f(x, acc)
    return acc


def _unfold(
    done: Callable[[T], bool], item: Callable[[T], U], step: Callable[[T], T], seed: T
) -> list[U]:
    items = []
    while not done(seed):
        items.append(item(seed))
        seed = step(seed)
    return items


def _until(done: Callable[[T], bool], step: Callable[[T], T], state: T) -> T:
    while not done(state):
        state = step(state)
    return state


def _paranat(f: Callable[[int, T], T], n: int, acc: T) -> T:
    """Combine the numbers below n, from 0 up."""
    if n < 0:
        raise ValueError("negative count")
    for i in range(n):
        acc = f(i, acc)
    return acc


def _paralist(f: Callable[[Any, Items, T], T], xs: Items, acc: T) -> T:
    """Combine the items from the right, each with the items after it."""
    for i in reversed(range(len(xs))):
        acc = f(xs[i], xs[i + 1:], acc)
    return acc


def _analist(f: Callable[[Items], Items], xs: Items) -> list[Any]:
    """Keep the first item of f(xs) and repeat on the rest, until there is none."""
    items = []
    while xs := f(xs):
        items.append(xs[0])
        xs = xs[1:]
    return items


def _recur(f: Callable[[int, Items], Any], xs: Items, n: int) -> Any:
    """Return item n of xs, extended by f of each place and the items before it."""
    if n < 0:
        raise IndexError("negative index")
    for i in range(len(xs), n + 1):
        xs = xs + (f(i, xs) if isinstance(xs, str) else [f(i, xs)])
    return xs[n]


def _nth_where(holds: Callable[[int], bool], number: int, n: int) -> int:
    """Return item n of the integers from number up for which the test holds."""
    if n < 0:
        raise IndexError("negative index")
    while (n := n - holds(number)) >= 0:
        number += 1
    return number


def _rewrite(
    holds: Callable[[Items], bool], f: Callable[[Items], Items], n: int, xs: Items
) -> Items:
    """From the left, replace each run of n items for which the test holds by f of it."""
    if n < 1:
        raise ValueError("empty run")
    done = xs[:0]
    while len(xs) >= n:
        found = holds(xs[:n])
        done += f(xs[:n]) if found else xs[:1]
        xs = xs[n if found else 1:]
    return done + xs


def _capitalize(s: str) -> str:
    """Unlike str.capitalize, put the first character in upper case, not title case."""
    return s[:1].upper() + s[1:].lower()


def _parse_int(s: str) -> int:
    """Unlike int, refuse spaces, underscores, a plus sign and other scripts' digits."""
    if not (s.isascii() and s.removeprefix("-").isdigit()):
        raise ValueError(f"not an integer: {s!r}")
    return int(s)


def _character(code: int) -> str:
    """Unlike chr, refuse surrogates."""
    if not (0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF):
        raise ValueError(f"not a character: {code}")
    return chr(code)


def _group_by(key: Callable[[T], Any], xs: Sequence[T]) -> list[list[T]]:
    """Gather the items with equal keys, in order of first appearance."""
    keys = [key(x) for x in xs]
    return [[x for x, k in zip(xs, keys) if k == wanted] for wanted in _unique(keys)]


def _lookup(key: T, table: Sequence[tuple[T, U]]) -> U:
    for known, value in table:
        if known == key:
            return value
    raise ValueError(f"not in the table: {key!r}")


def _is_some(value: Any) -> bool:
    return value is not None


def _default(otherwise: T, value: Optional[T]) -> T:
    return otherwise if value is None else value


def _from_some(value: Optional[T]) -> T:
    if value is None:
        raise ValueError("the value is None")
    return value


def _map_some(f: Callable[[T], U], value: Optional[T]) -> Optional[U]:
    return None if value is None else f(value)


def _present(values: Sequence[Optional[T]]) -> list[T]:
    return [value for value in values if value is not None]


def _case(tree: Union[str, dict[str, list[Any]]], cases: dict[str, Any]) -> Any:
    """Give the case for a constructor with no fields, or call it on the fields."""
    if isinstance(tree, str):
        return cases[tree]
    [(name, fields)] = tree.items()
    return cases[name](*fields)


def _order(*constructors: str) -> Callable[[Any], Any]:
    """Make a key that puts None first, and constructors with fewer fields."""

    def key(value: Any) -> Any:
        if isinstance(value, dict):
            names = sorted(value)
            is_tree = len(names) == 1 and names[0] in constructors
            size = len(value[names[0]]) if is_tree else 0
            return [size, names, *(key(value[name]) for name in names)]
        if isinstance(value, (list, tuple)):
            return [0, *map(key, value)]
        return [] if value is None else [0, value]

    return key


def _after(f: Callable[[T], U], g: Callable[[U], V]) -> Callable[[T], V]:
    return lambda x: g(f(x))


def _round(places: int, d: Decimal, rounding: str) -> Decimal:
    if not 0 <= places <= 8:
        raise ValueError("the places must be from 0 to 8")
    return Decimal(d).quantize(Decimal(1).scaleb(-places), rounding)


def _divide(a: Decimal, b: Decimal) -> Decimal:
    """Divide, to 8 places."""
    if b == 0:
        raise ZeroDivisionError("division by zero")
    return _round(8, (Decimal(a).scaleb(9) // b).scaleb(-9), ROUND_HALF_UP)


def _show_decimal(places: int, d: Decimal) -> str:
    rounded = _round(places, d, ROUND_HALF_UP)
    return format(rounded or abs(rounded), "f")


def _parse_decimal(s: str) -> Decimal:
    """Unlike Decimal, take only digits, with a minus sign and a point."""
    if not fullmatch(r"-?[0-9]+([.][0-9]+)?", s):
        raise ValueError(f"not a decimal: {s!r}")
    return Decimal(s)
