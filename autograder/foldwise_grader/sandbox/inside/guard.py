"""Keeping what plain tests rely on as the instructor left it, and noting what the notebook replaces."""

import builtins
import contextlib
import pkgutil
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from operator import is_
from types import FunctionType, ModuleType
from typing import Any

globals()["__builtins__"] = dict(vars(builtins))  # a copy, which no cell can change

MISSING = object()


class Guard:
    def __init__(self, namespace: dict[str, Any], support_modules: list[str]) -> None:
        self.namespace, self.support_modules = namespace, support_modules
        # IPython has its own `open`, `exit` and `quit`.
        self.names = {name: value for name, value in namespace.items() if callable(value)}
        self.owners: dict[int, tuple[Any, dict[str, Any]]] = {}  # modules and classes, with their functions
        self.codes: dict[FunctionType, Any] = {}
        self.paths: set[str] = set()
        self.replaced: set[str] = set()
        self.unchecked = False  # a test used a helper that the instructor's cell never got to define

    @contextlib.contextmanager
    def watching(self, step: dict[str, Any]) -> Iterator[None]:
        """Around a cell or a test. Changes that it makes to libraries stand only if they are the instructor's."""
        for path in set(step["libraries"]) - self.paths:
            self.watch_library(path)
        before = dict(self.namespace) if "*" in step["helpers"] else self.namespace
        yield
        if step["may_patch"] or not step["guarded"]:
            self.owners = {key: (owner, _functions(owner)) for key, (owner, _) in self.owners.items()}
        else:
            self.undo_changes(step["meant"])
        starred = [name for name, value in list(self.namespace.items()) if before.get(name) is not value]
        for name in self.namespace.keys() & {*step["helpers"], *starred}:
            self.names[name] = self.namespace[name]
            if name in step["helpers"]:
                self.watch(self.names[name])

    def watch_library(self, path: str) -> None:
        """Watch everything along a dotted path such as numpy.testing.assert_allclose."""
        parts = path.split(".")
        if parts[0] not in sys.modules and PathFinder.find_spec(parts[0], [""]):
            return  # a cell may be about to write or prepare it
        for length in range(1, len(parts) + 1):
            with contextlib.suppress(Exception):
                self.watch(pkgutil.resolve_name(".".join(parts[:length])))
                self.paths.add(path)

    def watch(self, value: Any) -> None:
        if not isinstance(value, FunctionType | ModuleType | type):
            return
        module = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
        package = module.partition(".")[0]
        if package not in self.support_modules and PathFinder.find_spec(package, [""]):
            return  # the student's own module
        if isinstance(value, FunctionType):
            self.codes[value] = value.__code__
            if module != "__main__":
                self.watch(sys.modules.get(module))
        elif id(value) not in self.owners:
            self.owners[id(value)] = value, _functions(value)

    def undo_changes(self, meant: list[str]) -> None:
        mentioned = {part for path in self.paths for part in path.split(".")}
        for owner, functions in self.owners.values():
            if all(map(is_, map(vars(owner).get, functions), functions.values())):
                continue  # nearly always so, and NumPy alone has hundreds
            for name, function in functions.items():
                now = vars(owner).get(name)
                if now is function or name in meant:
                    continue
                # Libraries replace their own functions too, as matplotlib does on choosing a backend.
                if name in mentioned or getattr(now, "__module__", None) in ("__main__", "unittest.mock"):
                    self.replaced.add(name)
                    setattr(owner, name, function)
        for function, code in self.codes.items():
            if function.__code__ is not code and function.__name__ not in meant:
                self.replaced.add(function.__name__)
                function.__code__ = code

    def originals(self, protected: dict[str, str | None]) -> dict[str, Any]:
        """The instructor's value for each of these names that now means something else.

        With each name comes its dotted path; or None, if a cell defines it; or "", if `import *` may.
        """
        found = {}
        for name, path in protected.items():
            original = self.names.get(name, MISSING)
            if original is MISSING and path:
                with contextlib.suppress(Exception):
                    original = pkgutil.resolve_name(path)
            now = self.namespace.get(name, vars(builtins).get(name, MISSING))
            if original is MISSING:
                self.unchecked |= now is not MISSING and path is None
            elif now is not original:
                found[name] = original
                self.replaced.add(name)
        return found

    def instructor_files(self) -> set[str]:
        """The cells in which the instructor's helpers were defined."""
        return {
            code.co_filename for function, code in self.codes.items() if function.__module__ == "__main__"
        }


def _functions(owner: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if callable(value) and name[:2] != "__"}
