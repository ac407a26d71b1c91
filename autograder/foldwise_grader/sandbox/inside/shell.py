"""The shell of Jupyter's kernel, which here hands over its outputs as plain data."""

import base64
import io
import os
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import pandas as pd
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError, UsageError
from traitlets import Type
from traitlets.config import Config

Output = dict[str, Any]

# What a statement raises for want of a package, a file or a keyboard.
WORKED_AT_HOME = (ImportError, OSError, StdinNotImplementedError, UsageError)


class Outputs:
    """Passes outputs on in order, joining small writes and dropping text past a cell's allowance."""

    def __init__(self) -> None:
        self.send: Callable[[Output], None] = lambda output: None
        self.descriptor: int | None = None  # the file that C code and child processes write to
        self.instructor_files: set[str] = set()
        self.ignored_stderr = ""
        self.begin(0)

    def begin(self, allowance: int) -> None:
        self.allowance, self.shown = allowance, allowance > 0
        self.stream, self.pending = "stdout", ""
        self.failure_shown = False  # a traceback, or a complaint on stderr by the test itself

    def write(self, stream: str, text: str) -> None:
        if self.allowance <= 0:
            return
        if stream != self.stream:
            self.flush()
        self.stream, self.pending = stream, self.pending + text[: self.allowance]
        self.allowance -= len(text)
        if len(self.pending) > 4096 or self.allowance <= 0:
            self.flush()

    def add(self, output: Output) -> None:
        self.collect()
        if self.shown:
            self.send(output)

    def collect(self) -> None:
        if self.descriptor is not None and os.lseek(self.descriptor, 0, os.SEEK_END):
            os.lseek(self.descriptor, 0, os.SEEK_SET)
            written = os.read(self.descriptor, 4 * max(self.allowance, 0))
            os.lseek(self.descriptor, 0, os.SEEK_SET)
            os.ftruncate(self.descriptor, 0)
            self.write("stdout", written.decode(errors="replace"))
        self.flush()

    def flush(self) -> None:
        text, self.pending = self.pending, ""
        if text:
            self.send({"output_type": "stream", "name": self.stream, "text": text})


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name, self._outputs = name, outputs

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        ignored = self._outputs.ignored_stderr
        if self.name == "stderr" and text.strip() and not (ignored and re.search(ignored, text)):
            writer = sys._getframe(1)
            unittest_failed = (
                text.startswith("FAILED") and writer.f_globals.get("__name__") == "unittest.runner"
            )
            if unittest_failed or writer.f_code.co_filename in self._outputs.instructor_files:
                self._outputs.failure_shown = True
        self._outputs.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        """Later cells still need it."""


def rich_output(kind: str, data: dict[str, Any], metadata: Any) -> Output:
    encoded = {k: base64.b64encode(v).decode() if isinstance(v, bytes) else v for k, v in data.items()}
    return {"output_type": kind, "data": encoded, "metadata": metadata or {}}


class Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.add(rich_output("display_data", data, metadata))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.add({"output_type": "clear"})


class Hook(DisplayHook):
    shell: Any

    def compute_format_data(self, result: Any) -> Any:
        """Laying out a table is slow. Any other value's `repr` may be the student's, and change something."""
        is_unseen_table = (
            type(result).__module__.partition(".")[0] == "pandas" and not self.shell.outputs.shown
        )
        return ({}, {}) if is_unseen_table else super().compute_format_data(result)

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.add(rich_output("execute_result", format_dict, md_dict))

    def finish_displayhook(self) -> None:
        self._is_active = False


def _no_keyboard(*args: Any, **kwargs: Any) -> NoReturn:
    raise StdinNotImplementedError("Nobody is at the keyboard during grading.")


class Shell(ZMQInteractiveShell):
    display_pub_class: Any = Type(Publisher)
    displayhook_class: Any = Type(Hook)
    kernel: Any = property()  # there is none: asking raises, where None would mislead a library or an answer
    display_formatter: Any
    history_manager: Any
    outputs = Outputs()
    # Asked before each top-level statement of a cell, whether to run it.
    may_run: Callable[[], bool] = staticmethod(lambda: True)
    picture: Callable[[Any, Callable[[], str]], str] = staticmethod(lambda figure, draw: draw())
    forgiving = False  # whether a cell carries on after a statement that needs the student's own computer
    forgivable = False  # whether the cell had such a statement
    forgives_names = False  # whether an undefined name counts as one
    failures: list[dict[str, Any]]
    statement = 0
    _depth = 0

    @classmethod
    def start(cls) -> "Shell":
        config = Config(
            HistoryManager={"enabled": False},
            InteractiveShell={"xmode": "Plain", "colors": "nocolor"},
        )
        shell = cls.instance(config=config)
        shell.failures = []
        shell.run_line_magic("load_ext", "storemagic")
        pd.set_option("display.max_columns", 20)  # as in Jupyter: pandas takes this for a terminal
        shell.display_formatter.active_types = shell.display_formatter.format_types
        sys.stdout, sys.stderr = Stream("stdout", shell.outputs), Stream("stderr", shell.outputs)
        vars(sys.modules["builtins"])["input"] = _no_keyboard
        return shell

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        if self._depth == 0 and not self.may_run():
            return False
        self._depth += 1
        try:
            failed = await super().run_code(code_obj, result, async_=async_)
        finally:
            self._depth -= 1
        if not (failed and result) or self._depth:
            return failed
        error = result.error_in_exec
        # A magic such as `%matplotlib widget` can fail in any way.
        if isinstance(error, WORKED_AT_HOME) or "run_line_magic" in code_obj.co_names:
            self.forgives_names |= self.forgiving  # what that statement should have defined is now missing
        elif not (self.forgives_names and isinstance(error, NameError)):
            return True
        self.forgivable = True
        return not self.forgiving

    def note_failure(self, kind: str, error: Any) -> None:
        if len(self.failures) < 100:
            self.failures.append({"statement": self.statement, "error": kind, "message": str(error)[:1000]})

    def show_usage_error(self, exc: Any) -> None:
        self.note_failure("UsageError", exc)
        super().show_usage_error(exc)

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self.outputs.failure_shown = True
        self.note_failure(etype.__name__, evalue)
        self.outputs.add(
            {"output_type": "error", "ename": etype.__name__, "evalue": str(evalue), "traceback": stb}
        )

    def system(self, cmd: str) -> None:
        """Run a `!` line. IPython's own way needs a terminal."""
        self.outputs.flush()
        self.user_ns["_exit_code"] = subprocess.call(
            self.var_expand(cmd, depth=1), shell=True, executable=os.environ.get("SHELL")
        )
        self.outputs.collect()

    def ask_exit(self) -> None:
        """`exit()` would end the notebook for every later exercise."""

    def enable_gui(self, gui: Any = None) -> None:
        """There are no windows."""
