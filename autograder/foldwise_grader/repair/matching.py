"""Telling which cell of a submission is which cell of the master.

Metadata is only one witness, since editors copy and strip it. Each cell is weighed against the slots that it
could fill, and the heaviest row of pairs in the master's order shows where things belong.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

from nbformat import NotebookNode
from rapidfuzz.fuzz import ratio

from foldwise_grader.analysis.code import Code, parse, starts_indented
from foldwise_grader.cells import Role, grade_id_of
from foldwise_grader.repair.outline import Slot, form

# The weights of evidence: an untouched answer, any work at all, a like text, a name that the answer has to
# define, the very text, and metadata.
STUB, WORK, LIKENESS, NAME, TEXT, LABEL = 1, 2, 3, 5, 7, 8
SIMILAR = 70  # percent

FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)
HEADING = re.compile(r"\A#{1,6} (?=def |class |import |from \S+ import )")


@dataclass(eq=False)
class Piece:
    """A cell of the submission, or one part of cells that were merged."""

    source: str
    cell_type: str = "code"
    label: Slot | None = None  # what its metadata says it is
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    position: int = 0
    dormant: bool = False  # it did not run in the notebook as it was handed in
    ran: bool = False  # it was saved after a run that went well
    slot: Slot | None = None  # what it was found to be; None for a cell of the student's own

    @cached_property
    def form(self) -> str:
        return form(self.source)

    @property
    def own_text(self) -> str:
        """The lines that the instructor did not write."""
        slot = self.slot or self.label
        if slot and self.form in slot.forms:
            return ""
        known = {line for text in slot.forms for line in text.split("\n")} if slot else set()
        return "\n".join(line for line in self.form.split("\n") if line not in known)

    @cached_property
    def python(self) -> str:
        """The source as code. In Jupyter a stray digit key makes a cell Markdown, and adds a heading mark."""
        if self.cell_type == "code":
            return self.source
        fenced = FENCED.fullmatch(self.source)
        return fenced[1] if fenced else HEADING.sub("", self.source)

    @cached_property
    def code(self) -> Code:
        """Most prose is not worth parsing."""
        is_code = self.cell_type == "code" or re.search(r"=|def |class |import ", self.source)
        return parse(self.python if is_code else "")

    def is_blank(self, slot: Slot) -> bool:
        """Comments alone are not blank, since they may answer a question that a person marks."""
        parts = self.code.statements if slot.code.functions else ()
        return self.form in {"", *slot.forms} or (bool(parts) and all(part.is_placeholder for part in parts))

    def defines(self, slot: Slot) -> bool:
        """Whether it makes a real attempt at a name that the answer has to define."""
        if not self.code.parses:
            return self.cell_type == "code" and bool(self.code.functions & slot.names)
        return any(
            part.binds & slot.names and (part.is_definition or not slot.code.functions)
            for part in self.code.statements
            if not part.is_placeholder and part.meaning not in slot.code.meanings
        )


class Matching:
    """Sets `slot` on each piece. No code is moved or changed."""

    def __init__(self, notebook: NotebookNode, slots: list[Slot]) -> None:
        self.slots, self.pieces = slots, list(_pieces(notebook, slots))
        self.unmerged = len(self.pieces) > len(notebook.cells)
        self.parts: dict[Slot, list[Piece]] = defaultdict(list)  # the first stands for the slot
        for position, piece in enumerate(self.pieces):
            piece.position = position
        weights = {(piece.position, slot.index): weight for piece, slot, weight in self._evidence()}
        row = set(heaviest_row(weights))
        ranked = sorted(weights, key=lambda pair: (weights[pair], pair in row), reverse=True)
        pairs = [(self.pieces[at], slots[index], (at, index) in row) for at, index in ranked]
        for piece, slot, in_place in pairs:
            if not self.parts[slot] and (in_place or self._belongs_anywhere(piece, slot)):
                self._assign(piece, slot)
        self.anchors = sorted((at, index) for at, index in row if self.pieces[at].slot is slots[index])
        for piece, slot, _ in pairs:
            # A copy of a test must not run as the student's code, and the marker sees each copy of an answer.
            if slot.role in (Role.TEST, Role.WRITTEN_ANSWER) and self._belongs_anywhere(piece, slot):
                self._assign(piece, slot)
        for slot in (slot for slot in slots if slot.role is Role.WRITTEN_ANSWER):
            self._gather(slot)

    def place(self, slot: Slot) -> range:
        """The positions between the nearest cells above and below this slot that are in place."""
        start = max((at + 1 for at, index in self.anchors if index < slot.index), default=0)
        return range(start, next((at for at, index in self.anchors if index > slot.index), len(self.pieces)))

    def own_near(self, slot: Slot) -> list[Piece]:
        """The student's own cells in this slot's place."""
        return [piece for at in self.place(slot) if (piece := self.pieces[at]).form and piece.slot is None]

    def _assign(self, piece: Piece, slot: Slot) -> None:
        if piece.slot is None:
            piece.slot = slot
            self.parts[slot].append(piece)

    def _evidence(self) -> Iterator[tuple[Piece, Slot, float]]:
        answers, by_form = [slot for slot in self.slots if slot.is_answer], defaultdict(list)
        for slot in (slot for slot in self.slots if not slot.is_answer):
            for text in slot.forms:
                by_form[text].append(slot)
        found = {slot for piece in self.pieces for slot in by_form.get(piece.form, [piece.label])}
        unfound = [slot for slot in self.slots if not slot.is_answer and slot not in found]
        asked = frozenset().union(*(slot.names for slot in answers))
        for piece in self.pieces:
            label, same = piece.label, by_form.get(piece.form, [])
            if label and not label.is_answer and (label in same or not same):
                yield piece, label, LABEL
            elif not (label and label.is_answer):
                yield from ((piece, slot, TEXT) for slot in same)
            for slot in answers if not same or (label and label.is_answer) else ():
                if weight := _as_answer(piece, slot):
                    yield piece, slot, weight
            for slot in unfound if not (same or label) else ():
                if (likeness := _likeness(piece, slot, asked)) >= SIMILAR:
                    yield piece, slot, LIKENESS + likeness / 100

    def _belongs_anywhere(self, piece: Piece, slot: Slot) -> bool:
        """Whether the evidence holds even though the piece is out of place."""
        if piece.label is slot or not slot.is_answer:
            return piece.label is slot or piece.form in slot.forms
        return piece.defines(slot) and sum(bool(slot.names & other.names) for other in self.slots) == 1

    def _gather(self, slot: Slot) -> None:
        """All that is written from the answer down goes to the marker, who can tell a draft from an answer."""
        near, attempts = (
            self.own_near(slot),
            sorted(p.position for p in self.parts[slot] if not p.is_blank(slot)),
        )
        prose = [piece for piece in near if piece.cell_type != "code"]
        if attempts:
            prose = [piece for piece in prose if piece.position > attempts[0] or piece.is_blank(slot)]
        elif all(piece.is_blank(slot) for piece in prose):  # a comment, a string or words in a code cell
            prose += [piece for piece in near if all(part.is_placeholder for part in piece.code.statements)]
        for piece in prose:
            self._assign(piece, slot)


def heaviest_row(weights: Mapping[tuple[int, int], float]) -> tuple[tuple[int, int], ...]:
    """Of the rows of pairs in which both numbers rise, the one with the most weight. The earliest wins a tie."""
    empty: tuple[float, tuple[tuple[int, int], ...]] = (0, ())
    best = [empty] * (max((index for _, index in weights), default=0) + 1)  # by the last pair's second number
    for at, index in sorted(weights, key=lambda pair: (pair[0], -pair[1])):
        total, row = max(best[:index], key=itemgetter(0), default=empty)
        best[index] = max(best[index], (total + weights[at, index], (*row, (at, index))), key=itemgetter(0))
    return max(best, key=itemgetter(0))[1]


def _as_answer(piece: Piece, slot: Slot) -> float:
    is_labelled, fits = piece.label is slot, piece.cell_type == slot.cell.cell_type
    if piece.is_blank(slot):
        return STUB if is_labelled or piece.form in slot.forms or piece.code.functions & slot.names else 0
    weight = (NAME if piece.defines(slot) else 0) if slot.names else (WORK if fits else 0)
    weight += LABEL if is_labelled else 0
    return weight + 0.5 if weight and fits else weight


def _likeness(piece: Piece, slot: Slot, asked: frozenset[str]) -> float:
    """For a cell that was edited and has no metadata, such as a filled-in name or an older wording."""
    code = piece.code
    holds_answer = slot.is_code and (code.binds | code.functions) & asked - slot.code.binds
    if holds_answer or piece.cell_type != slot.cell.cell_type:
        return 0
    if slot.role is Role.GIVEN:
        does_the_same = bool(slot.code.binds) and slot.code.binds == code.binds
    else:
        wanted = (parse(text).meanings for text in slot.forms if slot.is_code)
        does_the_same = any(meanings and meanings <= code.meanings for meanings in wanted)
    return 100 if does_the_same else max(ratio(piece.form, text, score_cutoff=SIMILAR) for text in slot.forms)


def _pieces(notebook: NotebookNode, slots: list[Slot]) -> Iterator[Piece]:
    """The cells, with the text of any master cell that is found only inside another cut out of it."""
    by_grade_id = {slot.grade_id: slot for slot in slots if slot.grade_id}
    by_id = {slot.cell.id: slot for slot in slots if "id" in slot.cell}
    present, known = {form(cell.source) for cell in notebook.cells}, {t for s in slots for t in s.forms}
    lost = {t: s for s in slots if not (s.is_answer or s.forms & present) for t in s.forms if t}
    for cell in notebook.cells:
        label = by_grade_id.get(grade_id_of(cell)) or by_id.get(cell.get("id"))
        whole = Piece(
            cell.source, cell.cell_type, label, dict(cell.get("attachments", {})), ran=cell.get("ran", False)
        )
        parts = _cut(whole, lost) if lost and whole.form not in known else []
        code = [part for part in parts if whole.cell_type == part.cell_type == "code"]
        cuts_a_statement = any(starts_indented(p.source) or p.code.parses < whole.code.parses for p in code)
        if len(parts) < 2 or cuts_a_statement:
            yield whole
        else:  # with a syntax error in the cell, no part of it ran
            yield from (replace(part, dormant=part in code and not whole.code.parses) for part in parts)


def _cut(whole: Piece, lost: dict[str, Slot]) -> list[Piece]:
    inside = sorted((text for text in lost if text in whole.form), key=len, reverse=True)
    pattern = "|".join(r"\s*\n".join(map(re.escape, text.split("\n"))) for text in inside)
    label, parts = whole.label, []
    for text in re.split(rf"(?m)^({pattern})[^\S\n]*$\n*", whole.source) if inside else ():
        if slot := lost.get(form(text)):
            parts.append(Piece(text, slot.cell.cell_type, label if label is slot else None))
        elif text.strip():
            parts.append(
                replace(whole, source=text.rstrip(), label=label if label and label.is_answer else None)
            )
    return parts
