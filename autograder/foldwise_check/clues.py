"""What a search in the student's process found out about a wrong answer.

Clues choose the words of a verdict, and never its mark. They arrive as JSON that anyone may have written.
"""

from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from typing import Any

from foldwise_check.editing.edit import Slip
from foldwise_check.editing.program import Place
from foldwise_check.matching import MALFORMED
from foldwise_check.plain import MAX_TEXT

MOST_ITEMS = 6


class Sign(StrEnum):
    """Something seen in the code or in a run of it, which no repair has confirmed."""

    SORTED_ROWS = auto()
    SORTED_FOLDS = auto()
    SORTED_NUMBERS = auto()
    PLAIN_LABELS = auto()
    PLAIN_INDEX = auto()
    CARET = auto()
    EARLY_RETURN = auto()
    OUTSIDE_VARIABLE = auto()
    KEPT_DEFAULT = auto()
    SHARED_LIST = auto()
    SORTED_IN_PLACE = auto()
    OVERWRITTEN_ARGUMENT = auto()
    LEFTOVER = auto()
    UNEQUAL_ZIP = auto()
    SHUFFLED_APART = auto()
    NO_EFFECT = auto()
    INCLUSIVE = auto()
    FIRST_EQUAL = auto()
    FLOOR = auto()
    FIRST_NAN = auto()
    UNUSED_ARGUMENT = auto()
    UNUSED_VARIABLE = auto()


@dataclass(frozen=True)
class Clue:
    kind: Slip | Sign
    places: list[Place] = field(default_factory=list)
    name: str = ""  # the variable concerned


@dataclass(frozen=True)
class Clues:
    repairs: list[Clue] = field(default_factory=list)  # edits that together make every visible case pass
    then: str | None = None  # or, that leave this declared mistake
    signs: list[Clue] = field(default_factory=list)
    shapes: dict[str, tuple[int, ...]] = field(default_factory=dict)  # of the variables at a crash
    steps: list[Place] = field(default_factory=list)  # the first whose values no right answer has
    values: dict[str, str] = field(default_factory=dict)  # of its variables, on the case that is quoted
    rivals: list[Clue] = field(default_factory=list)  # edits elsewhere, each as good as the one repair

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Any) -> "Clues":
        """No clues at all, if the data are not what `to_json` writes."""
        try:
            return cls(
                [_clue(Slip, item) for item in data["repairs"][:2]],
                data["then"] and str(data["then"]),
                [_clue(Sign, item) for item in data["signs"][:MOST_ITEMS]],
                {_name(name): tuple(map(int, shape[:MOST_ITEMS])) for name, shape in data["shapes"].items()},
                _places(data.get("steps", [])),
                {
                    _name(name): _line(text)
                    for name, text in list(data.get("values", {}).items())[:MOST_ITEMS]
                },
                [_clue(Slip, item) for item in data.get("rivals", [])[:2]],
            )
        except MALFORMED:
            return cls()


def _clue(kinds: type[Slip] | type[Sign], data: Any) -> Clue:
    return Clue(kinds(data["kind"]), _places(data["places"]), _name(data["name"]) if data["name"] else "")


def _places(data: Any) -> list[Place]:
    return [
        Place(int(number) % 10**6, _line(line), max(int(start), 0), int(end))
        for number, line, start, end in data[:MOST_ITEMS]
    ]


def _line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:MAX_TEXT])


def _name(text: str) -> str:
    if not text.isidentifier() or len(text) > MAX_TEXT:
        raise ValueError(text)
    return text
