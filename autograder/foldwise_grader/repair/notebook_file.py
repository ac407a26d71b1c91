"""Reading a notebook as any editor may have saved it, keeping only what repair can trust."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from foldwise_check.text import Language, Text
from foldwise_grader.cells import LIBRARY_BEGINS, LIBRARY_ENDS, prose_language
from foldwise_grader.repair import limits
from foldwise_grader.spelling import storable
from foldwise_grader.stages import Refused

EMPTY = Text("`{name}` is an empty file.", "`{name}` は空のファイルです。")
CONFLICT = Text(
    "`{name}` holds Git's merge-conflict markers (<<<<<<<).",
    "`{name}` に Git のマージ競合の印（<<<<<<<）が残っています。",
)
CUT_SHORT = Text(
    "`{name}` is a file cut short: the upload or the save did not finish.",
    "`{name}` は途中で切れています。アップロードか保存が完了していません。",
)
BROKEN = Text(
    "`{name}` is damaged: its JSON breaks at line {line}.",
    "`{name}` は壊れています。{line} 行目が JSON として読めません。",
)
NOT_UNICODE = Text(
    "`{name}` was saved in an encoding other than UTF-8.",
    "`{name}` は UTF-8 以外の文字コードで保存されています。",
)
NOT_A_NOTEBOOK = Text("`{name}` is {kind}, not a notebook.", "`{name}` はノートブックではなく、{kind}です。")
TOO_DEEP = Text("`{name}` is nested too deeply to read.", "`{name}` は入れ子が深すぎて読めません。")
UNOPENED = Text("`{name}` cannot be opened: {reason}.", "`{name}` を開けません（{reason}）。")

OTHER_DATA = Text("some other kind of file", "別の種類のファイル")
SIGNATURES = {
    b"%PDF": Text("a PDF", "PDF"),
    b"PK\x03\x04": Text("a zip archive", "zip ファイル"),
    b"<": Text("a web page", "ウェブページ"),
    b"{\\rtf": Text("a word processor's file", "ワープロの文書"),
    b"version https://git-lfs": Text("a Git LFS pointer", "Git LFS のポインター"),
}
PICTURES = ("image/png", "image/jpeg", "image/gif")
EMBEDDED_PICTURE = re.compile(r";base64,[A-Za-z0-9+/=]+")

LANGUAGE_LINE = re.compile(r"""^check\.language *= *["'](en|ja)["']""", re.MULTILINE)
LESSON_LINE = re.compile(r"""^check *= *Checker\(["'](\w{1,80})["']""", re.MULTILINE)


def read_notebook(path: Path) -> NotebookNode:
    """The file's cells, without outputs. Raises `Refused` with the cause if it is not a readable notebook."""
    try:
        limits.NOTEBOOK_BYTES.check(path.stat().st_size, path.name)
        content = path.read_bytes()
    except OSError as error:
        raise Refused(UNOPENED.fill(name=path.name, reason=error.strerror)) from error
    try:
        data = json.loads(content, strict=False)
    except RecursionError:
        raise Refused(TOO_DEEP.fill(name=path.name)) from None
    except ValueError as error:
        raise Refused(_diagnosis(content, error, path.name)) from None
    return _notebook(data, path.name)


def language_of(notebook: NotebookNode) -> Language:
    """The language that the student chose for the checker, or else that of the prose."""
    chosen = [language for cell in notebook.cells for language in LANGUAGE_LINE.findall(cell.source)]
    return chosen[-1] if chosen else prose_language(notebook)


def lesson_of(notebook: NotebookNode) -> str | None:
    """The Foldwise lesson that the notebook says it is."""
    for cell in notebook.cells:
        if named := LESSON_LINE.search(cell.source):
            return named[1]
    return notebook.metadata.get("foldwise", {}).get("lesson") or None


def _diagnosis(content: bytes, error: ValueError, name: str) -> Text:
    text = content.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0")
    if not text:
        return EMPTY.fill(name=name)
    if text.startswith(b"<<<<<<<") or b"\n<<<<<<<" in text:
        return CONFLICT.fill(name=name)
    for start, kind in SIGNATURES.items():
        if text.startswith(start):
            return NOT_A_NOTEBOOK.fill(name=name, kind=kind)
    if text.startswith(b"{") and isinstance(error, UnicodeDecodeError):
        return (CUT_SHORT if error.end == len(error.object) else NOT_UNICODE).fill(name=name)
    if not (text.startswith(b"{") and isinstance(error, json.JSONDecodeError)):
        return NOT_A_NOTEBOOK.fill(name=name, kind=OTHER_DATA)
    # The parser stops at the start of the last word or escape, which is a few characters at most.
    at_the_end = len(error.doc.rstrip(" \t\r\n\0")) - error.pos < 6 and error.msg != "Extra data"
    if at_the_end or error.msg.startswith("Unterminated"):
        return CUT_SHORT.fill(name=name)
    return BROKEN.fill(name=name, line=error.lineno)


def _notebook(data: Any, name: str) -> NotebookNode:
    cells = _at(data, "cells")
    if isinstance(sheets := _at(data, "worksheets"), list):  # format 3
        cells = [cell for sheet in sheets if isinstance(found := _at(sheet, "cells"), list) for cell in found]
    if not isinstance(cells, list):
        raise Refused(NOT_A_NOTEBOOK.fill(name=name, kind=OTHER_DATA))
    limits.CELLS.check(len(cells), name)
    cells = list(_without_library(_cell(cell) for cell in cells if isinstance(cell, dict)))
    limits.LINES.check(sum(cell["source"].count("\n") for cell in cells), name)
    limits.CHARACTERS.check(sum(len(EMBEDDED_PICTURE.sub("", cell["source"])) for cell in cells), name)
    stamp = {key: _text(_at(data, "metadata", "foldwise", key)) for key in ("lesson", "language", "shipped")}
    return from_dict({"cells": cells, "metadata": {"foldwise": stamp}})


def _without_library(cells: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Without the first cell of a standalone notebook: grading has its own library, and trusts no other."""
    for cell in cells:
        if LIBRARY_BEGINS not in cell["source"] and LIBRARY_ENDS not in cell["source"]:
            yield cell
        elif LESSON_LINE.search(merged := cell["source"].partition(LIBRARY_ENDS)[2]):
            yield cell | {"source": merged.lstrip("\n")}  # the lesson's cells were joined to it


def _cell(cell: dict[str, Any]) -> dict[str, Any]:
    kind, source = cell.get("cell_type"), _text(cell.get("source", cell.get("input")))
    if kind == "heading":  # format 3
        level = cell["level"] if cell.get("level") in range(1, 7) else 1
        kind, source = "markdown", f"{'#' * int(level)} {source}"
    return {
        "cell_type": kind if kind in ("markdown", "raw") else "code",
        "source": source,
        "id": _text(cell.get("id") or _at(cell, "metadata", "id")),  # Colab keeps it in the metadata
        "metadata": {"nbgrader": {"grade_id": _text(_at(cell, "metadata", "nbgrader", "grade_id"))}},
        "attachments": _pictures(cell.get("attachments")),
        "ran": _ran(cell),
    }


def _ran(cell: dict[str, Any]) -> bool:
    """Whether it was saved after a run with no error, and no failed check."""
    outputs = found if isinstance(found := cell.get("outputs"), list) else []
    return isinstance(cell.get("execution_count"), int) and not any(
        _at(output, "ename") or _text(_at(output, "data", "text/plain")).startswith("✗") for output in outputs
    )


def _pictures(attachments: Any) -> dict[str, dict[str, str]]:
    """Pasted pictures, which may be part of a written answer. Kinds that can hold a script are left out."""
    if not isinstance(attachments, dict):
        return {}
    return {
        _text(name): {kind: data}
        for name, bundle in attachments.items()
        for kind in PICTURES
        if re.fullmatch(r"[A-Za-z0-9+/=\n]+", data := _text(_at(bundle, kind)))
    }


def _at(data: Any, *path: str) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    return storable(value.replace("\r\n", "\n").replace("\r", "\n")) if isinstance(value, str) else ""
