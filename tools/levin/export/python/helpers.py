"""The built-ins for which Python has no expression. Exports take those they use."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from math import isqrt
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


def _recurse(f: Callable[[Callable[[T], U], T], U], x: T) -> U:
    """Call f, with a first argument by which it can call itself."""
    return f(lambda inner: _recurse(f, inner), x)


def _recurse2(f: Callable[[Callable[[T, U], V], T, U], V], x: T, y: U) -> V:
    """Call f, with a first argument by which it can call itself."""
    return f(lambda a, b: _recurse2(f, a, b), x, y)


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


def _group_while(goes_on: Callable[[Any, Any], Any], xs: Items) -> list[Items]:
    """Split xs between each two neighbours for which goes_on is false."""
    cuts = [i for i in range(len(xs)) if i == 0 or not goes_on(xs[i - 1], xs[i])]
    return [xs[start:end] for start, end in zip(cuts, cuts[1:] + [len(xs)])]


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
    if not re.fullmatch(r"-?[0-9]+([.][0-9]+)?", s):
        raise ValueError(f"not a decimal: {s!r}")
    return Decimal(s)


def _date_fields(layouts: str, s: str) -> dict[str, str]:
    """Match the first layout that occurs in s. A blank in it stands for a few marks."""
    patterns = {
        "%Y": "([0-9]{4})",
        "%y": "([0-9]{4}|[0-9]{2}(?!:[0-9]))",
        "%m": "([0-9]{1,2})",
        "%b": "(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
        "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])",
        "%d": "([0-9]{1,2})(?:st|nd|rd|th)?",
        "%j": "([0-9]{1,3})",
        "%H": "([0-9]{1,2})",
        "%M": "([0-9]{2})",
        "%S": "([0-9]{2})",
        "%p": r"([ap])\.?m(?![a-z])",
        " ": r"(?!(?<=[0-9])[0-9])\W{0,3}",
    }
    for layout in filter(None, layouts.split("|")):
        parts = re.findall("(?s)%[YymbdjHMSp]|.", layout)
        pattern = "".join(patterns.get(part, re.escape(part)) for part in parts)
        if found := re.search(f"(?i)(?<![0-9]){pattern}(?![0-9])", s):
            return {"": found[0], **dict(zip([p[1] for p in parts if p[1:]], found.groups()))}
    return {}


def _time_fields(layouts: str, s: str) -> dict[str, str]:
    return _date_fields(layouts + "|%H:%M:%S %p|%H:%M:%S|%H:%M %p|%H:%M|%H %p", s)


def _to_datetime(fields: dict[str, str]) -> datetime:
    year = fields.get("Y", fields.get("y", "1900"))
    text = "{} {m} {d} {H} {M} {S}".format(
        year, **{"m": "1", "d": "1", "H": "0", "M": "0", "S": "0", **fields}
    )
    layout = f"{'%Y' if year[2:] else '%y'} %m %d {'%I' if 'p' in fields else '%H'} %M %S"
    for letter, ending in [("b", ""), ("j", ""), ("p", "m")]:
        if letter in fields:
            text += f" {fields[letter]}{ending}"
            layout += f" %{letter}"
    t = datetime.strptime(text, layout)
    if not fields or t.year < 1000 or t.year % 100 != int(year) % 100:
        raise ValueError("no date or time")
    return t


def _parse_date(layouts: str, s: str) -> datetime:
    """Find a date in one of the layouts, or in one that cannot be mistaken."""
    usual = "%Y-%m-%d|%Y/%m/%d|%Y.%m.%d|%d %b %y|%b %d %y|%Y %b %d|%b %Y"
    fields = _date_fields(f"{layouts}|{usual}", s)
    if fields and "H" not in fields:
        fields.update(_time_fields("", s))
    return _to_datetime(fields)


def _parse_time(layouts: str, s: str) -> datetime:
    return _to_datetime(_time_fields(layouts, s))


def _format_date(layout: str, t: datetime) -> str:
    """Like strftime, with %q for the quarter, %o for 1st, %P for pm, and %-d for no padding."""
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < t.day < 14 else t.day % 10, "th")
    extras = {"q": str((t.month + 2) // 3), "o": f"{t.day}{ending}", "P": f"{t:%p}".lower()}

    def field(found: re.Match[str]) -> str:
        unpadded, letter = found.groups()
        if letter not in list("YyGqmBbVjdoAaHIMSpP%"):
            raise ValueError(f"not a directive: {found[0]!r}")
        text = extras.get(letter) or t.strftime("%" + letter)
        return (text.lstrip("0") or "0") if unpadded else text

    return re.sub("(?s)%(-?)(.?)", field, layout)


def _floor_minutes(minutes: int, t: datetime) -> datetime:
    if minutes < 1:
        raise ValueError("the minutes must be positive")
    return t.replace(second=0) - timedelta(minutes=(t.hour * 60 + t.minute) % minutes)


def _days_between(a: datetime, b: datetime) -> int:
    return (b.date() - a.date()).days


def _parse_number(marks: str, s: str) -> Decimal:
    """Find the first number, given the mark between thousands and the point."""
    thousands, point = list(marks)
    found = re.search(
        rf"([0-9]+(?:[{thousands}][0-9]{{3}}(?![0-9]))*|(?<!\w)(?=[{point}][0-9]))"
        rf"(?:[{point}]([0-9]+))?(?:[eE]([-+]?[0-9]{{1,2}})(?!\w))?",
        s,
    )
    if not found or not set(marks) <= set(",.' \xa0"):
        raise ValueError(f"no number in {s!r}")
    d = Decimal(f"0{found[1].replace(thousands, '')}.{found[2] or 0}e{found[3] or 0}")
    if re.search(r"^[^0-9]*(?<!\w)[-\u2212][^\w\s]?[0-9]|^\s*\(.*\)\s*$|[0-9]-\s*$", s):
        d = -d
    return _round(8, d, ROUND_HALF_UP)


def _format_number(layout: str, d: Decimal) -> str:
    """Format as a spreadsheet does: 0 is a digit, # one if needed, and ? one or a blank."""
    found = re.fullmatch(r"(?:#([^#0?])##0|(\?*)(0+))(?:([.,])(0*)(#*)(\?*))?", layout)
    if not found:
        raise ValueError(f"not a format: {layout!r}")
    thousands, blanks, zeros, point, fixed, optional, aligned = found.groups("")
    places = len(fixed + optional + aligned)
    d = _round(places, d, ROUND_HALF_UP)
    whole, _, fraction = f"{abs(d):,f}".partition(".")
    whole = ("-" if d < 0 else "") + whole.replace(",", thousands).zfill(len(zeros))
    fraction = fraction.rstrip("0").ljust(len(fixed), "0").ljust(places if aligned else 0)
    return whole.rjust(len(blanks + zeros)) + (point + fraction if fraction else "")


def _round_to(step: Decimal, d: Decimal, rounding: str) -> Decimal:
    if step <= 0:
        raise ValueError("the step must be positive")
    return (Decimal(d) / step).to_integral_value(rounding) * step
