"""A class folder: an ordinary nbgrader course, with Foldwise's own files under `.foldwise`."""

import glob
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from foldwise_grader.errors import FoldwiseError

CONFIG = "nbgrader_config.py"
COURSE_VARIABLE = "FOLDWISE_COURSE"

Step = Literal["source", "release", "submitted", "autograded", "feedback"]


@dataclass(frozen=True)
class Course:
    root: Path
    configured_in: Path | None = None  # the folder of nbgrader_config.py, if that is not the root

    @property
    def private(self) -> Path:
        return self.root / ".foldwise"

    @property
    def secret_path(self) -> Path:
        return self.private / "secret_seed"

    def keys_path(self, lesson: str) -> Path:
        """The hidden cases, frozen when the assignment was made so that no upgrade changes them."""
        return self.private / "keys" / f"{lesson}.json"

    @cached_property
    def config(self) -> Config:
        """nbgrader's configuration. It is read without nbgrader, which takes over a second to import."""
        config = Config()
        for folder in reversed([str(self.configured_in or self.root), *jupyter_config_path()]):
            path = Path(folder, CONFIG)
            if path.is_file():
                try:
                    config.merge(PyFileConfigLoader(str(path)).load_config())
                except Exception as error:
                    raise FoldwiseError(f"{path} does not run: {type(error).__name__}: {error}") from error
        return config

    def setting(self, name: str, default: str = "") -> str:
        return self.config.CourseDirectory.get(name) or default

    @property
    def gradebook_path(self) -> Path:
        scheme, _, path = self.setting("db_url", "sqlite:///gradebook.db").partition(":///")
        if not scheme.startswith("sqlite") or not path:
            kind = scheme.partition(":")[0]
            raise FoldwiseError(
                f"Foldwise needs a gradebook in an SQLite file; db_url names a {kind} database."
            )
        return (self.configured_in or self.root) / path if self.setting("db_url") else self.root / path

    def folder(self, step: Step, assignment: str, student: str = ".") -> Path:
        structure = self.setting("directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}")
        directory = self.setting(f"{step}_directory", step)
        return self.root / structure.format(
            nbgrader_step=directory, student_id=student, assignment_id=assignment
        )

    def assignments(self) -> list[str]:
        return _names_in(self.folder("source", "\0"))

    def submitters(self, assignment: str) -> list[str]:
        excluded = self.setting("student_id_exclude").split(",")
        return [
            name for name in _names_in(self.folder("submitted", assignment, "\0")) if name not in excluded
        ]

    def find_assignment(self, typed: str) -> str:
        """The assignment's name, given that or its folder as a shell completes it."""
        name, known = Path(typed).name, self.assignments()
        if name not in known:
            raise FoldwiseError(
                f"There is no assignment {typed!r}. This class has: {', '.join(known) or 'none'}."
            )
        return name

    @classmethod
    def here(cls) -> "Course":
        folder = Path.cwd()
        course = cls(folder)
        root = (folder / course.setting("root", ".")).resolve()
        if root != folder.resolve():
            course = cls(root, configured_in=folder)
        if not (folder / CONFIG).is_file() and not course.assignments():
            raise FoldwiseError(
                f"{folder} is not a class folder: it has no {CONFIG}. "
                "Change to your class's folder, or make one with `foldwise init DIR`."
            )
        return course


def _names_in(pattern: Path) -> list[str]:
    """The names that give a folder when put in place of the pattern's null character."""
    before, _, after = str(pattern).partition("\0")
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")  # noqa: PTH207 (Path.glob takes hidden names)
    return sorted(path[len(before) : len(path) - len(after)] for path in found if Path(path).is_dir())
