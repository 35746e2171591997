#!/usr/bin/env python3
"""Check that a Python export and a Prolog export give the outcomes that levin gave.

usage: agreement.py MODULE.py MODULE.pl < CASES

Each line of CASES is {"id", "parameters", "result", "named", "args", "value"}, with no "value"
where levin failed. Each argument and the value is JSON text, so that decimals keep their digits.
Prints each disagreement, and exits with 1 if there is any.
"""

import json
import os
import resource
import runpy
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

# The name of a scalar, of "str" or of a type in the case's "named", or else [kind, parts].
Type = Any
Case = dict[str, Any]
FAILS = object()

# Every case must have exactly its answers, and hold when the result is given too.
PROLOG_CHECK = """
check :-
    forall(case(N, Id, Args, Expected),
           (   catch(findall(R, solution(Id, Args, R), Found), Error, Found = Error),
               (   Found == Expected, forall(member(R, Expected), solution(Id, Args, R))
               ->  true
               ;   format("~w ~q~n", [N, Found])
               )
           )).
"""


def load(text: str) -> Any:
    return json.loads(text, parse_float=Decimal)


def unfold(of: Type, case: Case) -> tuple[str, Any]:
    kind, parts = case["named"].get(of, (of, None)) if isinstance(of, str) else of
    return kind, parts


def to_python(value: Any, of: Type, case: Case, tuples: type = tuple) -> Any:
    """Put `tuples` where JSON has lists for tuples. In a named type, they are always tuples."""
    kind, parts = unfold(of, case)
    within = tuple if isinstance(of, str) else tuples

    def each(values: Any, types: Any) -> list[Any]:
        return [to_python(item, part, case, within) for item, part in zip(values, types)]

    if kind == "datetime":
        return datetime.fromisoformat(value)
    if kind == "list":
        return each(value, [parts] * len(value))
    if kind == "tuple":
        return tuples(each(value, parts))
    if kind == "optional" and value is not None:
        return to_python(value, parts, case, within)
    if kind == "record":
        return dict(zip(value, each(value.values(), parts.values())))
    if kind == "union" and isinstance(value, dict):
        return {name: each(fields, parts[name]) for name, fields in value.items()}
    return value


def to_atom(text: str) -> str:
    return "'" + "".join(f"\\x{ord(c):x}\\" for c in text) + "'"


def to_prolog(value: Any, of: Type, case: Case) -> str:
    kind, parts = unfold(of, case)

    def each(values: Any, types: Any) -> list[str]:
        return [to_prolog(item, part, case) for item, part in zip(values, types)]

    if kind in ("int", "bool"):
        return json.dumps(value)
    if kind == "decimal":
        return str(Fraction(value)).replace("/", "r")
    if kind == "datetime":
        return str(int((datetime.fromisoformat(value) - datetime(1970, 1, 1)).total_seconds()))
    if kind == "optional":
        return "null" if value is None else f"some({to_prolog(value, parts, case)})"
    if kind == "char" or (kind == "union" and isinstance(value, str)):
        return to_atom(value)
    if kind == "union":
        [(name, fields)] = value.items()
        return f"{to_atom(name)}({','.join(each(fields, parts[name]))})"
    if kind == "record":
        items = [f"{to_atom(key)}- {to_prolog(value[key], parts[key], case)}" for key in parts]
    else:
        items = each(value, parts if kind == "tuple" else [parts or "char"] * len(value))
    return "[" + ",".join(items) + "]"


def outcome(function: Any, arguments: list[Any]) -> Any:
    """The function's result, or FAILS if it raises as a failing export should."""
    try:
        return function(*arguments)
    except (ValueError, IndexError, ZeroDivisionError):
        return FAILS


def same(found: Any, expected: Any, tuples_count: bool) -> bool:
    """Whether they are equal, and of the same types throughout."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return found.keys() == expected.keys() and all(
            same(found[key], expected[key], tuples_count) for key in found
        )
    if isinstance(expected, (list, tuple)) and isinstance(found, (list, tuple)):
        alike = len(found) == len(expected) and (type(found) is type(expected) or not tuples_count)
        return alike and all(same(a, b, tuples_count) for a, b in zip(found, expected))
    return type(found) is type(expected) and bool(found == expected)


def check_python(path: str, cases: list[Case]) -> Iterator[str]:
    warnings.simplefilter("error")
    solutions = runpy.run_path(path)["SOLUTIONS"]
    for case in cases:
        expected = FAILS
        if "value" in case:
            expected = to_python(load(case["value"]), case["result"], case)
        # As read from JSON, with lists for tuples, it must give the same.
        for tuples in (tuple, list):
            given = zip(case["args"], case["parameters"])
            arguments = [to_python(load(text), of, case, tuples) for text, of in given]
            found = outcome(solutions[case["id"]], arguments)
            if not same(found, expected, tuples is tuple):
                yield f"Python, given {tuples.__name__}s for tuples, gives {found!a} for {case!a}"


def check_prolog(path: str, cases: list[Case]) -> Iterator[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as script:
        script.write(f":- use_module({to_atom(path)}).\n:- dynamic case/4.\n{PROLOG_CHECK}")
        for number, case in enumerate(cases):
            arguments = to_prolog(map(load, case["args"]), ["tuple", case["parameters"]], case)
            answers = ""
            if "value" in case:
                answers = to_prolog(load(case["value"]), case["result"], case)
            script.write(f"case({number}, {to_atom(case['id'])}, {arguments}, [{answers}]).\n")
        script.flush()
        # The plainest locale shows that nothing rests on one.
        run = subprocess.run(
            # On a busy machine its collector thread can outlive `halt`, with a warning.
            ["swipl", "--no-threads", "-f", "none", "-g", "check", "-t", "halt", script.name],
            env={**os.environ, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
        )
    if run.stderr or run.returncode != 0:
        yield f"swipl exits with {run.returncode} and says: {run.stderr[:4000]}"
    for line in run.stdout.split("\n")[:-1]:
        place, found = line.split(" ", 1)
        yield f"Prolog gives {found} for {cases[int(place)]!a}"


def main() -> int:
    python, prolog = sys.argv[1:]
    # An export that runs away is a fault to report, and must not take the machine with it.
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    cases = [json.loads(line) for line in sys.stdin.buffer]
    faults = [*check_python(python, cases), *check_prolog(prolog, cases)]
    for fault in faults[:20]:
        print(fault[:5000])
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
