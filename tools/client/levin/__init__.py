"""A client for levin, which learns programs from examples.

    import levin
    shout = levin.learn([("hi", "HI!"), ("Good day", "GOOD DAY!"), ("no", "NO!")])
    shout("hello")

Everything is done by a daemon, `levin serve`. This module only carries its messages.
"""

from __future__ import annotations

import json
import os
import select
import socket
import subprocess
import tempfile
import threading
import time
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, Union

__all__ = ["Bank", "Error", "Example", "Function", "UntrustedWarning", "learn"]

# The inputs and then the output, or a mapping as in a problem file.
Example = Union[Sequence[Any], Mapping[str, Any]]


class Error(Exception):
    """What the daemon refused, with its JSON-RPC `code`, or trouble in reaching it."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class UntrustedWarning(UserWarning):
    """A program was found, but it may well be wrong on other inputs."""


class Bank:
    """A folder of problems, and the daemon that works on it. Threads may share one.

    It joins the bank's daemon, or else starts one with `flags`, such as ["--threads", "2"], and
    stops that when it is closed. With no `path`, the bank is temporary.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        state: str | os.PathLike[str] | None = None,
        flags: Sequence[str] = (),
        program: str | os.PathLike[str] = "levin",
    ) -> None:
        self._resources = ExitStack()
        self._finalizer = weakref.finalize(self, _release, self._resources, os.getpid())
        if path is None:
            path = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="levin-"))
        self.path = Path(path).absolute()
        self._state = self.path / ".levin" if state is None else Path(state).absolute()
        if not self._is_served():
            self.path.mkdir(parents=True, exist_ok=True)
            self._start([program, "serve", self.path, "--state", self._state, "--quiet", *flags])
        self._connections = threading.local()

    def close(self) -> None:
        """Stop the daemon, if this object started it."""
        self._finalizer()

    def __enter__(self) -> Bank:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, method: str, **params: Any) -> Any:
        """Call any of the socket's methods. A param that is None is left out."""
        # One that is interrupted is not put back, since its answer would reach the next caller.
        connection = vars(self._connections).pop("idle", None)
        if connection is None or not connection.is_open():
            connection = self._connect()
        response = connection.request(method, params)
        self._connections.idle = connection
        return _result(response)

    def learn(
        self, id: str, examples: Iterable[Example], *, timeout: float | None = 10, **keys: Any
    ) -> Function:
        """Write the problem, in place of any with that id, and wait for its function.

        `keys` are a problem file's other keys, such as `tests`, `unlabelled` or `type`.
        """
        self.submit(id, examples, replace=True, **keys)
        entry = self.wait(id, timeout)
        if entry["program"] is None:
            raise Error(f"{id} is {entry['status']}")
        if entry["status"] != "solved" or not entry["trusted"]:
            state = "not trusted" if entry["status"] == "solved" else entry["status"]
            warnings.warn(f"{id} is {state}: {entry['program']}", UntrustedWarning, stacklevel=2)
        return self[id]

    def __getitem__(self, id: str) -> Function:
        """The solution of a problem, or a function of the library."""
        return Function(self, id)

    def submit(
        self, id: str, examples: Iterable[Example], *, replace: bool = False, **keys: Any
    ) -> dict[str, Any]:
        """Write a problem's file, and return its entry."""
        problem = {**keys, "examples": _examples(examples)}
        if "tests" in keys:
            problem["tests"] = _examples(keys["tests"])
        return dict(self.call("submit", id=id, problem=problem, replace=replace))

    def add_examples(self, id: str, examples: Iterable[Example]) -> dict[str, Any]:
        """Add to a problem's file, and return its entry."""
        return dict(self.call("add_examples", id=id, examples=_examples(examples)))

    def wait(self, id: str, timeout: float | None = None) -> dict[str, Any]:
        """Return a problem's entry once it is trusted or resting, or after `timeout` seconds."""
        return dict(self.call("wait", id=id, timeout=timeout))

    def events(self, since: int | None = None) -> Iterator[dict[str, Any]]:
        """Follow the events after the one numbered `since`, or else from now on."""
        connection = self._connect()
        _result(connection.request("subscribe", {"since": since}))
        return (json.loads(line)["params"] for line in connection.lines())

    def _connect(self) -> _Connection:
        try:
            return _Connection(_socket_path(self._state))
        except OSError as error:
            raise Error(f"no daemon is serving {self.path}") from error

    def _is_served(self) -> bool:
        try:
            with closing(self._connect()):
                return True
        except Error:
            return False

    def _start(self, command: list[str | os.PathLike[str]]) -> None:
        log = self._resources.enter_context(tempfile.TemporaryFile())
        # In a session of its own, so that Ctrl-C at a prompt leaves it running.
        daemon = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        self._resources.callback(daemon.wait)
        self._resources.callback(daemon.terminate)
        while not self._is_served():
            if daemon.poll() is not None and not self._is_served():
                log.seek(0)
                raise Error(log.read().decode().strip())
            time.sleep(0.01)


class Function:
    """Runs the present program of a problem, in the daemon."""

    def __init__(self, bank: Bank, id: str) -> None:
        self.bank = bank
        self.id = id

    def __call__(self, *args: Any) -> Any:
        return self.bank.call("eval", id=self.id, args=args)["value"]

    def detail(self) -> dict[str, Any]:
        """The problem's `program`, `confidence`, `question`, `python` and so on."""
        return dict(self.bank.call("problem", id=self.id))

    def __repr__(self) -> str:
        return f"<levin function {self.id}>"


def learn(examples: Iterable[Example], *, timeout: float | None = 10, **keys: Any) -> Function:
    """Learn one function in a temporary bank, whose daemon lives as long as the function does."""
    return Bank().learn("function", examples, timeout=timeout, **keys)


class _Connection:
    def __init__(self, path: Path) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._stream = self._socket.makefile("rb")
        resources = ExitStack()
        resources.enter_context(self._socket)
        resources.enter_context(self._stream)
        self.close = weakref.finalize(self, resources.close)
        # An address has at most 107 bytes, and this one is short at any depth.
        folder = os.open(path.parent, os.O_PATH)
        try:
            self._socket.connect(f"/proc/self/fd/{folder}/{path.name}")
        finally:
            os.close(folder)

    def is_open(self) -> bool:
        """False if the daemon has hung up on it while it was idle, as at a restart."""
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return not poll.poll(0)

    def request(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in params.items() if value is not None}
        message = _encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": given})
        line = b""
        # A daemon that refuses a long message says why before it hangs up.
        with suppress(ConnectionError):
            self._socket.sendall(message.encode() + b"\n")
        with suppress(ConnectionError):
            line = self._stream.readline()
        if not line:
            raise Error("the daemon hung up without an answer")
        return dict(json.loads(line, parse_float=Decimal if method == "eval" else float))

    def lines(self) -> Iterator[bytes]:
        yield from self._stream


def _socket_path(state: Path) -> Path:
    # A copy of a state names the socket of the original's daemon, but nobody holds its lock.
    with open(state / "lock", "rb") as lock:
        try:
            os.lockf(lock.fileno(), os.F_TEST, 0)
        except OSError:
            return Path(os.fsdecode(lock.read()))
    raise ConnectionRefusedError


def _release(resources: ExitStack, owner: int) -> None:
    # A forked child must not stop its parent's daemon.
    if os.getpid() == owner:
        resources.close()


def _result(response: Mapping[str, Any]) -> Any:
    if "error" in response:
        raise Error(response["error"]["message"], response["error"]["code"])
    return response["result"]


def _examples(examples: Iterable[Example]) -> list[Mapping[str, Any]]:
    def convert(example: Example) -> Mapping[str, Any]:
        if isinstance(example, Mapping):
            return example
        if isinstance(example, (str, bytes)) or len(example) < 2:
            raise TypeError(f"an example is (input, ..., output), not {example!r}")
        return {"inputs": list(example[:-1]), "output": example[-1]}

    return [convert(example) for example in examples]


def _encode(value: Any) -> str:
    """As json.dumps, but a Decimal keeps its digits."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Mapping):
        fields = (f"{json.dumps(str(key))}: {_encode(item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(_encode, value)) + "]"
    return json.dumps(value, allow_nan=False)
