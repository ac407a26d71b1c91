"""Which of the student's words and code may be an answer that stands in the wrong place."""

import builtins
import re
from collections.abc import Iterator
from itertools import takewhile

from foldwise_grader.cells import Role
from foldwise_grader.repair.matching import Matching, Piece
from foldwise_grader.repair.outline import Slot

FEWEST_IN_CODE = 3  # words; a shorter comment or string is only a label
FEWEST_IN_LINE = 5  # words; a line of code that is commented out seldom has as many
FEWEST_IN_SENTENCE = 8  # words; a comment this long may say more than what the code does
FEWEST_IN_PARAGRAPH = 20  # words; a comment this long may be an answer, whatever it says
# Letters between spaces, which code seldom has. Japanese has no spaces, so two characters count as a word.
WORD = re.compile(r"""(?<![^\s"'])[^\W\d_]+[,.:;?!]?(?![^\s"'])(?<=[ -\u2fff])|[\u3040-\ud7ff]{2}""")
TERM = re.compile(r"[a-z]{5,}|[\u30a0-\ud7ff]{2}")  # long enough to show what a text is about
ONLY_LOOKS = {*dir(builtins), "display", "head", "tail", "info", "describe"}
NUMBERED = re.compile(
    r"[#* ]*(?:(?:Q|Question|問|設問) ?\d|[(（]?[\d１-９a-z][.)）]|[^\W\d]+ ?\d+[*.)]*(?:[:：]|$))"
)
# A docstring, or a comment with code below it, is about that code, unless it is long or gives a reason.
REMARK = re.compile(r"""(?:(?<!\S)#.*+\n? *+)++|^ *+r?("{3}|'{3})(?s:.*?)\1""", re.MULTILINE)
REASON = re.compile(
    r"\b(?:because|since|therefore|hence|thus|why)\b|ため|ので|から[だで。]|理由", re.IGNORECASE
)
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


def loose_prose(matching: Matching) -> str:
    """The longest of the student's own texts that is in no written answer."""
    top = min((p.position for p in matching.pieces if p.slot and p.slot.is_answer), default=0)
    # A string that code goes on to work with, such as a query, is data.
    parts = [part for piece in matching.pieces if piece.own_text for part in piece.code.statements]
    data = {name for part in parts if part.called - {"print", "display", "Markdown"} for name in part.needs}
    data.update(*(slot.names for slot in matching.slots))
    texts = (_prose(piece, piece.position < top, data) for piece in matching.pieces if piece.own_text)
    return max(texts, key=len, default="")


def possible_answers(matching: Matching, slot: Slot) -> Iterator[str]:
    """For a blank answer: anything of the student's that could have been meant for it."""
    near = matching.own_near(slot)
    if not slot.by_hand and slot.is_code:  # code under the wrong name, or the answer in words
        words = (piece for piece in near if piece.cell_type != "code" and _prose(piece, False, set()))
        yield from (piece.source for piece in [*words, *(piece for piece in near if piece.code.binds)])
        return
    yield loose_prose(matching)
    own = matching.pieces if slot.is_code else near
    yield from (p.source for p in own if p.cell_type == "code" and p.slot is None and p.own_text)
    for other in (other for other in matching.slots if other.is_answer and other is not slot):
        yield from _under_another_question(matching, slot, other)


def _under_another_question(matching: Matching, blank: Slot, other: Slot) -> Iterator[str]:
    """The parts of one answer that may be meant for another, which is blank."""
    parts = list({part.own_text: part for part in matching.parts[other] if part.own_text}.values())
    if other.by_hand:
        yield from (part.own_text for part in parts[1:])
    if blank.is_code:
        yield from (part.own_text for part in parts if part.attachments)
        yield from (_afterthought(part, other) for part in parts if other.names and not other.by_hand)
    its, theirs = (_terms_of_question(each, matching.slots) for each in (blank, other))
    for part in parts:
        for number, line in enumerate(part.own_text.split("\n")):
            terms = set(TERM.findall(line.lower()))
            is_prose = len(WORD.findall(line)) >= FEWEST_IN_SENTENCE if other.is_code else number > 0
            is_numbered = other.by_hand and number > 0 and NUMBERED.match(line)
            if is_numbered or (is_prose and len(terms & its) > len(terms & theirs)):
                yield line


def _terms_of_question(slot: Slot, slots: list[Slot]) -> set[str]:
    """The question is in the answer's own cell or in the one above."""
    texts = (text for each in slots[max(slot.index - 1, 0) : slot.index + 1] for text in each.forms)
    return set(TERM.findall(" ".join(texts).lower()))


def _afterthought(piece: Piece, slot: Slot) -> str:
    """What a code answer's cell goes on to do when the answer is complete, such as drawing."""
    rest = takewhile(lambda part: not part.changes & slot.names, reversed(piece.code.statements))
    own = [part for part in rest if part.called - ONLY_LOOKS - slot.names]
    return "\n".join(part.text for part in reversed(own) if part.meaning not in slot.code.meanings)


def _long_remarks(piece: Piece) -> Iterator[str]:
    """The student's comments and docstrings that may say more than what the code does."""
    own = {line.strip() for line in piece.own_text.split("\n")}
    for found in REMARK.finditer(piece.form):
        start = piece.form.rfind("\n", 0, found.start()) + 1  # a comment may follow code on its line
        whole = piece.form[start : found.end()].split("\n")
        lines = [part for part, line in zip(found[0].split("\n"), whole, strict=True) if line.strip() in own]
        text = " ".join(line.strip("#\"' ") for line in lines if len(WORD.findall(line)) >= FEWEST_IN_LINE)
        if len(WORD.findall(text)) >= (FEWEST_IN_SENTENCE if REASON.search(text) else FEWEST_IN_PARAGRAPH):
            yield text


def _prose(piece: Piece, at_top: bool, data: set[str]) -> str:
    """The student's own sentences in a cell that is not a written answer."""
    text, role = piece.own_text, piece.slot and piece.slot.role
    if role is Role.WRITTEN_ANSWER:
        return ""
    if labelled := NAMES_A_QUESTION.search(text):
        return labelled[0]
    if piece.cell_type == "code" and (piece.code.parses or piece.code.functions):
        words = [found[0].lstrip("# ") for found in WORDS_IN_CODE.finditer(text) if found[1] not in data]
        text = max([*words, *_long_remarks(piece)], key=len, default="")
    elif role is Role.CODE_ANSWER:
        return ""  # code with a syntax error, or in the wrong type of cell
    text = NOT_AN_ANSWER.sub("", SIGNATURE.sub("", text) if at_top else text)
    fewest = FEWEST_IN_CODE if piece.cell_type == "code" else 1
    return text if len(WORD.findall(text)) >= fewest or piece.attachments else ""
