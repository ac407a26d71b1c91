"""A notebook as the steps that a worker takes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from nbformat import NotebookNode

from foldwise_check.keys import Key
from foldwise_grader.analysis.code import Code, parse
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.cells import Role, grading, role_of
from foldwise_grader.stages import Origin

ORIGINS = {Role.GIVEN: Origin.GIVEN, Role.CODE_ANSWER: Origin.ANSWER}


@dataclass(frozen=True, eq=False)
class Step:
    position: int  # of its cell in the notebook
    kind: Literal["cell", "probe", "test"]  # a probe is a Foldwise exercise; a test is a plain assert cell
    origin: Origin
    source: str
    grade_id: str = ""  # of a probe or a test
    points: float = 0
    asks: frozenset[str] = frozenset()  # the names that an answer has to define
    dormant: bool = False  # it would not run in the notebook as it was handed in
    ran: bool = False  # it was saved after a run that went well

    @cached_property
    def code(self) -> Code:
        """A probe does nothing but use the name of its exercise."""
        return parse(self.grade_id if self.kind == "probe" else self.source)

    @property
    def trusted(self) -> bool:
        return self.origin in (Origin.MASTER, Origin.GIVEN)

    def with_only(self, statements: list[Statement]) -> "Step":
        if tuple(statements) == self.code.statements:
            return self
        return replace(self, source="\n".join(statement.text for statement in statements))


def read_steps(notebook: NotebookNode, keys: dict[str, Key], skip_tag: str = "") -> list[Step]:
    """The code cells of a repaired notebook, or of a master, whose cells carry no origin."""
    steps = []
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        role, ours = role_of(cell), cell.metadata.get("foldwise", {})
        origin = Origin(ours.get("origin", ORIGINS.get(role, Origin.MASTER)))
        step = partial(Step, position, origin=origin, source=cell.source, ran=ours.get("ran", False))
        if role is Role.TEST:
            name, points = grading(cell)["grade_id"], float(grading(cell)["points"])
            steps.append(step("probe" if name in keys else "test", grade_id=name, points=points))
        elif cell.source.strip() and skip_tag not in cell.metadata.get("tags", ()):
            steps.append(
                step("cell", asks=frozenset(ours.get("asks", ())), dormant=ours.get("dormant", False))
            )
    return steps


def statements_in(steps: list[Step], trusted: bool | None = None) -> list[Statement]:
    """All of them, or only the instructor's, or only the student's."""
    return [part for step in steps if trusted in (None, step.trusted) for part in step.code.statements]


def packages_in(statements: list[Statement]) -> set[str]:
    return {module.partition(".")[0] for part in statements for module in part.modules}


def names_behind(test: Step, steps: list[Step]) -> set[str]:
    """Every name on which a test may depend, in whatever order the cells are run."""
    return sources_of(test.code.needs, statements_in([step for step in steps if step.kind == "cell"]))


def sources_of(names: Iterable[str], statements: list[Statement]) -> set[str]:
    """The names, and all that these statements make them from."""
    # Calling a function of a library, as in `plt.show()`, does not change the library.
    libraries = {name for part in statements for name in part.imports}
    sources = defaultdict[str, set[str]](set)
    for part in statements:
        for name in (part.touches - libraries) | part.binds:
            sources[name] |= (part.needs | part.binds) if part.is_definition else part.needs
    return reachable(names, sources)


def reachable(names: Iterable[str], sources: defaultdict[str, set[str]]) -> set[str]:
    """The names, their sources, and theirs in turn."""
    found = new = set(names)
    while new := {source for name in new for source in sources[name]} - found:
        found |= new
    return found


def asked_of(test: Step, steps: list[Step]) -> set[str]:
    """The names that a test uses and that the answers above it have to define."""
    if test.kind == "probe":
        return {test.grade_id}
    return {name for step in steps[: steps.index(test)] for name in step.asks} & test.code.needs
