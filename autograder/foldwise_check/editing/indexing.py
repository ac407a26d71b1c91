"""Edits of which rows are taken and in what shape: indices, slices, ranges and axes."""

import ast
from collections.abc import Iterator

from foldwise_check.editing.edit import Edit, Scope, Slip, called
from foldwise_check.editing.formulas import is_quantity
from foldwise_check.editing.names import is_size
from foldwise_check.editing.program import root_name
from foldwise_check.editing.watching import Sort

ARRAYS = Sort.VECTOR, Sort.MATRIX, Sort.ROWS
RANGES = ("range", "arange")


def bounds(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """One more or one less, wherever something is counted."""
    if not isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript):
        return
    parent = scope.parents[node]
    is_index = isinstance(parent, ast.Subscript) and node is parent.slice
    is_bound = isinstance(parent, ast.Slice) or (
        called(parent) in RANGES and node is not getattr(parent, "func", None)
    )
    if is_bound or is_size(scope, node) or (is_index and scope.may_be(node, Sort.WHOLE, Sort.ROWS)):
        for pattern in ("@ + 1", "@ - 1"):
            yield scope.wrap(Slip.BOUND, 2 if is_bound else 3, node, pattern)
    if is_bound:
        for name in scope.variables(node, Sort.WHOLE):
            for sign in "+-":
                yield scope.wrap(Slip.BOUND, 4, node, f"@ {sign} {name}")


def ranges(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not (isinstance(node, ast.Call) and called(node) in RANGES and node.args):
        return
    function, (first, *rest) = scope.source(node.func), map(scope.source, node.args)
    if not rest:
        others = [f"1, {first} + 1", f"1, {first}"]
        others += [f"{name}, {first}" for name in scope.variables(node, Sort.WHOLE)]
    else:
        others = [", ".join([f"{first} {sign} 1", f"{rest[0]} {sign} 1", *rest[1:]]) for sign in "+-"]
        others += [f"{first}, {rest[0]}, {name}" for name in scope.variables(node, Sort.WHOLE)]
        others += [", ".join([first, size, *rest[1:]]) for size in scope.sizes(node)]
        others += [f"{first}, {rest[0]}"]
    for other in others:
        yield scope.replace(Slip.BOUND, 2, node, f"{function}({other})")


def slices(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, ast.Slice) or node.step or not (node.lower or node.upper):
        return
    lower, upper = (f"({scope.source(part)})" if part else "" for part in (node.lower, node.upper))
    if lower and upper:
        others = [f"{lower}:", f":{upper}", f"{lower} + 1:{upper} + 1", f"{lower} - 1:{upper} - 1"]
        others += [f"{lower}:{lower} + {upper}"]
    else:
        yield scope.replace(Slip.ROWS, 1, node, f"{upper}:{lower}", "the other side")
        others = [f"-{upper}:" if upper else f":-{lower}"]
        others += [f"{lower or name}:{upper or name}" for name in scope.variables(node, Sort.WHOLE)]
    for other in others:
        yield scope.replace(Slip.BOUND, 3, node, other, f"{scope.source(node)} {other}")


def indices(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)) or is_size(scope, node):
        return
    if isinstance(node.value, ast.Attribute) and root_name(node.value) not in (None, *scope.first_bound):
        return  # as in `np.r_[a, b]`
    array, index = scope.source(node.value), scope.source(node.slice)
    match node.slice:
        case ast.UnaryOp(ast.USub() | ast.Invert(), rows) | ast.Tuple([ast.UnaryOp(ast.USub(), rows), _]):
            if not isinstance(rows, ast.Constant):
                text = f"_np.delete({array}, {scope.source(rows)}, axis=0)"
                yield scope.replace(Slip.NEGATIVE_INDEX, 1, node, text, "-")
                for name in scope.variables(node, Sort.ROWS):
                    if scope.sorts(rows) == {Sort.ROWS} and name != scope.source(rows):
                        yield scope.replace(Slip.NEGATIVE_INDEX, 1, node, f"{array}[{name}]", name)
        case ast.Name() if scope.may_be(node.slice, Sort.ROWS):
            yield scope.replace(Slip.ROWS, 4, node, f"_np.delete({array}, {index}, axis=0)", f"not {index}")
    is_reshaping = "None" in index or "newaxis" in index
    yield scope.keep(Slip.SHAPE if is_reshaping else Slip.ROWS, 3, node, node.value, index)
    if not isinstance(node.slice, ast.Tuple):
        yield scope.replace(Slip.ROWS, 3, node, f"{array}[:, {index}]", f":, {index}")
        yield scope.replace(Slip.LABEL, 4, node, f"{array.removesuffix('.loc')}.iloc[{index}]", "iloc")


def missing_indices(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, ast.Name | ast.Call) or not is_quantity(scope, node):
        return
    if isinstance(node, ast.Name) and scope.may_be(node, *ARRAYS):
        for rows in scope.variables(node, Sort.ROWS, Sort.WHOLE):
            yield scope.wrap(Slip.ROWS, 4, node, f"@[{rows}]")._replace(twin=rows)
            if scope.may_be(node, Sort.MATRIX):
                yield scope.wrap(Slip.ROWS, 5, node, f"@[:, {rows}]")
    if called(node) in ("argmin", "argmax", "index") or scope.sorts(node) == {Sort.WHOLE}:
        for name in scope.variables(node, Sort.ROWS, Sort.VECTOR, Sort.OTHER):
            yield scope.wrap(Slip.POSITION, 3 if called(node) else 5, node, f"list({name})[@]")
    if called(node) in ("argsort", "sort", "sorted", "polyfit"):
        yield scope.wrap(Slip.ORDER, 2, node, "@[::-1]")


def shapes(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield scope.keep(Slip.SHAPE, 2, node, node.value, "T")
    if not isinstance(node, ast.expr):
        return
    if called(node) == "reshape" and (array := scope.subject(node)):
        yield scope.replace(Slip.RESHAPE, 1, node, f"({scope.source(array)}).T")
    if isinstance(scope.parents[node], ast.For | ast.comprehension) and scope.sorts(node) == {Sort.ROWS}:
        yield scope.wrap(Slip.REPEATS, 2, node, "_np.unique(@)")
    iterated = getattr(scope.parents[node], "iter", None) is node and isinstance(node, ast.Name)
    if not (is_quantity(scope, node) or iterated):
        return
    if scope.may_be(node, Sort.MATRIX):
        yield scope.wrap(Slip.SHAPE, 3, node, "@.T")
        yield scope.wrap(Slip.SHAPE, 4, node, "_np.ravel(@)")
    if scope.may_be(node, Sort.VECTOR):
        yield scope.wrap(Slip.SHAPE, 4, node, "@[:, None]")._replace(twin="column")
    if scope.sorts(node) == {Sort.ROWS}:
        yield scope.wrap(Slip.REPEATS, 4, node, "_np.unique(@)")


def stores(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """A second name for an array is no copy of it, and a generator is no list."""
    match node:
        case ast.Assign([target], value) if Sort.ITERATOR in scope.sorts(target):
            yield scope.wrap(Slip.USED_UP, 1, value, "list(@)")
        # First, since other edits can help merely by making a new array.
        case ast.Assign([ast.Name() as name], ast.Name() | ast.Subscript() as value) if scope.may_be(
            name, *ARRAYS
        ):
            yield scope.wrap(Slip.SHARED, 1, value, "@.copy()")
        case ast.Call(ast.Attribute(attr="append"), [ast.Name() as value]) if scope.may_be(value, *ARRAYS):
            yield scope.wrap(Slip.SHARED, 3, value, "@.copy()")


RULES = [bounds, ranges, slices, indices, missing_indices, shapes, stores]
