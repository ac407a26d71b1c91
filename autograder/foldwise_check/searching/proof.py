"""What an edit that makes the cases pass proves about the fault. It may have helped by accident."""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldwise_check.editing.edit import GENERAL, Edit, Slip, called, is_ranking
from foldwise_check.editing.program import Program, Splice, bindings
from foldwise_check.editing.watching import Watch
from foldwise_check.searching.trials import Trials

# Each of these puts a value through a step that also makes a new array of it.
STEPS = {Slip.SIGN, Slip.POWER, Slip.ABSOLUTE, Slip.LOGARITHM, Slip.SUMMARY, Slip.SCALE, Slip.SHAPE}
MAKE_ARRAYS = STEPS | {Slip.REPEATS, Slip.DROPPED, Slip.JOINING}


def proven_slip(trials: Trials, values: dict[str, Any], edit: Edit, others: list[Edit]) -> Slip:
    """The edit's own kind, unless a control shows that it helped for another reason.

    `values` holds the answer's variables, and `others` the edits that were made with this one.
    """
    program, node = trials.program, edit.nodes[0]

    def passes(control: Callable[[Any], Iterable[Splice]]) -> bool:
        splices = [splice for part in edit.nodes for splice in control(part)]
        text = program.edited([*splices, *(splice for other in others for splice in other.splices)])
        return bool(text and trials.follow(text, trials.key.right_readings)[0])

    def only_needs_flattening(value: ast.AST) -> bool:
        flat, same = (_through(function, program, value) for function in ("squeeze", "array"))
        return not edit.nodes[1:] and passes(lambda _: flat) and not passes(lambda _: same)

    # Some edits also change the type of what they touch.
    if edit.slip in MAKE_ARRAYS and passes(partial(_through, "array", program)):
        return Slip.CONTAINER
    if edit.slip is Slip.ROUNDING and passes(partial(_through, "int_", program)):
        return Slip.CONTAINER
    if edit.slip is Slip.USED_UP and "TypeError" in _errors(trials):  # it was indexed or measured
        return Slip.CONTAINER
    # Many edits happen to undo the stretching of a column against a flat array.
    if edit.slip in GENERAL and any(map(only_needs_flattening, _with_operands(node))):
        return Slip.SHAPE
    if edit.slip is Slip.REPEATS and passes(partial(_through, "sort", program)):
        return Slip.ORDER
    # Working out of place also lets the type and the shape change.
    if (
        edit.slip is Slip.SHARED
        and isinstance(node, ast.AugAssign)
        and not passes(partial(_copying, program))
    ):
        return Slip.CONTAINER
    if edit.slip is Slip.NEGATIVE_INDEX and _inverts_a_mask(node, values):
        return Slip.ROWS
    # Many different formulas lead to the same choice.
    if edit.slip in STEPS | {Slip.ORDER_OF_STEPS} and _only_chooses(program, node):
        return Slip.UNKNOWN
    return edit.slip


def _with_operands(node: ast.AST) -> list[ast.AST]:
    parts = [node, node.left, node.right] if isinstance(node, ast.BinOp) else [node]
    return [part for part in parts if isinstance(part, ast.expr)]


def _errors(trials: Trials) -> Iterator[str | None]:
    """What the unedited answer raises on each case."""
    return (seen.get("error") for seen in trials.observations(trials.program.text, range(trials.key.visible)))


def _copying(program: Program, line: ast.AugAssign) -> list[Splice]:
    """Make the same change in place, but to a copy."""
    start, name = program.span(line)[0], program.source(line.target)
    return [Splice(start, start, f"{name} = {name}.copy() if hasattr({name}, 'copy') else {name}; ")]


def _inverts_a_mask(node: ast.AST, values: dict[str, Any]) -> bool:
    """`~` does drop the rows of a mask."""
    inverted = (part.operand for part in ast.walk(node) if isinstance(part, ast.UnaryOp))
    return any(
        isinstance(part, ast.Compare) or np.asarray(values.get(getattr(part, "id", ""))).dtype == bool
        for part in inverted
    )


def without_labels(program: Program, watch: Watch, failing: int) -> Iterator[Edit]:
    """Edits that change no value: each makes a plain array of one Series."""
    series = {name for name, value in watch.values[failing].items() if isinstance(value, pd.Series)}

    def has_labels(node: ast.AST) -> bool:
        return any(getattr(part, "id", "") in series or called(part) == "Series" for part in ast.walk(node))

    for node in ast.walk(program.tree):
        match node:
            case ast.Assign([ast.Name(name)], value) if name in series:
                yield Edit(Slip.CONTAINER, 2, (value,), _through("array", program, value))
            case ast.BinOp(left, _, right) if has_labels(left) and has_labels(right):
                yield Edit(Slip.ALIGNED, 1, (node,), _through("array", program, right))


def drops_a_variable(program: Program, text: str) -> bool:
    """Whether an edited text no longer uses something that the answer took the trouble to work out."""

    def read(tree: ast.AST) -> set[str]:
        return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}

    return bool((read(program.tree) - read(ast.parse(text))) & dict(bindings(program.tree)).keys())


def _through(function: str, program: Program, node: ast.AST) -> tuple[Splice, Splice]:
    start, end = program.span(node)
    return Splice(start, start, f"_np.{function}("), Splice(end, end, ")")


def _only_chooses(program: Program, node: ast.AST) -> bool:
    """Whether the node is part of a comparison or a ranking."""
    parent = program.parents[node]
    if isinstance(parent, ast.Compare) or is_ranking(parent):
        return True
    return isinstance(parent, ast.expr) and _only_chooses(program, parent)
