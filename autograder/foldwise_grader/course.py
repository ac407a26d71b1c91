"""A class folder: an ordinary nbgrader course, with Foldwise's own files under `.foldwise`."""

from dataclasses import dataclass
from pathlib import Path

from foldwise_grader.errors import FoldwiseError

CONFIG = "nbgrader_config.py"
COURSE_VARIABLE = "FOLDWISE_COURSE"


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def private(self) -> Path:
        return self.root / ".foldwise"

    @property
    def secret_path(self) -> Path:
        return self.private / "secret_seed"

    def keys_path(self, lesson: str) -> Path:
        """The hidden cases, frozen when the assignment was made so that no upgrade changes them."""
        return self.private / "keys" / f"{lesson}.json"

    @classmethod
    def here(cls) -> "Course":
        if not Path(CONFIG).is_file():
            raise FoldwiseError(
                f"{Path.cwd()} is not a class folder: it has no {CONFIG}. "
                "Change to your class's folder, or make one with `foldwise init DIR`."
            )
        return cls(Path.cwd())
