"""Marking one submission.

It is run twice. The first process sees only what the student could see, and supplies every output and
quotation. The second also gets the hidden cases and tests, and nothing leaves it but scores.
"""

import builtins
import copy
import re
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode

from foldwise_check.display import verdict_card
from foldwise_check.keys import Key
from foldwise_check.text import Text
from foldwise_grader.run import marks, needs
from foldwise_grader.run.helpers import Helpers, defined_by
from foldwise_grader.run.marks import Outcome
from foldwise_grader.run.names import as_python
from foldwise_grader.run.outputs import Outputs
from foldwise_grader.run.process import Result
from foldwise_grader.run.sitting import Sitting
from foldwise_grader.run.steps import Step
from foldwise_grader.stages import Graded, Mark, Origin, Repaired

SECOND_CHANCE = Text(
    "One of your extra cells breaks this answer, so it was checked without them.",
    "追加されたセルがこの解答の実行を妨げていたため、それらを除いてチェックしました。",
)


@dataclass(frozen=True)
class Tests:
    """A master's tests, and the requests that carry steps to a worker."""

    keys: dict[str, Key]
    visible: dict[str, str]  # each plain test without its hidden part
    whole: dict[str, str]
    helpers: Helpers

    def request(self, step: Step, steps: list[Step], hidden: bool) -> dict[str, Any]:
        message: dict[str, Any] = {
            "kind": step.kind,
            "shown": step.shown and not hidden and step.kind != "probe",
            "trusted": step.trusted and step.kind != "probe",
            "statements": None,
        }
        if step.kind == "probe":
            key = self.keys[step.grade_id]
            return message | {
                "function": key.id,
                "cases": key.cases[key.visible :] if hidden else key.cases[: key.visible],
            }
        sources = self.whole if hidden else self.visible
        if step.kind == "test":
            step = replace(step, source=sources[step.grade_id])
            message |= self.helpers.for_test(step, steps)
        return message | {
            "source": as_python(step.source) if step.kind == "test" else step.source,
            "helpers": defined_by(step) if step.trusted and sources else [],
            "libraries": self.helpers.libraries(tuple(sources.values())),
        }

    def has_hidden_part(self, step: Step, shown: Result) -> bool:
        if step.kind == "probe":
            key = self.keys[step.grade_id]
            return key.visible < len(key.cases) and marks.answered_visible_cases(key, shown)
        return (
            step.kind == "test"
            and self.visible[step.grade_id] != self.whole[step.grade_id]
            and not shown.stop
        )


def mark_submission(repaired: Repaired, every_step: list[Step], tests: Tests, sitting: Sitting) -> Graded:
    steps = needs.needed(every_step) if tests.keys else every_step
    shown, outcomes = _run(steps, tests, sitting)
    if _missed_narrative(shown, steps, every_step):
        steps = needs.with_all_narrative(every_step)
        shown, outcomes = _run(steps, tests, sitting)

    interrupted = any(
        shown[step.position].stop
        for step in steps
        if step.origin is not Origin.STUDENT and step.kind == "cell"
    )
    broken = {
        name
        for name, outcome in outcomes.items()
        if outcome.broke or (interrupted and not outcome.mark.verdict.right)
    }
    if broken and (rest := _without_scratch(steps, broken)):
        for name, second in _run([replace(step, shown=False) for step in rest], tests, sitting)[1].items():
            if name in broken and second.mark.score > outcomes[name].mark.score:
                mark = Mark(second.mark.score, replace(second.mark.verdict, advice=SECOND_CHANCE))
                outcomes[name] = Outcome(mark, second.doubts + outcomes[name].doubts)

    notebook = _with_outputs(
        repaired, steps, shown, outcomes, tests, Outputs(sitting.limits, repaired.language)
    )
    doubts = dict.fromkeys(doubt for outcome in outcomes.values() for doubt in outcome.doubts)
    return Graded(notebook, {name: outcome.mark for name, outcome in outcomes.items()}, list(doubts))


def _run(steps: list[Step], tests: Tests, sitting: Sitting) -> tuple[dict[int, Result], dict[str, Outcome]]:
    stopped: dict[int, Result] = {}
    shown = sitting.take(steps, lambda step: tests.request(step, steps, hidden=False), stopped)
    secret = [step for step in steps if tests.has_hidden_part(step, shown[step.position])]
    again = [
        step
        for step in steps
        if secret and step.position <= secret[-1].position and (step.kind != "probe" or step in secret)
    ]
    # A copy, so that what stops in the hidden run leaves no trace in the outputs.
    known = {position: replace(result) for position, result in stopped.items()}
    hidden = sitting.take(again, lambda step: tests.request(step, steps, hidden=True), known) if again else {}

    outcomes = {}
    for step in steps:
        first, second = shown[step.position], hidden.get(step.position)
        if step.kind == "probe":
            outcomes[step.grade_id] = marks.mark_probe(
                step, tests.keys[step.grade_id], first, second, sitting.limits
            )
        elif step.kind == "test":
            outcomes[step.grade_id] = marks.mark_test(
                step, tests.visible[step.grade_id], first, second or first, sitting.limits
            )
    return shown, outcomes


def _missed_narrative(shown: dict[int, Result], steps: list[Step], every_step: list[Step]) -> bool:
    """Whether code failed for want of a name from a statement that was left out, as one in a string can."""
    for step in steps:
        result = shown[step.position]
        errors = [item for item in result.outputs + marks.observations(result) if isinstance(item, dict)]
        messages = " ".join(str(item.get("evalue") or item.get("message") or "") for item in errors)
        if missing := set(re.findall(r"'(\w+)' is not defined", messages)):
            could, did = (
                {name for s in some if s.position < step.position for name in s.binds}
                for some in (every_step, steps)
            )
            if missing & (could - did):
                return True
    return False


def _without_scratch(steps: list[Step], broken: set[str]) -> list[Step]:
    """The steps up to the last broken test, without the student's extra cells. Empty if there are none.

    A cell that redefines an answer, or is the only one to define something, is part of the answer.
    """
    end = max(step.position for step in steps if step.grade_id in broken)
    steps = [
        step for step in steps if step.position <= end and (step.kind != "probe" or step.grade_id in broken)
    ]
    others = [step for step in steps if step.origin is not Origin.STUDENT]
    answers = {name for step in others if step.origin is Origin.ANSWER for name in step.binds} | broken
    supplied = {name for step in others for name in step.binds} | set(dir(builtins))
    wanted = {name for step in others for name in step.reads} - supplied | answers | {"STUDENT_ID"}
    kept = []
    for step in reversed(steps):
        if step.origin is not Origin.STUDENT or step.binds & wanted:
            kept.append(step)
            wanted |= step.reads - supplied
    return kept[::-1] if len(kept) < len(steps) else []


def _with_outputs(
    repaired: Repaired,
    steps: list[Step],
    shown: dict[int, Result],
    outcomes: dict[str, Outcome],
    tests: Tests,
    outputs: Outputs,
) -> NotebookNode:
    notebook = copy.deepcopy(repaired.notebook)
    for count, step in enumerate((step for step in steps if step.shown), start=1):
        cell = notebook.cells[step.position]
        cell.execution_count = count
        cell.outputs = [] if step.kind == "probe" else outputs.of(shown[step.position], count)
        if step.kind == "probe":
            card = verdict_card(
                tests.keys[step.grade_id], outcomes[step.grade_id].mark.verdict, repaired.language
            )
            data = {"text/plain": repr(card), "text/html": card._repr_html_()}
            cell.outputs = [
                NotebookNode(output_type="display_data", data=NotebookNode(data), metadata=NotebookNode())
            ]
    return notebook
