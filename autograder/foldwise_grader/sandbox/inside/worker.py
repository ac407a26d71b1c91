"""Doing one step at a time for the grader: a cell, a probe or a test. Each message is a line of JSON."""

import builtins
import contextlib
import os
import signal
import site
import sys
import tempfile
import threading
from collections.abc import Callable
from json import JSONDecoder, JSONEncoder
from os import _exit, getpid
from pathlib import Path, PurePath
from typing import Any

from foldwise_check.keys import keys_in
from foldwise_check.probe import probe, show_figure
from foldwise_check.searching import find_clues

from . import randomness
from .asserts import run_test
from .figures import fingerprint
from .guard import Guard
from .reuse import Pristine
from .shell import Output, Shell

globals()["__builtins__"] = dict(vars(builtins))  # a copy, which no cell can change

Message = dict[str, Any]

encode = JSONEncoder(default=repr, skipkeys=True).encode
decode = JSONDecoder().decode

MAX_OUTPUT_BYTES = 8 * 2**20
SHELL_LISTS = ("ast_transformers", "input_transformers_post", "input_transformers_cleanup")


class Worker:
    def __init__(self, shell: Shell, settings: dict[str, Any]) -> None:
        self.shell, self.limits = shell, settings["limits"]
        self.scratch = Path(settings["scratch"])
        shell.outputs.ignored_stderr = settings["ignored_stderr"]
        randomness.fix()
        self.settings = settings
        self.store = type(shell.db)  # asked for here, or IPython would import it in every fork
        self.pid: int | None = None  # set once it serves a submission
        self.opening: list[list[Output]] = []
        self.lock = threading.RLock()
        # As in Jupyter, the notebook's folder comes after the standard library and before other packages.
        packages = [number for number, entry in enumerate(sys.path) if entry in site.getsitepackages()]
        sys.path.insert(min(packages, default=len(sys.path)), "")
        self.pristine = Pristine(shell, settings["folder"])
        self.begin()

    def begin(self) -> None:
        self.guard = Guard(self.shell.user_ns, self.settings["support_modules"])
        self.probed: dict[str, Any] = {}  # each exercise's function, as it was at its check
        # A lesson's function can be judged without a variable that was left in the student's kernel.
        self.shell.forgives_names = bool(self.settings["exercises"])

    def run_opening(self, steps: list[Message]) -> bool:
        """Run the cells that are the same for everyone. Say whether a fork can carry on from them."""
        before = _surroundings(self.scratch)
        failed = False
        for step in steps:
            self.opening.append([])
            self.shell.outputs.send = self.opening[-1].append
            failed |= bool(self.do(step)["failures"])
        values = [*self.shell.user_ns.values(), *sys.path]
        knows_home = any(
            isinstance(value, str | PurePath) and self.scratch.name in str(value) for value in values
        )
        return not (failed or knows_home) and before == _surroundings(self.scratch)

    def move_to(self, folder: str, work: str) -> None:
        os.chdir(work)
        self.scratch = Path(folder)
        os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "USERPROFILE"), str(Path(folder, "tmp"))))
        tempfile.tempdir = None
        self.shell.db = self.store(folder)  # %cd and %store write to it
        sys.path_importer_cache.pop("", None)

    def serve(self, requests: int, replies: int) -> None:
        self.pid = getpid()
        self.requests, self.replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        self.shell.picture = self.picture
        spill = tempfile.TemporaryFile(buffering=0, dir=self.scratch / "tmp")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for descriptor in (1, 2):
            os.dup2(spill.fileno(), descriptor)
        self.shell.outputs.descriptor = spill.fileno()
        self.shell.outputs.send = lambda output: self.send({"output": output})
        self.send({"done": "ready", "opening": self.opening})
        try:
            for line in self.requests:
                step = decode(line.decode())
                token = step.pop("token")
                reply = self.do(step)
                self.leave_if_copy()
                self.send(reply | {"done": token})
        finally:
            _exit(1)

    def send(self, message: Message) -> None:
        if getpid() == self.pid:
            with self.lock:
                line = encode(message)
                if "output" in message and len(line) > MAX_OUTPUT_BYTES:
                    line = encode({"left out": True})
                self.replies.write(line.encode() + b"\n")
                self.replies.flush()

    def picture(self, figure: Any, draw: Callable[[], str]) -> str:
        """The grader has the picture already, if the instructor's solution made the very same figure."""
        may_ask = getpid() == self.pid and threading.current_thread() is threading.main_thread()
        if not (may_ask and self.shell.outputs.shown and (name := fingerprint(figure))):
            return draw()
        self.send({"figure": name})
        if not (picture := decode(self.requests.readline().decode())):
            self.send({"figure": name, "output": (picture := draw())})
        return picture

    def ask_for_signals(self) -> None:
        """For a worker that may not signal even its own children, as `Pool.terminate` needs to."""
        kill = os.kill

        def through_grader(pid: int, number: int) -> None:
            try:
                os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            except OSError:  # not a child of this process
                kill(pid, number)
            else:
                self.send({"signal": int(number), "to": pid})

        vars(os)["kill"] = through_grader

    def leave_if_copy(self) -> None:
        """After a cell calls `os.fork()`, only the original carries on with the notebook."""
        if getpid() != self.pid:
            _exit(0)

    def do(self, step: Message) -> Message:
        shell = self.shell
        if step["kind"] == "reset":
            return {"clean": self.pristine.restore()}
        if step["kind"] == "move":
            self.move_to(step["scratch"], step["work"])
            self.begin()
            return {}
        shown = step["shown"]
        shell.outputs.begin(int(self.limits["output_characters"]) + 1 if shown else 0)
        # Drawing is most of a figure's cost.
        formatter = shell.display_formatter
        formatter.active_types = formatter.format_types if shown or step["drawn"] else ["text/plain"]
        shell.forgiving, shell.forgivable, shell.failures, shell.statement = step["forgiving"], False, [], 0
        settings = _Settings(shell)
        if step["kind"] == "probe":
            function = self.probed[step["function"]] = shell.user_ns.get(step["function"])
            reply: Message = {"observations": probe(function, step["cases"])}
            if step.get("draws"):
                show_figure(function, step["cases"][-1])
        elif step["kind"] == "search":
            name = step["function"]
            reply = {"clues": find_clues(self.probed[name], keys_in(step["keys"])[name], step["effort"])}
        elif step["kind"] == "test":
            reply = run_test(shell, self.guard, step, self.counter(step))
        else:
            reply = self.run_cell(step)
        if not step["trusted"]:
            self.guard.replaced |= settings.restore(
                step.get("meant", []) if step["guarded"] else list(vars(builtins))
            )
        shell.outputs.collect()
        return reply

    def counter(self, step: Message) -> Callable[[], bool]:
        """Tells the grader as each top-level statement begins, and ends the step where it was told to."""
        started = 0

        def may_run() -> bool:
            nonlocal started
            if step["statements"] is not None and started >= step["statements"]:
                return False
            if self.pid:
                self.leave_if_copy()
                self.shell.outputs.collect()
                if started:  # each message wakes the grader, which assumes the first
                    self.send({"statement": started})
            _keep_japanese_font()
            self.shell.statement, started = started, started + 1
            return True

        return may_run

    def run_cell(self, step: Message) -> Message:
        self.shell.may_run = self.counter(step)
        with self.guard.watching(step):
            self.shell.run_cell(step["source"], store_history=True)
        del self.shell.may_run
        return {"failures": self.shell.failures, "forgivable": self.shell.forgivable and not step["trusted"]}


class _Settings:
    """What a student's cell may change for its own length only, because grading depends on it."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.builtins = {name: value for name, value in vars(builtins).items() if name[0] != "_"}
        self.streams = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr", "displayhook")}
        self.attributes = set(vars(shell))
        self.lists = {name: list(getattr(shell, name)) for name in SHELL_LISTS}
        self.depth = sys.getrecursionlimit()

    def restore(self, spared: list[str]) -> set[str]:
        """Returns the built-ins that the cell replaced, of which those in `spared` stay replaced."""
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(max(self.depth, sys.getrecursionlimit()))
        replaced = {name for name, value in self.builtins.items() if vars(builtins).get(name) is not value}
        vars(builtins).update({name: self.builtins[name] for name in replaced if name not in spared})
        vars(sys).update(self.streams)
        for name in set(vars(self.shell)) - self.attributes:
            if callable(getattr(Shell, name, None)):
                delattr(self.shell, name)
        for name, items in self.lists.items():
            getattr(self.shell, name)[:] = items
        if sys.platform != "win32":
            for timer in (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF):
                signal.setitimer(timer, 0)
        return replaced - {"get_ipython"}


def _keep_japanese_font() -> None:
    """Before each statement, since choosing a style drops it."""
    if "matplotlib" in sys.modules:
        with contextlib.suppress(Exception):
            from foldwise.fonts import use_japanese_font

            use_japanese_font()


def _surroundings(scratch: Path) -> tuple[object, ...]:
    """What a fork would lose or share: threads, open files, the working folder and its contents."""
    paths = [*Path().rglob("*"), *filter(Path.is_file, scratch.glob("tmp/**/*"))]
    files = {
        path: path.is_file() and path.lstat().st_mtime_ns for path in paths if "__pycache__" not in path.parts
    }
    threads, descriptors = (len(list(Path("/proc/self", name).iterdir())) for name in ("task", "fd"))
    return Path.cwd(), files, threads, descriptors


def set_limits(limits: dict[str, int]) -> None:
    """The kernel's share of the limits. The grader watches the totals from outside."""
    if sys.platform == "win32":
        return
    import resource

    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: limits["file_mb"] * 2**20,
        resource.RLIMIT_CPU: int(limits["total_seconds"]) + 10,  # in case the grader itself is killed
    }
    if sys.platform == "linux":
        pages = int(Path("/proc/self/statm").read_bytes().split()[5])
        wanted[resource.RLIMIT_DATA] = pages * resource.getpagesize() + limits["memory_mb"] * 2**20
    for kind, most in wanted.items():
        with contextlib.suppress(ValueError):  # the system's own hard limit is lower
            resource.setrlimit(kind, (int(most), int(most)))
