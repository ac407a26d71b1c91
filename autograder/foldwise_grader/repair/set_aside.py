"""What the student wrote that no test will run and no marker will be shown."""

import builtins
import filecmp
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode

from foldwise_check.keys import OWN_CHECKS
from foldwise_check.text import Text
from foldwise_grader.analysis.code import names_defined_in, parse
from foldwise_grader.analysis.statement import Statement
from foldwise_grader.cells import Role
from foldwise_grader.repair import limits
from foldwise_grader.repair.matching import Matching, Piece
from foldwise_grader.repair.outline import Slot, form, outline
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
    "Code that a failed test may depend on is in a text cell, a read-only cell or an unused file, and was not run: {start}",
    "失敗したテストに関係しうるコードがテキストセル、読み取り専用セル、または使われていないファイルにあり、実行していません：{start}",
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
SCRIPTS = (".py", ".txt", ".md")
DOCUMENTS = (*SCRIPTS, ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg", ".heic")
NEVER_AN_ANSWER = re.compile(r"README|LICEN|REQUIREMENTS|SUBMISSION_|RUN\.PY", re.IGNORECASE)
FENCE = re.compile(r"^ *(?:```|~~~).*", re.MULTILINE)
FEWEST_IN_CODE = 3  # words; a shorter comment or string is only a label
# Letters between spaces, which code seldom has. Japanese has no spaces, so two characters count as a word.
WORD = re.compile(r"""(?<![^\s"'])[^\W\d_]+[,.:;?!]?(?![^\s"'])(?<=[ -\u2fff])|[\u3040-\ud7ff]{2}""")
TERM = re.compile(r"[a-z]{5,}|[\u30a0-\ud7ff]{2}")  # long enough to show what a text is about
ONLY_LOOKS = {*dir(builtins), "display", "head", "tail", "info", "describe"}
NUMBERED = re.compile(r"^[#* ]*(?:(?:Q|Question|問|設問) ?\d|[(（]?[\d１-９a-z][.)）])", re.MULTILINE)
# A docstring, or a comment with code below it, is about that code, unless it has a question's number.
WORDS_IN_CODE = re.compile(
    r"""^(?:#.*+(?:\n|\Z))++\Z|^(?:(\w+) *= *|print\()?[fr]?("{3}|'{3}|"|')(?s:.*?)\2""", re.MULTILINE
)
NAMES_A_QUESTION = re.compile(
    r"""^ *+(?:#++ *|"{3}\s*+|'{3}\s*+|(?=\S+ ?\d?[:：] \w+ \w))"""
    r"(?:(?:Q|Question|問|設問) ?\d|Answer\b|解答|\d+ ?[:：]|(?:Problem|Exercise|Task|Part|問題|課題) ?\d.{20}).*",
    re.MULTILINE | re.IGNORECASE,
)
# A heading of a few words, the badge that Colab or Kaggle adds, or a short line with a label such as "Name:".
NOT_AN_ANSWER = re.compile(
    r"^(?:#+ (?!(?:.*?[ぁ-ん]){3})\S+(?: \S+){0,2}|<a .*(?:colab-badge|open-in-kaggle).*</a>"
    r"|(?=.{0,60}$)\W*(?:(?:\w+ )?(?:name|id|date|collaborators?|partners?|section|e-?mail)\W{0,2}[:：=]"
    r"|(?:氏名|名前|学籍番号)\W).*)$",
    re.MULTILINE | re.IGNORECASE,
)
# A short line with an id, and no run of small words as a sentence has. Below the first answer it may be one.
SIGNATURE = re.compile(
    r"^(?=.{0,60}$)(?!.*(?:\b[a-z]+ [a-z]+ [a-z]+\b|[はがをで])).*(?:\d{6}|\b[A-Za-z]{1,3}\d{4}).*$",
    re.MULTILINE,
)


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
    for slot in (slot for slot in matching.slots if slot.is_answer and slot.grade_id not in answers):
        if slot.tests and not any(matching.parts[each] for each in (slot, *slot.tests)):
            yield _beside_blank(slot, NO_TRACE)
        elif text := max(filter(str.strip, _possible_answers(matching, slot)), key=len, default=""):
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
    if "/" in name or not name.lower().endswith(DOCUMENTS) or NEVER_AN_ANSWER.match(name):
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


def loose_prose(matching: Matching) -> str:
    """The longest of the student's own texts that is in no written answer."""
    top = min((p.position for p in matching.pieces if p.slot and p.slot.is_answer), default=0)
    # A string that code goes on to work with, such as a query, is data.
    parts = [part for piece in matching.pieces if piece.own_text for part in piece.code.statements]
    data = {name for part in parts if part.called - {"print", "display", "Markdown"} for name in part.needs}
    data.update(*(slot.names for slot in matching.slots))
    texts = (_prose(piece, piece.position < top, data) for piece in matching.pieces if piece.own_text)
    return max(texts, key=len, default="")


def _possible_answers(matching: Matching, slot: Slot) -> Iterator[str]:
    """For a blank answer: anything of the student's that could have been meant for it."""
    near = matching.own_near(slot)
    if not slot.by_hand and slot.is_code:  # code under the wrong name, or the answer in words
        words = (piece for piece in near if piece.cell_type != "code" and _prose(piece, False, set()))
        yield from (piece.source for piece in [*words, *(piece for piece in near if piece.code.binds)])
        return
    yield loose_prose(matching)
    own = matching.pieces if slot.is_code else near
    yield from (p.source for p in own if p.cell_type == "code" and p.slot is None and p.own_text)
    for other in (other for other in matching.slots if other.by_hand):
        # A second cell, or a part further down, under another question.
        written = list(dict.fromkeys(part.own_text for part in matching.parts[other] if part.own_text))
        yield from written[1:] + [text for text in written if NUMBERED.search(text, 1)]
        its, theirs = (_terms_of_question(each, matching.slots) for each in (slot, other))
        for line in (line for text in written for line in text.split("\n")[1:]):
            terms = set(TERM.findall(line.lower()))
            if len(terms & its) > len(terms & theirs):
                yield line
    above = [other for other in matching.slots[: slot.index] if other.is_answer]
    if slot.is_code and above and above[-1].names:
        yield from (_afterthought(piece, above[-1]) for piece in matching.parts[above[-1]])


def _terms_of_question(slot: Slot, slots: list[Slot]) -> set[str]:
    """The question is in the answer's own cell or in the one above."""
    texts = (text for each in slots[max(slot.index - 1, 0) : slot.index + 1] for text in each.forms)
    return set(TERM.findall(" ".join(texts).lower()))


def _afterthought(piece: Piece, slot: Slot) -> str:
    """What a code answer's cell goes on to do when the answer is complete, such as drawing."""
    rest = takewhile(lambda part: not part.changes & slot.names, reversed(piece.code.statements))
    own = [part for part in rest if part.called - ONLY_LOOKS - slot.names]
    return "\n".join(part.text for part in reversed(own) if part.meaning not in slot.code.meanings)


def _prose(piece: Piece, at_top: bool, data: set[str]) -> str:
    """The student's own sentences in a cell that is not a written answer."""
    text, role = piece.own_text, piece.slot and piece.slot.role
    if role is Role.WRITTEN_ANSWER:
        return ""
    if labelled := NAMES_A_QUESTION.search(text):
        return labelled[0]
    if piece.cell_type == "code" and (piece.code.parses or piece.code.functions):
        words = [found[0].lstrip("# ") for found in WORDS_IN_CODE.finditer(text) if found[1] not in data]
        text = max(words, key=len, default="")
    elif role is Role.CODE_ANSWER:
        return ""  # code with a syntax error, or in the wrong type of cell
    text = NOT_AN_ANSWER.sub("", SIGNATURE.sub("", text) if at_top else text)
    fewest = FEWEST_IN_CODE if piece.cell_type == "code" else 1
    return text if len(WORD.findall(text)) >= fewest or piece.attachments else ""


def _start(text: str) -> str:
    words = " ".join(storable(text[:200]).replace("`", "").split())
    return f"`{words[:60]}{'…' if len(words) > 60 else ''}`"
