"""Edits of what is named: a variable, a function, its options and the order of its arguments."""

import ast
import builtins
from collections.abc import Iterator
from itertools import combinations

from foldwise_check.editing.edit import NUMERIC, Edit, Scope, Slip, called
from foldwise_check.editing.program import Splice
from foldwise_check.editing.watching import Sort

# Functions that are taken for one another.
FAMILIES = [
    ["sum", "mean"],
    ["mean", "median"],
    ["percentile", "quantile"],
    ["std", "var"],
    ["min", "max", "mean"],
    ["minimum", "maximum"],
    ["min", "minimum"],
    ["max", "maximum"],
    ["argmin", "argmax"],
    ["min", "argmin"],
    ["max", "argmax"],
    ["idxmin", "idxmax", "argmin"],
    ["sort", "argsort"],
    ["nlargest", "nsmallest"],
    ["any", "all"],
    ["log", "log10", "log2", "log1p"],
    ["abs", "square", "sqrt"],
    ["floor", "ceil", "round", "int"],
    ["zeros", "ones"],
    ["append", "extend"],
    ["pdf", "logpdf"],
    ["cov", "corrcoef"],
    ["cov", "corr"],
    ["split", "array_split"],
    ["permutation", "shuffle"],
    ["vstack", "hstack", "column_stack", "concatenate", "array"],
    ["keys", "values"],
    ["size", "nunique"],
]
OPTIONS = {
    "std": ["ddof=1"],
    "var": ["ddof=1"],
    "choice": ["replace=False"],
    "vander": ["increasing=True"],
    "sorted": ["reverse=True"],
    "sort_values": ["ascending=False"],
    "enumerate": ["start=1"],
    "drop": ["axis=1"],
}
ALONG_AN_AXIS = {"sum", "mean", "median", "std", "var", "min", "max", "argmin", "argmax", "any", "all"}
ALONG_AN_AXIS |= {"logsumexp", "softmax", "sem", "norm", "average", "cumsum", "diff", "delete", "concatenate"}
NEW_ARRAYS = {"zeros_like", "empty_like", "ones_like", "full_like", "full", "array", "zeros", "empty"}


def variables(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
        return
    is_local = node.id in scope.first_bound
    is_missing = node.id not in scope.program.namespace and not hasattr(builtins, node.id)
    if not is_local and (
        called(scope.parents[node]) == node.id or not (is_missing or node.id in scope.program.data)
    ):
        return
    own = scope.sorts(node)
    for other in scope.variables(node):
        theirs = scope.watch.sorts.get(other, set())
        if other == node.id or (own and theirs and not own & theirs and not (own | theirs) <= NUMERIC):
            continue
        rarity = 1 if not is_local else 2 if own & theirs else 5 if own and theirs else 3
        slip = Slip.VARIABLE if is_local else Slip.OUTSIDE_VARIABLE
        yield scope.replace(slip, rarity, node, other, f"{node.id} {other}")


def sizes(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.expr) and is_size(scope, node):
        others = scope.sizes(node)
        others += [f"len(_np.unique({name}))" for name in scope.variables(node, Sort.ROWS)]
        for other in others:
            rarity = 4 if isinstance(node, ast.Name) else 2
            yield scope.replace(Slip.SIZE, rarity, node, other, f"{scope.source(node)} {other}")


def is_size(scope: Scope, node: ast.AST) -> bool:
    match node:
        case ast.Subscript(ast.Attribute(attr="shape")) | ast.Attribute(attr="size"):
            return True
        case ast.Name(ctx=ast.Load()):
            return scope.sorts(node) == {Sort.WHOLE}
    return called(node) == "len"


def functions(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not (isinstance(node, ast.Call) and (name := called(node))):
        return
    end = scope.span(node.func)[1]
    for other in dict.fromkeys(other for family in FAMILIES if name in family for other in family):
        prefix = "_np." if isinstance(node.func, ast.Name) and not hasattr(builtins, other) else ""
        splice = Splice(end - len(name), end, prefix + other)
        yield Edit(Slip.FUNCTION, 2, (node,), (splice,), f"{name} {other}")
    if (
        name in ("sum", "mean", "trace")
        and (part := scope.subject(node))
        and scope.sorts(part) == {Sort.MATRIX}
    ):
        yield scope.replace(Slip.FUNCTION, 2, node, f"_np.diag({scope.source(part)})")
    if name == "abs" and (part := scope.subject(node)):
        yield scope.replace(Slip.POWER, 2, node, f"_np.square({scope.source(part)})", "abs **")


def options(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not (isinstance(node, ast.Call) and (name := called(node))):
        return
    end = scope.span(node)[1] - 1
    given = {keyword.arg: keyword for keyword in node.keywords}

    def adding(slip: Slip, rarity: int, option: str) -> Iterator[Edit]:
        if option.partition("=")[0] not in given:
            text = f", {option}" if node.args or node.keywords else option
            yield Edit(slip, rarity, (node,), (Splice(end, end, text),), option)

    for option in OPTIONS.get(name, []):
        yield from adding(Slip.OPTION, 2, option)
    if name in NEW_ARRAYS:
        yield from adding(Slip.INTEGERS, 2, "dtype=float")
    if name in ("min", "max", "sorted") and len(node.args) == 1 and isinstance(node.args[0], ast.Name):
        yield from adding(Slip.OPTION, 2, f"key={node.args[0].id}.get")
    if name in ALONG_AN_AXIS:
        position = 0 if scope.is_method(node) else 2 if name == "delete" else 1
        axis = given["axis"].value if "axis" in given else next(iter(node.args[position:]), None)
        for other in ("0", "1", "None"):
            if axis and scope.source(axis) in ("0", "1", "-1"):
                edit = scope.replace(Slip.AXIS, 1, axis, other, f"{scope.source(axis)} {other}")
                yield edit._replace(nodes=(node,))
            elif not axis and other != "None":
                yield from adding(Slip.AXIS, 1, f"axis={other}")
        if axis:
            yield from adding(Slip.SHAPE, 3, "keepdims=True")
    for keyword in node.keywords:
        start, stop = scope.span(keyword)
        slip = Slip.INTEGERS if scope.source(keyword) in ("dtype=int", "dtype=bool") else Slip.OPTION
        if keyword.arg != "axis":
            start -= 2 if scope.program.text[start - 2 : start] == ", " else 0
            yield Edit(slip, 3, (keyword,), (Splice(start, stop, ""),), str(keyword.arg))


def order(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Call(args=parts) | ast.Tuple(parts) | ast.List(parts):
            pass
        case ast.IfExp(_, yes, no):
            parts = [yes, no]
        case _:
            return
    for first, second in combinations(parts[:5], 2):
        a, b = scope.source(first), scope.source(second)
        splices = Splice(*scope.span(first), b), Splice(*scope.span(second), a)
        yield Edit(Slip.ORDER, 3, (first, second), splices)


RULES = [variables, sizes, functions, options, order]
