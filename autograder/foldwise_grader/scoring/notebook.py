"""Marking one notebook: first as it was written, then with second tries for whatever lost points."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from nbformat import NotebookNode, from_dict

from foldwise_check.display import verdict_card
from foldwise_check.text import Text
from foldwise_grader.sandbox.outputs import Outputs
from foldwise_grader.scoring import ordering, review_reasons, second_tries
from foldwise_grader.scoring.marks import Outcome
from foldwise_grader.scoring.messages import Manner
from foldwise_grader.scoring.needs import is_lesson, may_be_cut_short, may_need_drawing, needed
from foldwise_grader.scoring.review_reasons import Remark, sentences
from foldwise_grader.scoring.runs import Runs, up_to
from foldwise_grader.scoring.steps import Step
from foldwise_grader.stages import Graded, Origin, Repaired

# Each order or guess takes a run. Guesses are counted for each test, and runs for the notebook.
MOST_ORDERS, MOST_GUESSES, MOST_RUNS = 10, 10, 40
FORGIVING, GUESSING = Manner(forgiving=True), Manner(forgiving=True, explained=False)

MENDED = Text(
    "failed when the notebook was run from the top, and got more points with the cells mended and in order, and with the last version of each definition.",
    "は、ノートブックを上から実行すると失敗しました。セルを修復して並べ直し、各定義の最後の版を使って採点しました。",
)
WITHOUT_SCRATCH = Text(
    "broke because of another cell, which was left out for the mark.",
    "は、ほかのセルに実行を妨げられていたため、そのセルを除いて採点しました。",
)
WITHOUT_FILES = Text(
    "failed beside the other files that were handed in, and got more points without them.",
    "は、一緒に提出されたファイルがあると失敗したため、それらを除いて採点しました。",
)
PASSED_OVER = Text(
    "passed without a line that needs the student's own computer: {error}",
    "は、学生の環境でしか動かない行を除いて合格しました。{error}",
)


def mark_notebook(work: Repaired, every_step: list[Step], runs: Runs, unproved: dict[str, str]) -> Graded:
    """`unproved` has the tests that the instructor's own solution fails, each with the reason."""
    marker = _Marker(work, every_step, runs)
    if marker.lost():
        marker.try_again()
    if marker.lost():
        marker.look_for_doubts()
        review_reasons.require_sound_machine(runs)
    remarks = [*marker.doubts, *marker.unearned(unproved)]
    remarks += review_reasons.outside_causes(marker.lost(), marker.whole, unproved)
    doubts = [doubt for outcome in marker.outcomes.values() for doubt in outcome.doubts] + sentences(remarks)
    doubts += review_reasons.set_aside(work, every_step, marker.lost()) + review_reasons.prying(every_step)
    marks = {test.grade_id: outcome.mark for test, outcome in marker.outcomes.items()}
    repairs = sentences([*marker.notes.items(), *marker.passed_over()])
    return Graded(marker.with_outputs(), marks, doubts, repairs, marker.replaced)


class _Marker:
    def __init__(self, work: Repaired, every_step: list[Step], runs: Runs) -> None:
        self.work, self.runs = work, runs
        self.written = [step for step in every_step if not step.dormant]
        rank = {position: number for number, position in enumerate(work.order)}
        self.mended = sorted(every_step, key=lambda step: rank.get(step.position, 0))  # the last order tried
        self.first = runs.run(needed(self.written), Manner(shown=True))
        self.outcomes = dict(self.first.outcomes)
        self.replaced = {name for outcome in self.outcomes.values() for name in outcome.replaced}
        self.needs_home = any(result.reply.get("forgivable") for result in self.first.results.values())
        self.tried: set[tuple[Step, Manner, tuple[str, ...]]] = set()
        self.whole = [self.first]  # the runs that lack nothing of our own doing
        self.notes: dict[Step, Text] = {}
        self.doubts: list[Remark] = []

    def lost(self) -> dict[Step, Outcome]:
        return {test: outcome for test, outcome in self.outcomes.items() if outcome.mark.score < test.points}

    def try_again(self) -> None:
        results = self.first.results
        errors = " ".join(message for result in results.values() for _, _, message in result.errors())
        tests = [test for test in self.lost() if may_be_cut_short(test, self.written, errors)]
        self._try(self.written, tests, Manner(strict=True))

        if not self.needs_home:  # there was nothing to forgive, so that was a forgiving run too
            self._untried(self.first.steps, list(self.lost()), FORGIVING)
        steps = in_order = second_tries.rejoined(self.mended)
        if errors or any(outcome.broke for outcome in self.lost().values()):
            steps = second_tries.with_builtins(steps)
        run = self.first
        for _ in range(MOST_ORDERS):  # each is chosen by what raised in the last
            self.mended = reduce(ordering.with_last_versions, self.lost(), steps)
            if self._try(self.mended, list(self.lost()), FORGIVING, MENDED):
                run = self.runs.done[-1]
            if (steps := ordering.unblocked(self.mended, list(self.lost()), run)) == self.mended:
                break
        self.whole = list(self.runs.done)
        for test in self.notes:
            self.doubts += review_reasons.second_guess(test, in_order, self.first)

        interrupted = any(results[step].stop for step in results if step.origin is not Origin.STUDENT)
        if tests := [test for test, outcome in self.lost().items() if outcome.broke or interrupted]:
            self._try(second_tries.without_scratch(self.mended, tests), tests, FORGIVING, WITHOUT_SCRATCH)
        if files := second_tries.leftovers(self.work.own_files, self.written):
            self._try(self.mended, list(self.lost()), replace(FORGIVING, withheld=files), WITHOUT_FILES)

    def look_for_doubts(self) -> None:
        """Runs that change no mark. If a test does better in one, a person has to decide."""
        # A test that passes only with the student's version of a helper may have been fooled by it.
        pending = list(self.lost())
        fooled = self._better(self.written, pending if self.replaced else [], Manner(guarded=False))
        self.doubts += [(test, review_reasons.fooled(self.first)) for test in fooled]
        for test in self.lost():
            for number, (reason, steps) in enumerate(second_tries.guesses(self.mended, test, pending)):
                if test not in pending:
                    break
                if number == MOST_GUESSES or len(self.runs.done) >= MOST_RUNS:
                    self.doubts.append((test, review_reasons.UNTRIED))
                    break
                before = len(self.runs.done)
                for better in self._better(steps, pending, GUESSING):  # a guess for one test may help another
                    self.doubts.append((better, reason))
                    pending.remove(better)
                if reason is not review_reasons.OTHER_DATA:
                    self.whole += self.runs.done[before:]

    def unearned(self, unproved: dict[str, str]) -> list[Remark]:
        """A test may read a file that was handed in, where the solution's code writes it."""
        files = second_tries.leftovers(self.work.own_files, self.written)
        passed = [
            t for t, old in self.first.outcomes.items() if old.mark.score and t.grade_id not in unproved
        ]
        tests = [test for test in passed if any(name in test.source for name in files)]
        outcomes = self.runs.run(up_to(tests, self.written), Manner(withheld=files)).outcomes if tests else {}
        worse = [test for test in tests if outcomes[test].mark.score < self.first.outcomes[test].mark.score]
        return [(test, review_reasons.HANDED_IN) for test in worse]

    def passed_over(self) -> Iterator[Remark]:
        """A test can pass as written although such a line failed, as when the instructor's cell loads the data."""
        for test in self.outcomes if self.needs_home else ():
            if test not in self.lost() | self.notes and (error := review_reasons.lacks(test, [self.first])):
                yield test, PASSED_OVER.fill(error=error)

    def _untried(self, steps: list[Step], tests: list[Step], manner: Manner) -> list[Step]:
        """The tests that have not yet been run in this manner after this code. From now on they have."""
        keys = [(t, manner, tuple(s.source for s in up_to([t], steps) if s.kind != "probe")) for t in tests]
        new = [key[0] for key in keys if key not in self.tried]
        self.tried.update(keys)
        return new

    def _run(self, steps: list[Step], tests: list[Step], manner: Manner) -> dict[Step, Outcome]:
        steps = needed(steps) if manner.forgiving else steps
        tests = self._untried(steps, tests, manner)
        wanted = [step for step in up_to(tests, steps) if step.kind != "probe" or step in tests]
        manner = replace(manner, drawn=any(may_need_drawing(test, steps) for test in tests))
        outcomes = self.runs.run(wanted, manner).outcomes if tests else {}
        return {test: outcomes[test] for test in tests}

    def _better(self, steps: list[Step], tests: list[Step], manner: Manner) -> list[Step]:
        outcomes = self._run(steps, tests, manner)
        return [test for test, new in outcomes.items() if new.mark.score > self.outcomes[test].mark.score]

    def _try(self, steps: list[Step], tests: list[Step], manner: Manner, note: Text | None = None) -> bool:
        """Let the better outcomes of a run stand. Returns whether there was anything new to run."""
        outcomes = self._run(steps, tests, manner)
        for test, new in outcomes.items():
            old = self.outcomes[test]
            # At the same score, a wrong result tells the student more than a name that was never defined.
            if (new.mark.score, not new.broke) > (old.mark.score, not old.broke):
                self.outcomes[test] = new
            if note and new.mark.score > old.mark.score:
                self.notes[test] = note
                if new.mark.verdict.right:
                    [advice] = sentences([(test, note)])
                    new.mark = replace(new.mark, verdict=replace(new.mark.verdict, advice=advice))
        return bool(outcomes)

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
                text = sentences([(step, self.notes[step])])[0].into(language)
                cell.outputs = [from_dict({"output_type": "stream", "name": "stdout", "text": text})]
            else:
                cell.outputs = outputs.of(self.first.results[step], count)
        return notebook


def _html(plain: str, html: str) -> NotebookNode:
    data = {"text/plain": plain, "text/html": html}
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})
