"""Sorting the files of a submission into notebooks and the rest."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path

from foldwise_grader.files import CHECKPOINTS, OTHER_ARCHIVES, is_litter
from foldwise_grader.repair import limits
from foldwise_grader.repair.notebook_file import UNOPENED
from foldwise_grader.spelling import storable
from foldwise_grader.stages import Refused

SCRIPTS = (".py", ".txt", ".md")
DOCUMENTS = (*SCRIPTS, ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg", ".heic")
NEVER_AN_ANSWER = re.compile(r"README|LICEN|REQUIREMENTS|SUBMISSION_|RUN\.PY", re.IGNORECASE)
LARGEST_DOCUMENT = 2**26  # bytes; a larger one is not read to see whether an archive has a copy


class Files:
    """Raises `Refused` if the folder cannot be read or is past a limit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            paths = list(_walk(folder, 0, count(1)) if folder.is_dir() else ())
            self.links = [path for path in paths if path.is_symlink()]  # one may lead to the solutions
            paths = [p for p in paths if p.is_file() and not p.is_symlink() and p != folder / "timestamp.txt"]
            self.checkpoints = [path for path in paths if is_checkpoint(path) and named_as_notebook(path)]
            loose = [path for path in paths if not is_checkpoint(path)]
            self.notebooks = [path for path in loose if named_as_notebook(path) or _starts_as_notebook(path)]
        except OSError as error:
            name = self.shown(Path(error.filename or folder))
            raise Refused(UNOPENED.fill(name=name, reason=error.strerror)) from error
        limits.NOTEBOOKS.check(max(len(self.notebooks), len(self.checkpoints)))
        limits.ALL_NOTEBOOK_BYTES.check(sum(p.stat().st_size for p in self.notebooks + self.checkpoints))
        self.others = [path for path in loose if path not in self.notebooks]

    def shown(self, path: Path) -> str:
        """A name from an archive may be in no known encoding, and must still fit into a message."""
        return storable(path.relative_to(self.folder).as_posix())

    def seen_from(self, home: Path) -> dict[str, Path]:
        """The other files, named as a notebook in `home` sees them. Those in `home` win."""
        outside = [path for path in self.others if not path.is_relative_to(home)]
        named = {path.relative_to(self.folder).as_posix(): path for path in outside}
        return named | {p.relative_to(home).as_posix(): p for p in self.others if p.is_relative_to(home)}

    def may_hold_work(self, path: Path, given: set[str]) -> bool:
        """Whether it is an archive, and not known to hold only data and copies. Nothing is unpacked.

        `given` are the names of the instructor's files.
        """
        if path.name in given:
            return False
        if path.suffix.lower() != ".zip":
            return path.name.lower().endswith(OTHER_ARCHIVES)
        try:
            with zipfile.ZipFile(path) as archive:
                members = {Path(member.filename): member.CRC for member in archive.infolist()}
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            return False
        return any(
            (named_as_notebook(member) or is_document(member)) and checksum not in self._checksums
            for member, checksum in members.items()
            if member.name not in given
            if CHECKPOINTS not in member.parts and not any(map(is_litter, member.parts))
        )

    @cached_property
    def _checksums(self) -> set[int]:
        documents = [p for p in self.others if is_document(p) and p.stat().st_size < LARGEST_DOCUMENT]
        return {zlib.crc32(p.read_bytes()) for p in self.notebooks + documents if os.access(p, os.R_OK)}


def is_checkpoint(path: Path) -> bool:
    return path.parent.name == CHECKPOINTS


def is_document(path: Path) -> bool:
    """Whether it is of a kind that a student may put an answer in."""
    return path.name.lower().endswith(DOCUMENTS) and not NEVER_AN_ANSWER.match(path.name)


def named_as_notebook(path: Path) -> bool:
    name = path.name.lower()
    return ".ipynb" in name and not name.endswith((".pdf", ".html", ".py", ".zip", "zone.identifier"))


def _walk(folder: Path, depth: int, counter: Iterator[int]) -> Iterator[Path]:
    """All but folders, litter and Python environments."""
    limits.FOLDER_DEPTH.check(depth)
    for path in sorted(folder.iterdir()):
        limits.FOLDER_ENTRIES.check(next(counter))
        if is_litter(path.name):
            continue
        if path.is_symlink() or not path.is_dir():
            yield path
        elif not any(os.path.lexists(path / mark) for mark in ("pyvenv.cfg", "conda-meta")):
            yield from _walk(path, depth + 1, counter)


def _starts_as_notebook(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    keys = (b'"cell_type"', b'"nbformat"', b'"worksheets"', b'"kernelspec"')
    return start.startswith(b"{") and any(key in start for key in keys)
