#!/usr/bin/env python3
"""Times `levin learn` on generated banks of easy problems, no two of which behave alike."""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Step = Callable[[list[int]], list[int]]
Reference = Callable[[list[int]], Any]

EXAMPLES = 8
TESTS = 2


def with_number(k: int) -> list[Step]:
    return [
        lambda xs: [x + k for x in xs],
        lambda xs: [x * k for x in xs],
        lambda xs: [k, *xs],
        lambda xs: [*xs, k],
    ]


def references() -> Iterator[Reference]:
    """Yields a rearrangement followed by one step with a number, for ever larger numbers."""
    rearrangements: list[Step] = [list, sorted, lambda xs: xs[::-1], lambda xs: xs[1:]]
    summaries: list[Reference] = [sum, len, max, min, lambda xs: xs[0], lambda xs: xs[-1]]

    def compose(second: Callable[[Any], Any], first: Reference) -> Reference:
        return lambda xs: second(first(xs))

    for k in itertools.count(2):
        for step, rearrange in itertools.product(with_number(k), rearrangements):
            yield compose(step, rearrange)
        for operation, summarise in itertools.product([k.__add__, k.__mul__], summaries):
            yield compose(operation, summarise)


def generate(bank: Path, size: int, pool: int) -> None:
    """Writes `size` problems drawn from the first `pool`, so that all sizes are equally hard."""
    rng = random.Random(0)
    chosen = rng.sample(list(itertools.islice(references(), pool)), size)
    for number, reference in enumerate(chosen):
        lengths = [rng.randint(2, 7) for _ in range(EXAMPLES + TESTS)]
        inputs = [[rng.randrange(30) for _ in range(length)] for length in lengths]
        rows = [{"input": xs, "output": reference(xs)} for xs in inputs]
        problem = {"examples": rows[:EXAMPLES], "tests": rows[EXAMPLES:]}
        (bank / f"p{number}.json").write_text(json.dumps(problem))


def measure(levin: str, bank: Path, flags: list[str]) -> float:
    start = time.monotonic()
    command = [levin, "learn", str(bank), "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    if status != 0:
        sys.exit(f"{levin} failed")
    problems = json.loads(output)["problems"]
    solved = sum(problem["status"] == "solved" for problem in problems)
    print(
        f"{solved}/{len(problems)} solved, {seconds:.1f} s wall, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s CPU, {usage.ru_maxrss / 1024:.0f} MB"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to levin learn.")
    parser.add_argument("levin", help="the binary")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--time", default="120s", help="the limit for each bank")
    args, flags = parser.parse_known_args()
    times = []
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), size, max(*args.sizes, 10000))
            times.append(measure(args.levin, Path(folder), ["--time", args.time, *flags]))
    if len(times) > 1:
        print(f"{args.sizes[-1]} take {times[-1] / times[0]:.1f} times as long as {args.sizes[0]}")


if __name__ == "__main__":
    main()
