"""What the student wrote that no test will run and no marker will be shown."""

import filecmp
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from nbformat import NotebookNode

from foldwise_check.keys import OWN_CHECKS
from foldwise_check.text import Text
from foldwise_grader.analysis.code import names_defined_in, parse
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.cells import Role
from foldwise_grader.repair import limits
from foldwise_grader.repair.files import SCRIPTS, is_document
from foldwise_grader.repair.matching import Matching, Piece
from foldwise_grader.repair.outline import Slot, form, outline
from foldwise_grader.repair.stray_answers import possible_answers
from foldwise_grader.spelling import storable
from foldwise_grader.stages import MasterNotebook, Repaired, SetAside

MISPLACED = Text(
    "The answer `{name}` is blank, but the student wrote something elsewhere that may be meant for it: {start}",
    "解答 `{name}` は空欄ですが、その解答かもしれない記述が別の場所にあります：{start}",
)
NO_TRACE = Text(
    "The exercise `{name}` is missing, with its tests. This may be an older version of the assignment.",
    "演習 `{name}` がテストも含めて見当たりません。課題の古い版かもしれません。",
)
NOT_RUN = Text(
    "Code that a failed test may depend on is in a text cell, a comment, a read-only cell or an unused file, and was not run: {start}",
    "失敗したテストに関係しうるコードがテキストセル、コメント、読み取り専用セル、または使われていないファイルにあり、実行していません：{start}",
)
OVERWRITTEN = Text(
    "The student's `{file}` differs from the instructor's, which was used in its place.",
    "学生の `{file}` は教員のものと内容が異なりますが、教員のものを使って採点しました。",
)

REWRITTEN = Text(
    "A cell overwrites `{file}`, and the file that was handed in has other code.",
    "`{file}` はセルで上書きされますが、提出されたファイルには別のコードがあります。",
)

WRITES = re.compile(r"""\s*%%(?:write)?file +["']?(?:\./)?([^\s"']+)["']? *\n""")
COMMENTED_CODE = re.compile(r"^ *# *(?:def |return |[\w, ]+ = ).*", re.MULTILINE)
FENCE = re.compile(r"^ *(?:```|~~~).*", re.MULTILINE)


def additions(piece: Piece, slots: list[Slot]) -> tuple[list[Statement], list[Statement]]:
    """The statements typed into a read-only cell: the student's own work, and changes to the instructor's."""
    slot = piece.slot
    if not (slot and slot.is_locked and (slot.is_code or piece.cell_type == "code") and piece.own_text):
        return [], []
    code = piece.code if piece.code.parses else parse(piece.own_text)
    theirs = {name for other in slots if other.is_locked for name in other.code.binds}
    theirs -= {name for other in slots if other.is_answer for name in other.code.functions}
    original = {meaning for text in slot.forms for meaning in parse(text).meanings}
    added = [s for s in code.statements if (s.binds or s.stores_into) and s.meaning not in original]
    # An import may add to the instructor's, as in `from math import pi, tau`.
    own = [s for s in added if (s.binds - theirs if s.is_import else not s.touches & theirs)]
    return own, [s for s in added if s not in own and not s.is_import and slot.role is Role.LOCKED]


def in_notebook(matching: Matching, answers: dict[str, str]) -> Iterator[SetAside]:
    for piece in matching.pieces:
        yield from (_not_run(part.text, part.touches) for part in additions(piece, matching.slots)[1])
    prose = [p for p in matching.pieces if p.cell_type != "code" and not (p.slot and p.slot.is_code)]
    ran = [piece.source for piece in matching.pieces if piece.cell_type == "code"]
    texts = [text for piece in prose if (text := piece.own_text)]
    yield from (
        _not_run(text, names) for text, names in zip(texts, _new_names(texts, ran), strict=True) if names
    )
    for slot in (slot for slot in matching.slots if slot.names):
        here = matching.parts[slot] + matching.own_near(slot)
        lines = [line for piece in here for line in COMMENTED_CODE.findall(piece.own_text)]
        if lines and not any(piece.defines(slot) for piece in matching.pieces):
            yield _not_run(lines[0], slot.names)
    for slot in (slot for slot in matching.slots if slot.is_answer and slot.grade_id not in answers):
        if slot.tests and not any(matching.parts[each] for each in (slot, *slot.tests)):
            yield _beside_blank(slot, NO_TRACE)
        elif text := max(filter(str.strip, possible_answers(matching, slot)), key=len, default=""):
            yield _beside_blank(slot, MISPLACED, text)


def written_by(notebooks: Iterable[NotebookNode]) -> set[tuple[str, str]]:
    """The name and the text of each file that a cell writes with `%%writefile`."""
    found = (WRITES.match(cell.source) for notebook in notebooks for cell in notebook.cells)
    return {(line[1], form(line.string[line.end() :])) for line in found if line}


def in_files(
    work: Repaired, master: MasterNotebook, files: dict[str, Path], notes: list[Path], texts: list[Path]
) -> Iterator[SetAside]:
    """`files` are those beside the notebook, `notes` are notebooks that belong to no assignment, and
    `texts` are the assignment's other notebooks that have loose prose.
    """
    ran = [cell.source for cell in work.notebook.cells if cell.cell_type == "code"]
    code = "\n".join(ran)
    own = [name for name in work.own_files if name in files]
    documents = [files[name] for name in own if _is_unused_document(name, code)]
    rewritten = {name for name, _ in written_by([work.notebook])}.intersection(own)
    yield from (SetAside(REWRITTEN.fill(file=name)) for name in sorted(rewritten)[:3])
    changed = [
        name
        for name, original in master.support_files.items()
        if name in files and name != OWN_CHECKS.format(lesson=master.name) and _differ(files[name], original)
    ]
    yield from (SetAside(OVERWRITTEN.fill(file=name)) for name in changed[:3])
    scripts = [path for path in documents if path.suffix.lower() in SCRIPTS]
    unused = {
        path: names for path, names in zip(scripts, _new_names(map(head, scripts), ran), strict=True) if names
    }
    yield from (_not_run(path.name, names) for path, names in unused.items())
    for slot in outline(master):
        unnamed = [path for path, names in unused.items() if not names & slot.names]  # as under another name
        places = notes + (texts + documents if slot.by_hand else unnamed)
        if places and slot.is_answer and slot.grade_id not in work.answers:
            yield _beside_blank(slot, MISPLACED, places[0].name)


def _new_names(texts: Iterable[str], ran: list[str]) -> Iterator[set[str]]:
    """For each text, what the code in it defines or changes, apart from copies of the cells that ran."""
    codes = [parse(source) for source in ran]
    known = {meaning for code in codes for meaning in code.meanings}
    broken = "|".join(re.escape(code.source.strip()) for code in codes if not code.parses)
    for text in texts:
        names: set[str] = set()
        for block in map(parse, FENCE.split(text)):
            if not block.parses:  # perhaps only because it quotes a cell with a syntax error
                block = parse(re.sub(rf"(?m)^(?:{broken})$", "", block.source))
            new = [part.touches for part in block.statements if part.meaning not in known]
            names.update(*new if block.parses else [names_defined_in(block.source)])
        yield names


def head(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(limits.CHARACTERS.most)


def _is_unused_document(name: str, code: str) -> bool:
    if "/" in name or not is_document(Path(name)):
        return False
    return name not in code and not re.search(
        rf"(import|from|%run) +{re.escape(Path(name).stem)}(?!\w)", code
    )


def _differ(one: Path, other: Path) -> bool:
    """Other than in their line ends."""
    if one.stat().st_size > 2 * other.stat().st_size:
        return True
    is_copy = filecmp.cmp(one, other, shallow=False)
    return not is_copy and one.read_bytes().splitlines() != other.read_bytes().splitlines()


def _not_run(text: str, names: Iterable[str]) -> SetAside:
    return SetAside(NOT_RUN.fill(start=_start(text)), names=frozenset(names))


def _beside_blank(slot: Slot, reason: Text, text: str = "") -> SetAside:
    cells = frozenset(each.grade_id for each in (slot, *slot.tests))
    return SetAside(reason.fill(name=slot.name, start=_start(text)), cells=cells)


def _start(text: str) -> str:
    words = " ".join(storable(text[:200]).replace("`", "").split())
    return f"`{words[:60]}{'…' if len(words) > 60 else ''}`"
