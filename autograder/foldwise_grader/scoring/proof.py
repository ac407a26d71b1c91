"""What grading the instructor's own solution showed, and where that is kept between runs."""

import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from foldwise_check.text import Text
from foldwise_grader import store
from foldwise_grader.cells import grade_id_of
from foldwise_grader.course import Course
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.record.submissions import digest
from foldwise_grader.stages import Graded


@dataclass(frozen=True)
class Proof:
    failed: dict[str, str] = field(default_factory=dict)  # the tests that it fails, each with why
    meant: list[str] = field(default_factory=list)  # the instructor's names that it redefines
    pictures: dict[str, str] = field(default_factory=dict)  # of its figures, by their fingerprints


Proofs = dict[str, Proof]  # by notebook


def failures(graded: Graded) -> dict[str, str]:
    """For each failed test, the first error at or above it. A later one often only follows from that."""
    found, first_error = {}, ""
    for cell in graded.notebook.cells:
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        mark = graded.marks.get(grade_id_of(cell))
        if mark is None:
            first_error = first_error or "".join(f"{e.ename}: {e.evalue}" for e in errors[:1])
        elif not mark.verdict.right:
            verdict = mark.verdict
            said: Text = verdict.evidence if verdict.evidence.en else verdict.advice
            why = f"{verdict.headline.en} {said.en}" if errors or not first_error else verdict.headline.en
            found[grade_id_of(cell)] = why + (f" An earlier cell raised {first_error}" if first_error else "")
    return {name: " ".join(why.split())[:400] for name, why in found.items()}


def warnings(proofs: Proofs) -> list[str]:
    """What to tell the instructor. Empty if the solution passes every test."""
    lines = [
        f"  {f'{notebook}/' if len(proofs) > 1 else ''}{test}: {why}"
        for notebook, proof in proofs.items()
        for test, why in proof.failed.items()
    ]
    if not lines:
        return []
    advice = ["Mend the source and grade again. Until then, work that fails one of these gets `review`."]
    if any("FileNotFoundError" in line or "PermissionError" in line for line in lines):
        advice.append(
            'To let code read a data folder, set c.Foldwise.shared_folders = ["data"] in nbgrader_config.py.'
        )
    return ["The source's own solution fails these tests:", *lines, *advice]


def cached_proofs(course: Course, assignment: str, basis: str) -> Proofs | None:
    """Only a proof without failures is trusted again: the cause of one may lie outside the class folder."""
    with suppress(FoldwiseError, OSError, LookupError, TypeError, AttributeError):  # it can be made again
        data = store.load(_path(course, assignment))
        proofs = {name: Proof(**proof) for name, proof in data["notebooks"].items()}
        if data["basis"] == _with_python(basis) and not any(proof.failed for proof in proofs.values()):
            return proofs
    return None


def save_proofs(course: Course, assignment: str, basis: str, proofs: Proofs) -> None:
    notebooks = {name: asdict(proof) for name, proof in proofs.items()}
    store.save(_path(course, assignment), {"basis": _with_python(basis), "notebooks": notebooks})


def _path(course: Course, assignment: str) -> Path:
    return course.private / "proofs" / f"{assignment}.json"


def _with_python(basis: str) -> str:
    """Installing or removing a package changes the time of its folder."""
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages") and Path(entry).is_dir()]
    return digest(basis, version("foldwise"), sys.version, [path.stat().st_mtime_ns for path in folders])
