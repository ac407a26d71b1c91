"""An edit, and the scope in which the rules make theirs."""

import ast
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from foldwise_check.editing.program import Program, Splice, bindings, root_name
from foldwise_check.editing.watching import Sort, Watch


class Slip(StrEnum):
    """The kind of thing that an edit mends."""

    OPERATOR = auto()
    CARET = auto()
    COMPARISON = auto()
    SIGN = auto()
    BRACKETS = auto()
    ORDER_OF_STEPS = auto()
    ORDER = auto()
    VARIABLE = auto()
    OUTSIDE_VARIABLE = auto()
    AXIS = auto()
    SHAPE = auto()
    BOUND = auto()
    NUMBER = auto()
    FIXED_NUMBER = auto()
    SIZE = auto()
    FUNCTION = auto()
    OPTION = auto()
    POWER = auto()
    LOGARITHM = auto()
    ABSOLUTE = auto()
    SCALE = auto()
    SUMMARY = auto()
    REPEATS = auto()
    EXTRA = auto()
    ROWS = auto()
    NEGATIVE_INDEX = auto()
    POSITION = auto()
    LABEL = auto()
    INTEGERS = auto()
    INDENTATION = auto()
    EARLY_RETURN = auto()
    NOT_RESET = auto()
    RESET = auto()
    OVERWRITTEN = auto()
    NOT_UPDATED = auto()
    NO_BREAK = auto()
    DISCARDED = auto()
    SHARED = auto()
    USED_UP = auto()
    BRANCH = auto()
    MISSING_TERM = auto()
    RESHAPE = auto()
    CONTAINER = auto()
    ROUNDING = auto()
    MASKED = auto()
    SUBSET = auto()
    JOINING = auto()
    PARTS = auto()
    ALIGNED = auto()
    UNORDERED = auto()
    PARAMETER = auto()
    START = auto()
    DIVISOR = auto()
    DROPPED = auto()
    ADDED_ONCE = auto()
    SHARED_LIST = auto()
    LEFTOVER = auto()
    ITEM = auto()
    UNKNOWN = auto()  # the edit shows the place, but not the kind


# Edits of these kinds fit almost any formula, so one may merely make up for a slip elsewhere.
GENERAL = {Slip.OPERATOR, Slip.COMPARISON, Slip.SIGN, Slip.BRACKETS, Slip.ORDER_OF_STEPS, Slip.ORDER}
GENERAL |= {Slip.VARIABLE, Slip.AXIS, Slip.SHAPE, Slip.BOUND, Slip.NUMBER, Slip.FIXED_NUMBER, Slip.SIZE}
GENERAL |= {Slip.FUNCTION, Slip.OPTION, Slip.POWER, Slip.LOGARITHM, Slip.ABSOLUTE, Slip.SCALE}
GENERAL |= {Slip.SUMMARY, Slip.EXTRA, Slip.MISSING_TERM, Slip.ROWS, Slip.START, Slip.DIVISOR}
# An edit that changes the formula can turn one wrong answer into any other. These only let the code do
# what it says. So a declared mistake is the student's own if it is left after one, and not if it goes.
FAITHFUL = {Slip.CARET, Slip.EARLY_RETURN, Slip.INTEGERS, Slip.SHARED_LIST, Slip.USED_UP}


class Edit(NamedTuple):
    """`rarity` runs from 1, for a slip that people often make, to 6. The commonest are tried first.

    Edits with the same slip and `twin` are also tried all together, since a slip is often repeated.
    """

    slip: Slip
    rarity: int
    nodes: tuple[ast.AST, ...]
    splices: tuple[Splice, ...]
    twin: str = ""


NUMERIC = {Sort.WHOLE, Sort.NUMBER, Sort.ROWS, Sort.VECTOR, Sort.MATRIX}
FILLED = {"zeros", "ones", "full", "zeros_like", "ones_like", "full_like"}
RANKINGS = {"argsort", "argmin", "argmax", "argpartition", "idxmin", "idxmax", "nlargest", "nsmallest"}


class Scope:
    """One function of a program, with what is known of its variables."""

    def __init__(self, program: Program, function: ast.AST, watch: Watch) -> None:
        self.program, self.function, self.watch = program, function, watch
        self.source, self.span, self.parents = program.source, program.span, program.parents
        self.first_bound: dict[str, int] = {}
        for name, line in sorted(bindings(function), key=lambda binding: binding[1]):
            self.first_bound.setdefault(name, line)

    def nodes(self, node: ast.AST | None = None) -> Iterator[ast.AST]:
        """In reading order, without the parts that only make messages."""
        for child in ast.iter_child_nodes(node or self.function):
            if not isinstance(child, ast.JoinedStr | ast.Raise | ast.Assert):
                yield child
                yield from self.nodes(child)

    def replace(self, slip: Slip, rarity: int, node: ast.AST, text: str, twin: str = "") -> Edit:
        return Edit(slip, rarity, (node,), (Splice(*self.span(node), text),), twin)

    def wrap(self, slip: Slip, rarity: int, node: ast.AST, pattern: str) -> Edit:
        """Put the node in the place of `@`. Two insertions leave room for another edit between them."""
        (start, end), (before, after) = self.span(node), pattern.split("@")
        splices = Splice(start, start, f"({before}("), Splice(end, end, f"){after})")
        return Edit(slip, rarity, (node,), splices, f"{pattern} {self.source(node)}")

    def keep(self, slip: Slip, rarity: int, node: ast.AST, part: ast.AST, twin: str = "") -> Edit:
        """Cut the node down to one of its parts."""
        (start, end), (inner_start, inner_end) = self.span(node), self.span(part)
        splices = Splice(start, inner_start, "("), Splice(inner_end, end, ")")
        return Edit(slip, rarity, (node,), splices, twin)

    def around(self, node: ast.AST, part: ast.AST, text: str) -> str:
        """The node's source, with other text in the place of one part."""
        (start, end), (inner_start, inner_end) = self.span(node), self.span(part)
        return f"{self.program.text[start:inner_start]}({text}){self.program.text[inner_end:end]}"

    def operand_span(self, node: ast.AST) -> tuple[int, int]:
        """With its brackets, if it has any."""
        (start, end), text = self.span(node), self.program.text
        return (start - 1, end + 1) if text[start - 1] + text[end] == "()" else (start, end)

    def sorts(self, node: ast.AST) -> set[Sort]:
        """Empty if they are not known."""
        return self.watch.sorts.get(node.id, set()) if isinstance(node, ast.Name) else set()

    def may_be(self, node: ast.AST, *sorts: Sort) -> bool:
        return not self.sorts(node) or bool(self.sorts(node) & set(sorts))

    def variables(self, node: ast.expr, *sorts: Sort) -> list[str]:
        """Those that have a value by this line; if sorts are given, those that were seen to hold one."""
        names = [name for name, line in self.first_bound.items() if line <= node.lineno]
        return [name for name in names if not sorts or self.watch.sorts.get(name, set()) & set(sorts)]

    def sizes(self, node: ast.expr) -> list[str]:
        """Expressions such as `len(y)`. Of several that always had the same value, the first stands for all."""
        known = set(self.variables(node))
        return [size for size, name in self._distinct_sizes if name in known]

    @cached_property
    def _distinct_sizes(self) -> list[tuple[str, str]]:
        distinct: dict[frozenset[tuple[int, int]], tuple[str, str]] = {}
        for name in self.first_bound:
            for size in (f"len({name})", f"{name}.shape[1]", name):
                if seen := self.watch.sizes.get(size):
                    distinct.setdefault(frozenset(seen), (size, name))
        return list(distinct.values())

    def subject(self, node: ast.AST) -> ast.expr | None:
        """What a call works on: `x` in both `np.mean(x)` and `x.mean()`."""
        if not isinstance(node, ast.Call):
            return None
        if isinstance(node.func, ast.Attribute) and self.is_method(node):
            return node.func.value
        return node.args[0] if node.args and not isinstance(node.args[0], ast.Starred) else None

    def is_method(self, call: ast.Call) -> bool:
        root = root_name(call.func)
        return isinstance(call.func, ast.Attribute) and (root is None or root in self.first_bound)


def called(node: ast.AST) -> str:
    """`mean` for `np.mean(x)`, `x.mean()` and `mean(x)`; empty if the node is no call."""
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


def measured(node: ast.AST) -> ast.AST | None:
    """The `x` of `len(x)`, `x.shape` and `x.size`."""
    match node:
        case ast.Call(ast.Name("len"), [value]) | ast.Attribute(value, "shape" | "size"):
            return value
    return None


def is_ranking(node: ast.AST) -> bool:
    """Whether the node picks or orders by some values, and passes none of them on."""
    return called(node) in RANKINGS or any(option.arg == "key" for option in getattr(node, "keywords", []))
