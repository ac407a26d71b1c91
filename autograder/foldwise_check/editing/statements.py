"""Edits of whole lines: what is inside a loop, and what is kept from one round to the next."""

import ast
import textwrap
from collections.abc import Iterator

from foldwise_check.editing.edit import Edit, Scope, Slip, called
from foldwise_check.editing.program import Splice, bindings, root_name

INDENT = "    "
LOOPS = ast.For, ast.While
# A starting value, and how a new value {1} joins the variable {0}.
WAYS_TO_KEEP = [
    ("0", "{0} + ({1})"),
    ("False", "{0} or ({1})"),
    ("[]", "[*{0}, {1}]"),
    ("[]", "[*{0}, *({1})]"),
]


def indentation(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, (*LOOPS, ast.If)) or node.orelse:
        return
    for count in range(1, min(len(node.body), 4)):
        last = node.body[-count:]
        is_early = isinstance(node, LOOPS) and isinstance(last[-1], ast.Return)
        splices = tuple(Splice(start, start + len(INDENT), "") for start in _line_starts(scope, last))
        yield Edit(
            Slip.EARLY_RETURN if is_early else Slip.INDENTATION, 1, (last[-1 if is_early else 0],), splices
        )
    after = _following(scope, node)
    for count in range(1, min(len(after), 4) + 1):
        splices = tuple(Splice(start, start, INDENT) for start in _line_starts(scope, after[:count]))
        yield Edit(Slip.INDENTATION, 1, (after[0],), splices)


def branches(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """`elif` for a second `if`, and the reverse."""
    if not isinstance(node, ast.If):
        return
    start = scope.span(node)[0]
    if scope.source(node).startswith("elif"):
        yield Edit(Slip.BRANCH, 1, (node,), (Splice(start, start + len("el"), ""),))
    for later in _following(scope, node)[:1]:
        if isinstance(later, ast.If):
            start = scope.span(later)[0]
            yield Edit(Slip.BRANCH, 1, (later,), (Splice(start, start, "el"),))


def resets(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    """Repeat a line in each round of a later loop, or take it out of the loop that it is in."""
    if not (isinstance(node, ast.Assign) or (isinstance(node, ast.Expr) and called(node.value))):
        return
    for part, text in _parts(scope, node):
        for loop in (n for later in _following(scope, node) for n in ast.walk(later) if isinstance(n, LOOPS)):
            # Totals that start alike are often forgotten together.
            twin = f"{loop.lineno} {text.partition(' = ')[2]}"
            yield Edit(Slip.NOT_RESET, 1, (part,), (_before(scope, loop.body[0], text),), twin)
    parent = scope.parents[node]
    if isinstance(parent, LOOPS):
        splices = _before(scope, parent, scope.source(node)), Splice(*scope.span(node), "pass")
        yield Edit(Slip.RESET, 1, (node,), splices)


def _parts(scope: Scope, node: ast.stmt) -> list[tuple[ast.AST, str]]:
    """`a, b = 0, []` is two assignments."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            return [
                (a, f"{scope.source(a)} = {scope.source(b)}") for a, b in zip(targets, values, strict=True)
            ]
    return [(node, scope.source(node))]


def running_values(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    loop = enclosing_loop(scope, node)
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value) if loop:
            name, new = scope.source(target), scope.source(value)
            for first, text in WAYS_TO_KEEP:
                edit = scope.replace(Slip.OVERWRITTEN, 2, node, f"{name} = {text.format(name, new)}")
                yield edit._replace(
                    twin=text if scope.first_bound.get(name, node.lineno) < loop.lineno else ""
                )
                if isinstance(target, ast.Name):
                    yield edit._replace(splices=(*edit.splices, _before(scope, loop, f"{name} = {first}")))
        case ast.AugAssign(target, _, value):
            name, new = scope.source(target), scope.source(value)
            for symbol in ("=", "+=", "-=", "*=", "/="):
                yield scope.replace(Slip.OPERATOR, 3, node, f"{name} {symbol} {new}")
            for symbol in "+-*/":
                if scope.source(node) == f"{name} {symbol}= {new}":
                    yield scope.replace(Slip.SHARED, 2, node, f"{name} = {name} {symbol} ({new})", "copy")
        case ast.If(test, body) if loop:
            after = after_line(scope, body[-1], "break")
            yield Edit(Slip.NO_BREAK, 2, (node,), (after,))
            if isinstance(test, ast.Compare):
                for best, rival in [(test.left, test.comparators[0]), (test.comparators[0], test.left)]:
                    if isinstance(best, ast.Name):
                        update = _before(scope, body[0], f"{best.id} = {scope.source(rival)}")
                        slip = (
                            Slip.VARIABLE
                            if any(best.id in dict(bindings(line)) for line in body)
                            else Slip.NOT_UPDATED
                        )
                        yield Edit(slip, 1, (best,), (update,))


def discarded(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Call(func, arguments) as call) if called(call) not in ("fit", "extend"):
            for name in dict.fromkeys(root_name(part) for part in [func, *arguments[:1]]):
                if name in scope.first_bound:
                    yield scope.replace(Slip.DISCARDED, 1, node, f"{name} = {scope.source(call)}")
        case ast.Assign([ast.Name()], call) if called(call) in ("shuffle", "sort", "append", "extend"):
            yield scope.replace(Slip.FUNCTION, 1, node, scope.source(call))


def lines(scope: Scope, node: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue):
        return
    # First, since many other edits of a needless line help only by disabling it.
    yield scope.replace(Slip.EXTRA, 1, node, "pass")
    for later in _following(scope, node)[:3]:
        splices = Splice(*scope.span(node), "pass"), after_line(scope, later, scope.source(node))
        yield Edit(Slip.ORDER_OF_STEPS, 3, (node, later), splices)


def _following(scope: Scope, node: ast.AST) -> list[ast.stmt]:
    parent = scope.parents[node]
    block = next(
        (block for _, block in ast.iter_fields(parent) if isinstance(block, list) and node in block), []
    )
    return block[block.index(node) + 1 :]


def enclosing_loop(scope: Scope, node: ast.AST) -> ast.stmt | None:
    while isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        node = scope.parents[node]
        if isinstance(node, LOOPS):
            return node
    return None


def _line_starts(scope: Scope, statements: list[ast.stmt]) -> list[int]:
    start, end = scope.program.lines(statements[0])[0], scope.program.lines(statements[-1])[1]
    text = scope.program.text
    return [at for at in range(start, end) if text[at - 1] == "\n" and text[at] == " "]


def _before(scope: Scope, statement: ast.stmt, line: str) -> Splice:
    start = scope.program.lines(statement)[0]
    return Splice(start, start, textwrap.indent(f"{line}\n", " " * statement.col_offset))


def after_line(scope: Scope, statement: ast.stmt, line: str) -> Splice:
    end = scope.program.lines(statement)[1]
    return Splice(end, end, _before(scope, statement, line).text)


RULES = [indentation, branches, resets, running_values, discarded, lines]
