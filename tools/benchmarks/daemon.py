#!/usr/bin/env python3
"""Measures the daemon and the commands from outside, on banks that it makes up.

Run it on a quiet machine. Each measure prints rows of a Markdown table.
"""

import argparse
import json
import os
import random
import selectors
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CLIENTS = 20
FIB = "define: [{name: fib, code: '(lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))'}]"


def problem_of(function: Callable[[Any], Any], inputs: list[Any]) -> str:
    return json.dumps({"examples": [{"input": x, "output": function(x)} for x in inputs]})


def random_lists(generator: random.Random, count: int) -> list[list[int]]:
    return [[generator.randrange(100) for _ in range(generator.randint(3, 7))]
            for _ in range(count)]


def easy_problem(number: int) -> str:
    """Each number gives a different function."""
    generator = random.Random(number)
    shapes: list[Callable[[list[int], int], list[int]]] = [
        lambda xs, k: [x + k for x in xs],
        lambda xs, k: [x * k for x in xs],
        lambda xs, k: [k, *xs],
        lambda xs, k: [*xs, k],
    ]
    constant, shape = divmod(number, len(shapes))
    return problem_of(lambda xs: shapes[shape](xs, constant + 2), random_lists(generator, 6))


def hopeless_problem(number: int) -> str:
    generator = random.Random(-1 - number)
    return problem_of(lambda _: random_lists(generator, 1)[0], random_lists(generator, 10))


def bulky_problem(number: int, size: int = 1_800_000) -> str:
    """Long lists of digits, which take the most memory for a file of `size` bytes."""
    generator = random.Random(number)
    digits = [generator.choices(range(10), k=size // 40 - 10) for _ in range(20)]
    return problem_of(lambda _: digits.pop(), digits[:10]).replace(" ", "")


def slowly_tested_problem(_: int) -> str:
    fib = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55]
    problem = json.loads(problem_of(fib.__getitem__, [3, 5, 6, 7, 8, 9, 10]))
    return json.dumps({**problem, "tests": [{"input": 30, "output": 832040}] * 1000})


def fill(bank: Path, make: Callable[[int], str], count: int) -> None:
    bank.mkdir(exist_ok=True)
    for number in range(count):
        (bank / f"{make.__name__}{number}.json").write_text(make(number))


def percentile(samples: list[float], percent: int) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[percent - 1]


def report(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


class Client:
    def __init__(self, bank: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        deadline = time.monotonic() + 60
        while self.socket.connect_ex(str(bank / ".levin/socket")) != 0:
            if time.monotonic() > deadline:
                raise TimeoutError("the daemon did not start")
            time.sleep(0.002)
        self.lines = self.socket.makefile("rb")

    def send(self, method: str, **params: Any) -> None:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.socket.sendall(json.dumps(request, separators=(",", ":")).encode() + b"\n")

    def call(self, method: str) -> Json:
        self.send(method)
        return dict(json.loads(self.lines.readline())["result"])

    def await_event(self, kind: str, problem_id: str) -> None:
        while True:
            event = json.loads(self.lines.readline())["params"]
            if (event["kind"], event["id"]) == (kind, problem_id):
                return


@dataclass
class Lab:
    levin: Path
    scratch: Path
    problems: int
    soak_seconds: float

    def timed(self, *arguments: str | Path, stdin: bytes = b"") -> float:
        start = time.monotonic()
        subprocess.run([self.levin, *arguments], input=stdin, stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - start

    @contextmanager
    def daemon(self, bank: Path, *flags: str) -> Iterator[Path]:
        """Gives the daemon's folder in /proc."""
        with subprocess.Popen([self.levin, "serve", bank, "--quiet", *flags]) as process:
            try:
                yield Path(f"/proc/{process.pid}")
            finally:
                process.terminate()

    def hopeless_bank(self, name: str) -> Path:
        fill(self.scratch / name, hopeless_problem, 4)
        return self.scratch / name

    def solved_bank(self) -> Path:
        bank = self.scratch / "solved"
        if not bank.exists():
            fill(bank, easy_problem, self.problems)
            seconds = self.timed("learn", bank, "--quiet", "--time", "5m")
            status = subprocess.check_output([self.levin, "status", "--bank", bank, "--json"])
            solved = json.loads(status)["counts"]["solved"]
            report(f"`learn` on {self.problems} easy problems",
                   f"{solved} solved in {seconds:.1f} s")
        return bank


def resident_mib(process: Path, field: str) -> float:
    fields = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return int(fields[field].split()[0]) / 1024


def cpu_seconds(process: Path) -> float:
    user, system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_solve(lab: Lab) -> None:
    file = lab.scratch / "easy.json"
    file.write_text(easy_problem(1))
    median = statistics.median(lab.timed("solve", file) for _ in range(30))
    report("`solve` on an easy problem, whole process, median", f"{median * 1000:.1f} ms")


def measure_eval(lab: Lab) -> None:
    count = 1_000_000
    lines = b"".join(b'["user%d@example.org"]\n' % number for number in range(count))
    program = '(lambda (s) (append (take 6 s) "..."))'
    seconds = lab.timed("eval", "--bank", lab.hopeless_bank("eval"), program, stdin=lines)
    report("`eval` on a stream of text", f"{count / seconds:,.0f} lines a second")


def measure_drop(lab: Lab) -> None:
    bank = lab.hopeless_bank("drop")
    with lab.daemon(bank):
        client = Client(bank)
        client.call("subscribe")
        time.sleep(10)
        delays = []
        for number in range(60):
            start = time.monotonic()
            (bank / f"new{number}.json").write_text(easy_problem(number))
            client.await_event("solved", f"new{number}")
            delays.append(time.monotonic() - start)
            time.sleep(0.2)
    report("A file dropped on a busy daemon, until `solved`, 95th percentile",
           f"{percentile(delays, 95) * 1000:.0f} ms")


def measure_threads(lab: Lab) -> None:
    def seconds(threads: int) -> float:
        return lab.timed("learn", lab.hopeless_bank(f"threads{threads}"), "--quiet",
                         "--sweeps", "14", "--threads", str(threads))

    one, two = seconds(1), seconds(2)
    report("Two threads against one, at equal sweeps", f"{one / two:.2f}x ({one:.1f} s on one)")


def measure_memory(lab: Lab) -> None:
    bank = lab.hopeless_bank("memory")
    with lab.daemon(bank, "--memory", "256M") as process:
        peaks = []
        for _ in range(3):
            time.sleep(lab.soak_seconds / 3)
            peaks.append(f"{resident_mib(process, 'VmHWM'):.0f}")
    report(f"Peak memory under `--memory 256M`, at each third of {lab.soak_seconds:g} s",
           f"{', '.join(peaks)} MiB")


def flood(bank: Path, size: int) -> None:
    """Sends the costliest messages of `size` bytes, from clients that never read."""
    tree = "1"
    while len(tree) < 15_000:
        tree = f"(+ {tree} {tree})"
    messages: list[tuple[str, Json]] = [
        ("problems", {}),
        ("eval", {"program": tree}),
        ("eval", {"program": "(length (map (lambda (x) (range 60000)) (range 60000)))"}),
        ("eval", {"program": "length", "args": [[[1] * (size // 8)] * 4]}),
        ("eval", {"program": "length", "args": [[[1]] * (size // 4)]}),
        ("submit", {"id": "s", "problem": json.loads(bulky_problem(0, size)), "replace": True}),
    ]
    clients = [Client(bank) for _ in range(300)]
    for number, client in enumerate(clients):
        method, params = messages[number % len(messages)]
        with suppress(ConnectionError):
            client.send(method, **params)
    time.sleep(3)


def measure_abuse(lab: Lab) -> None:
    for cap in (64, 128, 256):
        bank = lab.hopeless_bank(f"abuse{cap}")
        size = cap * 1000
        with lab.daemon(bank, "--memory", f"{cap}M") as process:
            time.sleep(10)
            fill(bank, easy_problem, cap * 8)
            for number in range(cap):
                (bank / f"bulky{number}.json").write_text(bulky_problem(number, size))
            # The costliest YAML: a value for every two bytes.
            (bank / "flow.yaml").write_text("{examples: [[" + "1," * (size // 2) + "\n]]}")
            flood(bank, size)
            time.sleep(10)
            report(f"Peak memory under `--memory {cap}M`, with a full bank and 300 bad clients",
                   f"{resident_mib(process, 'VmHWM'):.0f} MiB")


def measure_stop(lab: Lab) -> None:
    large, slow = lab.scratch / "large", lab.scratch / "slow"
    fill(large, bulky_problem, 45)
    fill(slow, slowly_tested_problem, 1)
    (slow / "levin.yaml").write_text(FIB)
    for bank, what in ((large, "45 files of 1.8 MB"), (slow, "1,000 slow tests")):
        report(f"`learn --time 1` with {what}",
               f"{lab.timed('learn', bank, '--quiet', '--time', '1'):.2f} s")

    bank = lab.scratch / "loading"
    bank.mkdir()
    with lab.daemon(bank):
        client = Client(bank)
        client.call("subscribe")
        large.rename(bank / "large")
        time.sleep(0.2)
        start = time.monotonic()
        (bank / "easy.json").write_text(easy_problem(1))
        client.await_event("solved", "easy")
        report("A file dropped while those 45 load, until `solved`",
               f"{time.monotonic() - start:.2f} s")
        start = time.monotonic()
    report("SIGTERM while they load", f"{time.monotonic() - start:.2f} s")


def measure_queries(lab: Lab) -> None:
    bank = lab.solved_bank()
    commands: dict[str, list[str | Path]] = {
        "export --to python": ["export", "--to", "python"],
        "export --to prolog": ["export", "--to", "prolog"],
        "report": ["report", "-o", lab.scratch / "report.html"],
        "eval": ["eval", "easy_problem0", "[1]"],
    }
    for name, command in commands.items():
        report(f"`{name}` on that bank", f"{lab.timed(*command, '--bank', bank):.2f} s")


def measure_restart(lab: Lab) -> None:
    bank = lab.solved_bank()
    start = time.monotonic()
    with lab.daemon(bank) as process:
        client = Client(bank)
        client.call("status")
        report("Restart on that bank, until the first answer", f"{time.monotonic() - start:.2f} s")
        while not client.call("status")["idle"]:
            time.sleep(0.1)
        before, seconds = cpu_seconds(process), 30
        time.sleep(seconds)
        report("CPU once nothing is left to gain",
               f"{(cpu_seconds(process) - before) / seconds:.2%}")


def measure_status(lab: Lab) -> None:
    bank = lab.solved_bank()
    fill(bank, hopeless_problem, 4)
    with lab.daemon(bank), selectors.DefaultSelector() as selector:
        clients = [Client(bank) for _ in range(CLIENTS)]
        time.sleep(3)
        sent, delays = {}, []
        for client in clients:
            selector.register(client.socket, selectors.EVENT_READ, client)
        for _ in range(500):
            for client in clients:
                sent[client] = time.monotonic()
                client.send("status")
            while sent:
                for key, _ in selector.select():
                    key.data.lines.readline()
                    delays.append(time.monotonic() - sent.pop(key.data))
            time.sleep(0.02)
    report(f"`status` on that bank, busy, {CLIENTS} clients at once, 99th percentile",
           f"{percentile(delays, 99) * 1000:.1f} ms")


def measure_crowd(lab: Lab) -> None:
    bank, count = lab.scratch / "crowd", 10 * lab.problems
    fill(bank, hopeless_problem, count)
    with lab.daemon(bank) as process:
        client = Client(bank)
        while client.call("status")["counts"]["unsolved"] < count // 2:
            time.sleep(0.1)
        time.sleep(5)
        start = time.monotonic()
        (bank / "new.json").write_text(easy_problem(1))
        while True:
            client.send("wait", id="new", timeout=60)
            if "result" in json.loads(client.lines.readline()):
                break
        report(f"A file dropped on {count} hard problems in their first sweep, until `solved`",
               f"{time.monotonic() - start:.2f} s")
        report("`levin status` on those", f"{lab.timed('status', '--bank', bank):.2f} s")
        time.sleep(60)
        searched = client.call("status")["cpu_seconds"]
        report("Their CPU time that is not search, after a minute",
               f"{1 - searched / cpu_seconds(process):.0%}")


def measure_fill(lab: Lab) -> None:
    generator = random.Random(0)
    names = ["Ada", "Bartholomew", "Ivo", "Selma", "Oak", "Marchetti", "Lindqvist", "Quist"]
    for count in (300, 1_000_000):
        people = [generator.sample(names, 2) for _ in range(count)]
        table = lab.scratch / "people.csv"
        table.write_text("name,short\n" + "".join(
            f"{first} {last},{f'{first[0]}. {last}' if row < 3 else ''}\n"
            for row, (first, last) in enumerate(people)))
        seconds = lab.timed("fill", table, "--column", "short")
        report(f"`fill` on {count} names with three examples, whole process", f"{seconds:.2f} s")


MEASURES = {
    "solve": measure_solve,
    "eval": measure_eval,
    "drop": measure_drop,
    "threads": measure_threads,
    "memory": measure_memory,
    "abuse": measure_abuse,
    "stop": measure_stop,
    "queries": measure_queries,
    "restart": measure_restart,
    "status": measure_status,
    "crowd": measure_crowd,
    "fill": measure_fill,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levin", type=Path, default=Path(__file__).parents[2] / "build/levin")
    parser.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
    parser.add_argument("--problems", type=int, default=10_000, help="in the large bank")
    parser.add_argument("--soak", type=float, default=60, help="seconds for `memory`")
    options = parser.parse_args()
    report("What", "Measured")
    report("---", "---")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.levin, Path(scratch), options.problems, options.soak)
        for name, measure in MEASURES.items():
            if name in options.only:
                measure(lab)


if __name__ == "__main__":
    main()
