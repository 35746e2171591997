#!/usr/bin/env python3
"""Check that a Python export and a Prolog export give the outcomes that levin gave.

usage: agreement.py MODULE.py MODULE.pl < CASES

Each line of CASES is {"id", "type", "args", "value"}, with no "value" where levin failed.
Prints each disagreement, and exits with 1 if there is any.
"""

import ast
import json
import os
import re
import resource
import runpy
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from typing import Any

# "int", "bool", "char" or "str"; [item] for a list; a tuple of types for a tuple.
Type = Any
Case = dict[str, Any]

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


def parse_type(text: str) -> tuple[list[Type], Type]:
    """Split a first-order function type into its parameters and result."""
    as_python = re.sub(r"\w+", r'"\g<0>"', text).replace("->", ",")
    *parameters, result = ast.literal_eval(f"[{as_python}]")
    return parameters, result


def to_python(value: Any, of: Type) -> Any:
    if isinstance(of, tuple):
        return tuple(map(to_python, value, of))
    return [to_python(item, of[0]) for item in value] if isinstance(of, list) else value


def to_atom(text: str) -> str:
    return "'" + "".join(f"\\x{ord(c):x}\\" for c in text) + "'"


def to_prolog(value: Any, of: Type) -> str:
    if of == "char":
        return to_atom(value)
    if of in ("int", "bool"):
        return json.dumps(value)
    types = of if isinstance(of, tuple) else ["char" if of == "str" else of[0]] * len(value)
    return "[" + ",".join(map(to_prolog, value, types)) + "]"


def outcome(function: Any, arguments: list[Any]) -> Any:
    """The function's result, or None if it raises as a failing export should."""
    try:
        return function(*arguments)
    except (ValueError, IndexError, ZeroDivisionError):
        return None


def check_python(path: str, cases: list[Case]) -> Iterator[str]:
    warnings.simplefilter("error")
    solutions = runpy.run_path(path)["SOLUTIONS"]
    for case in cases:
        parameters, result = parse_type(case["type"])
        function = solutions[case["id"]]
        found = outcome(function, list(map(to_python, case["args"], parameters)))
        expected = to_python(case["value"], result) if "value" in case else None
        if repr(found) != repr(expected):
            yield f"Python gives {found!a} for {case!a}"
        # As read from JSON, with lists for tuples.
        elif json.dumps(found := outcome(function, case["args"])) != json.dumps(expected):
            yield f"Python, given lists for tuples, gives {found!a} for {case!a}"


def check_prolog(path: str, cases: list[Case]) -> Iterator[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as script:
        script.write(f":- use_module({to_atom(path)}).\n:- dynamic case/4.\n{PROLOG_CHECK}")
        for number, case in enumerate(cases):
            parameters, result = parse_type(case["type"])
            arguments = to_prolog(case["args"], tuple(parameters))
            answers = to_prolog(case["value"], result) if "value" in case else ""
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
