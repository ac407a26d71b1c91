"""Telling from its content which master a notebook belongs to."""

from pathlib import Path

from nbformat import NotebookNode

from foldwise_grader.analysis.code import FUNCTION, names_defined_in
from foldwise_grader.cells import grade_id_of
from foldwise_grader.repair.notebook_file import lesson_of
from foldwise_grader.repair.outline import outline
from foldwise_grader.stages import MasterNotebook


def recognise(
    notebook: NotebookNode, path: Path, masters: list[MasterNotebook]
) -> tuple[MasterNotebook, bool] | None:
    """The master that the notebook is most like, and whether that is certain. Its name alone is no evidence."""
    whole = "\n".join(cell.source for cell in notebook.cells)
    lines, defined = set(map(str.rstrip, whole.split("\n"))), set(FUNCTION.findall(whole))
    grade_ids, lesson = set(map(grade_id_of, notebook.cells)), lesson_of(notebook)
    assigned = names_defined_in(whole)
    scores = {}
    for master in masters:
        slots = outline(master)
        # The shares of the master's text, functions and graded cells that the notebook has.
        given = [slot for slot in slots if not slot.is_answer and slot.cell.source.strip("-*_ \n")]
        text = _mean([max(_mean([x in lines for x in text.split("\n")]) for text in s.forms) for s in given])
        functions = _mean([name in defined for s in slots if s.is_answer for name in s.code.functions])
        graded = _mean([slot.grade_id in grade_ids for slot in slots if slot.grade_id])
        is_same = False
        if lesson and (masters_lesson := lesson_of(master.notebook)):
            is_same = lesson == masters_lesson
            is_possible = is_certain = is_same or functions > 0.5
        else:
            values = _mean([bool(s.names & assigned) for s in slots if s.is_answer and s.names])
            is_possible = (
                text >= 0.25 or functions > 0 or graded > 0.5 or (values > 0.5 and master.name == path.stem)
            )
            is_certain = text >= 0.5 or functions > 0.5 or (text >= 0.25 and graded > 0.5)
        if is_possible:
            scores[master, is_certain] = text + functions + graded + is_same, master.name == path.stem
    return max(scores, key=scores.__getitem__, default=None)


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0
