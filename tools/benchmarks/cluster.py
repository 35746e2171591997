#!/usr/bin/env python3
"""Measures ranks against threads, and estimates how many cores rank 0 can keep busy.

Run it on a quiet machine with two free cores. It prints rows of a Markdown table.

The estimate: rank 0 has two threads that all work passes through. The owner plans each attempt and
applies its outcome, and the relay sends and receives each part. Their CPU time is read from /proc
during a real run on two ranks. If an attempt takes T seconds of search and S of those threads, then
rank 0 keeps T / S cores busy. A mining pass runs beside the search, but holds up the outcomes
behind it, so it is charged in full to every attempt that finds a program. Polling is charged too.
"""

import argparse
import json
import resource
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from daemon import Client, Json, easy_problem, fill, hopeless_problem, report

MPIRUN = ["mpirun", "--allow-run-as-root", "-n", "2"]
# The time of one attempt at overnight budgets, and the part of them that find a program.
OVERNIGHT_ATTEMPT_SECONDS = 600
OVERNIGHT_FINDS = 0.1
# Such an attempt has 2^37 steps: a share for each 2^28, and some for the inverse rules.
OVERNIGHT_PARTS = 600
MINED_PROBLEMS = 1000


def run(*command: str | Path) -> tuple[float, Json]:
    """Gives the wall time and the output."""
    start = time.monotonic()
    output = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=False).stdout
    return time.monotonic() - start, json.loads(output)


def hopeless_bank(scratch: Path, count: int) -> Path:
    bank = Path(tempfile.mkdtemp(dir=scratch))
    fill(bank, hopeless_problem, count)
    return bank


def compare_ranks_with_threads(levin: Path, scratch: Path, sweeps: int) -> None:
    def seconds(launcher: list[str], threads: int, doublings: int) -> float:
        return run(*launcher, levin, "learn", hopeless_bank(scratch, 8), "--quiet",
                   "--sweeps", str(doublings), "--threads", str(threads))[0]

    threads, ranks = seconds([], 2, sweeps), seconds(MPIRUN, 1, sweeps)
    start = seconds(MPIRUN, 1, 1)
    report("Two ranks of one thread against two threads",
           f"{threads / ranks:.0%} ({ranks:.1f} s, of which {start:.2f} s to start and end MPI)")


def compare_threads_on_one_problem(levin: Path, scratch: Path, sweeps: int) -> None:
    problem = next(hopeless_bank(scratch, 1).iterdir())
    one, two = (run(levin, "solve", problem, "--sweeps", str(sweeps + 3), "--time", "1h",
                    "--threads", threads)[0] for threads in ("1", "2"))
    report("`solve` on one hard problem, two threads against one",
           f"{one / two:.2f}x ({one:.1f} s on one)")


def thread_seconds(thread: Path) -> float:
    return int((thread / "schedstat").read_text().split()[0]) / 1e9


def rank_zero_costs(levin: Path, scratch: Path) -> tuple[float, float]:
    """Gives the owner's seconds for each attempt, and the relay's for each part."""
    problems, sweeps = 50, 9
    bank = hopeless_bank(scratch, problems)
    with subprocess.Popen([*MPIRUN, str(levin), "serve", str(bank), "--quiet",
                           "--sweeps", str(sweeps), "--threads", "1"]):
        client = Client(bank)
        credentials = client.socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        process = Path(f"/proc/{struct.unpack('3i', credentials)[0]}")
        owner = process / "task" / process.name
        before = thread_seconds(owner)
        client.call("subscribe")
        client.await_event("idle", "")
        relay = next(thread for thread in (process / "task").iterdir()
                     if (thread / "comm").read_text() == "relay\n")
        costs = ((thread_seconds(owner) - before) / (problems * sweeps),
                 thread_seconds(relay) / client.call("status")["workers"][1]["parts"])
        client.call("shutdown")
    return costs


def mining_seconds(levin: Path, scratch: Path) -> float:
    """All the CPU time, apart from search, of a run that first learns from a solved bank."""
    bank = scratch / "solved"
    fill(bank, easy_problem, MINED_PROBLEMS)
    learn: list[str | Path] = [levin, "learn", bank, "--quiet", "--sweeps", "6"]
    searched = run(*learn, "--no-learning")[1]["cpu_seconds"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    searched = run(*learn)[1]["cpu_seconds"] - searched
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before - searched)


def estimate_cores(levin: Path, scratch: Path) -> None:
    attempt, part = rank_zero_costs(levin, scratch)
    mining = mining_seconds(levin, scratch)
    report("Rank 0 for each attempt", f"{attempt * 1e6:.0f} µs")
    report("Rank 0 for each part sent out", f"{part * 1e6:.0f} µs")
    report(f"Mining {MINED_PROBLEMS} solutions", f"{mining:.2f} s")
    serial = attempt + OVERNIGHT_PARTS * part + OVERNIGHT_FINDS * mining
    report(f"Estimate: cores kept busy by attempts of {OVERNIGHT_ATTEMPT_SECONDS} s",
           f"{OVERNIGHT_ATTEMPT_SECONDS / serial:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--levin", type=Path, default=Path(__file__).parents[2] / "build/levin")
    parser.add_argument("--sweeps", type=int, default=15, help="for the comparisons of speed")
    options = parser.parse_args()
    report("What", "Measured")
    report("---", "---")
    with tempfile.TemporaryDirectory() as scratch:
        compare_ranks_with_threads(options.levin, Path(scratch), options.sweeps)
        compare_threads_on_one_problem(options.levin, Path(scratch), options.sweeps)
        estimate_cores(options.levin, Path(scratch))


if __name__ == "__main__":
    main()
