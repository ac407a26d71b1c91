"""Running a row of steps and marking its tests.

There are two processes. The first sees only what the student could see, and supplies every output and
quotation. The second also gets the hidden cases and tests, and nothing leaves it but scores.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from foldwise_check.searching import search_effort
from foldwise_check.verdict import Verdict
from foldwise_grader.sandbox.limits import Limits, Stop
from foldwise_grader.sandbox.process import Process, Result
from foldwise_grader.scoring.marks import Judge, Outcome, mark_probe, mark_test
from foldwise_grader.scoring.messages import Manner, Messages
from foldwise_grader.scoring.steps import Step
from foldwise_grader.stages import Origin

SEARCH_SECONDS = 5.0  # a search ends itself well before this
RESTART_SECONDS = 1.0  # charged for each, so that a notebook of endless crashes also ends

Results = dict[Step, Result]
# Gives a new worker, and the steps that it has already taken.
Start = Callable[[list[Step], Manner], AbstractContextManager[tuple[Process, Results]]]


@dataclass
class Run:
    steps: list[Step]
    results: Results  # of the first process
    outcomes: dict[Step, Outcome]


class Runs:
    """The runs of one submission."""

    def __init__(self, start: Start, messages: Messages, judge: Judge, limits: Limits) -> None:
        self.start, self.messages, self.judge, self.limits = start, messages, judge, limits
        self.done: list[Run] = []
        self.endless: Results = {}  # scratch cells that had to be stopped, which no later run waits for again

    def run(self, steps: list[Step], manner: Manner) -> Run:
        stopped = {step: replace(result) for step, result in self.endless.items()}
        self.verdicts: dict[Step, Verdict] = {}  # on the visible cases
        shown = self._take(steps, manner, stopped)
        self.endless |= {step: result for step, result in stopped.items() if step.origin is Origin.STUDENT}

        secret = [step for step in steps if self._has_hidden_part(step, shown[step])]
        # A later plain test may use what the hidden part of an earlier one defines.
        marked = [step for step in steps if step in secret or (secret and step.kind == "test")]
        again = [step for step in up_to(marked, steps) if step.kind == "cell" or step in marked]
        # Copies, so that what stops in the hidden run leaves no trace in the outputs.
        stopped = {step: replace(result) for step, result in stopped.items()}
        hidden = self._take(again, replace(manner, shown=False, hidden=True), stopped) if again else {}

        outcomes, answer = {}, Result()
        for step in steps:
            first, second = shown[step], hidden.get(step)
            if step.origin is Origin.ANSWER:
                answer = first
            elif step.kind == "probe":
                key, found = self.messages.keys[step.grade_id], self._verdict(step, first)
                if second:  # a verdict quotes only visible cases, from a process that saw no others
                    found = self.judge(key, first.observations()[: key.visible] + second.observations())
                outcomes[step] = mark_probe(step, found, answer, first, second, self.limits)
                answer = Result()
            elif step.kind == "test":
                outcomes[step] = mark_test(step, first, second or first, self.limits)
        self.done.append(Run(steps, shown, outcomes))
        return self.done[-1]

    def _has_hidden_part(self, step: Step, shown: Result) -> bool:
        """Whether the mark still depends on something hidden, after the visible part ended like this."""
        messages = self.messages
        if step.kind == "probe":
            key = messages.keys[step.grade_id]
            return key.visible < len(key.cases) and (not key.visible or self._verdict(step, shown).right)
        return step.kind == "test" and messages.visible[step.grade_id] != messages.whole[step.grade_id]

    def _verdict(self, step: Step, shown: Result) -> Verdict:
        if step not in self.verdicts:
            self.verdicts[step] = self.judge(self.messages.shown_keys[step.grade_id], shown.observations())
        return self.verdicts[step]

    def _explain(self, process: Process, probes: Results) -> None:
        """Let the worker try small edits of each wrong answer. It does so last, so that no mark can suffer."""
        for step, shown in probes.items():
            key = self.messages.shown_keys[step.grade_id]
            if effort := search_effort(key, self._verdict(step, shown)):
                found = process.run(self.messages.search(step, effort), SEARCH_SECONDS)
                if found.stop:
                    return
                self.verdicts[step] = self.judge(key, shown.observations(), found.reply.get("clues"))

    def _take(self, steps: list[Step], manner: Manner, stopped: Results) -> Results:
        """From top to bottom, starting again after each step that has to be stopped. `stopped` gains those."""
        results: Results = {}
        died: set[Step] = set()
        self.seconds_left = self.limits.total_seconds
        while self.seconds_left > 0 and not self._attempt(steps, manner, results, stopped, died):
            self.seconds_left -= RESTART_SECONDS
        return {
            step: stopped.get(step) or results.get(step) or Result(stop=Stop.TOTAL_TIME) for step in steps
        }

    def _attempt(
        self, steps: list[Step], manner: Manner, results: Results, stopped: Results, died: set[Step]
    ) -> bool:
        with self.start(steps, manner) as (process, done):
            results |= done
            for step in (step for step in steps if step not in done):
                message, before = self.messages.of(step, manner), stopped.get(step)
                if before and not before.statement:
                    continue
                if before:  # it keeps the statements before the guilty one, as after an interrupt
                    message["statements"] = before.statement
                if before or step in results:
                    message["shown"] = False
                result = process.run(message, min(self.limits.seconds, self.seconds_left))
                self.seconds_left -= result.seconds
                if self.seconds_left <= 0:
                    return True
                if not result.stop:
                    results.setdefault(step, result)
                    continue
                if result.stop is Stop.DIED and step not in died:
                    died.add(step)  # a crash is the code's own only if it happens twice
                    return False
                if result.stop is Stop.DIED:
                    process.raise_if_killed()
                if before:
                    before.statement = min(result.statement, before.statement - 1)
                else:
                    stopped[step] = result
                return step is steps[-1]
            if manner.explained and not manner.hidden:
                probes = [step for step in steps if step.kind == "probe" and step not in stopped]
                self._explain(process, {step: results[step] for step in probes})
        return True


def up_to(tests: list[Step], steps: list[Step]) -> list[Step]:
    """The steps as far as the last of these tests."""
    return steps[: max((steps.index(test) + 1 for test in tests), default=0)]
