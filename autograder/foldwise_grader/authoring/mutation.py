"""Mutants: small edits of a right answer, which an exercise's cases must reject unless they change nothing."""

import ast
import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from foldwise_check.editing.edit import Edit, Scope, Slip
from foldwise_check.editing.edits import small_edits
from foldwise_check.editing.names import is_size
from foldwise_check.editing.program import Program
from foldwise_check.editing.statements import after_line
from foldwise_check.keys import Key
from foldwise_check.matching import BITS_TO_NAME, agree_once, bits, try_reading
from foldwise_check.probe import Observation
from foldwise_check.readers import Reading
from foldwise_check.searching.trials import Trials
from foldwise_grader.exercises.declaration import Answer

FIXED_SIZE = 0  # the rarity of those edits, which puts them before all others
LIKELIEST = 100  # so many of an answer's mutants are `likely`
MOST_FIGURES = 25  # the likeliest edits of an answer that draws, which is slow
PATIENCE = 0.25  # the least processor time for one case, in seconds: far above what is usual

Runs = list[list[Reading]]


@dataclass
class Mutant:
    """Use it inside `probe.quiet`."""

    trials: Trials
    text: str
    edit: Edit
    likely: bool

    @cached_property
    def function(self) -> Answer | None:
        return self.trials.define(self.text)

    def follows(self, key: Key, runs: Runs, among: Sequence[int] | None = None) -> list[int]:
        """The numbers of the runs, of all or of those given, that it matches on every case of the key."""
        following = list(range(len(runs)) if among is None else among)
        for number, case in enumerate(key.cases):
            if not following:
                break
            reading = try_reading(key, number, self._observe(case))
            following = [run for run in following if reading and agree_once(key, reading, runs[run][number])]
        return following

    def passes(self, key: Key) -> bool:
        return bool(self.follows(key, key.right_readings))

    def _observe(self, case: dict[str, Any]) -> Observation:
        function = self.function
        gc.disable()  # a full collection can take so long that it passes for an endless loop
        try:
            return self.trials.observe(function, case)
        finally:
            gc.enable()

    def __str__(self) -> str:
        program = self.trials.program
        before = program.text.splitlines()
        after = [line.strip() for line in self.text.splitlines() if line not in before]
        written = program.place(self.edit.nodes[0]).line.strip()
        return f"`{written}` changed to `{'; '.join(after).replace('_np.', 'np.')}`"


def mutants(programs: Sequence[Program], key: Key) -> list[Mutant]:
    """Every small edit of these programs, each size fixed, and each search cut short. The likeliest come first."""
    distinct = {program.text: program for program in programs}  # one function may make several variants
    made = [mutant for program in distinct.values() for mutant in _mutants(program, key)]
    return sorted(made, key=lambda mutant: mutant.edit.rarity)


def _mutants(program: Program, key: Key) -> list[Mutant]:
    trials = Trials(key, program)
    watch, _ = trials.watched()
    trials.patience = max(PATIENCE, trials.patience)
    if not trials.follow(program.text, key.right_readings)[0]:
        trials.on_bad_number = "ignore"  # it makes NaN or infinity on purpose, and so may its mutants
    edits = [
        *small_edits(program, watch, [_fixed_sizes, _early_stops]),
        *small_edits(program, watch)[: MOST_FIGURES if key.draws else None],
    ]
    texts: dict[str | None, Edit] = {}
    for edit in edits:
        texts.setdefault(program.edited(edit.splices), edit)
    changed = [(text, edit) for text, edit in texts.items() if text and text != program.text]
    changed.sort(key=lambda pair: pair[1].rarity)
    return [Mutant(trials, text, edit, rank < LIKELIEST) for rank, (text, edit) in enumerate(changed)]


def _fixed_sizes(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.expr) and is_size(scope, node):
        size = scope.source(node).removesuffix(".shape[0]").removesuffix(".size")
        seen = scope.watch.sizes.get(size) or scope.watch.sizes.get(f"len({size})", set())
        for value in sorted({value for _, value in seen})[:4]:
            yield scope.replace(Slip.FIXED_NUMBER, FIXED_SIZE, node, str(value))


def _early_stops(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """A loop that gives up at the first item that is no better. The checker's edits only ever mend that."""
    if isinstance(node, ast.If) and not node.orelse and isinstance(scope.parents[node], ast.For):
        yield Edit(Slip.NO_BREAK, 1, (node,), (after_line(scope, node, "else: break"),))


def is_discrete(key: Key) -> bool:
    """Whether a case's result is typically a choice among a few, which a wrong answer often shares."""
    run = key.right[0]
    return bits([call["value"] for seen in run for call in seen["calls"]]) < BITS_TO_NAME * len(run)
