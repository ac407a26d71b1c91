"""The exercises: one module each, in a folder per lesson, holding a variable named `exercise`."""

import importlib
from pathlib import Path

from foldwise_grader.errors import FoldwiseError
from foldwise_grader.exercises.declaration import Exercise


def find_exercise(name: str) -> Exercise:
    """The exercise whose module, and whose function, has this name."""
    paths = list(Path(__file__).parent.glob(f"*/{name}.py"))
    if len(paths) != 1:
        raise FoldwiseError(f"Exactly one module must declare the exercise {name!r}, but {len(paths)} do.")
    return importlib.import_module(f"{__name__}.{paths[0].parent.name}.{name}").exercise
