"""Other ways to run a notebook that has lost points. Students run cells in any order, and leave accidents in.

Each is a guess at what the student's kernel held. A wrong guess costs nothing, since it can only raise a mark.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from foldwise_check.text import Text
from foldwise_grader.analysis.code import Code, parse, runs_alone, starts_indented
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.scoring import ordering
from foldwise_grader.scoring.needs import is_lesson
from foldwise_grader.scoring.ordering import SHOWING, Line, is_stub, lines_of, place_of, steps_of
from foldwise_grader.scoring.review_reasons import EXCHANGED, OTHER_DATA, OTHER_VERSION, UNREACHED
from foldwise_grader.scoring.runs import up_to
from foldwise_grader.scoring.steps import Step, asked_of, names_behind, sources_of, statements_in
from foldwise_grader.stages import Origin

# A real notebook stays far below these, and a huge one must not stall the class.
MOST_FRAGMENTS, MOST_JOINS = 20, 500
# The stub's last line, with more code below it in the same block.
EARLY_STUB = re.compile(r"^( *+)raise NotImplementedError.*\n(?=(?: *+(?:#.*)?\n)*+\1[^\s#])", re.MULTILINE)


def rejoined(steps: list[Step]) -> list[Step]:
    """Join to each of the student's cells those that only make sense as its continuation."""
    joined, at, tried = [], 0, 0
    while at < len(steps):
        step, count = steps[at], 0
        text = step.source
        following = takewhile(lambda other: not other.trusted, steps[at + 1 : at + MOST_FRAGMENTS])
        for number, fragment in enumerate([] if step.trusted else following, start=1):
            if tried > MOST_JOINS or (runs_alone(text) and not _continues(text, fragment.source)):
                break
            tried += 1
            # A split in the middle of a line leaves no line break to put back.
            on_next_line, on_same_line = f"{text}\n{fragment.source}", text + fragment.source
            text = on_same_line if not runs_alone(on_next_line) and runs_alone(on_same_line) else on_next_line
            if runs_alone(text):
                step, count = replace(step, source=text), number
        joined.append(step)
        at += 1 + count
    return joined


def _continues(text: str, following: str) -> bool:
    if not starts_indented(following):
        return not runs_alone(following)
    # IPython also accepts a whole cell that is indented, so it is not part of a function that has returned.
    last = [statement.node for statement in parse(text).statements[-1:]]
    return not any(isinstance(n, ast.FunctionDef) and isinstance(n.body[-1], ast.Return) for n in last)


def with_builtins(steps: list[Step]) -> list[Step]:
    """After `sum = 0`, a call of `sum` in another cell still means the built-in."""
    own = statements_in(steps, trusted=False)
    hidden = {name for part in own if not part.is_code for name in part.binds} & set(dir(builtins))
    mended = []
    for step in steps:
        names, texts = set(hidden if step.kind == "cell" else ()), []
        for part in step.code.statements if names & step.code.needs else ():
            texts.append(part.text)
            for name in names & part.needs:
                texts[-1] = re.sub(rf"(?<![\w.])(?<!def ){name}\(", f"__builtins__.{name}(", texts[-1])
            names -= part.binds
        mended.append(replace(step, source=text) if "__builtins__" in (text := "\n".join(texts)) else step)
    return mended


def without_scratch(steps: list[Step], tests: list[Step], bare: bool = False) -> list[Step]:
    """Without what the student did beside the answers, unless it alone supplies something for these tests.

    Changes to what an answer has made stay in, unless `bare`.
    """
    lines, functions = lines_of(steps), ordering.own_functions(steps) if is_lesson(steps) else set()
    wanted = [step for step in up_to(tests, steps) if step.origin is Origin.ANSWER or step in tests]
    behind = sources_of({"*"}.union(*(step.code.needs for step in wanted)), statements_in(steps))
    given = set(dir(builtins)).union(*(step.code.binds - functions for step in steps if step.trusted))
    own = behind - given
    if bare:
        own.difference_update(*(p.binds for s, p in lines if s.origin is Origin.ANSWER and not is_stub(p)))
    else:
        own.update(*(asked_of(test, steps) for test in tests))

    def is_scratch(line: Line) -> bool:
        step, part = line
        if step.origin is Origin.GIVEN:  # a lesson's narrative may use a helper's name for a variable
            return bool(step.code.binds & functions)
        if step.origin is Origin.STUDENT:
            return not part.touches & own and (bool(part.changes & behind) or not _is_form(part))
        # An answer may make new names for later ones, and change whatever it uses itself.
        spoils = step.asks and not part.is_code and part.changes & behind - own - (part.binds - given)
        return bool(spoils) and not part.changes & sources_of(step.asks, list(step.code.statements))

    return steps_of([line for line in lines if not is_scratch(line)])


def _is_form(code: Code | Statement) -> bool:
    """Whether it only fills something in, such as a name or the answer to a quick question."""
    return not code.needs - {"check"}


def leftovers(files: Iterable[str], steps: list[Step]) -> frozenset[str]:
    """The student's files that an earlier run may have left: those that a test names, or else all but modules."""
    tests = [step for step in steps if step.kind == "test"]
    data = frozenset(name for name in files if tests and not name.endswith(".py"))
    return frozenset(name for name in data if any(name in test.source for test in tests)) or data


def guesses(steps: list[Step], test: Step, lost: list[Step]) -> Iterator[tuple[Text, list[Step]]]:
    """What else the student may have meant, each with the reason for a review if it does better."""
    if early := [
        step for step in up_to([test], steps) if not step.trusted and EARLY_STUB.search(step.source)
    ]:
        yield UNREACHED, [replace(s, source=EARLY_STUB.sub("", s.source)) if s in early else s for s in steps]
    yield from ((EXCHANGED, other) for other in _exchanged(steps, test, lost))
    for name in ordering.answer_names(test, steps):
        yield from ((OTHER_VERSION.fill(name=name), other) for other in _other_versions(steps, test, name))
    # Code can spoil what it does not name, as through a second name or a file, so only a run can tell.
    yield OTHER_DATA, without_scratch(steps, lost, bare=True)
    yield from ((OTHER_DATA, other) for other in _other_data(steps, test))
    if (shorter := _without_afterthoughts(steps)) != steps:
        yield OTHER_DATA, shorter


def _without_afterthoughts(steps: list[Step]) -> list[Step]:
    """Each answer ends where it has made what it is asked for, but for new names and for what only shows."""
    lines, kept, had = lines_of(steps), [], set[str]()
    ends = {step: at for at, (step, part) in enumerate(lines) if part.changes & step.asks}
    for at, (step, part) in enumerate(lines):
        shows = isinstance(part.node, ast.Expr) and (not part.called or part.called & {*SHOWING, "show"})
        is_new = part.binds - had and not isinstance(part.node, ast.With)  # which only names its file
        is_harmless = shows or is_new or part.is_code or is_stub(part)
        if at <= ends.get(step, at) or part.touches & step.asks or is_harmless:
            kept.append(Line(step, part))
            had |= part.binds
    return steps_of(kept)


def _exchanged(steps: list[Step], test: Step, lost: list[Step]) -> Iterator[list[Step]]:
    """With the next answer in the place of this test's. Where both set one name, only a run tells them apart."""
    at, asked = steps.index(test), asked_of(test, steps)
    ours, theirs = ([s for s in some if s.asks & asked] for some in (steps[:at], steps[at:]))
    pair = ours[-1:] + theirs[:1]
    if len(pair) == 2 and not any(_is_form(step.code) for step in pair):  # two choices often fit by chance
        other = dict(zip(pair, pair[::-1], strict=True))
        if next((step for step in steps[steps.index(pair[1]) :] if step.kind != "cell"), None) in lost:
            yield [other.get(step, step) for step in steps]


def _other_versions(steps: list[Step], test: Step, name: str) -> Iterator[list[Step]]:
    """What the student had before each change to it; or if it has no version, its cell's other names."""
    lines, end = lines_of(steps), steps.index(test)
    found, _ = ordering.versions(name, test, lines)
    for old, new in pairwise(found):
        # In an answer's own cell, `x = x.dropna()` is a step towards the answer.
        afresh = name in new.part.starts | _started_by_loop(new.part)
        if new.part.meaning != old.part.meaning if afresh else name not in new.step.asks:
            at = lines.index(new)
            had = {n for step, part in lines[:at] if not (step.trusted or is_stub(part)) for n in part.binds}
            yield steps_of(lines[:at] + [o for o in lines[at:] if o.step.trusted or not o.part.changes & had])
    answer = [] if found else statements_in([step for step in steps[:end] if name in step.asks])
    others = {other for part in answer if not (part.is_import or is_stub(part)) for other in part.replaces}
    for other in sorted(others - asked_of(test, steps)):
        yield [*steps[:end], Step(-1, "cell", Origin.STUDENT, f"{name} = {other}"), *steps[end:]]


def _started_by_loop(part: Statement) -> set[str]:
    body = part.node.body if isinstance(part.node, ast.For) else []
    targets = [target for line in body if isinstance(line, ast.Assign) for target in line.targets]
    return {target.id for target in targets if isinstance(target, ast.Name)} - part.reads


def _other_data(steps: list[Step], test: Step) -> Iterator[list[Step]]:
    """With one of the extra cells above a test left out, or with those below it run earlier."""
    lines, above, asked = lines_of(steps), steps[: steps.index(test)], asked_of(test, steps)
    code = (part.binds for part in statements_in(steps) if part.is_code)
    data = names_behind(test, above).difference(asked, *code)
    extra = [(step, part) for step, part in lines_of(above) if step.origin is Origin.STUDENT and part.changes]
    if any(part.changes & data for _, part in extra):  # the answer may need one cell, and another spoil it
        for cell in dict.fromkeys(step for step, part in extra if not part.is_code):
            yield [step for step in steps if step is not cell]

    # Code below a test may finish its answer in any way. A lesson's function depends only on variables.
    rest = steps[len(above) :]
    below = [step for step in rest if step.origin is Origin.STUDENT and not _is_form(step.code)]
    if below and (test.kind == "test" or data - set(dir(builtins))):
        yield above + below + [step for step in rest if step not in below]

    for at, step in enumerate(rest):  # so may a later answer
        if step.origin is Origin.ANSWER and any((p.changes - p.starts) & asked for p in step.code.statements):
            yield [*above, *rest[1 : at + 1], test, *rest[at + 1 :]]

    answer = place_of(next((step for step in above[::-1] if step.origin is Origin.ANSWER), test), lines)
    question = max((n + 1 for n in range(answer) if lines[n].step.origin is not Origin.STUDENT), default=0)
    late = [o for o in ordering.changes(data, lines[answer:]) if o.step.origin is Origin.STUDENT]
    late = [line for line in late if not line.part.needs & asked]
    for at in sorted({question, answer, place_of(test, lines)}) if late else ():
        first = ordering.first_bindings({name for o in late for name in o.part.needs}, lines[:at], lines[at:])
        yield steps_of(ordering.moved(lines, late + first, at))
