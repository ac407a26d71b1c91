"""What Foldwise keeps beside nbgrader's rows: one JSON entry per assignment and one per submission."""

import json
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

from foldwise_check.text import Language, Text
from foldwise_check.verdict import Verdict
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.record.results import GradedCell

FORMAT = 1
TABLES = ("foldwise_assignment", "foldwise_submission")  # keyed by the ids of nbgrader's rows


@dataclass
class AssignmentEntry:
    tests: str  # a digest of the source and the hidden cases
    limits: dict[str, float]
    cells: list[GradedCell]


@dataclass
class CellEntry:
    basis: str  # a digest of all that a marker saw: the answer, the test and its result
    verdict: Verdict | None = None
    answer: str = ""
    auto: float | None = None
    stale_mark: float | None = None  # a manual mark that was given on another basis


@dataclass
class SubmissionEntry:
    files: str  # a digest of the submission
    tests: str
    stamp: str  # a digest of both and of the limits; empty if the grader itself failed
    version: str  # of Foldwise
    language: Language = "en"
    refused: bool = False
    reasons: list[Text] = field(default_factory=list)
    repairs: list[Text] = field(default_factory=list)
    cells: dict[str, CellEntry] = field(default_factory=dict)  # by `cell_name`
    # The automatic scores before a regrade, kept until a summary has shown the change.
    before: dict[str, float | None] | None = None


def cell_name(notebook: str, grade_id: str) -> str:
    return f"{notebook}/{grade_id}"


def has_tables(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", TABLES[:1]).fetchone() is not None


def create_tables(db: sqlite3.Connection) -> None:
    for table in TABLES:
        db.execute(
            f"CREATE TABLE IF NOT EXISTS {table} (id TEXT PRIMARY KEY, format INTEGER NOT NULL, entry TEXT NOT NULL)"
        )


def save_entry(db: sqlite3.Connection, row_id: str, entry: AssignmentEntry | SubmissionEntry) -> None:
    table = TABLES[isinstance(entry, SubmissionEntry)]
    db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", (row_id, FORMAT, json.dumps(asdict(entry))))


def assignment_entry(db: sqlite3.Connection, assignment_id: str | None) -> AssignmentEntry | None:
    if (data := _load(db, TABLES[0], assignment_id)) is None:
        return None
    cells = [
        GradedCell(**c | {"title": Text(*c["title"]), "answers": tuple(c["answers"])}) for c in data["cells"]
    ]
    return AssignmentEntry(data["tests"], data["limits"], cells)


def submission_entry(db: sqlite3.Connection, submission_id: str | None) -> SubmissionEntry | None:
    if (data := _load(db, TABLES[1], submission_id)) is None:
        return None
    texts = {name: [Text(*pair) for pair in data[name]] for name in ("reasons", "repairs")}
    cells = {
        name: CellEntry(**cell | {"verdict": cell["verdict"] and Verdict.from_json(cell["verdict"])})
        for name, cell in data["cells"].items()
    }
    data.update(texts, cells=cells)
    return SubmissionEntry(**data)


def _load(db: sqlite3.Connection, table: str, row_id: str | None) -> dict[str, Any] | None:
    row = (
        has_tables(db) and db.execute(f"SELECT format, entry FROM {table} WHERE id = ?", (row_id,)).fetchone()
    )
    if not row:
        return None
    if row["format"] != FORMAT:
        raise FoldwiseError(
            f"The gradebook holds results in format {row['format']}, and this Foldwise reads format {FORMAT}. "
            "Upgrade Foldwise; nothing was changed."
        )
    return json.loads(row["entry"])
