"""What plain assert cells rely on, apart from the student's answers: the things to guard."""

import ast
import builtins
from functools import cache
from typing import Any

from foldwise_grader.run.names import parse
from foldwise_grader.run.steps import Step
from foldwise_grader.stages import Origin


def defined_by(step: Step) -> list[str]:
    """The imports, functions, classes and CONSTANTS of an instructor's cell."""
    return sorted(
        name
        for part in step.statements
        for name in part.binds
        if name in part.imports
        or part.is_definition
        or "lambda" in part.source
        or (len(name) > 2 and name.isupper())
    )


class Helpers:
    def __init__(self, master: list[Step]) -> None:
        instructor = [step for step in master if step.trusted]
        self.master = master
        self.imports = {
            k: v for step in instructor for part in step.statements for k, v in part.imports.items()
        }
        self.answers = {name for step in master if not step.trusted for name in step.binds} - set(
            self.imports
        )
        self.variables = {name for step in instructor for name in step.binds}
        self.libraries = cache(self._libraries)

    def _libraries(self, tests: tuple[str, ...]) -> list[str]:
        """The dotted paths, such as numpy.testing.assert_allclose, that these tests mention."""
        paths = set()
        for source in tests:
            for node in ast.walk(parse(source)):
                if isinstance(node, ast.Attribute | ast.Name):
                    first, dot, rest = ast.unparse(node).partition(".")
                    if first in self.imports and all(part.isidentifier() for part in rest.split(".") if rest):
                        paths.add(self.imports[first] + dot + rest)
        return sorted(paths)

    def for_test(self, test: Step, steps: list[Step]) -> dict[str, Any]:
        """`protected` has the names that must mean what the instructor meant, and where to find each."""
        earlier = next(
            self.master[:number] for number, step in enumerate(self.master) if step.grade_id == test.grade_id
        )
        defined = {name for step in earlier if step.trusted for name in defined_by(step)}
        # An unlocked cell is the student's to change, but changing a function there is worth a look.
        locked = {name for step in earlier if step.origin is Origin.MASTER for name in step.binds}
        defined = {name for name in defined if name in locked or not name.isupper()}
        answered = {name for step in steps if step.origin is Origin.ANSWER for name in step.binds}
        called = {word for part in test.statements for word in part.called}
        nodes = list(ast.walk(parse(test.source)))
        own = test.binds | {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {
            node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        }
        protected: dict[str, str | None] = {}
        for name in test.reads - own - self.answers:
            if name in defined:
                protected[name] = self.imports.get(name)
            # A task may ask for a variable called `max`, and `from pylab import *` brings its own.
            elif (
                hasattr(builtins, name)
                and not {name, "*"} & self.variables
                and (name in called or name not in answered)
            ):
                protected[name] = f"builtins.{name}"
        patches = any(
            part.stores_into & set(self.imports) or part.called & {"setattr", "start", "reload"}
            for part in test.statements
        )
        return {"protected": protected, "patches": patches}
