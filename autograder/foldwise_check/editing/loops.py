"""Edits of what a loop starts from, goes through and leaves behind. Only the search tries them."""

import ast
from collections.abc import Iterator

from foldwise_check.editing.edit import FILLED, Edit, Scope, Slip, called, measured
from foldwise_check.editing.program import Splice, bindings
from foldwise_check.editing.statements import LOOPS, after_line
from foldwise_check.editing.watching import Sort

STARTS = "-_np.inf", "_np.inf", "0", "1"


def starting_values(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Let a running value, such as a total or the best so far, start from another number."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pass
        case ast.Assign(targets, value):
            values = [value]
        case _:
            return
    loops = [loop for loop in scope.nodes() if isinstance(loop, LOOPS) and loop.lineno > node.lineno]
    running = {name for loop in loops for name, _ in bindings(loop)}
    for target, value in zip(targets, values, strict=False):
        if getattr(target, "id", "") not in running:
            continue
        for start in STARTS:
            if called(value) in FILLED:
                yield scope.wrap(Slip.START, 1, value, f"_np.zeros_like(@) + {start}")
            elif _is_number(value):
                yield scope.replace(Slip.START, 1, value, start)


def _is_number(node: ast.AST) -> bool:
    match node:
        case ast.UnaryOp(_, part):
            return _is_number(part)
        case ast.Constant(value):
            return type(value) in (int, float)
    return getattr(node, "attr", "") == "inf"


def never_updated(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Let a variable that is set before a loop take over, at the end of each round, one that is set in it."""
    if not isinstance(node, ast.For):
        return
    inside = dict(bindings(node))
    uses = {use.id: use for line in node.body for use in ast.walk(line) if isinstance(use, ast.Name)}
    for name, use in uses.items():
        if name not in inside and scope.first_bound.get(name, 0) > getattr(scope.function, "lineno", 0):
            for other in inside:
                if scope.sorts(use) & scope.watch.sorts.get(other, set()):
                    update = after_line(scope, node.body[-1], f"{name} = {other}")
                    yield Edit(Slip.NOT_UPDATED, 2, (use,), (update,))


def items_for_positions(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Count the rounds, where the item of the round is used as an index or dealt out with `%`."""
    for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", []):
        if not isinstance(loop.target, ast.Name) or called(loop.iter) == "range":
            continue
        (before, _), (start, end) = scope.span(loop.target), scope.span(loop.iter)
        counting = (
            Splice(before, before, "_round, "),
            Splice(start, start, "enumerate("),
            Splice(end, end, ")"),
        )
        uses = [
            use
            for use in uses_of(node, loop.target.id)
            if scope.may_be(use, Sort.WHOLE) and _is_position(use, scope.parents[use])
        ]
        for some in dict.fromkeys([tuple(uses), *zip(uses)] if uses else []):
            yield Edit(Slip.ITEM, 1, some, (*counting, *(Splice(*scope.span(use), "_round") for use in some)))


def counters(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Put a loop's counter where the first item is always taken, or an item where the counter is collected."""
    if not (isinstance(node, ast.For) and isinstance(node.target, ast.Name) and called(node.iter) == "range"):
        return
    counter = node.target.id
    for part in scope.nodes(node):
        match part:
            case ast.Subscript(ast.Name(), ast.Constant(0) as first):
                yield scope.replace(Slip.ROWS, 2, first, counter)._replace(nodes=(part,))
            case ast.Call(ast.Attribute(attr="append"), [ast.Name(name) as item]) if name == counter:
                for items in scope.variables(item, Sort.ROWS, Sort.VECTOR):
                    yield scope.wrap(Slip.POSITION, 1, item, f"{items}[@]")


def _is_position(node: ast.AST, parent: ast.AST) -> bool:
    match parent:
        case ast.Subscript(slice=position) | ast.BinOp(position, ast.Mod()):
            return node is position
    return False


def left_over(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Put another variable wherever the last round's value is used after a loop."""
    if isinstance(node, ast.For):
        for name, uses in stale_uses(scope.function, node):
            for other in scope.variables(uses[0], *scope.sorts(uses[0])):
                if other != name:
                    splices = tuple(Splice(*scope.span(use), other) for use in uses)
                    yield Edit(Slip.LEFTOVER, 1, tuple(uses), splices)


def stale_uses(function: ast.AST, loop: ast.For) -> Iterator[tuple[str, list[ast.Name]]]:
    """Uses after a loop of what every round sets afresh. A total, or the best so far, is meant to be kept.

    Its size is often the same in every round, so a use of that alone does not count.
    """
    if any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop)):
        return
    items, sized = dict(bindings(loop.target)), set(map(measured, ast.walk(function)))
    every_round = [loop.target, *(line for line in loop.body if isinstance(line, ast.Assign))]
    for name in dict.fromkeys(name for part in every_round for name, _ in bindings(part)):
        lines = [line for other, line in bindings(function) if other == name]
        end = loop.end_lineno or loop.lineno
        stale = [
            use
            for use in uses_of(function, name)
            if use.lineno > end and use not in sized and not any(end < line <= use.lineno for line in lines)
        ]
        if stale and (name in items or min(lines) >= loop.lineno):
            yield name, stale


def uses_of(tree: ast.AST, name: str) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == name]


RULES = [starting_values, never_updated, items_for_positions, counters, left_over]
