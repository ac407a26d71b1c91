"""Keys: an exercise's cases, frozen with what the right answer and each mistake did on them.

A key holds outputs and no code, so it can diagnose an answer without giving one away.
"""

import json
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.digests import Digest
from foldwise_check.probe import Observation
from foldwise_check.questions import Question
from foldwise_check.readers import Call, Reader, Reading
from foldwise_check.text import Text

FORMAT = 2
FROZEN = Path(__file__).parent / "frozen"
OWN_CHECKS = "{lesson}.checks.json"  # of a lesson that an instructor wrote or changed
CARRIED = Path(__file__).parent / "carried"  # where a standalone notebook unpacks that file


@dataclass(frozen=True)
class KnownMistake:
    id: str
    catalogue: int | None  # its number in docs/mistakes.md
    name: Text  # for an instructor's report
    seen: Text
    advice: Text
    by: list[Text]  # the facts that identify it; all of them if empty
    forms: list[list[Observation]]
    digests: list[dict[str, Digest]] = field(default_factory=list)  # in place of `forms`, for a variable


@dataclass(frozen=True)
class Key:
    id: str  # the name of the function or the variable to write
    label: str
    title: Text
    section: Text
    points: float
    hints: list[Text]
    reader: str
    tolerance: float
    cases: list[dict[str, Any]]
    visible: int  # cases from here on are hidden: no verdict quotes them
    right: list[list[Observation]]  # one run per accepted variant
    mistakes: list[KnownMistake]
    digests: list[dict[str, Digest]] = field(default_factory=list)  # in place of `right`, for a variable
    withheld: bool = False  # whether students get no verdict before grading
    truths: dict[str, Any] = field(default_factory=dict)  # in place of `right`, for each practice study

    @property
    def variable(self) -> bool:
        return bool(self.cases and self.cases[0].get("variable"))

    @property
    def draws(self) -> bool:
        """Whether the answer is a figure."""
        return bool(self.cases) and self.cases[0].get("form", {}).get("kind") == "figure"

    def for_students(self, *, hints: bool = True, verdicts: bool = True) -> "Key":
        """The key without its hidden cases, and without all that could give a verdict if that is withheld."""
        public = replace(self, hints=self.hints if hints else [])
        if self.withheld or not verdicts:
            # A choice is still read, so that a student learns of a letter that is no option.
            cases = [case for case in self.cases if case.get("form", {}).get("kind") == "choice"]
            public = replace(public, truths={})
            return replace(
                public, cases=cases, visible=len(cases), right=[], mistakes=[], digests=[], withheld=True
            )
        return public.shown

    @property
    def shown(self) -> "Key":
        """The key cut to its visible cases."""
        n = self.visible
        mistakes = [replace(m, forms=[run[:n] for run in m.forms]) for m in self.mistakes]
        return replace(self, cases=self.cases[:n], right=[run[:n] for run in self.right], mistakes=mistakes)

    def read(self, number: int, observation: Observation) -> Reading:
        """The facts of an observation of one case."""
        case, calls = self.decoded_cases[number], [Call.from_json(call) for call in observation["calls"]]
        if len(calls) != 1 + len(case.again):
            raise ValueError("a call is missing")
        reader: Reader = pkgutil.resolve_name(self.reader)
        with np.errstate(all="ignore"):
            return reader(case, calls)

    @cached_property
    def decoded_cases(self) -> list[Case]:
        return [Case.from_json(case) for case in self.cases]

    @cached_property
    def right_readings(self) -> list[list[Reading]]:
        return [
            [self.read(number, observation) for number, observation in enumerate(run)] for run in self.right
        ]

    @cached_property
    def mistaken_readings(self) -> dict[str, list[list[Reading]]]:
        return {mistake.id: list(map(list, self.read_forms(mistake))) for mistake in self.mistakes}

    def read_forms(self, mistake: KnownMistake) -> list[Iterator[Reading]]:
        """Each case is read only when it is asked for, since the first rules most mistakes out."""

        def reading(form: int, number: int) -> Reading:
            if (place := (mistake.id, form, number)) not in self._read:
                self._read[place] = self.read(number, mistake.forms[form][number])
            return self._read[place]

        return [map(partial(reading, form), range(len(run))) for form, run in enumerate(mistake.forms)]

    @cached_property
    def _read(self) -> dict[tuple[str, int, int], Reading]:
        return {}

    @property
    def heading(self) -> Text:
        return Text("Exercise {label}", "演習 {label}").fill(label=self.label)


def dump_keys(keys: Sequence[Key], questions: Sequence[Question] = (), **more: Any) -> str:
    """The text of a file of keys. `more` adds entries that the checker does not read."""

    def lines(items: Sequence[Any]) -> str:
        return ",\n".join(
            json.dumps(_stored(item), ensure_ascii=False, separators=(",", ":")) for item in items
        )

    # The lowest format that can hold them, so that students need a new handout only when they must.
    simple = all(
        key.cases and not key.withheld and not any("form" in c for c in key.cases) and not key.truths
        for key in keys
    )
    rest = "".join(f',\n"{name}":{json.dumps(value, ensure_ascii=False)}' for name, value in more.items())
    head = f'{{"format":{1 if simple else FORMAT},"exercises":[\n{lines(keys)}\n]'
    return f'{head},"questions":[\n{lines(questions)}\n]{rest}}}\n'


def load_keys(path: Path) -> dict[str, Key]:
    return keys_in(read_key_file(path))


def read_key_file(path: Path) -> dict[str, Any]:
    data = json.loads(path.read_bytes())
    if data["format"] > FORMAT:
        raise ValueError(
            f"{path} has format {data['format']}; this Foldwise reads format {FORMAT}. Upgrade it."
        )
    return data


def keys_in(data: dict[str, Any]) -> dict[str, Key]:
    return {item["id"]: _key(item) for item in data["exercises"]}


def questions_in(data: dict[str, Any]) -> dict[str, Question]:
    return {item["id"]: Question.from_json(item) for item in data.get("questions", [])}


def public_keys(lesson: str) -> dict[str, Key]:
    return load_keys(public_file(lesson))


def public_file(lesson: str, *, edited: bool = False) -> Path:
    """A lesson's own file of keys if there is one. An `edited` lesson never uses the course's."""
    own = OWN_CHECKS.format(lesson=lesson)
    paths = [folder / own for folder in (CARRIED, Path())] + ([] if edited else [FROZEN / f"{lesson}.json"])
    if found := next((path for path in paths if path.is_file()), None):
        return found
    raise ValueError(
        f"There is no lesson {lesson!r} here. If your instructor wrote or changed it, put the file {own} "
        f"in the same folder as the notebook. / {own} をノートブックと同じフォルダに置いてください。"
    )


def _stored(item: Any) -> Any:
    """As plain data, without the fields that are at their defaults."""
    if is_dataclass(item):
        values = ((f, getattr(item, f.name)) for f in fields(item))
        needed = (MISSING, MISSING)
        return {f.name: _stored(v) for f, v in values if v or (f.default, f.default_factory) == needed}
    return [_stored(part) for part in item] if isinstance(item, list) else item


def _key(data: dict[str, Any]) -> Key:
    mistakes = [KnownMistake(**_with_texts(m, ["name", "seen", "advice"], "by")) for m in data["mistakes"]]
    return Key(**_with_texts(data | {"mistakes": mistakes}, ["title", "section"], "hints"))


def _with_texts(data: dict[str, Any], singles: list[str], several: str) -> dict[str, Any]:
    texts = {name: Text(*data[name]) for name in singles}
    return data | texts | {several: [Text(*pair) for pair in data[several]]}
