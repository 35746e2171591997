#!/usr/bin/env python3
"""Checks the exports against levin on a folder of suites, or times them on a large bank."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from scale import generate

AGREEMENT = Path(__file__).resolve().parents[2] / "tests/tools/export/agreement.py"


def run(*command: str | Path, lines: str = "") -> str:
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-4000:]}{done.stderr}")
    return done.stdout


def learn(levin: str, bank: Path, state: str, limit: str) -> list[dict[str, Any]]:
    """Returns the problems that were solved."""
    summary = json.loads(run(levin, "learn", bank, "--state", state, "--time", limit, "--json"))
    return [problem for problem in summary["problems"] if problem["status"] == "solved"]


def cases(levin: str, suite: Path, state: str, problem: dict[str, Any]) -> Iterator[str]:
    """Yields what levin gives on each example and test, in the form that agreement.py reads."""
    files = (suite / f"{problem['id']}.{extension}" for extension in ("yaml", "yml", "json"))
    content = yaml.safe_load(next(filter(Path.exists, files)).read_bytes())
    rows = content["examples"] + content.get("tests", [])
    calls = [row["inputs"] if "inputs" in row else [row["input"]] for row in rows]
    lines = "".join(json.dumps(call) + "\n" for call in calls)
    answers = run(levin, "eval", "--bank", suite, "--state", state, problem["id"], lines=lines)
    for call, answer in zip(calls, answers.split("\n")[:-1], strict=True):
        case = {"id": problem["id"], "type": problem["type"], "args": call}
        yield json.dumps({**case, "value": json.loads(answer)["value"]})


def check(levin: str, suite: Path, limit: str) -> None:
    with tempfile.TemporaryDirectory() as state:
        solved = learn(levin, suite, state, limit)
        lines = [line for problem in solved for line in cases(levin, suite, state, problem)]
        modules = {"python": Path(state, "learnt.py"), "prolog": Path(state, "learnt.pl")}
        for language, module in modules.items():
            text = run(levin, "export", "--bank", suite, "--state", state, "--to", language)
            module.write_text(text, encoding="utf-8")
        run(sys.executable, AGREEMENT, *modules.values(), lines="\n".join(lines))
    print(f"{suite.name}: both agree on all {len(lines)} calls of {len(solved)} solved problems")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(levin: str, size: int, limit: str) -> None:
    with tempfile.TemporaryDirectory() as bank:
        generate(Path(bank), size, size)
        print(f"{len(learn(levin, Path(bank), f'{bank}/.levin', limit))} of {size} solved")
        commands = [["export", "--to", to] for to in ("python", "prolog", "dot", "yaml")]
        for command in [*commands, ["report", "-o", f"{bank}/report.html"]]:
            wall, cpu = time.monotonic(), children_cpu_seconds()
            run(levin, *command, "--bank", bank)
            wall, cpu = time.monotonic() - wall, children_cpu_seconds() - cpu
            print(f"{' '.join(command)}: {wall:.2f} s wall, {cpu:.2f} s CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levin", help="the binary")
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--suites", type=Path, help="check on each bank in this folder")
    job.add_argument("--size", type=int, help="time on a generated bank of this many problems")
    parser.add_argument("--time", default="120s", help="how long to learn each bank")
    args = parser.parse_args()
    if args.suites is None:
        measure(args.levin, args.size, args.time)
        return
    for suite in sorted(filter(Path.is_dir, args.suites.iterdir())):
        check(args.levin, suite, args.time)


if __name__ == "__main__":
    main()
