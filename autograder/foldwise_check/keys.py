"""Keys: an exercise's cases, frozen with what the right answer and each mistake did on them.

A key holds outputs and no code, so it can diagnose an answer without giving one away.
"""

import json
import pkgutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from foldwise_check.probe import Observation
from foldwise_check.readers import Reader
from foldwise_check.text import Text

FORMAT = 1
FROZEN = Path(__file__).parent / "frozen"


@dataclass(frozen=True)
class KnownMistake:
    id: str
    catalogue: int | None  # its number in docs/mistakes.md
    name: Text  # for an instructor's report
    seen: Text
    advice: Text
    by: list[Text]  # the facts that identify it; all of them if empty
    forms: list[list[Observation]]


@dataclass(frozen=True)
class Key:
    id: str  # the name of the function to write
    label: str
    title: Text
    section: Text
    points: int
    hints: list[Text]
    reader: str
    tolerance: float
    cases: list[dict[str, Any]]
    visible: int  # cases from here on are hidden: no verdict quotes them
    right: list[list[Observation]]  # one run per accepted variant
    mistakes: list[KnownMistake]

    @property
    def read(self) -> Reader:
        return pkgutil.resolve_name(self.reader)

    @property
    def heading(self) -> Text:
        return Text("Exercise {label}", "演習 {label}").fill(label=self.label)


def dump_keys(keys: list[Key]) -> str:
    lines = ",\n".join(json.dumps(asdict(key), ensure_ascii=False, separators=(",", ":")) for key in keys)
    return f'{{"format":{FORMAT},"exercises":[\n{lines}\n]}}\n'


def load_keys(path: Path) -> dict[str, Key]:
    data = json.loads(path.read_bytes())
    if data["format"] != FORMAT:
        raise ValueError(
            f"{path} has format {data['format']}; this Foldwise reads format {FORMAT}. Upgrade it."
        )
    return {item["id"]: _key(item) for item in data["exercises"]}


def public_keys(lesson: str) -> dict[str, Key]:
    path = FROZEN / f"{lesson}.json"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in FROZEN.glob("*.json")))
        raise ValueError(f"There is no lesson {lesson!r}. The lessons are {known}.")
    return load_keys(path)


def _key(data: dict[str, Any]) -> Key:
    mistakes = [KnownMistake(**_with_texts(m, ["name", "seen", "advice"], "by")) for m in data["mistakes"]]
    return Key(**_with_texts(data | {"mistakes": mistakes}, ["title", "section"], "hints"))


def _with_texts(data: dict[str, Any], singles: list[str], several: str) -> dict[str, Any]:
    texts = {name: Text(*data[name]) for name in singles}
    return data | texts | {several: [Text(*pair) for pair in data[several]]}
