"""Marking one notebook: first as it was written, then with second tries for whatever lost points."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, reduce

from nbformat import NotebookNode, from_dict

from foldwise_check.display import verdict_card
from foldwise_check.text import Text
from foldwise_grader.sandbox.outputs import Outputs
from foldwise_grader.scoring import ordering, review_reasons, second_tries
from foldwise_grader.scoring.marks import Outcome
from foldwise_grader.scoring.messages import Manner
from foldwise_grader.scoring.needs import is_lesson, may_need_drawing, may_need_narrative, needed
from foldwise_grader.scoring.runs import Run, Runs, up_to
from foldwise_grader.scoring.steps import Step
from foldwise_grader.stages import Graded, Origin, Repaired

# Each order or guess takes a run. Guesses are counted for each test, and runs for the notebook.
MOST_ORDERS, MOST_GUESSES, MOST_RUNS = 10, 10, 40
FORGIVING = Manner(forgiving=True)

MENDED = Text(
    "`{test}` failed when the notebook was run from the top. It was marked with the cells mended and in order, and with the last version of each definition.",
    "ノートブックを上から実行すると `{test}` は失敗しました。セルを修復して並べ直し、各定義の最後の版を使って採点しました。",
)
WITHOUT_SCRATCH = Text(
    "Another cell breaks `{test}`, so it was marked without that cell.",
    "ほかのセルが `{test}` の実行を妨げていたため、そのセルを除いて採点しました。",
)


def mark_notebook(work: Repaired, every_step: list[Step], runs: Runs, unproved: dict[str, str]) -> Graded:
    """`unproved` has the tests that the instructor's own solution fails, each with the reason."""
    marker = _Marker(work, every_step, runs)
    if marker.lost():
        marker.try_again()
    if marker.lost():
        marker.look_for_doubts()
        review_reasons.require_sound_machine(runs)
    doubts = [doubt for outcome in marker.outcomes.values() for doubt in outcome.doubts]
    doubts += review_reasons.beside_lost_points(work, marker.in_order, marker.lost(), runs.done, unproved)
    doubts += review_reasons.prying(every_step)
    marks = {test.grade_id: outcome.mark for test, outcome in marker.outcomes.items()}
    repairs = list(marker.notes.values())
    return Graded(marker.with_outputs(), marks, list(dict.fromkeys(doubts)), repairs, marker.replaced)


class _Marker:
    def __init__(self, work: Repaired, every_step: list[Step], runs: Runs) -> None:
        self.work, self.every_step, self.runs = work, every_step, runs
        self.written = [step for step in every_step if not step.dormant]
        rank = {position: number for number, position in enumerate(work.order)}
        self.in_order = sorted(every_step, key=lambda step: rank.get(step.position, 0))
        self.first = runs.run(needed(self.written), Manner(shown=True))
        self.outcomes = dict(self.first.outcomes)
        self.replaced = {name for outcome in self.outcomes.values() for name in outcome.replaced}
        self.mended = self.in_order  # the last order that was tried
        self.notes: dict[Step, Text] = {}

    @cached_property
    def joined(self) -> list[Step]:
        return second_tries.rejoined(self.in_order)

    def lost(self) -> dict[Step, Outcome]:
        return {test: outcome for test, outcome in self.outcomes.items() if outcome.mark.score < test.points}

    def try_again(self) -> None:
        results = self.first.results
        errors = " ".join(message for result in results.values() for _, _, message in result.errors())
        # The first run took short cuts for speed. Where one may have mattered, do without them.
        ahead = second_tries.reads_ahead(self.every_step)
        tests = [
            test
            for test in self.lost()
            if ahead or may_need_narrative(test, self.written, errors) or may_need_drawing(test, self.written)
        ]
        self._try(self.written, tests, Manner(strict=True))

        went_wrong = any(result.reply.get("forgivable") for result in results.values())
        has_errors = errors or any(outcome.broke for outcome in self.lost().values())
        self.mended = second_tries.with_builtins(self.joined) if has_errors else self.joined
        for steps in self._orders(self.mended, None if went_wrong else self.first):
            self.mended = steps
            self._try(needed(steps), list(self.lost()), FORGIVING, MENDED)

        interrupted = any(results[step].stop for step in results if step.origin is not Origin.STUDENT)
        if tests := [test for test, outcome in self.lost().items() if outcome.broke or interrupted]:
            rest = needed(second_tries.without_scratch(self.mended, tests))
            if self._differs(rest, needed(self.mended)):
                self._try(rest, tests, FORGIVING, WITHOUT_SCRATCH)

    def look_for_doubts(self) -> None:
        """Runs that change no mark. If a test does better in one, a person has to decide."""
        lost = self.lost()
        # A test that passes only with the student's version of a helper may have been fooled by it.
        for test in self._better(self.written, list(lost) if self.replaced else [], Manner(guarded=False)):
            lost[test].doubts.append(review_reasons.fooled(test, self.first))
        for test, outcome in lost.items():
            for number, (reason, steps) in enumerate(self._guesses(test)):
                if number == MOST_GUESSES or len(self.runs.done) >= MOST_RUNS:
                    outcome.doubts.append(review_reasons.UNTRIED.fill(test=test.grade_id))
                    break
                if self._better(needed(steps), [test], FORGIVING):
                    outcome.doubts.append(reason)
                    break

    def _guesses(self, test: Step) -> Iterator[tuple[Text, list[Step]]]:
        """What else the student may have meant, each with the reason for a review if it does better."""
        for name, steps in second_tries.other_versions(self.mended, test):
            yield review_reasons.OTHER_VERSION.fill(test=test.grade_id, name=name), steps
        reason = review_reasons.OTHER_ORDER.fill(test=test.grade_id)
        for changed in ordering.with_changes_moved(self.mended, test):
            yield from ((reason, steps) for steps in self._orders(changed, None))

    def _orders(self, steps: list[Step], run: Run | None) -> Iterator[list[Step]]:
        """Orders for the caller to run, each chosen by what raised in the last. `run` is one already made."""
        for _ in range(MOST_ORDERS):
            steps = reduce(ordering.with_last_versions, self.lost(), steps)
            if run is None or self._differs(needed(steps), run.steps):
                yield steps
                run = self.runs.done[-1]
            before, steps = steps, ordering.unblocked(steps, list(self.lost()), run)
            if steps == before:
                return

    def _differs(self, steps: list[Step], others: list[Step]) -> bool:
        """Whether they run different code before the tests that have lost points."""
        tests = [test for test in self.lost() if test in others]
        one, other = (
            [s.source for s in up_to(tests, some) if s.kind != "probe" or s in tests]
            for some in (steps, others)
        )
        return one != other

    def _better(self, steps: list[Step], tests: list[Step], manner: Manner) -> list[Step]:
        """Run these tests again. Returns those that scored more than they have so far."""
        if not tests:
            return []
        manner = replace(manner, drawn=any(may_need_drawing(test, steps) for test in tests))
        run = self.runs.run([s for s in up_to(tests, steps) if s.kind != "probe" or s in tests], manner)
        return [test for test in tests if run.outcomes[test].mark.score > self.outcomes[test].mark.score]

    def _try(self, steps: list[Step], tests: list[Step], manner: Manner, note: Text | None = None) -> None:
        raised = self._better(steps, tests, manner)
        for test in tests:
            old, new = self.outcomes[test], self.runs.done[-1].outcomes[test]
            # At the same score, a wrong result tells the student more than a name that was never defined.
            if test in raised or (old.broke and not new.broke and new.mark.score == old.mark.score):
                self.outcomes[test] = new
            if note and test in raised:
                self.notes[test] = note.fill(test=test.grade_id)
                new.doubts += review_reasons.second_guess(test, self.joined)
                if new.mark.verdict.right:
                    new.mark = replace(new.mark, verdict=replace(new.mark.verdict, advice=self.notes[test]))

    def with_outputs(self) -> NotebookNode:
        notebook, language = copy.copy(self.work.notebook), self.work.language
        notebook.cells = [copy.copy(cell) for cell in notebook.cells]
        outputs, in_lesson = Outputs(self.runs.limits, language), is_lesson(self.written)
        shown = [step for step in self.first.steps if not (in_lesson and step.origin is Origin.GIVEN)]
        for count, step in enumerate(shown, start=1):
            cell = notebook.cells[step.position]
            cell.execution_count = count
            if step.kind == "probe":
                key, verdict = self.runs.messages.keys[step.grade_id], self.outcomes[step].mark.verdict
                card = verdict_card(key, verdict, language)
                cell.outputs = [_html(repr(card), card._repr_html_())]
                if figure := key.truths.get(verdict.study, {}).get("figure"):
                    cell.outputs.append(_html("<Figure>", Text(*figure).into(language)))
                if key.draws:
                    cell.outputs += outputs.of(self.first.results[step], count)[:1]
            elif step in self.notes:
                text = self.notes[step].into(language)
                cell.outputs = [from_dict({"output_type": "stream", "name": "stdout", "text": text})]
            else:
                cell.outputs = outputs.of(self.first.results[step], count)
        return notebook


def _html(plain: str, html: str) -> NotebookNode:
    data = {"text/plain": plain, "text/html": html}
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})
