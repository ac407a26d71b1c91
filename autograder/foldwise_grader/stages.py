"""The plain data that passes between the grader's stages: repair -> run -> record -> feedback."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from nbformat import NotebookNode

from foldwise_check.text import Language, Text
from foldwise_check.verdict import Verdict

if TYPE_CHECKING:  # it loads pandas
    from foldwise_check.keys import Key

# How a reason about an archive ends. The record leaves that reason out where `collect` has given its own.
UNPACK_IT = Text("If that is the one meant, unpack it.", "そちらを採点するには展開してください。")


@dataclass(frozen=True, eq=False)
class MasterNotebook:
    """One notebook of an assignment, as released but with its hidden tests."""

    name: str  # without .ipynb
    notebook: NotebookNode
    keys: dict[str, "Key"]  # by the grade_id of the test cell; empty in a plain nbgrader assignment
    support_files: dict[str, Path]  # the instructor's data and helpers, by path relative to the notebook
    # The notebook as students received it, in each language. Cells have the same ids as in `notebook`.
    releases: dict[Language, NotebookNode] = field(default_factory=dict)
    solution: NotebookNode | None = None  # the release, with the instructor's answers in place of the stubs
    students_files: dict[str, Path] = field(
        default_factory=dict
    )  # the instructor's copies of those they edit
    # What each cell, by id, said in the notebooks that were given out before the source last changed.
    earlier: dict[str, list[str]] = field(default_factory=dict)


class Origin(StrEnum):
    """Where a cell of a repaired notebook came from. Kept in `cell.metadata["foldwise"]["origin"]`."""

    MASTER = "master"  # a test or another locked cell, as the master has it
    GIVEN = "given"  # an unlocked cell of the master's that the student left as it was
    ANSWER = "answer"  # the student's source under the master's metadata
    STUDENT = "student"  # a cell that the student added or edited


@dataclass(frozen=True)
class SetAside:
    """Something of the student's that was not used. It is a reason for a review if points are lost beside it.

    With neither `names` nor `cells`, any lost point counts.
    """

    reason: Text
    names: frozenset[str] | None = None  # only a lost test that depends on one of these counts
    cells: frozenset[str] = frozenset()  # only the points of these count, by grade_id

    def counts(self, short: set[str], names: set[str]) -> bool:
        """`short` are the cells that lost points, and `names` are what the tests among them depend on."""
        if self.names is not None:
            return bool(self.names & names)
        return bool(self.cells & short if self.cells else short)


@dataclass
class Repaired:
    """A submission rebuilt against its master. Every graded cell of the master appears exactly once."""

    notebook: NotebookNode  # valid for nbformat and nbgrader; no outputs, and none of the student's metadata
    language: Language = "en"
    own_files: dict[str, Path] = field(default_factory=dict)  # the student's other files, by relative path
    answers: dict[str, str] = field(default_factory=dict)  # the text of each attempted answer, by grade_id
    has_prose: bool = False  # of the student's, outside the written answers
    order: list[int] = field(default_factory=list)  # the cells' positions, sorted as the master has them
    repairs: list[Text] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    doubts: list[Text] = field(default_factory=list)  # each is a reason for the status `review`


class Refused(Exception):
    """The submission cannot be graded at all."""

    def __init__(self, cause: Text) -> None:
        super().__init__(cause)
        self.cause = cause


class Absent(Refused):
    """Nothing was handed in for this notebook, as opposed to something that cannot be read."""


class MachineFault(Exception):
    """Something other than the student's code spoiled a run, so there is no result."""


@dataclass(frozen=True)
class Mark:
    score: float
    verdict: Verdict  # safe to show to the student: it quotes no hidden test or case


@dataclass
class Graded:
    notebook: NotebookNode  # the repaired notebook with its outputs, which are still untrusted
    marks: dict[str, Mark]  # one for every test cell, by grade_id
    doubts: list[Text] = field(default_factory=list)
    repairs: list[Text] = field(default_factory=list)  # the second tries that raised a mark
    replaced: set[str] = field(default_factory=set)  # the instructor's names that the notebook redefines
