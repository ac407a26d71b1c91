"""Names that are safe, and stay distinct, on Linux, macOS and Windows."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from foldwise_grader.collect.unpacking import File
from foldwise_grader.lms.values import fold
from foldwise_grader.record.submissions import TIMESTAMP

LONGEST_STEM = 100  # in bytes


@lru_cache(maxsize=4096)
def safe_name(name: str) -> str:
    stem, suffix = _split(name)
    stem = stem.encode("utf-8")[:LONGEST_STEM].decode("utf-8", errors="ignore")
    # Windows drops the dots and spaces at the end, and only then looks for names such as NUL.
    return str(sanitize_filename((stem + suffix).strip().rstrip(". "), replacement_text="_")) or "_"


def safe_id(text: str) -> str:
    """Also free of what nbgrader, a shell or a spreadsheet would read as a pattern, option or formula."""
    text = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFKC", text)).strip("_.@-")
    return safe_name(text[:60] or "student")


class Layout:
    """Gives each file of a submission a path of its own, even where the file system ignores case."""

    def __init__(self) -> None:
        self.folders: dict[tuple[str, ...], Path] = {(): Path()}
        # A student's own timestamp.txt must not pass for the time of submission.
        self.taken = {TIMESTAMP}
        self.copies: dict[str, int] = {}

    def place(self, parts: tuple[str, ...]) -> Path:
        return self._free(self._folder(parts[:-1]), parts[-1])

    def _folder(self, parts: tuple[str, ...]) -> Path:
        if parts not in self.folders:
            name = re.sub(r"\.zip$", "", parts[-1], flags=re.IGNORECASE)
            self.folders[parts] = self._free(self._folder(parts[:-1]), name)
        return self.folders[parts]

    def _free(self, folder: Path, name: str) -> Path:
        path = folder / safe_name(name)
        wanted, (stem, suffix) = fold(path.as_posix()), _split(path.name)
        while fold(path.as_posix()) in self.taken:
            self.copies[wanted] = self.copies.get(wanted, 1) + 1
            path = folder / f"{stem} ({self.copies[wanted]}){suffix}"
        self.taken.add(fold(path.as_posix()))
        return path


def lay_out(files: Iterable[File], folder: Path) -> list[str]:
    """Move the files into a new folder. Returns what went wrong with any of them."""
    folder.mkdir(parents=True)
    layout, problems = Layout(), []
    for file in files:
        problems += [file.problem] if file.problem else []
        if file.content:
            path = folder / layout.place(file.parts)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                file.content.rename(path)
            except OSError:  # the path is too long for this system
                file.content.rename(folder / layout.place(file.parts[-1:]))
    return problems


def _split(name: str) -> tuple[str, str]:
    suffix = PurePosixPath(name).suffix
    return (name.removesuffix(suffix), suffix) if len(suffix) <= 10 else (name, "")
