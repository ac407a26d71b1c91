"""Looking for clues to a wrong answer. This runs student code, so under `grade` it runs in the sandbox."""

import gc
from dataclasses import replace
from typing import Any

import numpy as np

from foldwise_check.clues import Clue, Clues
from foldwise_check.editing import loops, rewrites
from foldwise_check.editing.edit import FAITHFUL, Edit
from foldwise_check.editing.edits import RULES, small_edits
from foldwise_check.editing.program import Program
from foldwise_check.editing.watching import Watch
from foldwise_check.judge import judge
from foldwise_check.keys import Key
from foldwise_check.matching import (
    BITS_TO_LOCATE,
    as_floats,
    evidence,
    has_fractions,
    nearest_right_run,
    only_mistake,
)
from foldwise_check.probe import probe, quiet
from foldwise_check.readers import Reading
from foldwise_check.searching.arrangements import helpful_arrangement
from foldwise_check.searching.departures import departures
from foldwise_check.searching.habits import habits
from foldwise_check.searching.proof import proven_slip, without_labels
from foldwise_check.searching.repairs import Search
from foldwise_check.searching.trials import Trials
from foldwise_check.searching.values import last_values
from foldwise_check.verdict import ONLY_VISIBLE, Status, Verdict

# In steps of Python, of which 200,000 take about a second. The more is known already, the less is spent.
FULL_EFFORT = 115_000
EFFORT_IF_DESCRIBED = 55_000
EFFORT_IF_NAMED = 20_000
MOST_SECONDS = 1.5  # of processor time


def search_effort(key: Key, verdict: Verdict) -> int:
    """How hard to look for clues that could improve a verdict reached without them. 0 if none could."""
    if not key.cases or key.variable or verdict == ONLY_VISIBLE:
        return 0
    if verdict.status in (Status.WRONG, Status.CRASHED):
        return EFFORT_IF_DESCRIBED if verdict.cause.en else FULL_EFFORT
    # A mistake that is recognised by properties or counts is a symptom, whose cause may yet be found.
    # One that gives a real number exactly is explained already.
    by = {fact.en for mistake in key.mistakes if mistake.id == verdict.mistake for fact in mistake.by}
    if not by:
        return 0
    facts = (value for case in key.right_readings[0] for fact, value in case.facts.items() if fact.en in by)
    return 0 if any(map(has_fractions, facts)) else EFFORT_IF_NAMED


def diagnose(key: Key, function: Any) -> Verdict:
    """A whole check in one process, as a notebook makes it."""
    observations = probe(function, key.cases)
    verdict = judge(key, observations)
    effort = search_effort(key, verdict)
    return judge(key, observations, find_clues(function, key, effort)) if effort else verdict


def find_clues(
    function: Any, key: Key, effort: int = FULL_EFFORT, seconds: float = MOST_SECONDS
) -> dict[str, Any]:
    """Run edited copies of a function on the key's visible cases, and report what `judge` can use."""
    collecting = gc.isenabled()
    gc.disable()  # its pauses would be taken for an endless loop
    try:
        with quiet():
            return _clues(
                Trials(
                    key if key.visible == len(key.cases) else key.shown, Program(function), effort, seconds
                )
            ).to_json()
    except Exception:  # a student's objects can fail in any way, and a verdict must not
        return Clues().to_json()
    finally:
        if collecting:
            gc.enable()


def _clues(trials: Trials) -> Clues:
    key, program = trials.key, trials.program
    if not program.is_safe:
        return Clues()
    effort = trials.effort
    watch, readings = trials.watched()
    trials.effort = effort  # long cases must not use it up before the search begins
    failing, _ = nearest_right_run(key, readings)
    if failing == key.visible:  # the fault lies in something that the copy lacks, such as a decorator
        return Clues()
    clues, is_named = Clues(), only_mistake(key, readings) is not None
    if not is_named:  # a named mistake has a use only for its place
        given = key.decoded_cases[failing].arguments.values()
        has_crashed = len(readings) < key.visible
        clues = Clues(
            signs=list(habits(program, watch, failing, given, _numbers(readings[failing : failing + 1]))),
            shapes=watch.shapes_at_error,
            steps=[] if has_crashed else [program.place(node) for node in departures(key, program, readings)],
            values=last_values(
                program, _first_call(trials, watch, len(readings) if has_crashed else failing)
            ),
        )
    return _searched(trials, watch, failing, clues, is_named) if evidence(key) >= BITS_TO_LOCATE else clues


def _first_call(trials: Trials, watch: Watch, number: int) -> dict[str, Any]:
    """The variables after the call that a verdict quotes. A case may make further calls."""
    case = trials.key.cases[number]
    if len(case["calls"]) > 1:
        watch = Watch(case=number)
        trials.observe(trials.define(trials.program.text), case | {"calls": case["calls"][:1]}, watch)
    return watch.values[number]


def _searched(trials: Trials, watch: Watch, failing: int, clues: Clues, is_named: bool) -> Clues:
    program = trials.program
    arrangement = None if is_named else helpful_arrangement(trials, failing)
    search = Search(trials, failing)
    candidates = [
        *without_labels(program, watch, failing),
        *small_edits(program, watch, [*rewrites.RULES, *loops.RULES, *RULES]),
    ]
    # Of equally common edits, those that keep the formula come first, then those where values go astray.
    astray = {place.number for place in clues.steps}
    candidates.sort(
        key=lambda edit: (
            edit.rarity,
            edit.slip not in FAITHFUL,
            program.place(edit.nodes[0]).number not in astray,
        )
    )
    # What is already explained deserves only a short search.
    edits, then = (search.quickly(candidates), None) if is_named or arrangement else search.run(candidates)
    rivals = search.rivals(edits, candidates) if edits and not then else []
    edits = tuple(rivals[:1]) or edits

    def as_clue(edit: Edit, made_with: tuple[Edit, ...] = ()) -> Clue:
        slip = proven_slip(
            trials, watch.values[failing], edit, [other for other in made_with if other is not edit]
        )
        return Clue(slip, [program.place(node) for node in edit.nodes])

    return replace(
        clues,
        repairs=[as_clue(edit, edits) for edit in edits],
        rivals=[as_clue(edit) for edit in rivals[1:]],
        then=then,
        signs=[arrangement, *clues.signs] if arrangement else clues.signs,
    )


def _numbers(readings: list[Reading]) -> list[np.ndarray]:
    arrays = [as_floats(fact) for reading in readings for fact in reading.facts.values()]
    return [array for array in arrays if array is not None]
