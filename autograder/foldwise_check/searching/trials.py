"""Running an edited copy of a function on a key's cases."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np

from foldwise_check.editing.program import OutOfTime, Program, time_limit
from foldwise_check.editing.watching import Watch
from foldwise_check.keys import Key
from foldwise_check.matching import agree_once, try_reading
from foldwise_check.probe import Observation, observe
from foldwise_check.readers import Reading

LEAST_SECONDS = 0.02  # Windows counts processor time in steps of 0.016
# What else a trial costs, in steps that take as long.
STEPS_TO_DEFINE = 50
STEPS_OF_ENDLESS = 4000
SLOWEST = 5  # an edited copy may take this many times as long as the original


class Trials:
    """Use it inside `probe.quiet`.

    `effort` is counted in steps of Python, so that a slow machine finds what a quick one does.
    The limit in `seconds` of processor time is for code whose steps are unusually slow.
    """

    def __init__(
        self, key: Key, program: Program, effort: float = math.inf, seconds: float = math.inf
    ) -> None:
        self.key, self.program, self.effort = key, program, effort
        self.deadline = time.thread_time() + seconds
        self.patience = seconds  # for one case
        # NumPy's solvers print, and may hang where nothing can stop them, when given NaN or infinity.
        self.on_bad_number: Literal["raise", "ignore"] = "raise"

    def has_time(self) -> bool:
        return self.effort > 0 and time.thread_time() < self.deadline

    def watched(self) -> tuple[Watch, list[Reading]]:
        """Run the unedited text, as far as the first case that it cannot answer. This also times it."""
        watch, readings, slowest = Watch(), [], 0.0
        function = self.define(self.program.text)
        usual_zip = self.program.namespace.get("zip", zip)
        self.program.namespace["zip"] = watch.zip if usual_zip is zip else usual_zip
        for number, case in enumerate(self.key.cases):
            watch.begin(number)
            start = time.thread_time()
            reading = try_reading(self.key, number, self.observe(function, case, watch))
            slowest = max(slowest, time.thread_time() - start)
            if reading is None:
                break
            readings.append(reading)
        self.program.namespace["zip"] = usual_zip
        self.patience = min(self.patience / 2, max(LEAST_SECONDS, SLOWEST * slowest))
        return watch, readings

    def observations(self, text: str, numbers: Iterable[int]) -> Iterator[Observation]:
        """One for each of these cases, each made only when it is asked for."""
        function = self.define(text)
        return (self.observe(function, self.key.cases[number]) for number in numbers)

    def readings(self, text: str, numbers: Sequence[int]) -> Iterator[Reading | None]:
        return map(partial(try_reading, self.key), numbers, self.observations(text, numbers))

    def follow(
        self, text: str, runs: Sequence[list[Reading]], numbers: Sequence[int] | None = None
    ) -> tuple[list[int], int | None]:
        """Which of the runs a text matches on all these cases; or, if none, the case that ends the last."""
        numbers = range(len(self.key.cases)) if numbers is None else numbers
        following = list(range(len(runs)))
        for number, reading in zip(numbers, self.readings(text, numbers), strict=True):
            following = [
                run for run in following if reading and agree_once(self.key, reading, runs[run][number])
            ]
            if not following:
                return [], number
        return following, None

    def define(self, text: str) -> Callable[..., Any] | None:
        self.effort -= STEPS_TO_DEFINE + len(text) // 8
        try:
            return self.program.function(text)
        except Exception:  # not every edit is valid Python
            return None

    def observe(
        self, function: Callable[..., Any] | None, case: dict[str, Any], watch: Watch | None = None
    ) -> Observation:
        action = "ignore" if watch else self.on_bad_number
        try:
            with np.errstate(all=action, under="ignore"), time_limit(self.patience, watch) as steps:
                observation = observe(function, case) if function else {}
        except OutOfTime:
            self.effort -= STEPS_OF_ENDLESS
            return {}
        self.effort -= steps[0]
        return observation
