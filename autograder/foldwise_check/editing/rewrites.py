"""Edits that mend a habit. They would seldom make a mistake of a right answer, so only the search tries them."""

import ast
from collections.abc import Iterator
from itertools import permutations

from foldwise_check.editing.edit import Edit, Scope, Slip, called
from foldwise_check.editing.formulas import operators
from foldwise_check.editing.names import is_size
from foldwise_check.editing.program import Splice
from foldwise_check.editing.statements import enclosing_loop
from foldwise_check.editing.watching import Sort

ROUNDINGS = "ceil", "floor", "round"
POSITIONS = "flatnonzero", "argsort", "argmin", "argmax"
DENSITIES = "pdf", "logpdf", "cdf", "logcdf", "ppf"


def habits_of_r(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Assign(_, ast.UnaryOp(ast.USub() | ast.Invert(), rows) as value) if scope.may_be(
            rows, Sort.ROWS
        ):
            for size in scope.sizes(value):
                text = f"_np.delete(_np.arange({size}), {scope.source(rows)})"
                yield scope.replace(Slip.NEGATIVE_INDEX, 1, value, text)
        case ast.Call(ast.Name("range"), [ast.Constant(1) as start, _]):
            yield scope.replace(Slip.BOUND, 1, start, "0")._replace(nodes=(node,))
        case ast.Call(ast.Name("range"), [start, _]):
            yield scope.replace(Slip.BOUND, 3, start, "0")._replace(nodes=(node,))


def libraries(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """What a library does is not always what its name, or its counterpart in R, suggests."""
    match node:
        case ast.Call(ast.Name("set"), [items]):
            yield scope.wrap(Slip.UNORDERED, 1, node, "sorted(@)")
            yield scope.replace(Slip.DROPPED, 1, node, f"sorted({scope.source(items)})")
        case ast.SetComp():
            yield scope.wrap(Slip.UNORDERED, 1, node, "sorted(@)")
        case ast.Call(ast.Attribute(attr="unique"), [items], []):
            yield scope.replace(Slip.DROPPED, 1, node, f"_np.sort({scope.source(items)}, axis=None)", "all")
        case ast.Call(ast.Attribute(attr="sem") as function):
            end = scope.span(function)[1]
            yield Edit(Slip.FUNCTION, 2, (node,), (Splice(end - len("sem"), end, "std"),))
        case ast.Call(ast.Attribute(attr="std" | "var" | "cov"), given, []):
            end = scope.span(node)[1] - 1
            for option in ("ddof=0", "ddof=1"):
                yield Edit(Slip.DIVISOR, 1, (node,), (Splice(end, end, f", {option}" if given else option),))
        case ast.AugAssign(ast.Subscript(whole, rows), ast.Add(), value) if scope.may_be(rows, Sort.ROWS):
            text = f"_np.add.at({scope.source(whole)}, ({scope.source(rows)}), {scope.source(value)})"
            yield scope.replace(Slip.ADDED_ONCE, 1, node, text, "all")
        case ast.Subscript(call, ast.Slice(None, None, ast.UnaryOp())) if called(call) in ("sort", "sorted"):
            if unsorted := scope.subject(call):
                yield scope.keep(Slip.EXTRA, 2, node, unsorted)
        case ast.Compare(left) if called(left) in ("any", "all") and (values := scope.subject(left)):
            text = scope.around(left, values, scope.around(node, left, scope.source(values)))
            yield scope.replace(Slip.ORDER_OF_STEPS, 1, node, text)
        case ast.Compare(_, [_, _], [ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right), _]):
            (start, end), first, second = scope.span(node), scope.span(left)[1], scope.span(right)[0]
            brackets = zip((start, first, second, end), "()()", strict=True)
            yield Edit(Slip.BRACKETS, 1, (node,), tuple(Splice(at, at, text) for at, text in brackets))


def distributions(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """SciPy takes a shape, `loc` and `scale`, in `lognorm.pdf(y, ...)` and in `lognorm(...).pdf(y)`."""
    if not isinstance(node, ast.Call):
        return
    given = [scope.source(part) for part in [*node.args, *(keyword.value for keyword in node.keywords)]]
    if (called(node) in DENSITIES and len(given) == 3) or (
        getattr(scope.parents[node], "attr", "") in DENSITIES and len(given) == 2
    ):
        for shape, scale in permutations(given[-2:]):
            for last in (f"scale={scale}", f"scale=_np.exp({scale})"):
                text = f"{scope.source(node.func)}({', '.join([*given[:-2], shape, last])})"
                yield scope.replace(Slip.PARAMETER, 2, node, text)


def equality(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """The search tries these before other operators, since a formula's ties are so often overlooked."""
    for edit in operators(scope, node):
        if edit.twin in ("<<=", "<=<", ">>=", ">=>"):
            yield edit._replace(rarity=2)


def doubled(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """One star for two, after the last factor of a product."""
    match node:
        case ast.BinOp(ast.BinOp(_, ast.Mult() | ast.Div(), base), ast.Mult(), ast.Constant(2) as two):
            start = scope.span(two)[0]
            yield Edit(Slip.POWER, 2, (base, two), (Splice(start - len("* "), start, "** "),))


def rounding(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """NumPy rounds to a float, so the result is made whole again, to serve as a position."""
    if called(node) in (*ROUNDINGS, "int") and (number := scope.subject(node)):
        for other in ROUNDINGS:
            yield scope.replace(Slip.ROUNDING, 2, node, f"int(_np.{other}({scope.source(number)}))")


def never_undone(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Give back to a result what was subtracted on the way, or take out what was added."""
    match node:
        case ast.Return(ast.expr() as result) | ast.AugAssign(value=result) | ast.Assign(value=result):
            pass
        case ast.Call(ast.Attribute(attr="append"), [result]):
            pass
        case ast.expr() if isinstance(pair := scope.parents[node], ast.Tuple) and isinstance(
            scope.parents[pair], ast.Return
        ):
            result = node
        case _:
            return
    for earlier in scope.nodes():
        match earlier:
            case ast.BinOp(_, ast.Sub() | ast.Add() as sign, ast.Call() | ast.Name() | ast.BinOp() as term):
                is_shift = isinstance(sign, ast.Sub)
                pattern = f"@ {'+' if is_shift else '-'} _np.squeeze({scope.source(term)})"
                if pattern.count("@") == 1 and earlier is not result and term.lineno <= result.lineno:
                    is_usual = (
                        is_shift
                        and isinstance(term, ast.Call)
                        and (node is result or isinstance(node, ast.Return))
                    )
                    yield scope.wrap(Slip.MISSING_TERM, 2 if is_usual else 4, result, pattern)


def subsets(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Some of the rows, taken for all of them."""
    if called(node) == "mean" and (product := scope.subject(node)):
        factors = [f"({scope.source(factor)})" for factor in _factors(product)]
        for mask in factors if factors[1:] else []:
            text = f"_np.mean(({scope.source(product)})[{mask}])"
            yield scope.replace(Slip.MASKED, 2, node, text)
    if called(node) in ("permutation", "arange", "range", "choice") and isinstance(node, ast.Call):
        for count in node.args[:1]:
            if positions := _counted_rows(scope, count):
                # `range` takes no array, and the positions themselves are what the others go through.
                place = node if called(node) in ("arange", "range") else count
                yield scope.replace(Slip.SUBSET, 1, place, positions, "all")
    if search := _search_for_positions(node):
        for part in ast.walk(search):
            match part:
                case ast.Subscript(_, ast.Name(rows) as index) if scope.sorts(index) == {Sort.ROWS}:
                    size = f"len({scope.source(part.value)})"
                    yield scope.wrap(Slip.SUBSET, 1, node, f"_np.arange({size})[{rows}][@]")
    if isinstance(node, ast.expr) and is_size(scope, node) and isinstance(scope.parents[node], ast.BinOp):
        for rows in scope.variables(node, Sort.ROWS):
            yield scope.wrap(Slip.SIZE, 3, node, f"@ - len({rows})")


def _search_for_positions(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Subscript(call, ast.Constant(0)) if called(call) in ("where", "nonzero"):
            return call
    return node if called(node) in POSITIONS else None


def _factors(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.Mult):
        return _factors(node.left) + _factors(node.right)
    return [node]


def _counted_rows(scope: Scope, count: ast.expr, depth: int = 2) -> str | None:
    """Code for the rows that `len(y[mask])`, `mask.sum()` or `len(rows)` counts, also by way of a variable."""
    match count:
        case ast.Subscript(_, ast.Compare() | ast.Name() as mask):
            return f"_np.flatnonzero({scope.source(mask)})"
        case ast.Call(ast.Name("len" | "int"), [counted]) | ast.Attribute(counted, "size"):
            return _counted_rows(scope, counted, depth)
        case ast.Name(name) if depth:
            for line in scope.nodes():
                match line:
                    case ast.Assign([ast.Name(target)], value) if target == name:
                        return (
                            name if _search_for_positions(value) else _counted_rows(scope, value, depth - 1)
                        )
        case ast.Call() if called(count) in ("sum", "count_nonzero") and (picking := scope.subject(count)):
            return f"_np.flatnonzero({scope.source(picking)})"
    return None


def containers(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, ast.Add(), right) if all(
            scope.may_be(part, Sort.ROWS) for part in (left, right)
        ):
            if not isinstance(right, ast.Constant | ast.BinOp):
                text = f"_np.concatenate([{scope.source(left)}, {scope.source(right)}])"
                yield scope.replace(Slip.JOINING, 2, node, text)
        case ast.Assign([ast.Name() as name], ast.Call() as call) if name.id in scope.watch.tuples:
            for position in range(2):
                yield scope.wrap(Slip.PARTS, 1, call, f"@[{position}]")
        case ast.Call(ast.Attribute(attr="where" | "nonzero"), [] | [_]):
            if not isinstance(scope.parents[node], ast.Subscript):
                yield scope.wrap(Slip.PARTS, 1, node, "@[0]")._replace(twin="all")
        case ast.AugAssign(ast.Name(), ast.Add(), value) if scope.may_be(node.target, Sort.ROWS, Sort.VECTOR):
            yield scope.wrap(Slip.CONTAINER, 2, value, "list(@)")
        case ast.Assign([ast.Subscript(whole, key)], ast.List() | ast.Constant() as start) if enclosing_loop(
            scope, node
        ):
            text = f"{scope.source(whole)}.setdefault({scope.source(key)}, {scope.source(start)})"
            yield scope.replace(Slip.RESET, 1, node, text)
        case ast.Call(ast.Attribute(attr="fromkeys"), [keys, ast.List() | ast.Dict() | ast.Call() as start]):
            text = f"{{_key: {scope.source(start)} for _key in {scope.source(keys)}}}"
            yield scope.replace(Slip.SHARED_LIST, 1, node, text)
        case ast.BinOp(ast.List([item]), ast.Mult(), count) if not isinstance(item, ast.Constant):
            text = f"[({scope.source(item)}).copy() for _ in range({scope.source(count)})]"
            yield scope.replace(Slip.SHARED_LIST, 1, node, text)


RULES = [
    habits_of_r,
    libraries,
    distributions,
    equality,
    doubled,
    rounding,
    never_undone,
    subsets,
    containers,
]
