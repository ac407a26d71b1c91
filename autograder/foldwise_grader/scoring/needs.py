"""Leaving out what the student's own code does not need: parts of a lesson's narrative, and drawing figures.

This is for speed alone: a test that fails and may depend on what was left out is tried again with all of it.
"""

import builtins
import re
from collections import defaultdict

from foldwise_grader.analysis.statement import Statement
from foldwise_grader.sandbox.libraries import DRAWING
from foldwise_grader.scoring.steps import Step, names_behind, packages_in, reachable, statements_in
from foldwise_grader.stages import Origin

# Calls that change something other than a variable: a global setting or a file.
LASTING = re.compile(
    r"seed|set_option|seterr|set_printoptions|filterwarnings|simplefilter|use|rc|to_(csv|json|pickle|excel|parquet)|dump|save\w*|open|write\w*|chdir|mkdir"
)
# Calls that make an object which changes when it is merely used, such as a generator or a model.
STATEFUL = re.compile(r"default_rng|spawn|iter|subplots?|figure|(?!DataFrame|Series|\w*Index)[A-Z]\w*")
# What a figure answers alike before and after it is drawn. Colours, places and ticks are settled by drawing.
SETTLED = re.compile(r"get_([xy]?(label|data|scale)|title|xydata|offsets|texts?|legend|lines|axes|ipython)")


def is_lesson(steps: list[Step]) -> bool:
    kinds = {step.kind for step in steps}
    return "probe" in kinds and "test" not in kinds


def needed(steps: list[Step]) -> list[Step]:
    """Walk backwards, keeping each statement of the narrative that bears on a name still wanted."""
    if not is_lesson(steps):
        return steps
    flow, kept, live, wants_all = _Flow(steps), [], set[str](), False
    for step in reversed(steps):
        is_kept_whole, parts = wants_all or step.origin is not Origin.GIVEN, []
        for part in reversed(step.code.statements):
            if is_kept_whole or flow.is_lasting(part) or flow.changes(part) & live:
                parts.append(part)
                live = (live - part.replaces) | flow.uses(part.reads if part.is_definition else part.needs)
        wants_all |= not step.trusted and any(part.opaque for part in parts)
        if is_kept_whole:
            kept.append(step)
        elif parts:
            kept.append(step.with_only(parts[::-1]))
    return kept[::-1]


def may_be_cut_short(test: Step, steps: list[Step], errors: str) -> bool:
    """Whether a short cut could have cost a test its points. `errors` are the messages of the run with them."""
    above = steps[: steps.index(test)]
    unbound = {name for part in statements_in(steps, trusted=True) for name in part.binds}
    for step in above:  # a warm worker has the names of the instructor's first cells from the start
        for part in step.code.statements:
            if part.reads & unbound and not step.trusted:
                return True
            unbound -= part.binds
    # The narrative may change any variable, as in `fill(table)`.
    variables = {name for part in statements_in(above) if not part.is_code for name in part.binds}
    used = names_behind(test, above) | set(re.findall(r"'(\w+)' is not defined", errors))
    return bool(used & variables) if is_lesson(steps) else may_need_drawing(test, steps)


def may_need_drawing(test: Step, steps: list[Step]) -> bool:
    """Whether a plain test may look at something in a figure that only drawing it settles."""
    steps = steps[: steps.index(test) + 1]
    above, behind = statements_in(steps), names_behind(test, steps)
    plotting = [p for p in above if p.called & DRAWING or packages_in([p]) & {"matplotlib", "seaborn"}]
    asked = {word for part in above for word in part.called if word.startswith("get_")}
    if any(part.binds & behind for part in plotting):  # a helper that is given a figure may ask it anything
        asked.update(*(part.called - set(dir(builtins)) for part in test.code.statements))
    return test.kind == "test" and bool(plotting) and not all(map(SETTLED.fullmatch, asked))


class _Flow:
    def __init__(self, steps: list[Step]) -> None:
        every, given = statements_in(steps), statements_in(steps, trusted=True)
        # Calling a method of a module, of a function or of the checker changes nothing that a cell can read.
        code = {name for part in every if part.is_code for name in part.binds}
        data = {name for part in given if not part.is_code for name in part.replaces}
        self.code = code - data | {"check", "get_ipython"}
        made = {name for part in every if any(map(STATEFUL.fullmatch, part.called)) for name in part.replaces}
        self.stateful = made - self.code
        self.imported = packages_in(statements_in(steps, trusted=False))
        # Using a function reads the globals in its body, and so does using anything made from it.
        self.later, self.sources = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for part in every:
            for name in part.binds | part.stores_into | (part.calls_on - self.code):
                self.later[name] |= part.later
                self.sources[name] |= part.needs

    def uses(self, names: set[str]) -> set[str]:
        """The names, and the globals that calling them may read."""
        return names.union(*(self.later[name] for name in reachable(names, self.sources)))

    def changes(self, part: Statement) -> set[str]:
        return part.binds | part.stores_into | (part.calls_on - self.code) | (part.reads & self.stateful)

    def is_lasting(self, part: Statement) -> bool:
        if part.is_import:
            # After `import a.b`, a student's own `import a` has a.b too.
            packages = {name.partition(".")[0] for name in part.modules if "." in name}
            return "*" in part.binds or bool(packages & self.imported)
        return any(map(LASTING.fullmatch, part.called)) or "rcParams" in part.text
