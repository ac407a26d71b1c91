"""Running a plain assert cell in the student's process, with the helpers that its author meant."""

import ast
import asyncio
import builtins
import contextlib
import inspect
import linecache
import pkgutil
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from .shell import TEST_FILE, Shell

__builtins__ = dict(vars(builtins))

ALIAS = "_foldwise_{}"
MISSING = object()
DATA = (int, float, complex, str, bytes, list, tuple, dict, set, type(None))


class Guard:
    """Remembers what tests rely on, as the instructor's cells left it, and notices when that changes."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.names: dict[str, Any] = {}
        self.owners: dict[int, tuple[Any, dict[str, Any]]] = {}  # modules and classes, with their functions
        self.codes: dict[FunctionType, Any] = {}
        self.altered: set[str] = set()

    @contextlib.contextmanager
    def watching(self, step: dict[str, Any]) -> Iterator[None]:
        for path in step.get("libraries", []):
            self.watch_library(path)
        try:
            yield
        finally:
            if step["trusted"]:
                self.trust(step["helpers"])
            else:
                self.undo_changes()

    def watch_library(self, path: str) -> None:
        """Watch everything along a dotted path such as numpy.testing.assert_allclose."""
        parts = path.split(".")
        for length in range(1, len(parts) + 1):
            with contextlib.suppress(Exception):
                self.watch(pkgutil.resolve_name(".".join(parts[:length])))

    def watch(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            self.codes[value] = value.__code__
            if value.__module__ != "__main__":
                self.watch(sys.modules.get(value.__module__))
        elif isinstance(value, ModuleType | type) and id(value) not in self.owners:
            self.owners[id(value)] = value, _functions(value)

    def trust(self, helpers: list[str]) -> None:
        self.owners = {key: (owner, _functions(owner)) for key, (owner, _) in self.owners.items()}
        for name in helpers:
            if name in self.namespace:
                self.names[name] = self.namespace[name]
                self.watch(self.namespace[name])

    def undo_changes(self) -> None:
        for owner, functions in self.owners.values():
            now = vars(owner)
            for name, function in functions.items():
                if now.get(name) is not function:
                    self.altered.add(name)
                    setattr(owner, name, function)
        for function, code in self.codes.items():
            if function.__code__ is not code:
                self.altered.add(function.__name__)
                function.__code__ = code

    def originals(self, protected: dict[str, str | None]) -> dict[str, Any]:
        """The instructor's value for each name that now means something else."""
        found = {}
        for name, path in protected.items():
            original = self.names.get(name, MISSING)
            if original is MISSING and path:
                with contextlib.suppress(Exception):
                    original = pkgutil.resolve_name(path)
            now = self.namespace.get(name, vars(builtins).get(name, MISSING))
            if original is MISSING:
                if now is not MISSING and not path:
                    self.altered.add(name)  # the cell that defines it was edited
            elif now is not original:
                found[name] = original
                # `sum = 0` is an accident that cannot fool a test.
                if (
                    now is not MISSING
                    and (type(now) not in DATA or type(original) in DATA)
                    and not _same(now, original)
                ):
                    self.altered.add(name)
        return found


def _same(value: Any, original: Any) -> bool:
    """Whether a value is only a copy, made by running the instructor's definition again."""
    if isinstance(value, FunctionType) and isinstance(original, FunctionType):
        return all(
            getattr(value.__code__, part) == getattr(original.__code__, part)
            for part in ("co_code", "co_consts", "co_names")
        )
    return type(value) is type(original) and type(value) in (int, float, str) and value == original


def _functions(owner: Any) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(owner).items()
        if callable(value) and not name.startswith("__") and name != "_"
    }


def run_test(shell: Shell, guard: Guard, step: dict[str, Any]) -> dict[str, Any]:
    """Run a test past IPython, whose hooks a cell can change. `finished` is the proof that it passed."""
    source, namespace = step["source"], shell.user_ns
    linecache.cache[TEST_FILE] = (len(source), None, source.splitlines(keepends=True), TEST_FILE)
    for path in step.get("libraries", []):
        guard.watch_library(path)
    originals = guard.originals(step["protected"])
    namespace.update({ALIAS.format(name): value for name, value in originals.items()})
    reply: dict[str, Any] = {"finished": False, "error": None}
    try:
        with shell.builtin_trap:
            value = _evaluate(source, namespace, set(originals))
            if value is not None and not source.rstrip().endswith(";"):
                reply["value"] = shell.display_formatter.format(value, include=["text/plain"])[0][
                    "text/plain"
                ][:1000]
        reply["finished"] = not (shell.outputs.error_shown or shell.outputs.test_complained)
    except BaseException as error:
        reply["error"] = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        with contextlib.suppress(Exception):
            reply |= {"message": str(error)[:1000], "line": _line(error, source)}
            if step["shown"]:
                Shell.showtraceback(shell, tb_offset=2)
    with contextlib.suppress(Exception):
        shell.events.trigger("post_execute")  # shows and closes figures
    guard.trust(step["helpers"]) if step["patches"] else guard.undo_changes()
    guard.names.update({name: namespace[name] for name in step["helpers"] if name in namespace})
    reply["altered"] = sorted(guard.altered)
    guard.altered.clear()
    return reply


def _evaluate(source: str, namespace: dict[str, Any], aliased: set[str]) -> Any:
    tree = ast.parse(source, TEST_FILE)
    # Only the test sees the instructor's value: the student's functions keep their own.
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in aliased:
            node.id = ALIAS.format(node.id)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    parts: list[tuple[Any, str]] = [(tree, "exec")]
    if isinstance(last, ast.Expr):
        parts.append((ast.Expression(last.value), "eval"))
    value = None
    for part, mode in parts:
        code = compile(part, TEST_FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, optimize=0)
        value = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
    return value


def _line(error: BaseException, source: str) -> str:
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename != TEST_FILE:
        entry = entry.tb_next
    return source.splitlines()[entry.tb_lineno - 1].strip() if entry else ""
