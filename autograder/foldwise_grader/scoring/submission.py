"""Grading one submission, up to but not including the gradebook."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nbformat import NotebookNode
from nbgrader import utils

from foldwise_check.text import Language, Text
from foldwise_grader.course import Course
from foldwise_grader.feedback.disarming import Json, disarm
from foldwise_grader.files import files_in
from foldwise_grader.record.entries import CellEntry, SubmissionEntry, cell_name
from foldwise_grader.record.results import GradedCell
from foldwise_grader.record.structure import named_cells
from foldwise_grader.record.submissions import TIMESTAMP, digest, small_file
from foldwise_grader.record.writing import Marking
from foldwise_grader.repair import rebuild, repair
from foldwise_grader.sandbox.view import copy_files
from foldwise_grader.scoring.model_answers import model_phrases, repeats_model
from foldwise_grader.scoring.own_study import Studies
from foldwise_grader.scoring.proof import Proofs
from foldwise_grader.stages import Absent, Graded, MasterNotebook, Refused, Repaired

if TYPE_CHECKING:
    from foldwise_grader.scoring.runner import Runner

IN_NOTEBOOK = Text("{name}: {text}", "{name}：{text}")


@dataclass(frozen=True)
class Grader:
    """Safe to use from several threads."""

    course: Course
    assignment: str
    masters: list[MasterNotebook]
    runners: dict[str, "Runner"]
    cells: list[GradedCell]

    @cached_property
    def _model_phrases(self) -> dict[str, set[str]]:
        return {master.name: model_phrases(master) for master in self.masters}

    @cached_property
    def _studies(self) -> dict[str, Studies]:
        return {master.name: Studies(self.course, self.assignment, master) for master in self.masters}

    def grade(self, student: str, entry: SubmissionEntry, draft: Path) -> Marking:
        """Complete the entry, and unless the work is refused, write its autograded folder at `draft`."""
        folder = self.course.folder("submitted", self.assignment, student)
        repaired = repair(folder, self.masters)
        marking = Marking(entry, {}, set())
        entry.refused = all(isinstance(work, Refused) for work in repaired.values())
        for master, beside, written in self._in_turn(repaired):
            work = repaired[master.name]
            if isinstance(work, Refused):
                entry.reasons += self._labelled(master, [work.cause])
                if not entry.refused:
                    self._stand_in(master, work, marking, draft)
                continue
            graded = self.runners[master.name].grade(work, beside, written)
            entry.language = work.language
            entry.repairs += self._labelled(master, work.repairs + graded.repairs)
            doubts = [*work.doubts, *graded.doubts, *repeats_model(work, self._model_phrases[master.name])]
            doubts += self._studies[master.name].reasons(graded, student)
            entry.reasons += self._labelled(master, list(dict.fromkeys(doubts)))
            self._mark(master, work, graded, marking)
            self._write(master, graded.notebook, work, draft)
        if not entry.refused and (time := small_file(folder / TIMESTAMP)):
            (draft / TIMESTAMP).write_bytes(time)
        return marking

    def prove(self) -> Proofs:
        """Grade the source's own solution as if a student had handed it in."""
        solutions = {master.name: _solution(master) for master in self.masters}
        return {
            master.name: self.runners[master.name].prove(solutions[master.name], beside, written)
            for master, beside, written in self._in_turn(solutions)
        }

    def _in_turn(
        self, works: Mapping[str, Repaired | Refused]
    ) -> Iterator[tuple[MasterNotebook, dict[str, Path | bytes], Path | None]]:
        """Each notebook, with the files that stock nbgrader would run it among, and a place for its own.

        Those are the assignment's notebooks and whatever the earlier ones wrote.
        """
        notebooks = {
            f"{master.name}.ipynb": _as_file(master, work)
            for master in self.masters
            if isinstance(work := works[master.name], Repaired) and (len(self.masters) > 1 or not master.keys)
        }
        if len(self.masters) == 1:
            yield self.masters[0], {**notebooks}, None
            return
        with tempfile.TemporaryDirectory(prefix="foldwise-") as folder:
            for master in self.masters:
                written = None if master is self.masters[-1] else Path(folder)
                yield master, {**files_in(Path(folder)), **notebooks}, written

    def _labelled(self, master: MasterNotebook, texts: list[Text]) -> list[Text]:
        return (
            texts
            if len(self.masters) == 1
            else [IN_NOTEBOOK.fill(name=master.name, text=text) for text in texts]
        )

    def _mark(self, master: MasterNotebook, work: Repaired, graded: Graded, marking: Marking) -> None:
        given, answered = named_cells(master.notebook), named_cells(graded.notebook)
        for grade_id, blank in given.items():
            if utils.is_solution(blank) and grade_id not in work.answers:
                marking.unanswered.add(cell_name(master.name, grade_id))
        for cell in self.cells:
            if cell.notebook != master.name:
                continue
            name, mark = cell_name(*cell.key), None if cell.by_hand else graded.marks[cell.id]
            if mark or name in marking.unanswered:
                marking.scores[name] = mark.score if mark else 0.0
            seen = [
                _content(answered[grade_id]) for grade_id in (*cell.answers, cell.id) if grade_id in answered
            ]
            marking.entry.cells[name] = CellEntry(
                basis=digest(seen, cell.points, marking.scores.get(name)),
                verdict=mark.verdict if mark else None,
                answer=work.answers.get(cell.id, answered[cell.id].source)
                if utils.is_solution(given[cell.id])
                else "",
            )

    def _stand_in(self, master: MasterNotebook, refusal: Refused, marking: Marking, draft: Path) -> None:
        """One notebook of several is lacking. A blank copy lets the marker enter scores in the formgrader."""
        for cell in self.cells:
            if cell.notebook == master.name:
                marking.entry.cells[cell_name(*cell.key)] = CellEntry(basis="refused")
                if isinstance(refusal, Absent):  # unanswered; an unreadable one is ungraded, so has no score
                    marking.scores[cell_name(*cell.key)] = 0.0
        self._write(master, master.notebook, Repaired(master.notebook), draft)

    def _write(self, master: MasterNotebook, notebook: NotebookNode, work: Repaired, draft: Path) -> None:
        files = master.support_files | work.own_files | master.support_files  # the instructor's come first
        reserved = {f"{other.name}.ipynb" for other in self.masters} | {TIMESTAMP}
        copy_files({name: path for name, path in files.items() if name.split("/")[0] not in reserved}, draft)

        copy = json.loads(json.dumps(notebook))  # the runner may share cells between students
        for cell, released in _secret_cells(master, copy, work.language):
            cell["metadata"].setdefault("foldwise", {})["released"] = released
        disarm(copy, files)
        (draft / f"{master.name}.ipynb").write_text(json.dumps(copy), encoding="ascii")


def _solution(master: MasterNotebook) -> Repaired:
    return replace(rebuild(master.solution or master.notebook, master), own_files=master.students_files)


def _as_file(master: MasterNotebook, work: Repaired) -> bytes:
    """The notebook for code that opens or runs it. It has no hidden test."""
    copy = json.loads(json.dumps(work.notebook))
    for cell, released in _secret_cells(master, copy, work.language):
        cell["source"] = released
    copy["cells"] = [cell for cell in copy["cells"] if not cell["metadata"]["foldwise"].get("dormant")]
    for cell in copy["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)  # as Jupyter saves it
    return json.dumps(copy, ensure_ascii=False).encode()


def _secret_cells(master: MasterNotebook, notebook: Json, language: Language) -> Iterator[tuple[Json, str]]:
    """Each cell that has a hidden test or a mark scheme, with its text as students received it."""
    release = master.releases.get(language) or next(iter(master.releases.values()))
    released = {cell.id: cell.source for cell in release.cells}
    secret = {cell.source: released.get(cell.id, "") for cell in master.notebook.cells}
    for cell in notebook["cells"]:
        if (shown := secret.get(cell["source"], cell["source"])) != cell["source"]:
            yield cell, shown


def _content(cell: NotebookNode) -> str:
    return "\n".join(line.rstrip() for line in cell.source.strip().splitlines())
