"""The autograded/ folders. Each is written elsewhere and moved into place whole."""

import shutil
import stat
from pathlib import Path

from foldwise_grader.record.submissions import small_file

STAMP = ".foldwise-stamp"  # ties the folder to the gradebook's entry


def stamp_in(folder: Path) -> str:
    return small_file(folder / STAMP).decode(errors="replace")


def remove_folder(folder: Path) -> None:
    if not folder.exists():
        return
    (folder / STAMP).unlink(missing_ok=True)  # first, so that half a folder never looks finished
    for path in folder.rglob("*"):
        if not path.is_symlink() and not path.stat().st_mode & stat.S_IWUSR:
            path.chmod(stat.S_IRWXU)  # nbgrader leaves its files read-only, which Windows will not delete
    shutil.rmtree(folder)


def publish(draft: Path | None, folder: Path, stamp: str) -> None:
    """Replace the folder with the draft, or with nothing."""
    remove_folder(folder)
    if draft:
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, folder)
        (folder / STAMP).write_text(stamp, encoding="ascii")
