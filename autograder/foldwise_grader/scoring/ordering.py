"""A notebook in the order that the student's kernel may have had.

The unit is the top-level statement. Statements are moved or left out but never copied, so none runs twice.
"""

import builtins
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from foldwise_grader.analysis.code import parse
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.scoring.runs import Run
from foldwise_grader.scoring.steps import Step, asked_of, names_behind, sources_of, statements_in
from foldwise_grader.stages import Origin

MOST_MOVES = 50  # a real notebook stays far below this, and a huge one must not stall the class
NO_VALUE = re.compile(r"\w+ = (None|\.\.\.)")
SHOWING = {"print", "display"}
WHOLE = parse("pass").statements


class Line(NamedTuple):
    """A statement and its cell. A test is one line, and so is a cell with a syntax error."""

    step: Step
    part: Statement


def lines_of(steps: list[Step]) -> list[Line]:
    return [Line(s, part) for s in steps for part in (WHOLE if _is_whole(s) else s.code.statements)]


def steps_of(lines: list[Line]) -> list[Step]:
    """Neighbours from one cell are a cell again, so that an error still ends it."""
    cells = groupby(lines, key=lambda line: line.step)
    return [s if _is_whole(s) else s.with_only([part for _, part in some]) for s, some in cells]


def _is_whole(step: Step) -> bool:
    return step.kind != "cell" or not step.code.statements


def place_of(step: Step, lines: list[Line]) -> int:
    return [line.step for line in lines].index(step)


def moved(lines: list[Line], late: Iterable[Line], at: int) -> list[Line]:
    """With these lines brought up to this place, in their own order, if they are below it."""
    chosen = set(late)
    return lines[:at] + sorted(lines[at:], key=lambda line: line not in chosen)


def is_stub(part: Statement) -> bool:
    return part.is_placeholder or bool(NO_VALUE.fullmatch(part.text))


def own_functions(steps: list[Step]) -> set[str]:
    return {name for part in statements_in(steps, trusted=False) if part.is_definition for name in part.binds}


def answer_names(test: Step, steps: list[Step]) -> list[str]:
    """The names that can have versions: what a test asks for, and the student's functions behind it."""
    asked = asked_of(test, steps)
    return [*sorted(asked), *sorted(names_behind(test, steps) & own_functions(steps) - asked)][:MOST_MOVES]


def versions(name: str, test: Step, lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The student's statements that give a name its value for this test: those above it, and those below."""
    at = place_of(test, lines)
    asking = [line.step.position for line in lines[:at] if name in line.step.asks]
    # An earlier exercise may use the same name, and a later one may well work on this one's object.
    start = [line.step.position for line in lines].index(asking[-1]) if len(set(asking)) > 1 else 0
    above = [o for o in lines[start:at] if name in o.part.changes and not (o.step.trusted or is_stub(o.part))]
    below = [
        o for o in changes({name}, lines[at:]) if o.step.origin is Origin.STUDENT or name in o.part.binds
    ]
    return above, below


def changes(names: set[str], below: list[Line]) -> Iterator[Line]:
    """The student's statements that change one of the names, until the assignment gives it a new meaning."""
    for step, part in (line for line in below if line.step.kind == "cell"):
        names = names - (part.binds if step.trusted else step.asks)
        if part.changes & names and not (step.trusted or is_stub(part)):
            yield Line(step, part)


def with_last_versions(steps: list[Step], test: Step) -> list[Step]:
    """Give a test the student's last word on its answers, and on the functions behind them."""
    lines, functions = lines_of(steps), own_functions(steps)
    for name in answer_names(test, steps):
        above, late = versions(name, test, lines)
        if first := next((line for line in above + late if line.part.is_definition), None):
            after = lines[lines.index(first) : place_of(test, lines)]
            undoing = {line for line in after + late if _undoes(line, name, functions)}
            lines = [line for line in lines if line not in undoing - set(late)]
            late = [line for line in late if line not in undoing]
        at = place_of(test, lines)
        if all(line.part.is_code for line in late):  # it goes above whatever was worked out with the old one
            at = max((n + 1 for n in range(at) if name in lines[n].part.binds), default=at)
        lines = moved(lines, late, at)
    return steps_of(lines)


def _undoes(line: Line, name: str, functions: set[str]) -> bool:
    """A stub undoes a function, and so does `f = f(3)`; but not `f = g` or `f = np.vectorize(f)`."""
    step, part = line
    keeps = part.is_code or part.reads & functions - part.called
    return name in part.binds and not step.trusted and (is_stub(part) or not keeps)


def unblocked(steps: list[Step], tests: list[Step], run: Run) -> list[Step]:
    """Bring forward what each statement that raised in this run, and each of these tests, may be waiting for."""
    lines = lines_of(steps)
    for line, has_raised in list(_blocked(steps, tests, run))[:MOST_MOVES]:
        at, (step, part) = lines.index(line), line
        above = [other.part for other in lines[:at]]
        needs = sources_of(part.needs if step.kind == "cell" else step.code.needs - step.code.binds, above)
        # A cell that starts a value only after it has added to it is wrong in any order.
        below = [o for o in lines[at + 1 :] if not (o.step is step and o.part.touches & part.touches)]
        late = first_bindings(needs, lines[:at], below)
        if has_raised and not late:  # one change at a time, since the next may be for another question
            found = changes(needs - part.starts - {name for other in above for name in other.imports}, below)
            late = [o for o in found if o.step.origin is Origin.STUDENT or not o.part.starts][:1]
        only_shows = part.called & SHOWING and not (part.changes or step.trusted)
        lines = lines[:at] + lines[at + 1 :] if only_shows else moved(lines, late, at)
    return steps_of(lines)


def _blocked(steps: list[Step], tests: list[Step], run: Run) -> Iterator[tuple[Line, bool]]:
    """Each line with whether it raised. A statement counts if it, or the rest of its cell, bears on a test."""
    names = {name for test in tests for name in names_behind(test, steps)}
    for step in steps:
        if step in tests:
            yield lines_of([step])[0], step in run.outcomes and run.outcomes[step].broke
        elif step.kind == "cell" and step in run.results:
            for number in {number for number, _, _ in run.results[step].errors()}:
                rest = step.code.statements[number:]
                if any(part.touches & names for part in rest):
                    yield Line(step, rest[0]), True


def first_bindings(names: set[str], above: list[Line], below: list[Line]) -> list[Line]:
    """For each name that is not yet defined, the statements of the first cell that defines it, and so on."""
    known, found = {name for _, part in above for name in part.binds} | set(dir(builtins)), list[Line]()
    below = [line for line in below if line.step.kind == "cell"]
    cells = {name: step for step, part in below[::-1] if not is_stub(part) for name in part.binds}
    while (missing := names - known) and len(found) < MOST_MOVES:
        known |= missing
        found += [o for o in below if any(cells.get(name) is o.step for name in o.part.touches & missing)]
        found += [o for o in below if "*" in o.part.imports and missing - cells.keys()]
        names = {name for _, part in found for name in part.needs}
    return found
