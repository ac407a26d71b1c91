"""Finding the step at which a wrong answer leaves the right ones, from the milestones that it misses."""

import ast
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from foldwise_check.editing.edit import FILLED, called, is_ranking, measured
from foldwise_check.editing.program import Program
from foldwise_check.keys import Key
from foldwise_check.matching import differing_facts, has_fractions, nearest_right_run, results_of
from foldwise_check.readers import Reading
from foldwise_check.searching.milestones import Values, compared

MOST_CASES = 3  # enough that small whole numbers seldom agree by chance
MOST_PLACES = 3  # with more, the answer has simply taken another route
CONTAINERS = {"DataFrame", "Series", "array", "asarray", "column_stack", "vstack"}  # they work nothing out
Sources = dict[str, list[ast.AST]]


def departures(key: Key, program: Program, readings: list[Reading]) -> list[ast.AST]:
    """The first steps, among those that the wrong result depends on, whose values no right answer has."""
    failing, run = nearest_right_run(key, readings)
    seen: Values = defaultdict(list)
    strange: set[ast.AST] = set()
    for number in sorted(range(key.visible), key=lambda number: number != failing)[:MOST_CASES]:
        values, missing = compared(key, program, number)
        if not values:
            return []
        strange |= missing
        for node, arrays in values.items():
            seen[node] += arrays

    counts = {node for node in seen if _is_count(seen[node])}
    # A checksum ignores order, so it says nothing about a ranking.
    familiar = {node for node in seen.keys() - strange - counts if called(node) != "argsort"}
    sources, result = _sources(program), _wrong_part(key, program, readings[failing], run[failing])
    familiar -= {result, *sources[getattr(result, "id", "")]}  # a wrong choice is still one of the candidates
    # A step that leads on to a right answer's values is another route to them.
    sound = _behind([node for node in familiar if _is_arithmetic(node, seen[node])], sources)
    steps = {node for node in strange - sound if not isinstance(node, ast.Name)}
    steps = {node for node in steps if _uses_variables(node, seen) and called(node) not in CONTAINERS}
    # Routes differ most in how they count and pick rows, so that is marked only on the way to such arithmetic.
    arithmetic = {node for node in steps if _is_arithmetic(node, seen[node])}
    # Arithmetic that differs even where the result is right is another route, unless it only picks a winner.
    harmless = arithmetic & _strange_where_right(key, program, readings, run)
    harmless -= _behind([node for node in program.parents if is_ranking(node)], sources)
    if _earliest(result, sources, familiar, arithmetic - harmless):
        steps, arithmetic = steps - harmless, arithmetic - harmless
    found = _earliest(result, sources, familiar, arithmetic)
    found = [node for node in found if not _is_multiple(node)] or found
    if len(found) > MOST_PLACES:
        return []
    picking = [
        step
        for node in found or [result]
        for step in _earliest(node, sources, familiar, steps - counts)
        or _earliest(node, sources, familiar, steps)
    ]
    found += picking if len(picking) <= MOST_PLACES else []
    # A prediction only passes on what the learner was given.
    found = [node for node in found if "predict" not in (called(node), called(getattr(node, "value", node)))]
    found = [step for node in found for step in _updates(program, node, strange - counts) or [node]]
    found = _joined(program, found) + _changed_items(program, found)
    # A call of the student's own function only passes on what went astray inside it.
    helpers = {node.name for node in program.parents if isinstance(node, ast.FunctionDef)}
    if all(called(node) in helpers for node in found):
        inside = [value for call in found for value in sources[called(call)]]
        found = _updates(program, program.tree, strange) or inside
    return found + _conditions(program, found)


def _wrong_part(key: Key, program: Program, reading: Reading, expected: Reading) -> ast.AST:
    """In `return choice, error`, a wrong choice makes the error wrong too, though its code is right."""
    match program.tree.body[0], list(results_of(expected).items()):
        case ast.FunctionDef(body=[*_, ast.Return(ast.Tuple([ast.Name() | ast.Subscript() as part, _]))]), [
            (first, value),
            _,
            *_,
        ]:
            if np.ndim(value) == 0 and first in differing_facts(key, reading, expected):
                return part
    return ast.Name(program.name)


def _strange_where_right(
    key: Key, program: Program, readings: list[Reading], run: list[Reading]
) -> set[ast.AST]:
    """On the last case whose result is right, and too exact to be so by chance."""
    for number in reversed(range(len(readings))):
        facts = run[number].facts.values()
        if any(map(has_fractions, facts)) and not differing_facts(key, readings[number], run[number]):
            return compared(key, program, number)[1]
    return set()


def _updates(program: Program, step: ast.AST, strange: set[ast.AST]) -> list[ast.AST]:
    """Lines such as `total += gain`, which gave a step new values with no expression that shows them."""
    names = {node.id for node in ast.walk(step) if isinstance(node, ast.Name) and node in strange}
    lines = [node for node in program.parents if isinstance(node, ast.AugAssign)]
    found: list[ast.AST] = [line for line in lines if names.intersection(_written(line.target))]
    return found if len(found) <= MOST_PLACES else []


def _changed_items(program: Program, steps: list[ast.AST]) -> list[ast.AST]:
    """Lines such as `p = 1 - p`, which give a loop's item another meaning before these steps use it."""
    items = {name for loop in program.parents if isinstance(loop, ast.For) for name in _written(loop.target)}
    used = {node.id for step in steps for node in ast.walk(step) if isinstance(node, ast.Name)}
    return [
        line
        for line in program.parents
        if isinstance(line, ast.Assign) and isinstance(line.value, ast.BinOp) and line.value not in steps
        if getattr(line.targets[0], "id", "") in items & used
    ]


def _conditions(program: Program, steps: list[ast.AST]) -> list[ast.AST]:
    """Inside a loop, a sound step gives strange values if it is taken in the wrong rounds."""
    found: list[ast.AST] = []
    for step in steps:
        above = list(_ancestors(program, step))
        if any(isinstance(node, ast.For | ast.While) for node in above):
            found += [node.test for node in above if isinstance(node, ast.If | ast.While)][:1]
    return [test for test in dict.fromkeys(found) if not set(steps) & set(ast.walk(test))]


def _joined(program: Program, steps: list[ast.AST]) -> list[ast.AST]:
    """Two new terms in one formula may each be sound, and only combined wrongly, so all of it is marked."""
    above = {step: [step, *_ancestors(program, step)] for step in steps}

    def formula(step: ast.AST) -> ast.AST:
        apart = [chain for other, chain in above.items() if step not in chain and other not in above[step]]
        shared = next((node for node in above[step] if any(node in chain for chain in apart)), None)
        return shared if isinstance(shared, ast.BinOp) else step

    return list(dict.fromkeys(map(formula, steps)))


def _is_count(arrays: list[np.ndarray]) -> bool:
    """One whole number too easily occurs in a right answer for another reason."""
    return all(array.size == 1 and not array % 1 for array in arrays)


def _uses_variables(node: ast.AST, seen: Values) -> bool:
    """`np.log(2 * np.pi)` is no step of its own, and nor is an array that is yet to be filled."""
    if called(node) in FILLED:
        return False
    return any(isinstance(part, ast.Name) and part in seen for part in ast.walk(node))


def _is_arithmetic(node: ast.AST, arrays: list[np.ndarray]) -> bool:
    return not isinstance(node, ast.Subscript) and any((array % 1).any() for array in arrays)


def _behind(nodes: list[ast.AST], sources: Sources) -> set[ast.AST]:
    """All that surely goes into these. A variable that is set in several places may hold any of them."""
    found, waiting = set(), list(nodes)
    while waiting:
        # A right size says nothing for the values.
        if (node := waiting.pop()) not in found and not measured(node):
            found.add(node)
            if not isinstance(node, ast.Name):
                waiting += ast.iter_child_nodes(node)
            elif len(sources[node.id]) == 1:
                waiting += sources[node.id]
    return found


def _is_multiple(node: ast.AST) -> bool:
    """Formulas group their constants in many ways, so `2 * variance` says little."""
    match node:
        case ast.BinOp(ast.Constant(), ast.Mult(), _) | ast.BinOp(_, ast.Mult() | ast.Div(), ast.Constant()):
            return True
    return False


def _earliest(
    start: ast.AST, sources: Sources, familiar: set[ast.AST], suspects: set[ast.AST]
) -> list[ast.AST]:
    """Go back from `start` as far as familiar values, and give the suspects that depend on no other."""
    found: dict[ast.AST, list[ast.AST]] = {}

    def behind(node: ast.AST) -> list[ast.AST]:
        if node not in found:
            found[node] = []  # a running total depends on itself
            if node not in familiar:
                parts = sources[node.id] if isinstance(node, ast.Name) else ast.iter_child_nodes(node)
                earlier = [suspect for part in parts for suspect in behind(part)]
                found[node] = list(dict.fromkeys(earlier)) or ([node] if node in suspects else [])
        return found[node]

    return behind(start)


def _sources(program: Program) -> Sources:
    """For each variable the expressions that go into it, and for each function those that it returns."""
    sources: Sources = defaultdict(list)
    for node in program.parents:
        around = list(_ancestors(program, node))
        match node:
            case ast.Assign(targets, value):
                names = [name for target in targets for name in _written(target)]
            case ast.AugAssign(target, _, value) | ast.For(target, value) | ast.comprehension(target, value):
                names = _written(target)
            case ast.Expr(ast.Call(ast.Attribute(target)) as value):  # as in `errors.append(e)`
                names = _written(target)
            case ast.Return(ast.expr() as value):
                names = [next(outer.name for outer in around if isinstance(outer, ast.FunctionDef))]
            case _:
                continue
        for name in names:
            sources[name] += [value, *(outer.test for outer in around if isinstance(outer, ast.If))]
    return sources


def _written(target: ast.AST) -> list[str]:
    match target:
        case ast.Tuple(parts):
            return [name for part in parts for name in _written(part)]
        case ast.Subscript(whole) | ast.Attribute(whole):
            return _written(whole)
    return [target.id] if isinstance(target, ast.Name) else []


def _ancestors(program: Program, node: ast.AST) -> Iterator[ast.AST]:
    while node in program.parents:
        node = program.parents[node]
        yield node
