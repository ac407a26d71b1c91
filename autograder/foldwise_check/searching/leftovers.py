"""Values that outlive their round of a loop, or change under another name."""

import ast
from collections.abc import Iterator

from foldwise_check.clues import Clue, Sign
from foldwise_check.editing.loops import stale_uses, uses_of
from foldwise_check.editing.program import Program


def leftovers(program: Program, function: ast.FunctionDef, changed: list[str]) -> Iterator[Clue]:
    """`changed` names the arguments that were seen to end with other values than they were given."""
    for node in ast.walk(function):
        match node:
            case ast.Assign([_, _, *_], ast.List() | ast.Dict()):
                yield Clue(Sign.SHARED_LIST, [program.place(node)])
            case ast.BinOp(ast.List([ast.List() | ast.BinOp(ast.List())]), ast.Mult()):
                yield Clue(Sign.SHARED_LIST, [program.place(node)])
            case ast.For():
                yield from _sorted_in_place(program, node)
                yield from _overwritten_arguments(program, changed, node)
                for name, uses in stale_uses(function, node):
                    yield Clue(Sign.LEFTOVER, [program.place(use) for use in uses], name)


def _sorted_in_place(program: Program, loop: ast.For) -> Iterator[Clue]:
    """A list that is sorted in one round, and then cut by position for the next."""
    for statement in loop.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort"))):
                first = min(uses_of(loop, name), key=lambda use: (use.lineno, isinstance(use.ctx, ast.Store)))
                if isinstance(first.ctx, ast.Load):
                    yield Clue(Sign.SORTED_IN_PLACE, [program.place(statement)], name)


def _overwritten_arguments(program: Program, changed: list[str], loop: ast.For) -> Iterator[Clue]:
    for argument in changed:
        uses = [use for statement in loop.body for use in uses_of(statement, argument)]
        stores = [use for use in uses if isinstance(use.ctx, ast.Store)]
        # If the loop sets it before reading it, nothing is carried from round to round.
        if stores and any(use.lineno <= stores[0].lineno for use in uses if use not in stores):
            yield Clue(Sign.OVERWRITTEN_ARGUMENT, [program.place(use) for use in stores], argument)
