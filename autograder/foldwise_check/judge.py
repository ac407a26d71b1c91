"""The half of a check that runs no student code: from observations to a verdict."""

from dataclasses import replace
from typing import Any

import numpy as np

from foldwise_check import verdict
from foldwise_check.audits import judge_audit
from foldwise_check.clues import Clues
from foldwise_check.editing.edit import FAITHFUL
from foldwise_check.explaining import explain_crash, explain_form, explain_result, with_place
from foldwise_check.keys import Key
from foldwise_check.matching import (
    BITS_TO_LOCATE,
    BITS_TO_NAME,
    MALFORMED,
    differing_facts,
    evidence,
    nearest_right_run,
    only_mistake,
)
from foldwise_check.quoting import quote_fact, quote_inputs, quote_plain
from foldwise_check.readers import Reading, Unreadable
from foldwise_check.text import Text
from foldwise_check.variables import judge_variable
from foldwise_check.verdict import NOT_YET, Status, Verdict

AS_DESCRIBED = Text("the values that it describes", "課題文に書かれた形式の値")


def judge(key: Key, observations: Any, clues: Any = None) -> Verdict:
    """Judge what `probe` reported for `key.cases`. The observations may be any JSON data at all.

    So may the clues, from `find_clues`, which only help to explain. The words depend on the visible
    cases alone, so a notebook and the grader say the same.
    """
    if not key.cases:
        return verdict.WITHHELD
    if key.truths:
        return judge_audit(key, observations)
    if key.variable:
        return judge_variable(key, observations)
    found = Clues.from_json(clues)
    readings = []
    for number in range(len(key.cases)):
        outcome = _read(key, observations, number, found)
        if isinstance(outcome, Reading):
            readings.append(outcome)
        elif number < key.visible and outcome.status in (Status.CRASHED, Status.WRONG):
            return _named_so_far(key, readings, observations) or outcome
        elif number < key.visible or outcome.status is Status.DELEGATED:
            return outcome
        else:
            break

    if nearest_right_run(key, readings[: key.visible])[0] < key.visible:
        with np.errstate(all="ignore"):  # a wrong result may hold anything
            return _wrong(key, readings[: key.visible], observations, found)
    if changed := _changed(key, observations, range(key.visible)):
        return verdict.changed_argument(changed[0])
    if nearest_right_run(key, readings)[0] < len(key.cases) or _changed(
        key, observations, range(len(readings))
    ):
        return verdict.ONLY_VISIBLE
    return verdict.RIGHT


def _read(key: Key, observations: Any, number: int, clues: Clues) -> Reading | Verdict:
    case, value = key.decoded_cases[number], None
    try:
        match observations[number]:
            case {"undefined": True}:
                return verdict.undefined(key.id)
            case {"delegated": True}:
                return verdict.DELEGATED
            case {"error": "NotImplementedError"}:
                return verdict.UNANSWERED
            case {"error": str(error), "message": str(message), "line": str(line)}:
                return explain_crash(key, case, error, message, line, clues)
        value = observations[number]["calls"][0]["value"]
        if value is None:
            return explain_form(key, verdict.no_result(quote_inputs(case)), clues)
        return key.read(number, observations[number])
    except Unreadable as problem:
        wanted = problem.wanted
    except MALFORMED:
        wanted = AS_DESCRIBED
    return explain_form(key, verdict.wrong_kind(wanted, quote_inputs(case), quote_plain(value)), clues)


def _wrong(key: Key, readings: list[Reading], observations: Any, clues: Clues) -> Verdict:
    mistake = only_mistake(key, readings)
    meant_right = clues.repairs and not clues.then and all(clue.kind in FAITHFUL for clue in clues.repairs)
    if mistake is None or meant_right or evidence(key) < BITS_TO_NAME:
        return explain_result(key, readings, observations, clues)
    number, expected = nearest_right_run(key, readings)
    case, reading = key.decoded_cases[number], readings[number]
    fact = differing_facts(key, reading, expected[number])[0]
    values = {
        "received": quote_fact(reading.facts.get(fact)),
        "expected": quote_fact(expected[number].facts[fact]),
    }
    details = case.arguments | case.notes | values | reading.details
    headline = NOT_YET.fill(seen=mistake.seen.fill(**details))
    named = Verdict(Status.MISTAKE, headline, mistake.advice.fill(**details), mistake=mistake.id)
    return with_place(key, named, clues)


def _named_so_far(key: Key, readings: list[Reading], observations: Any) -> Verdict | None:
    """A mistake that the earlier cases show beyond doubt says more than a failure on a later one."""
    earlier = replace(key, visible=len(readings))
    if evidence(earlier) < BITS_TO_LOCATE or nearest_right_run(earlier, readings)[0] == len(readings):
        return None
    mistake = only_mistake(earlier, readings)
    return _wrong(earlier, readings, observations, Clues()) if mistake and not mistake.by else None


def _changed(key: Key, observations: Any, numbers: range) -> list[str]:
    """The arguments that the answer changes and that every right answer leaves alone.

    A key that was frozen before changes were recorded forbids none, since its tasks did not.
    """
    names = list(key.decoded_cases[0].arguments)
    allowed = {name for run in key.right for seen in run for name in seen.get("changed", names)}
    reported = [observations[number].get("changed") for number in numbers]
    changed = [name for some in reported if isinstance(some, list) for name in some]
    return [name for name in names if name in changed and name not in allowed]
