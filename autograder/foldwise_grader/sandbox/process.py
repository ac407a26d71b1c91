"""One worker, seen from outside: send it a step, read what it says, and hold it to the limits."""

import contextlib
import json
import os
import queue
import secrets
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import psutil

from foldwise_grader.sandbox.limits import MB, Limits, Stop
from foldwise_grader.sandbox.usage import Clock, Usage
from foldwise_grader.stages import MachineFault

MAX_MESSAGE = 16 * MB
MAX_CELL_BYTES = 16 * MB
MAX_OUTPUTS = 1000
TICK = 0.05
START_SECONDS = 300
EXIT_SECONDS = 5
RESET_SECONDS = 10
FULL_DISK = ("No space left on device", "Disk quota exceeded")

Message = dict[str, Any]


@dataclass
class Result:
    """All of it but `stop` comes from the student's process, and may be any JSON data."""

    reply: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    cut: bool = False  # some outputs were dropped
    statement: int = 0  # the last top-level statement that began
    stop: Stop | None = None
    seconds: float = 0

    def observations(self) -> list[Any]:
        found = self.reply.get("observations")
        return found if isinstance(found, list) else []

    def errors(self) -> Iterator[tuple[int, str, str]]:
        """The statement's number, the kind and the message of each error in the step."""
        failures = self.reply.get("failures")
        for item in [*(failures if isinstance(failures, list) else []), *self.observations(), self.reply]:
            match item:
                case {"error": str(error), "message": str(message), "statement": int(number)}:
                    yield number, error, message
                case {"error": str(error), "message": str(message)}:
                    yield 0, error, message


@dataclass
class Pictures:
    """What the instructor's solution drew, by each figure's fingerprint. No student's picture is ever kept."""

    known: dict[str, str]
    learning: bool = False  # the worker runs that solution
    asked: int = 0

    def find(self, fingerprint: str) -> str | None:
        self.asked += 1  # once for each figure, or code could try figures until it found the solution's
        return self.known.get(fingerprint) if self.asked <= len(self.known) else None


class Process:
    """`poll` gives the worker's exit code, as `subprocess.Popen.poll` does."""

    def __init__(
        self,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        scratch: Path,
        limits: Limits,
        poll: Callable[[], int | None],
    ) -> None:
        self.main, self.poll = psutil.Process(pid), poll
        self.requests, self.replies, self.scratch, self.limits = requests, replies, scratch, limits
        self.opening: list[list[Any]] = []  # the outputs of cells that ran before the fork
        self.pictures = Pictures({})
        self.ready = False  # it has started, and no step has had to be stopped
        # Pipes cannot time out on every system, so a thread waits on them. None ends it.
        self.exchanges = queue.SimpleQueue[tuple[Message | None, str, Result, threading.Event] | None]()
        self.answered = threading.Event()
        threading.Thread(target=self._converse, daemon=True).start()

    def start(self) -> bool:
        result = Result()
        self._begin(None, "ready", result)
        self.answered.wait(START_SECONDS)
        if not result.reply:
            return False
        self.opening = result.reply["opening"]
        self._begin_counting()
        return True

    def reset(self) -> bool:
        """Clear all that a notebook left. Returns whether the worker may run another."""
        alone = self.ready and len(self.family()) <= self.usage.members
        return alone and self.run({"kind": "reset"}, RESET_SECONDS).reply.get("clean") is True

    def move_to(self, scratch: Path, work: Path) -> bool:
        self.scratch = scratch
        with contextlib.suppress(psutil.Error):  # it has died since it was reset
            self._begin_counting()
            return not self.run(
                {"kind": "move", "scratch": str(scratch), "work": str(work)}, RESET_SECONDS
            ).stop
        return False

    def _begin_counting(self) -> None:
        # On Windows, the Python of a virtual environment only starts the real one.
        members = {self.main, *(self.family() if sys.platform == "win32" else ())}
        self.ready, self.usage = True, Usage(list(members), self.scratch, self.limits)

    def run(self, step: Message, seconds: float) -> Result:
        """Do one step. After a result with a `stop`, this worker is of no more use."""
        token, result = secrets.token_hex(8), Result()
        clock, stop = Clock(), None
        self._begin(step | {"token": token}, token, result)
        while stop is None:
            if self.answered.wait(TICK):  # most steps end before the first tick, and finding a family is slow
                result.seconds = clock.read([])
                stop = self.usage.excess([self.main]) or result.stop
                break
            family = self.family()
            result.seconds, stop = clock.read(family), self.usage.excess(family)
            if self.main not in family:
                self.answered.wait(1)  # for what it said before it died
                stop = Stop.DIED
            elif result.seconds > seconds:
                stop = Stop.TIME
        errors = list(result.errors())
        if any(error.endswith("MemoryError") for _, error, _ in errors):
            stop = Stop.MEMORY  # what it holds on to would starve the later steps
        if shutil.disk_usage(self.scratch).free < MB or any(t in e[2] for e in errors for t in FULL_DISK):
            raise MachineFault(f"the disk that holds {self.scratch.parents[1]} is full")
        self.ready &= stop is None
        # A copy, because the thread may still be writing.
        return replace(result, reply={} if stop else result.reply, outputs=list(result.outputs), stop=stop)

    def raise_if_killed(self) -> None:
        """Code that crashes ends with an exit code or a signal of its own. These come from outside."""
        # A dying process closes its pipes a moment before its exit status can be read.
        until = time.monotonic() + EXIT_SECONDS
        while (status := self.poll()) is None and time.monotonic() < until:
            time.sleep(0.01)
        if sys.platform != "win32" and -(status or 0) in (signal.SIGKILL, signal.SIGTERM, signal.SIGXCPU):
            raise MachineFault("the system killed its process, as it does when memory is short")

    def _begin(self, step: Message | None, token: str, result: Result) -> None:
        self.answered = threading.Event()
        self.exchanges.put((step, token, result, self.answered))

    def _converse(self) -> None:
        while exchange := self.exchanges.get():
            step, token, result, answered = exchange
            self._exchange(step, token, result)
            answered.set()

    def _exchange(self, step: Message | None, token: str, result: Result) -> None:
        size = 0
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if step:
                self._send(step)
            while len(line := self.replies.readline(MAX_MESSAGE)) < MAX_MESSAGE:
                size += len(line)
                match json.loads(line):
                    case {"done": done} as reply if done == token:
                        result.reply = reply
                        return
                    case {"statement": int(number)}:
                        result.statement = max(number, 0)
                    case {"signal": int(number), "to": int(pid)}:
                        self._pass_on(number, pid)
                    case {"figure": str(name), "output": picture}:
                        if self.pictures.learning and isinstance(picture, str):
                            self.pictures.known[name] = picture
                    case {"figure": str(name)}:
                        self._send(self.pictures.find(name))
                    case {"output": {"output_type": "clear"}}:
                        result.outputs, size = [], 0
                    case {"output": output} if size < MAX_CELL_BYTES and len(result.outputs) < MAX_OUTPUTS:
                        result.outputs.append(output)
                    case _:
                        result.cut = True
            result.stop = Stop.OVERSIZED
        result.stop = result.stop or Stop.DIED

    def _send(self, message: object) -> None:
        self.requests.write(json.dumps(message).encode() + b"\n")
        self.requests.flush()

    def _pass_on(self, number: int, pid: int) -> None:
        """Where the kernel cannot limit signals to a worker's own processes, the worker asks us to send them."""
        for member in self.family():
            if member.pid == pid and member != self.main:
                with contextlib.suppress(psutil.Error, OverflowError):
                    member.send_signal(number)

    def kill(self) -> None:
        for member in self.family(strays=True):
            with contextlib.suppress(psutil.Error):
                member.kill()

    def family(self, strays: bool = False) -> list[psutil.Process]:
        """The worker and what it has started. Only an unconfined process can stray from its group."""
        members = {self.main}
        if strays or sys.platform == "win32":
            with contextlib.suppress(psutil.Error):
                members.update(self.main.children(recursive=True))
        if sys.platform != "win32":
            for pid in psutil.pids():
                try:
                    if os.getpgid(pid) == self.main.pid and pid != self.main.pid:
                        members.add(psutil.Process(pid))
                except (OSError, psutil.Error):
                    continue
        try:
            alive = self.main.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            alive = False
        return list(members if alive else members - {self.main})

    def close(self) -> None:
        self.exchanges.put(None)
        if self.answered.wait(1):  # closing a pipe waits for whoever is using it
            for pipe in (self.requests, self.replies):
                with contextlib.suppress(OSError):
                    pipe.close()
