"""Small versioned JSON files under `.foldwise`, written whole or not at all."""

import json
import os
from pathlib import Path
from typing import Any

from foldwise_grader.errors import FoldwiseError

FORMAT = 1


def load(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_text(encoding="utf-8"))
        version = data.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise FoldwiseError(f"{path} is damaged ({error}). Restore it from a backup.") from error
    if version != FORMAT:
        raise FoldwiseError(
            f"{path} is in format {version}, and this Foldwise reads format {FORMAT}. "
            "Upgrade Foldwise; nothing was changed."
        )
    return data


def save(path: Path, data: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT} | data, ensure_ascii=False, indent=1, sort_keys=True)
    replace_file(path, text.encode("utf-8"))


def replace_file(path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
