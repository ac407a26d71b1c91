"""Signs of a fault that can be read from the code, or from one watched run of it."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from foldwise_check.clues import Clue, Sign
from foldwise_check.editing.edit import called
from foldwise_check.editing.program import Program, bindings, root_name
from foldwise_check.editing.watching import ARRAYS, Watch
from foldwise_check.matching import has_fractions
from foldwise_check.searching.leftovers import leftovers

TINY = 1e-6
RETURNING = {
    "sorted",
    "abs",
    "reshape",
    "ravel",
    "flatten",
    "astype",
    "drop",
    "dropna",
    "sort_values",
    "permutation",
}


def habits(
    program: Program, watch: Watch, failing: int, given: Iterable[Any], results: list[np.ndarray]
) -> Iterator[Clue]:
    """The surest first. `given` holds the arguments of the failing case, and `results` the numbers returned."""
    nodes = list(ast.walk(program.tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    function = program.tree.body[0]
    assert isinstance(function, ast.FunctionDef)
    unused = [argument for argument in function.args.args if argument.arg not in read]
    passed = {argument.arg: value for argument, value in zip(function.args.args, given, strict=False)}
    arrays = {name for name, value in passed.items() if isinstance(value, ARRAYS)}

    for node in nodes:
        match node:
            case ast.BinOp(_, ast.BitXor(), ast.Constant(int() | float())):
                yield Clue(Sign.CARET, [program.place(node)])
            case ast.For(body=body) if (last := _sure_return(body)) and not _may_skip(node):
                yield Clue(Sign.EARLY_RETURN, [program.place(last)])
            case ast.Expr(ast.BinOp() | ast.UnaryOp() | ast.Compare()):
                yield Clue(Sign.NO_EFFECT, [program.place(node)])
            case ast.Expr(ast.Call() as call) if _only_returns(call):
                yield Clue(Sign.NO_EFFECT, [program.place(node)])
            case ast.Constant(float(tiny)) if 0 < tiny < TINY:
                if any(np.isclose(result, np.log(tiny)).any() for result in results):
                    yield Clue(Sign.FLOOR, [program.place(node)])
            case ast.Call(ast.Attribute(attr="remove" | "index"), [ast.Name(item)]):
                if _has_repeats(item, nodes, passed):
                    yield Clue(Sign.FIRST_EQUAL, [program.place(node)])
            case ast.Subscript(ast.Attribute(attr="loc"), ast.Slice(upper=ast.Name())):
                yield Clue(Sign.INCLUSIVE, [program.place(node)])
    shuffles = {
        part.id: node
        for node in nodes
        if called(node) in ("permutation", "shuffle")
        for part in ast.iter_child_nodes(node)
        if isinstance(part, ast.Name) and part.id in arrays
    }
    if len(shuffles) > 1:
        yield Clue(Sign.SHUFFLED_APART, [program.place(node) for node in shuffles.values()])
    for node in names:
        # A constant from the notebook is harmless, unless it stands where an argument should.
        if node.id in program.data and (unused or _is_added_to(program, node)):
            yield Clue(Sign.OUTSIDE_VARIABLE, [program.place(node)], node.id)
    for argument, default in zip(function.args.args[::-1], function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict) and any(
            node.id == argument.arg and _is_added_to(program, node) for node in names
        ):
            yield Clue(Sign.KEPT_DEFAULT, [program.place(default)], argument.arg)
    ended = watch.values[failing]
    changed = [name for name, value in passed.items() if not np.array_equal(ended.get(name, value), value)]
    yield from leftovers(program, function, changed)
    for node in nodes:
        match node:
            case ast.Call(ast.Name("zip")) if (failing, node.lineno) in watch.unequal_zips:
                yield Clue(Sign.UNEQUAL_ZIP, [program.place(node)])
    # Code may use NaN on purpose, so it is a fault only if it reaches the result.
    if failing in watch.first_nan and any(np.isnan(result).any() for result in results):
        name, line = watch.first_nan[failing]
        statement = next(node for node in nodes if isinstance(node, ast.stmt) and node.lineno == line)
        yield Clue(Sign.FIRST_NAN, [program.place(statement)], name)
    for argument in unused:
        yield Clue(Sign.UNUSED_ARGUMENT, [program.place(argument)], argument.arg)
    for node in names:
        if node.id not in read and isinstance(program.parents[node], ast.Assign):
            yield Clue(Sign.UNUSED_VARIABLE, [program.place(node)], node.id)


def _only_returns(call: ast.Call) -> bool:
    """Whether the call surely changes nothing in place."""
    is_numpy = root_name(call.func) == "np" and called(call) in ("sort", "append", "delete")
    options = {option.arg for option in call.keywords}
    return (is_numpy or called(call) in RETURNING) and options.isdisjoint({"out", "inplace"})


def _has_repeats(item: str, nodes: list[ast.AST], passed: dict[str, Any]) -> bool:
    """Whether a loop takes this item from an argument in which some values are equal."""
    loops = (node for node in nodes if isinstance(node, ast.For) and item in dict(bindings(node.target)))
    given = (passed.get(getattr(part, "id", ""), ()) for loop in loops for part in ast.walk(loop.iter))
    return any(has_fractions(values) and len(np.unique(values)) < np.size(values) for values in given)


def _sure_return(block: list[ast.stmt]) -> ast.Return | None:
    """The last `return` of a block that cannot end without one."""
    match block:
        case [*_, ast.Return() as last]:
            return last
        case [*_, ast.If(_, yes, no)] if _sure_return(yes):
            return _sure_return(no)
    return None


def _may_skip(loop: ast.AST) -> bool:
    return any(isinstance(node, ast.Continue) for node in ast.walk(loop))


def _is_added_to(program: Program, node: ast.Name) -> bool:
    parent = program.parents[node]
    if isinstance(parent, ast.Subscript):
        return node is parent.value and isinstance(parent.ctx, ast.Store)
    if isinstance(parent, ast.AugAssign):
        return node is parent.target
    return isinstance(parent, ast.Attribute) and parent.attr in ("append", "extend", "setdefault", "update")
