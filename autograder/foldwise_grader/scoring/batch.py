"""Grading a class. Threads wait on the sandboxes; only the calling thread writes."""

import math
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foldwise_check.text import Text
from foldwise_grader.course import Course
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.feedback.files import page_path, refresh_feedback, refresh_page
from foldwise_grader.record import open_gradebook, rows, sole_writer
from foldwise_grader.record.autograded import publish, remove_folder
from foldwise_grader.record.database import create_gradebook
from foldwise_grader.record.entries import (
    AssignmentEntry,
    SubmissionEntry,
    assignment_entry,
    submission_entry,
)
from foldwise_grader.record.reading import Reader
from foldwise_grader.record.roster import find_student
from foldwise_grader.record.submissions import digest, submission_digest
from foldwise_grader.record.syncing import sync_gradebook
from foldwise_grader.record.writing import Marking, Writer
from foldwise_grader.sandbox.launch import CAN_FORK, Launcher
from foldwise_grader.sandbox.libraries import named_in
from foldwise_grader.sandbox.limits import Limits
from foldwise_grader.scoring.changes import is_current, tests_digest
from foldwise_grader.scoring.proof import Proofs, cached_proofs, save_proofs, warnings
from foldwise_grader.scoring.settings import kernel_variables, read_settings
from foldwise_grader.scoring.summary import Summary, take_moves
from foldwise_grader.stages import MachineFault

if TYPE_CHECKING:
    from foldwise_grader.scoring.submission import Grader

FAILED = Text(
    "Foldwise itself failed on this submission, and will try again on the next run ({error}).",
    "この提出物の処理中に Foldwise でエラーが発生しました。次回の実行で再試行します（{error}）。",
)

FAULT = Text(
    "Not graded, because {cause}. The next run will try again.",
    "採点用のコンピューターの問題により、採点できませんでした（{cause}）。次回の実行で再試行します。",
)

CHOSEN = "seconds_chosen"  # among the stored limits, if --seconds gave the very value that is the default

Progress = Callable[[int, int], None]  # done, total


@dataclass(frozen=True)
class Options:
    students: Sequence[str] = ()  # default: everyone
    limits: dict[str, float] = field(default_factory=dict)  # fields of Limits; the assignment remembers them
    confined: bool = True
    jobs: int | None = None
    force: bool = False


def grade_assignment(
    course: Course,
    assignment: str,
    options: Options | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    options = options or Options()
    assignment = course.find_assignment(assignment)
    with sole_writer(course):
        create_gradebook(course)
        with open_gradebook(course) as db:
            batch = _Batch(course, db, assignment, options)
            batch.grade(progress)
            summary = batch.summary
            summary.results = sync_gradebook(course, assignment)
            summary.pages = refresh_feedback(course, summary.results)
            take_moves(db, summary, batch.version)
    return summary


def prove_assignment(course: Course, assignment: str) -> list[str]:
    """Grade the source's own solution. Returns what to tell the instructor: nothing, if it passes every test."""
    from foldwise_grader.sandbox.confinement import can_confine

    create_gradebook(course)
    with open_gradebook(course) as db, ExitStack() as stack:
        batch = _Batch(
            course, db, assignment, Options(confined=can_confine())
        )  # the code is the instructor's
        return warnings(batch.prove(batch.start(stack)))


def _chosen(course: Course, assignment: str, wanted: Sequence[str]) -> list[str]:
    """The folders to grade. A group's work is graded once, under its holder's id."""
    from foldwise_grader.collect.groups import update_groups

    holders = {student: share.holder for student, share in update_groups(course, assignment).items()}
    shared = holders.keys() - holders.values()
    students = [student for student in course.submitters(assignment) if student not in shared]
    wanted = [holders.get(name := find_student(course, typed), name) for typed in wanted]
    for student in wanted:
        if student not in students:
            folder = course.folder("submitted", assignment, student)
            raise FoldwiseError(f"{student!r} has not handed in {assignment}: there is no folder {folder}.")
    return list(dict.fromkeys(wanted)) or students


class _Batch:
    def __init__(self, course: Course, db: sqlite3.Connection, assignment: str, options: Options) -> None:
        self.course, self.db, self.assignment, self.options = course, db, assignment, options
        self.version = version("foldwise")
        self.tests = tests_digest(course, assignment)
        self.stored = assignment_entry(db, rows.assignment_id(db, assignment))
        self.limits = _limits(self.stored, options)
        self.settings = read_settings(course, assignment)
        # A further fork is cheap, and keeps a core busy while this process handles another's results.
        self.jobs = options.jobs or _cores() + (1 if CAN_FORK else 0)
        self.drafts = course.private / "drafts"
        self.summary = Summary()

    def grade(self, progress: Progress) -> None:
        is_known = self.stored and (self.stored.tests, self.stored.limits) == (self.tests, self.limits)
        with ExitStack() as stack:
            launcher = None if is_known else self._launch(stack)
            students = _chosen(self.course, self.assignment, self.options.students)
            files = {
                s: submission_digest(self.course.folder("submitted", self.assignment, s)) for s in students
            }
            self.summary.unchanged = len(students)
            if is_known and not self._due(files, {}):
                return
            grader = self.start(stack, launcher)
            self._record_structure(grader, stack)
            proofs = self.prove(grader)
            work = self._due(files, proofs)
            self.summary.warnings = warnings(proofs)
            self.summary.graded, self.summary.unchanged = len(work), len(students) - len(work)
            progress(0, len(work))
            writer = Writer(self.course, self.db, self.assignment)
            reader = Reader(self.course, self.db, self.assignment)
            for done, (student, marking, draft) in enumerate(self._markings(grader, work), 1):
                # A forced run can change the outputs and nothing that a page's first line knows of.
                page_path(self.course, reader.outline, student).unlink(missing_ok=True)
                # Killed between these two, the folder's stamp and the entry's differ, so the work is redone.
                folder = self.course.folder("autograded", self.assignment, student)
                publish(None if marking.entry.refused else draft, folder, marking.entry.stamp)
                writer.save(student, marking)
                refresh_page(self.course, reader.outline, reader.result(student))
                progress(done, len(work))

    def _stamp(self, files: str, proofs: Proofs) -> str:
        limits = sorted((name, float(value)) for name, value in self.limits.items())
        unproved = sorted((name, test) for name, proof in proofs.items() for test in proof.failed)
        # The last two are left out when they are empty, as in the stamps of classes from before them.
        return digest(files, self.tests, limits, *filter(None, (self.settings.digest, unproved)))

    def _due(self, files: dict[str, str], proofs: Proofs) -> dict[str, SubmissionEntry]:
        assignment, due = rows.assignment_id(self.db, self.assignment), {}
        for student, theirs in files.items():
            entry = submission_entry(self.db, rows.submission_id(self.db, assignment, student))
            stamp, folder = (
                self._stamp(theirs, proofs),
                self.course.folder("autograded", self.assignment, student),
            )
            if self.options.force or not is_current(entry, stamp, folder):
                due[student] = SubmissionEntry(theirs, self.tests, stamp, self.version)
        return due

    def _launch(self, stack: ExitStack) -> Launcher:
        """The first sandbox loads its libraries while this process reads the class and loads nbgrader."""
        libraries = named_in(self.course.folder("source", self.assignment))
        return stack.enter_context(closing(Launcher(self.settings.surroundings, libraries)))

    def start(self, stack: ExitStack, launcher: Launcher | None = None) -> "Grader":
        given, started = self.settings.surroundings, [launcher or self._launch(stack)]
        from foldwise_grader.scoring.assignment import load_assignment
        from foldwise_grader.scoring.runner import Runner

        masters, runners = load_assignment(self.course, self.assignment), {}
        limits = _in_force(self.limits, self.settings.timeout)
        for master in masters:
            kernel = kernel_variables(
                self.course, master.name, master.notebook.metadata.get("kernelspec", {})
            )
            settings = replace(self.settings, surroundings=replace(given, variables=given.variables | kernel))
            runner = Runner(
                master,
                limits,
                self.options.confined,
                self.jobs,
                private=[self.course.root],
                settings=settings,
                launcher=started.pop() if started and not kernel else None,
            )
            runners[master.name] = stack.enter_context(runner)
        # The sandboxes warm up meanwhile.
        from foldwise_grader.record.structure import graded_cells
        from foldwise_grader.scoring.submission import Grader

        cells = [cell for master in masters for cell in graded_cells(master)]
        return Grader(self.course, self.assignment, masters, runners, cells)

    def prove(self, grader: "Grader") -> Proofs:
        basis = self._stamp(f"confined={self.options.confined}", {})
        if (
            proofs := cached_proofs(self.course, self.assignment, basis)
        ) and proofs.keys() == grader.runners.keys():
            for name, proof in proofs.items():
                grader.runners[name].accept(proof)
            return proofs
        try:
            proofs = grader.prove()
        except MachineFault as fault:
            raise FoldwiseError(f"The source's own solution could not be run, because {fault}.") from fault
        save_proofs(self.course, self.assignment, basis, proofs)
        return proofs

    def _record_structure(self, grader: "Grader", stack: ExitStack) -> None:
        from foldwise_grader.record.structure import update_structure

        entry = AssignmentEntry(self.tests, self.limits, grader.cells)
        self.summary.changes, self.summary.backup = update_structure(
            self.course, self.db, self.assignment, grader.masters, entry
        )
        remove_folder(self.drafts)
        self.drafts.mkdir()
        stack.callback(shutil.rmtree, self.drafts, ignore_errors=True)

    def _markings(
        self, grader: "Grader", work: dict[str, SubmissionEntry]
    ) -> Iterator[tuple[str, Marking, Path]]:
        """As they finish. Only a few are under way at a time, so memory does not grow with the class."""
        pool, queue = ThreadPoolExecutor(self.jobs, initializer=_take_turns), enumerate(work)
        running: dict[Future[Marking], tuple[str, Path]] = {}
        try:
            while True:
                for index, student in islice(queue, 2 * self.jobs - len(running)):
                    draft = self.drafts / str(index)
                    running[pool.submit(self._grade_one, grader, student, work[student], draft)] = (
                        student,
                        draft,
                    )
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    student, draft = running.pop(future)
                    yield student, future.result(), draft
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # closing the runners ends the rest

    def _grade_one(self, grader: "Grader", student: str, entry: SubmissionEntry, draft: Path) -> Marking:
        try:
            return grader.grade(student, replace(entry, reasons=[], repairs=[], cells={}), draft)
        except FoldwiseError:
            raise
        except Exception as error:  # one submission must not stop the class, nor keep its old mark
            self.summary.failed.append(student)
            reason = FAILED.fill(error=f"{type(error).__name__}: {error}"[:200])
            if isinstance(error, MachineFault):
                reason = FAULT.fill(cause=str(error)[:200])
            return Marking(replace(entry, stamp="", refused=True, reasons=[reason]), {}, set())


def _limits(stored: AssignmentEntry | None, options: Options) -> dict[str, Any]:
    """The defaults are copied at the first run, so that a later Foldwise's defaults change no mark."""
    limits = (stored.limits if stored else asdict(Limits())) | options.limits
    if options.limits.get("seconds") == Limits.seconds:
        limits[CHOSEN] = 1
    _in_force(limits, None)  # refuses a bad value
    return limits


def _in_force(stored: dict[str, Any], timeout: float | None) -> Limits:
    """nbgrader's time-out holds for a cell, unless the instructor has given --seconds."""
    limits = Limits(**{name: value for name, value in stored.items() if name != CHOSEN})
    if timeout is None or limits.seconds != Limits.seconds or CHOSEN in stored:
        return limits
    if timeout == math.inf:  # the notebook's limit remains, and reaching that gives `review`
        return replace(limits, seconds=limits.total_seconds)
    total = (
        limits.total_seconds
        if limits.total_seconds != Limits.total_seconds
        else max(limits.total_seconds, 5 * timeout)
    )
    return replace(limits, seconds=timeout, total_seconds=total)


def _take_turns() -> None:
    """Have this thread, and those that it starts, wait for a free core when a worker's message wakes them."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
