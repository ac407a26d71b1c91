"""Where the course's own files are: inside an installed package, or at the top of a checkout."""

from pathlib import Path

from foldwise_check.text import Language
from foldwise_grader.errors import FoldwiseError

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _PACKAGE / "bundled"
MASTERS = ROOT / "solutions" / "src"


def lessons() -> list[str]:
    return sorted(path.stem for path in MASTERS.glob("[0-9]*.py"))


def master_path(lesson: str) -> Path:
    if lesson not in lessons():
        raise FoldwiseError(f"There is no lesson {lesson!r}. The lessons are {', '.join(lessons())}.")
    return MASTERS / f"{lesson}.py"


def student_notebook(lesson: str, language: Language) -> Path:
    return ROOT / "course" / language / f"{lesson}.ipynb"


def solution_notebook(lesson: str, language: Language) -> Path:
    return ROOT / "solutions" / language / f"{lesson}.ipynb"
