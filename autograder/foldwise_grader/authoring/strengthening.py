"""Adding cases until the visible ones, and the hidden ones on their own, reject every mutant that differs."""

import hashlib
import json
import math
import time
from dataclasses import replace
from pathlib import Path

from foldwise_check.keys import Key
from foldwise_check.probe import quiet
from foldwise_check.text import NOTHING
from foldwise_grader.authoring.added_cases import AddedCases, Place, write_added
from foldwise_grader.authoring.blocks import Master, Task
from foldwise_grader.authoring.diagnosis import explained
from foldwise_grader.authoring.freezing import (
    HIDDEN,
    VISIBLE,
    Cases,
    public_key,
    spare_cases,
)
from foldwise_grader.authoring.mutation import is_discrete, mutants
from foldwise_grader.authoring.right_answers import (
    declared_programs,
    is_accepted,
    other_answers,
    others_path,
    right_programs,
)
from foldwise_grader.authoring.slips import RIGHT_ANSWERS
from foldwise_grader.authoring.spare_cases import SpareCases, whole_runs
from foldwise_grader.authoring.weak_spots import WeakSpots
from foldwise_grader.exercises.declaration import Exercise

SECONDS = 4  # of processor time for a whole lesson, while an instructor waits
# A mutant is taken for the same function if it agrees on so many spare cases. A choice agrees more easily.
SPARE_CASES = 12
SPARE_CHOICES = 48
# Those cases may be just two draws, and a slip may show on only one case of a draw, at only some of its sizes.
LIKELY_DRAWS = 8  # the fewest for a likely mutant
MOST_DRAWS = 60  # in search of a hidden case against a mutant that is known to differ

NOT_ACCEPTED = (
    "the check rejects {names} in {file}. Declare a variant for each that is right, and delete the others."
)
ONLY_VISIBLE = (
    "{change} is rejected by a visible case, but by no hidden one. Draw cases of that kind from `rng` too."
)


def strengthen(master: Master, public: list[Key], *, whole: bool = False) -> list[Task]:
    """Bring `master.added` and its file up to date, given the keys that they make now.

    Returns the tasks that were mutated. Only with `whole` is there no limit of time.
    """
    stale = []
    for task, key in zip(master.tasks, public, strict=True):
        added = master.added_to(task)
        if not key.variable and (not is_current(task, key, added) or (whole and added.untried)):
            stale.append(task)
    deadline = time.thread_time() + (math.inf if whole else SECONDS)
    for done, task in enumerate(stale):
        share = (deadline - time.thread_time()) / (len(stale) - done)
        with explained(task.exercise, task.path):
            master.added[task.exercise.id] = added_cases(task.exercise, task.path, share)
        write_added(master.path, master.added)
    return stale


def is_current(task: Task, public: Key, added: AddedCases) -> bool:
    with explained(task.exercise, task.path):
        return added.fingerprint == _fingerprint(task.exercise, task.path, public.cases, added.hidden)


def _fingerprint(exercise: Exercise, path: Path, visible: Cases, hidden: list[Place]) -> str:
    """Of all that decides which mutants pass. Words and points do not, nor a machine's last digits."""
    cases = visible + spare_cases(exercise, HIDDEN, hidden)
    others = others_path(path)
    content = [
        json.loads(json.dumps(cases), parse_float=lambda text: f"{float(text):.8g}"),
        [program.text for program in declared_programs(exercise)],
        others.read_text(encoding="utf-8") if others.is_file() else "",
        [exercise.reader.__name__, exercise.tolerance, *(mistake.id for mistake in exercise.mistakes)],
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def added_cases(exercise: Exercise, path: Path, seconds: float = math.inf) -> AddedCases:
    """Mutate each right answer to the exercise that this file declares, for at most so much processor time."""
    deadline = time.thread_time() + seconds
    key = public_key(exercise, NOTHING)
    warnings: list[str | None] = []
    if names := ", ".join(
        f"`{other.__name__}`" for other in other_answers(path) if not is_accepted(other, key)
    ):
        warnings.append(NOT_ACCEPTED.format(names=names, file=f"{RIGHT_ANSWERS}/{path.name}"))

    visible, hidden = (
        SpareCases(exercise, key, VISIBLE),
        SpareCases(replace(exercise, mistakes=[]), key, HIDDEN),
    )
    enough = SPARE_CHOICES if is_discrete(key) else SPARE_CASES
    draws = math.ceil(enough / len(visible.draw(0) or key.cases))
    runs, rights = whole_runs(key), list(range(len(key.right)))
    with quiet():
        weak_spots = WeakSpots(exercise, key)
        waiting = mutants(right_programs(exercise, path, key), key)[::-1]
        count = len(waiting)
        while waiting and time.thread_time() < deadline:
            mutant = waiting.pop()
            following = mutant.follows(key, runs)
            to_show = visible.rejection(
                mutant, following, max(draws, LIKELY_DRAWS) if mutant.likely else draws
            )
            if to_show is None and following[0] in rights:
                warnings.append(weak_spots.warning(mutant))
            elif to_hide := hidden.rejection(mutant, rights, MOST_DRAWS):
                hidden.take(to_hide)
                if to_show:
                    visible.take(to_show)
            elif not following:
                warnings.append(ONLY_VISIBLE.format(change=mutant))
            # Otherwise one spare case in hundreds shows a difference. That is more likely a tie, on which a
            # right answer could fail, than a slip, so the case is not taken.
        for spare in (visible, hidden):
            spare.drop_needless(deadline)
    told = list(dict.fromkeys(filter(None, warnings)))
    to_visible, to_hidden = sorted(visible.taken), sorted(hidden.taken)
    fingerprint = _fingerprint(
        exercise, path, key.cases + spare_cases(exercise, VISIBLE, to_visible), to_hidden
    )
    return AddedCases(fingerprint, to_visible, to_hidden, count, len(waiting), told)
