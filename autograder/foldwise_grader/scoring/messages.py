"""The messages that carry steps to a worker. Only here is it decided what a worker gets to see."""

import ast
import builtins
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from nbformat.v4 import new_code_cell
from traitlets.config import Config

from foldwise_check.keys import Key, dump_keys
from foldwise_grader.analysis.code import as_python, parse
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.scoring.steps import Step, sources_of, statements_in
from foldwise_grader.stages import Origin

PATCHING = {"setattr", "start", "reload"}

Message = dict[str, Any]

_test_as_python = lru_cache(maxsize=512)(as_python)


@dataclass(frozen=True)
class Manner:
    """How one run differs from another."""

    shown: bool = False  # its outputs are kept
    hidden: bool = False  # it gets the hidden cases and tests
    forgiving: bool = False  # a cell carries on past a line that needs the student's own computer
    drawn: bool = False  # its figures are drawn, although nobody will see them
    explained: bool = field(default=True, compare=False)  # wrong answers are searched for their mistake
    strict: bool = False  # the opening's names exist only once the notebook has come to those cells
    guarded: bool = True  # tests use the instructor's helpers, whatever the notebook does to them
    withheld: frozenset[str] = frozenset()  # the student's own files that it does without


class Messages:
    def __init__(self, master: list[Step], keys: dict[str, Key], config: Config) -> None:
        self.keys = keys
        self.shown_keys = {name: key.shown for name, key in keys.items()}
        self._stored: dict[str, Any] = {}
        # The plain tests, with and without their hidden parts.
        self.whole = {step.grade_id: step.source for step in master if step.kind == "test"}
        self.visible = {name: _without_hidden_part(source, config) for name, source in self.whole.items()}
        self.helpers = Helpers(master if self.whole else [])
        self.libraries = {
            hidden: self.helpers.libraries(tests.values())
            for hidden, tests in ((True, self.whole), (False, self.visible))
        }

    def of(self, step: Step, manner: Manner) -> Message:
        is_narrative = step.origin is Origin.GIVEN and bool(self.keys) and not self.whole
        message: Message = {
            "kind": step.kind,
            "shown": manner.shown and step.kind != "probe" and not is_narrative,
            "drawn": manner.drawn,
            "trusted": step.trusted and step.kind != "probe",
            "guarded": manner.guarded,
            "forgiving": manner.forgiving and not step.trusted,
            "statements": None,
        }
        if step.kind == "probe":
            key = self.keys[step.grade_id]
            cases = key.cases[key.visible :] if manner.hidden else key.cases[: key.visible]
            draws = key.draws and manner.shown and not manner.hidden  # a picture for feedback and the marker
            return message | {"function": key.id, "cases": cases, "draws": draws, "shown": draws}
        message |= {"source": step.source, "may_patch": step.trusted, "meant": sorted(self.helpers.meant)}
        if step.kind == "test":
            source = (self.whole if manner.hidden else self.visible)[step.grade_id]
            message |= self.helpers.for_test(step.grade_id, source)
            message |= {"source": source, "python": _test_as_python(source)}
        return message | {
            "helpers": self.helpers.defined_by(step),
            "libraries": self.libraries[manner.hidden],
        }

    def search(self, step: Step, effort: int) -> Message:
        """Asks for clues to what is wrong with an answer. It holds the visible cases only."""
        name = step.grade_id
        if name not in self._stored:
            self._stored[name] = json.loads(dump_keys([self.shown_keys[name]]))
        search = {"kind": "search", "cases": [], "keys": self._stored[name], "effort": effort}
        return self.of(step, Manner()) | search


class Helpers:
    """What plain tests rely on, apart from the student's answers: the things to guard."""

    def __init__(self, master: list[Step]) -> None:
        self.master = master
        given = [(step, part) for step in master if step.trusted for part in step.code.statements]
        self.imports = {name: path for _, part in given for name, path in part.imports.items()}
        self.variables = {name for _, part in given for name in part.binds}
        # The imports, functions, classes and locked CONSTANTS that each of the instructor's statements makes.
        self.made_by = {part.meaning: _helpers_in(part, step) for step, part in given}
        # The names that students are meant to define: those of the stubs, and those that the proof finds.
        self.meant = {name for step in master if not step.trusted for name in step.code.binds}
        self.meant -= self.imports.keys()

    def defined_by(self, step: Step) -> list[str]:
        """The helpers that are the instructor's after this cell, which may be a student's copy of theirs."""
        found: set[str] = set()
        for part in step.code.statements if self.master else ():
            if not step.trusted:
                found = set() if part.opaque else found - part.binds - part.stores_into - {"*"}
            found |= self.made_by.get(part.meaning, set())
        return sorted(found if step.trusted else found - {"*"})

    def libraries(self, tests: Iterable[str]) -> list[str]:
        """The dotted paths, such as numpy.testing.assert_allclose, in these tests and in their helpers."""
        given = statements_in([step for step in self.master if step.kind == "cell"], trusted=True)
        parts = [part for part in given if part.is_definition]
        parts += [part for source in tests for part in parse(source).statements]
        paths = set()
        for node in (node for part in parts for node in ast.walk(part.node)):
            if isinstance(node, ast.Attribute | ast.Name):
                first, dot, rest = ast.unparse(node).partition(".")
                if first in self.imports and re.fullmatch(r"[\w.]*", rest):
                    paths.add(self.imports[first] + dot + rest)
        return sorted(paths)

    def for_test(self, grade_id: str, source: str) -> Message:
        """The names that must mean what the instructor meant, in the form that `Guard.originals` takes."""
        test, at = parse(source), [step.grade_id for step in self.master].index(grade_id)
        earlier = statements_in(self.master[:at], trusted=True)
        defined = {name for part in earlier for name in self.made_by[part.meaning]}
        functions = [part for part in earlier if part.later and part.binds - self.meant]
        reached = sources_of(test.needs, functions) - self.meant
        helpers = [part for part in functions if part.binds & reached]
        used = [*test.statements, *helpers]
        called = {word for part in used for word in part.called}

        def protect(names: Iterable[str]) -> dict[str, str | None]:
            paths: dict[str, str | None] = {}
            for name in set(names) - test.binds - self.meant - (self.variables - defined):
                if name in defined:
                    paths[name] = self.imports.get(name)
                elif hasattr(builtins, name):
                    paths[name] = f"builtins.{name}"
                elif "*" in defined and name in called:
                    paths[name] = ""
            return paths

        behind = {name for part in helpers for name in part.later - part.binds}
        patches = any(part.stores_into & self.imports.keys() or part.called & PATCHING for part in used)
        return {"protected": protect(test.needs), "behind_helpers": protect(behind), "may_patch": patches}


def _helpers_in(part: Statement, step: Step) -> set[str]:
    if part.is_definition:
        return part.replaces | {getattr(part.node, "name", "")} - {""}
    constants = {name for name in part.binds if len(name) > 2 and name.isupper()}
    return set(part.imports) | (constants if step.origin is Origin.MASTER else set())


def _without_hidden_part(source: str, config: Config) -> str:
    from nbgrader.preprocessors import ClearHiddenTests  # slow to import, and no lesson needs it

    cell = new_code_cell(source, metadata={"nbgrader": {"grade": True}})
    return ClearHiddenTests(config=config).preprocess_cell(cell, {}, 0)[0].source
