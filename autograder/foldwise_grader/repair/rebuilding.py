"""One notebook as the student wrote it, with the instructor's cells restored.

The student's code keeps its text and its order. What only a second try may run is marked `dormant`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode, from_dict

from foldwise_check.text import Language, Text
from foldwise_grader.cells import Role, prose_language
from foldwise_grader.repair.matching import Matching, Piece, heaviest_row
from foldwise_grader.repair.notebook_file import language_of
from foldwise_grader.repair.outline import Slot, outline
from foldwise_grader.repair.set_aside import additions, in_notebook
from foldwise_grader.repair.stray_answers import loose_prose
from foldwise_grader.stages import MasterNotebook, Origin, Repaired

UNMERGED = Text(
    "Separated the assignment's cells from what had been merged or typed into them.",
    "課題のセルに結合または追記されていた内容を、別のセルに分けました。",
)
RELABELLED = Text("Restored the cells' grading metadata.", "セルの採点用メタデータを復元しました。")
PUT_BACK = Text("Put back deleted cells: {names}.", "削除されていたセルを戻しました：{names}。")
RESET = Text(
    "Restored changed read-only cells: {names}.", "変更されていた読み取り専用セルを戻しました：{names}。"
)
DOUBLED = Text("Removed copies of test cells: {names}.", "テストセルのコピーを除きました：{names}。")
FOUND = Text(
    "Found answers by their place or content: {names}.", "解答を位置と内容から見つけました：{names}。"
)
RETYPED = Text(
    "Changed answers back to the right type of cell: {names}.", "解答のセルの種類を元に戻しました：{names}。"
)
GATHERED = Text(
    "Gathered answers from several cells: {names}.", "複数のセルにある解答をまとめました：{names}。"
)


def rebuild(notebook: NotebookNode, master: MasterNotebook) -> Repaired:
    """The notebook with each graded cell of the master exactly once, and a note of what was restored."""
    matching = Matching(notebook, outline(master))
    pieces = [*_put_back(matching, prose_language(notebook))]
    pieces += [restored for piece in matching.pieces for restored in _restored(piece, matching)]
    pieces.sort(key=lambda piece: piece.position)
    cells = [_cell(piece, number) for number, piece in enumerate(pieces)]
    answers = {s.grade_id: text for s in matching.slots if s.is_answer and (text := _answer(s, matching))}
    return Repaired(
        from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": master.notebook.metadata, "cells": cells}),
        language_of(notebook),
        answers=answers,
        has_prose=bool(loose_prose(matching)),
        order=_master_order(pieces),
        repairs=list(_notes(matching)),
        set_aside=list(in_notebook(matching, answers)),
    )


def _put_back(matching: Matching, language: Language) -> Iterator[Piece]:
    """The deleted cells. A set-up cell goes above the student's own cells at its place, and a test below them."""
    position = 0
    for slot in (slot for slot in matching.slots if not matching.parts[slot]):
        place = matching.place(slot)
        position = max(position, place.stop if slot.role is Role.TEST else place.start)
        source = (
            slot.wordings.get(language, slot.cell.source) if slot.role is Role.GIVEN else slot.cell.source
        )
        dormant = slot.is_code and not slot.is_locked  # the student was free to delete it
        yield Piece(source, slot.cell.cell_type, position=position, dormant=dormant, slot=slot)


def _restored(piece: Piece, matching: Matching) -> list[Piece]:
    """What takes a piece's place in the rebuilt notebook."""
    slot = piece.slot
    if slot is None or (slot.role is Role.GIVEN and piece.form not in slot.forms):
        return [piece] if slot or piece.form else []
    cell = replace(piece, cell_type=slot.cell.cell_type, dormant=slot.is_code and piece.cell_type != "code")
    cells, extra = [cell] if piece is matching.parts[slot][0] else [], Piece("", position=piece.position)
    if slot.is_locked:
        cell.source, cell.dormant, cell.attachments = slot.cell.source, False, {}
        extra.source, extra.dormant = "\n".join(p.text for p in additions(piece, matching.slots)[0]), True
    elif slot.is_answer and cells:
        shown = _attempts(slot, matching) or [piece]
        cell.source = _joined(shown, slot)
        cell.attachments = {name: data for part in shown for name, data in part.attachments.items()}
    if slot.role is Role.WRITTEN_ANSWER and piece.cell_type == "code" and piece.code.binds:
        extra.source = piece.source  # it has to run too
    if extra.source:  # what was typed into a test goes above it
        cells.insert(0 if slot.role is Role.TEST else 1, extra)
    return cells


def _attempts(slot: Slot, matching: Matching) -> list[Piece]:
    return list({piece.form: piece for piece in matching.parts[slot] if not piece.is_blank(slot)}.values())


def _answer(slot: Slot, matching: Matching) -> str:
    attempts = _attempts(slot, matching)
    if slot.is_code and slot.by_hand:  # a person marks all the code at this place
        attempts += [piece for piece in matching.own_near(slot) if piece.cell_type == "code"]
    elif slot.code.functions and not attempts:  # it may be in a cell that also holds something else
        others = [p for p in matching.pieces if p.own_text and not (p.slot and p.slot.names & slot.names)]
        attempts = [piece for piece in others if piece.defines(slot)][-1:]
    return _joined(attempts, slot)


def _joined(pieces: list[Piece], slot: Slot) -> str:
    in_order = sorted(pieces, key=lambda piece: piece.position)
    return "\n\n".join(piece.python if slot.is_code else piece.source for piece in in_order)


def _cell(piece: Piece, number: int) -> dict[str, Any]:
    slot, origin = piece.slot, Origin.STUDENT
    if slot and slot.role is not Role.GIVEN:
        origin = Origin.ANSWER if slot.is_answer else Origin.MASTER
    elif slot and piece.form in slot.forms:
        origin = Origin.GIVEN
    original = slot.cell if slot else {}
    asks = sorted(slot.names) if slot else []
    ours = {"origin": origin.value, "dormant": piece.dormant, "ran": piece.ran, "asks": asks}
    metadata = {} if origin is Origin.STUDENT else original["metadata"]
    cell = {
        "id": original.get("id", f"student-{number}"),
        "cell_type": piece.cell_type,
        "metadata": {**metadata, "foldwise": {key: value for key, value in ours.items() if value}},
        "source": piece.source,
    }
    if piece.cell_type == "code":
        return cell | {"execution_count": None, "outputs": []}
    attachments = {**original.get("attachments", {}), **piece.attachments}
    return cell | {"attachments": attachments} if attachments else cell


def _master_order(pieces: list[Piece]) -> list[int]:
    """The cells' positions in the master's order. The student's own follow the last cell that is in place."""
    in_place = dict(
        heaviest_row({(at, piece.slot.index): 1 for at, piece in enumerate(pieces) if piece.slot})
    )
    keys, after = {}, -1
    for at, piece in enumerate(pieces):
        after = in_place.get(at, after)
        keys[at] = (piece.slot.index, -1) if piece.slot else (after, at)
    return sorted(keys, key=keys.__getitem__)


def _notes(matching: Matching) -> Iterator[Text]:
    """Each kind of repair once, with the cells that had it."""
    if matching.unmerged:
        yield UNMERGED
    labels, names = {piece.label for piece in matching.pieces}, dict[Text, list[str]]()
    for slot in (slot for slot in matching.slots if slot.is_code or slot.grade_id):
        parts, attempts = matching.parts[slot], _attempts(slot, matching) if slot.is_answer else []
        kind = slot.cell.cell_type
        made = {
            RELABELLED: parts and slot.grade_id and slot not in labels,
            PUT_BACK: not parts,
            RESET: slot.is_locked and any(p.form not in slot.forms or p.cell_type != kind for p in parts[:1]),
            DOUBLED: slot.is_locked and len(parts) > 1,
            FOUND: slot in labels and any(piece.label is not slot for piece in attempts),
            RETYPED: any(piece.cell_type != kind for piece in attempts),
            GATHERED: len(attempts) > 1,
        }
        for repair in filter(made.get, made):
            names.setdefault(repair, []).append(f"`{slot.name}`" if slot.name else f"#{slot.index + 1}")
    for repair, some in names.items():
        yield repair.fill(names=", ".join(some[:6]) + (", …" if len(some) > 6 else ""))
