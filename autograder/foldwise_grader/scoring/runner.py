"""The front door to running and marking: one Runner for each notebook of an assignment."""

import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path
from typing import Self

from foldwise_grader.course import CONFIG
from foldwise_grader.sandbox import launch
from foldwise_grader.sandbox.confinement import confinement_method
from foldwise_grader.sandbox.launch import Launcher, Setup
from foldwise_grader.sandbox.libraries import DRAWING, FORK_SAFE, POPULAR
from foldwise_grader.sandbox.limits import Limits
from foldwise_grader.sandbox.process import Pictures, Process, Result
from foldwise_grader.sandbox.view import Files, module_name, package_folders
from foldwise_grader.scoring.marks import Judge
from foldwise_grader.scoring.messages import Manner, Messages
from foldwise_grader.scoring.needs import is_lesson
from foldwise_grader.scoring.notebook import mark_notebook
from foldwise_grader.scoring.proof import Proof, failures
from foldwise_grader.scoring.runs import Results, Runs
from foldwise_grader.scoring.settings import Settings
from foldwise_grader.scoring.steps import Step, packages_in, read_steps, statements_in
from foldwise_grader.scoring.traces import leaves_traces
from foldwise_grader.stages import Graded, MasterNotebook, Origin, Repaired

LISTING = {"glob", "iglob", "rglob", "listdir", "scandir", "iterdir", "walk"}
FORM = re.compile(r"""(?:(?:\w+ *= *(?:"[^"\n]*"|'[^'\n]*') *)?(?:#.*)?\n)*+""")  # as NAME = "Ada"


class Runner:
    """Runs and marks submissions of one notebook. `grade` may be called from `jobs` threads at once.

    `private` are folders to hide even if they lie inside Python's or the system's; the class folder that
    the command runs in is one already. `launcher` is one that was started ahead, with these settings.
    """

    def __init__(
        self,
        master: MasterNotebook,
        limits: Limits = Limits(),  # noqa: B008
        confined: bool = True,
        jobs: int | None = None,
        *,
        private: Iterable[Path] = (),
        settings: Settings = Settings(),  # noqa: B008
        launcher: Launcher | None = None,
    ) -> None:
        self._started = launcher
        self.master, self.limits, self.settings = master, limits, settings
        self.jobs = jobs or os.cpu_count() or 1
        self._slots, self._proof, self._judge = threading.Semaphore(self.jobs), Proof(), Judge()
        self._proving = False
        steps = self._steps(Repaired(master.notebook))
        self._messages = Messages(steps, master.keys, settings.config)
        self._opening = _opening(steps) if launch.CAN_FORK else []
        self._imported = {module for part in statements_in(steps) for module in part.modules}
        self._packages = packages_in(statements_in(steps))
        above = [folder for path in master.support_files.values() for folder in path.resolve().parents]
        self._setup = Setup(
            limits,
            confinement_method() if confined else None,
            private=[*private, *(folder for folder in (Path.cwd(), *above) if (folder / CONFIG).is_file())],
            support_files=master.support_files,
            exercises=list(master.keys),
            opening=[self._messages.of(step, Manner(shown=True)) for step in self._opening],
        )

    def __enter__(self) -> Self:
        self._launcher = self._started or Launcher(self.settings.surroundings)
        try:
            self._launcher.open(self._setup)  # it warms up while the caller prepares
        except BaseException:
            self._launcher.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._launcher.close()

    def grade(self, work: Repaired, beside: Files | None = None, written: Path | None = None) -> Graded:
        """`beside` are more files for the notebook's folder. Those that it writes are copied to `written`."""
        steps, beside = self._steps(work), beside or {}
        own = {
            name: path
            for name, path in work.own_files.items()
            if not (path.is_symlink() or self._shadows(name, steps))
        }
        files: dict[str, Path | bytes] = {}
        for layer in (beside, self.master.support_files, own):  # of two files with one name, the first wins
            files |= {name: content for name, content in layer.items() if name not in files}
        preload, named = self._preload(steps, files), "\n".join(step.source for step in self._opening)
        # The opening ran without these files, so it runs again if it names one.
        reads_others = any(re.search(rf"\b{re.escape(Path(name).stem)}\b", named) for name in {*own, *beside})

        @contextmanager
        def start(steps: list[Step], manner: Manner) -> Iterator[tuple[Process, Results]]:
            reusable = not (launch.CAN_FORK or leaves_traces(steps))
            keep_in = written if manner.shown else None
            done = [] if reads_others else self._already_run(steps)
            present = {name: file for name, file in files.items() if name not in manner.withheld}
            # An earlier notebook may have added to such a file. As handed in, it is that notebook's result.
            present |= {name: own[name] for name in manner.withheld & own.keys() & beside.keys()}
            with self._launcher.worker(present, preload, keep_in, reusable) as process:
                process.pictures = Pictures(self._proof.pictures, learning=self._proving)
                if manner.strict and self._opening and not done:
                    process.run(self._messages.of(_forgetting(self._opening), manner), self.limits.seconds)
                yield process, {s: Result(outputs=o) for s, o in zip(done, process.opening, strict=False)}

        with self._slots:
            return mark_notebook(
                work, steps, Runs(start, self._messages, self._judge, self.limits), self._proof.failed
            )

    def prove(self, solution: Repaired, beside: Files | None = None, written: Path | None = None) -> Proof:
        """Grade the instructor's own solution, and go by what that shows from now on."""
        own = statements_in(self._steps(solution), trusted=False)
        changed = {name for part in own for name in part.touches} - self._messages.helpers.imports.keys()
        meant = {name for name in changed if name.isupper()}  # as by `MARKS.sort()`, which no run can show
        self.accept(Proof(meant=sorted(meant)))
        self._proving = True
        graded = self.grade(solution, beside, written)
        if graded.replaced:
            self.accept(Proof(meant=sorted(meant | graded.replaced)))
            graded = self.grade(solution, beside, written)
        self._proving = False
        self.accept(replace(self._proof, failed=failures(graded)))
        return self._proof

    def accept(self, proof: Proof) -> None:
        self._proof = proof
        self._messages.helpers.meant.update(proof.meant)

    def _already_run(self, steps: list[Step]) -> list[Step]:
        """The opening, if the notebook starts with it. Otherwise all of its cells run, after the opening."""
        first = _opening(steps)[: len(self._opening)]
        return first if [step.source for step in first] == [step.source for step in self._opening] else []

    def _steps(self, work: Repaired) -> list[Step]:
        return read_steps(work.notebook, self.master.keys, self.settings.skip_tag)

    def _shadows(self, own_file: str, steps: list[Step]) -> bool:
        """Whether a student's file would take the place of a library's module or settings."""
        name, suffix = module_name(own_file), Path(own_file).suffix
        if suffix not in all_suffixes() or suffix == ".pyc":
            return suffix == ".pyc" or own_file == "matplotlibrc"
        if name in packages_in(statements_in(steps)) - self._packages - FORK_SAFE:
            return False  # only the student's own code imports it, and at home it got this file
        return name in map(module_name, self.master.support_files) or any(
            PathFinder.find_spec(name, [str(folder)]) for folder in package_folders()
        )

    def _preload(self, steps: list[Step], files: Files) -> list[str]:
        parts, packages = statements_in(steps), FORK_SAFE - set(map(module_name, files))
        modules = {module for part in parts for module in part.modules} & (POPULAR | self._imported)
        wanted = sorted(module for module in modules if module.partition(".")[0] in packages)
        return [*wanted, "figure"] if any(part.called & DRAWING for part in parts) else wanted


def _opening(steps: list[Step]) -> list[Step]:
    """The first cells, as far as they are the same for everyone. One that only takes a name can wait."""
    origins = (Origin.MASTER,) if is_lesson(steps) else (Origin.MASTER, Origin.GIVEN)
    opening, filled_in = [], set[str]()
    for step in steps:
        code = step.code
        if step.origin in (Origin.GIVEN, Origin.STUDENT) and FORM.fullmatch(step.source + "\n"):
            filled_in |= code.binds
            continue
        looks_around = any(part.called & LISTING or part.opaque for part in code.statements)
        differs = step.origin not in origins or filled_in & (code.needs | code.binds)
        if step.kind != "cell" or differs or looks_around:
            break
        opening.append(step)
    return opening


def _forgetting(steps: list[Step]) -> Step:
    names = sorted({name for step in steps for name in step.code.binds})
    return Step(-1, "cell", Origin.MASTER, f"[globals().pop(name, None) for name in {names}];")
