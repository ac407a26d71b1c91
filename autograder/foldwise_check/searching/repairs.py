"""Searching for the one or two small edits that make a wrong answer right."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from foldwise_check.editing.edit import FAITHFUL, GENERAL, Edit, Slip
from foldwise_check.matching import agree_once, agreeing, as_floats, only_mistake, same, try_reading
from foldwise_check.probe import Observation
from foldwise_check.readers import Reading
from foldwise_check.searching.proof import drops_a_variable
from foldwise_check.searching.trials import Trials

COMMON = 3  # the rarity up to which edits are also tried in pairs
LEADS = 4  # how many edits that come closer to the right result are followed up
CLEAR_GAIN = 0.35  # in closeness, as when one of two results becomes right
MOST_BLIND = 14  # how many others are paired with each other; more cost much and seldom help
EFFORT_FOR_RIVALS = 8_000  # steps spent on other ways to mend an answer, once one is found
MOST_RIVALS = 3


@dataclass(frozen=True)
class Outcome:
    reading: Reading | None  # of the case on which the answer first fails
    passed: int  # how many cases, before one fails
    closeness: float
    right: bool = False


class Search:
    def __init__(self, trials: Trials, failing: int) -> None:
        self.trials, self.key, self.failing = trials, trials.key, failing
        # Most edits fail where the answer does, so that case comes first.
        self.order = sorted(range(self.key.visible), key=lambda number: number != failing)
        self.tried = {trials.program.text}
        self.failures: dict[bytes, Outcome] = {}
        self.original = self._outcome(trials.program.text)
        self.running: list[tuple[Edit, Outcome]] = []  # single edits that gave a result

    def run(self, edits: list[Edit]) -> tuple[tuple[Edit, ...], str | None]:
        """The edits that make every case pass; or one edit, and the declared mistake that it leaves."""
        common = [edit for edit in edits if edit.rarity <= COMMON]
        commonest = [edit for edit in common if edit.rarity < COMMON]
        first = chain(
            zip(commonest),
            self._following_leads(commonest, CLEAR_GAIN),
            zip(common),
            self._following_leads(common, 0),
            zip(edits[len(common) :]),
        )
        if repair := self._first_right(first):
            return repair, None
        return self._named_after_one() or (self._first_right(self._blind_pairs()), None)

    def quickly(self, edits: list[Edit]) -> tuple[Edit, ...]:
        """One of the commonest edits that makes every case pass."""
        return self._first_right((edit,) for edit in edits if edit.rarity < COMMON)

    def rivals(self, repair: tuple[Edit, ...], edits: list[Edit]) -> list[Edit]:
        """The single edits, each at a place of its own, that have as good a claim as this repair or a better."""
        # The same edit seldom helps at several places by accident.
        if any(edit.slip not in GENERAL or edit.nodes[1:] for edit in repair):
            return []
        found = [] if repair[1:] else list(repair)
        slips, lines = {edit.slip for edit in repair}, {line for edit in repair for line in _lines(edit)}
        rarest = sum(edit.rarity for edit in repair) + 1
        likely = sorted(
            (edit for edit in edits if edit.rarity <= rarest and not edit.nodes[1:]),
            key=lambda edit: (edit.slip not in slips, lines.isdisjoint(_lines(edit)), edit.rarity),
        )
        self.trials.effort = min(self.trials.effort + EFFORT_FOR_RIVALS / 2, EFFORT_FOR_RIVALS)
        elsewhere = zip(edit for edit in likely if not any(self._overlap(edit, other) for other in found))
        while len(found) < MOST_RIVALS and (rival := self._first_right(elsewhere)):
            found += rival
        return found

    def _overlap(self, edit: Edit, other: Edit) -> bool:
        ours, theirs = ([self.trials.program.span(node) for node in each.nodes] for each in (edit, other))
        return any(start < stop and begin < end for start, end in ours for begin, stop in theirs)

    def _rewrites(self, pair: tuple[Edit, ...], text: str) -> bool:
        """Two edits are enough to write another formula, in place of mending this one."""
        swaps_a_term = {edit.slip for edit in pair} == {Slip.OPERATOR, Slip.VARIABLE} and self._overlap(*pair)
        return swaps_a_term or drops_a_variable(self.trials.program, text)

    def _first_right(self, candidates: Iterator[tuple[Edit, ...]]) -> tuple[Edit, ...]:
        for edits in candidates:
            if not self.trials.has_time():
                break
            text = self.trials.program.edited(splice for edit in edits for splice in edit.splices)
            if text is None or text in self.tried:
                continue
            self.tried.add(text)
            outcome = self._outcome(text)
            if outcome.right and not (edits[1:] and self._rewrites(edits, text)):
                return edits
            if outcome.reading and len(edits) == 1:
                self.running.append((edits[0], outcome))
        return ()

    def _following_leads(self, edits: list[Edit], gain: float) -> Iterator[tuple[Edit, ...]]:
        closer = [pair for pair in self._distinct(2) if pair[1].closeness > self.original.closeness + gain]
        leads = sorted(closer, key=lambda pair: -pair[1].closeness)[:LEADS]
        for lead, _ in leads:
            yield from ((lead, edit) for edit in edits if edit is not lead)

    def _blind_pairs(self) -> Iterator[tuple[Edit, ...]]:
        edits = [edit for edit, _ in self._distinct(1) if edit.rarity <= COMMON][:MOST_BLIND]
        yield from sorted(combinations(edits, 2), key=lambda pair: pair[0].rarity + pair[1].rarity)

    def _distinct(self, most: int) -> list[tuple[Edit, Outcome]]:
        """Of the edits with the same effect on the failing case, the likeliest. Those with none are left out."""
        alike: dict[object, list[tuple[Edit, Outcome]]] = {}
        for edit, outcome in self.running:
            alike.setdefault(_fingerprint(outcome), []).append((edit, outcome))
        alike.pop(_fingerprint(self.original), None)
        return [pair for pairs in alike.values() for pair in pairs[:most]]

    def _named_after_one(self) -> tuple[tuple[Edit, ...], str] | None:
        for edit, outcome in self.running:
            if edit.slip in FAITHFUL and _fingerprint(outcome) != _fingerprint(self.original):
                text = self.trials.program.edited(edit.splices) or ""
                readings = list(filter(None, self.trials.readings(text, range(self.key.visible))))
                if (mistake := only_mistake(self.key, readings)) and not mistake.by:
                    return (edit,), mistake.id
        return None

    def _outcome(self, text: str) -> Outcome:
        """Many edits fail alike on the first case, and that is read and compared only once."""
        observations = self.trials.observations(text, self.order)
        first = next(observations)
        result = pickle.dumps(first.get("calls"))
        if result in self.failures:
            return self.failures[result]
        outcome = self._compared(chain([first], observations))
        if not outcome.passed:
            self.failures[result] = outcome
        return outcome

    def _compared(self, observations: Iterator[Observation]) -> Outcome:
        runs, first = self.key.right_readings, None
        for passed, (number, observation) in enumerate(zip(self.order, observations, strict=True)):
            reading = try_reading(self.key, number, observation)
            first = first or reading
            following = [run for run in runs if reading and agree_once(self.key, reading, run[number])]
            if not following:
                shares = [self._share_right(reading, run[number]) for run in runs if reading]
                return Outcome(first, passed, passed + max(shares, default=0))
            runs = following
        return Outcome(first, len(self.order), len(self.order), right=True)

    def _share_right(self, reading: Reading, expected: Reading) -> float:
        """From just above 0 to 1. The right shape counts for something, and so does the right pattern."""
        total, tolerance = 0.0, self.key.tolerance
        for fact, wanted in expected.facts.items():
            received = reading.facts.get(fact)
            close = agreeing(received, wanted, tolerance)
            if close is None or close.size < 2:
                total += 1 if same(received, wanted, tolerance) else 0.05 if close is None else 0.2
            else:
                a, b = np.asarray(received, dtype=float), np.asarray(wanted, dtype=float)
                is_parallel = min(np.ptp(a - b), np.ptp(a / b) if a.any() else 1) < tolerance
                total += 0.2 + 0.8 * max(close.mean(), 0.7 * is_parallel)
        return total / len(expected.facts)


def _lines(edit: Edit) -> set[int]:
    return {getattr(node, "lineno", 0) for node in edit.nodes}


def _fingerprint(outcome: Outcome) -> tuple[object, ...]:
    facts = outcome.reading.facts.values() if outcome.reading else []
    arrays = ((fact, as_floats(fact)) for fact in facts)
    return outcome.closeness, *(
        repr(fact) if a is None else (a.round(9).tobytes(), a.shape) for fact, a in arrays
    )
