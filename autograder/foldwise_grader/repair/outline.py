"""The master as a row of slots, each of which one cell of a submission should fill."""

import builtins
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from nbformat import NotebookNode

from foldwise_check.text import Language
from foldwise_grader.analysis.code import Code, parse
from foldwise_grader.cells import Role, grade_id_of, grading, role_of
from foldwise_grader.stages import MasterNotebook


@dataclass(eq=False)
class Slot:
    index: int
    cell: NotebookNode
    grade_id: str
    role: Role
    wordings: dict[Language, str]  # as released
    forms: frozenset[str]  # every text that counts as this cell left untouched
    names: frozenset[str] = frozenset()  # what an answer has to define
    tests: list["Slot"] = field(default_factory=list)  # those that mark a code answer

    @property
    def is_answer(self) -> bool:
        return self.role in (Role.CODE_ANSWER, Role.WRITTEN_ANSWER)

    @property
    def is_locked(self) -> bool:
        return self.role in (Role.LOCKED, Role.TEST)

    @property
    def by_hand(self) -> bool:
        """Whether it is an answer that a person marks."""
        return self.is_answer and bool(grading(self.cell).get("grade"))

    @property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"

    @cached_property
    def code(self) -> Code:
        return parse(self.cell.source if self.is_code else "")

    @property
    def name(self) -> str:
        """What a message calls it."""
        return min(self.names) if self.is_answer and len(self.code.functions) == 1 else self.grade_id


@lru_cache(maxsize=32)
def outline(master: MasterNotebook) -> list[Slot]:
    released = {lang: {c.id: c.source for c in release.cells} for lang, release in master.releases.items()}
    slots = []
    for index, cell in enumerate(master.notebook.cells):
        wordings = {lang: cells[cell.id] for lang, cells in released.items() if cell.get("id") in cells}
        texts = {cell.source, *wordings.values(), *master.earlier.get(cell.get("id"), ())}
        forms = frozenset(map(form, texts))
        slots.append(Slot(index, cell, grade_id_of(cell), role_of(cell), wordings, forms))
    _name_answers(slots)
    return slots


def form(source: str) -> str:
    """The text without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(filter(None, map(str.rstrip, source.split("\n"))))


def _name_answers(slots: list[Slot]) -> None:
    """An answer defines what its stub does, or else what the tests after it use and nothing provides."""
    provided, answers = {*dir(builtins), "display", "get_ipython"}, list[Slot]()
    for slot in slots:
        if slot.role is Role.CODE_ANSWER:
            answers = [answer for answer in answers if not answer.tests] + [slot]
            imported = (part.imports for part in slot.code.statements)
            slot.names = slot.code.functions or slot.code.binds.difference(*imported)
        for answer in answers if slot.role is Role.TEST else ():
            answer.tests.append(slot)
            if not answer.code.functions and not answer.by_hand:
                answer.names |= slot.code.needs - slot.code.binds - provided
        provided |= slot.code.functions if slot.is_answer else slot.code.binds
