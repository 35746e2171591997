#!/usr/bin/env python3
"""Measures `levin compress` on every *.json corpus in a folder.

For each corpus it prints the compression ratio with the library counted, CPU time, peak memory,
how both grow when the corpus is repeated ten times with renamed constants, and how much faster two
threads are than one. Each figure is the best of several runs. Needs GNU time.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FLAGS = ["--iterations", "10", "--max-arity", "3"]
CONSTANT = re.compile(r"(?<![^\s()])(?!\$|lam[\s(]|lambda[\s(])[^\s()]+")


@dataclass
class Run:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float
    result: bytes


def run_once(levin: Path, corpus: Path, threads: int) -> Run:
    # A child of this script would inherit its peak memory, which a child of GNU time does not.
    command = ["time", "--format=%M", str(levin), "compress", str(corpus), *FLAGS]
    command += ["--threads", str(threads)]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status != 0:
            raise SystemExit(errors.read().decode())
        peak_mib = int(errors.readlines()[-1]) / 1024
        return Run(usage.ru_utime + usage.ru_stime, wall_seconds, peak_mib, output.read())


def measure(levin: Path, corpus: Path, threads: int, repeats: int) -> Run:
    runs = [run_once(levin, corpus, threads) for _ in range(repeats)]
    return Run(
        min(run.cpu_seconds for run in runs),
        min(run.wall_seconds for run in runs),
        min(run.peak_mib for run in runs),
        runs[0].result,
    )


def measure_tenfold(levin: Path, corpus: Path, repeats: int) -> Run:
    programs = json.loads(corpus.read_text("utf-8"))
    copies = [CONSTANT.sub(rf"\g<0>_{copy}", text) for copy in range(10) for text in programs]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(copies, file)
        file.flush()
        return measure(levin, Path(file.name), 1, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--levin", type=Path, default=Path("build/levin"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    corpora = sorted(arguments.folder.glob("*.json"))
    if not corpora:
        parser.error(f"no *.json file in {arguments.folder}")

    print("| Corpus | Ratio | CPU s | Peak MiB | Tenfold CPU | Tenfold memory | Two threads |")
    print("| --- " * 7 + "|")
    total = 0.0
    for corpus in corpora:
        one = measure(arguments.levin, corpus, 1, arguments.repeats)
        two = measure(arguments.levin, corpus, 2, arguments.repeats)
        if two.result != one.result:
            raise SystemExit(f"{corpus}: two threads gave another result than one")
        tenfold = measure_tenfold(arguments.levin, corpus, arguments.repeats)
        total += one.cpu_seconds
        print(
            f"| {corpus.stem} | {json.loads(one.result)['compression_ratio_with_library']:.4f}"
            f" | {one.cpu_seconds:.3f} | {one.peak_mib:.0f}"
            f" | {tenfold.cpu_seconds / one.cpu_seconds:.1f}x"
            f" | {tenfold.peak_mib / one.peak_mib:.1f}x"
            f" | {one.wall_seconds / two.wall_seconds:.2f}x |",
            flush=True,
        )
    print(f"\nCPU in total: {total:.2f} s")


if __name__ == "__main__":
    main()
