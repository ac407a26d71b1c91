"""Wording that the LMS commands' summaries share."""

import sys
from collections.abc import Iterable, Mapping


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listing(lists: Mapping[str, list[str]]) -> list[str]:
    return [f"{heading} ({len(names)}): {'; '.join(names)}" for heading, names in lists.items() if names]


def printable(lines: Iterable[str]) -> str:
    """Students choose their files' names. A terminal obeys the control codes in them, or lacks their letters."""
    text = "\n".join("".join(c if c.isprintable() or c == "\u3000" else "?" for c in line) for line in lines)
    return text.encode(sys.stdout.encoding, errors="replace").decode(sys.stdout.encoding)
