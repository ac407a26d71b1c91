"""`foldwise learn`: a learner's own copy of the lessons."""

from pathlib import Path

from foldwise_check.text import Language
from foldwise_grader import bundle


def copy_lessons(folder: Path, language: Language) -> list[str]:
    """Copy the lessons that the folder lacks, and return their names."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [lesson for lesson in bundle.lessons() if not (folder / f"{lesson}.ipynb").exists()]
    for lesson in missing:
        with (folder / f"{lesson}.ipynb").open("xb") as copy:
            copy.write(bundle.student_notebook(lesson, language).read_bytes())
    return missing
