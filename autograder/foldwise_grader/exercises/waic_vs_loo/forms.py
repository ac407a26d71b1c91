"""Declaring a mistake whose forms are generated, one for each accepted way of doing the other steps."""

from collections.abc import Sequence

from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Answer, Exercise, Mistake


def declare(
    exercise: Exercise,
    id_: str,
    catalogue: int | None,
    forms: Sequence[Answer],
    *,
    name: Text,
    seen: Text,
    advice: Text,
    by: Sequence[Text] = (),
) -> None:
    exercise.mistakes.append(Mistake(id_, catalogue, name, seen, advice, by, forms))
