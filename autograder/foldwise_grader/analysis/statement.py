"""Which global names one top-level statement reads, binds and may change."""

import ast
import builtins
import dis
import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")  # functions that run at once
# One branch of these may read what another binds. In `x = a if b else x`, each branch stores for itself.
BRANCHING = (ast.Assign, ast.AnnAssign, ast.If, ast.Match)
SCOPES = ("NAME", "GLOBAL", "FROM_DICT_OR_GLOBALS")  # as they end the names of the compiler's instructions
# The compiler's own variables.
ANNOTATIONS = ("__annotate__", "__annotations__", "__conditional_annotations__")
# With one of these, code can reach any name without writing it.
REFLECTION = {"eval", "exec", "globals", "locals", "vars", "__main__", "user_ns", "f_globals"}
MAGIC_CALLS = {"run_line_magic", "run_cell_magic", "system", "getoutput"}
MAGICS_THAT_RUN_CODE = {"time", "timeit", "capture", "prun"}
CHANGES_ARGUMENT = {"shuffle", "fill_diagonal", "copyto", "put", "place", "putmask", "next", "setattr"}
CHANGES_OBJECT = re.compile(
    r"append|extend|insert|add|update|pop|remove|discard|clear|sort|reverse|fit|set_\w+"
)
DOCSTRING = re.compile(r'\n *""".*?"""', re.DOTALL)  # as `ast.unparse` writes one


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    reads: set[str] = field(default_factory=set)  # as it runs
    later: set[str] = field(default_factory=set)  # when a function that it defines is called
    binds: set[str] = field(default_factory=set)  # "*" if it may bind any name
    stores_into: set[str] = field(default_factory=set)  # x[0] = 1, x.a = 1
    calls_on: set[str] = field(default_factory=set)  # x.sort(), shuffle(x)
    called: set[str] = field(default_factory=set)  # the last word of all that it calls
    imports: dict[str, str] = field(default_factory=dict)  # name -> dotted path
    modules: set[str] = field(default_factory=set)
    opaque: bool = False  # it may use any name

    def read(self, names: Iterable[str], deferred: bool) -> None:
        if deferred:
            self.later.update(names)
        elif isinstance(self.node, BRANCHING):
            self.reads.update(names)
        else:
            self.reads |= set(names) - self.binds  # what it has bound itself needs nothing earlier

    @property
    def needs(self) -> set[str]:
        return self.reads | self.later

    @cached_property
    def touches(self) -> set[str]:
        """What it may change, which is also whatever it calls a method of for that call's effect alone."""
        has_result = self.is_definition or isinstance(self.node, ast.Assign)
        return self.changes | (set() if has_result else self.calls_on)

    @cached_property
    def changes(self) -> set[str]:
        """What it most likely changes: `x.sort()` and `fill(x)` do, but `x.head()` and `print(x)` only look."""
        changed = self.binds | self.stores_into
        match self.node:
            case ast.Expr(ast.Call(ast.Name(word), arguments)) if word not in (*dir(builtins), "display"):
                changed = changed.union(*map(_root, arguments))
        in_place = any(map(CHANGES_OBJECT.fullmatch, self.called)) or "inplace=True" in self.text
        in_place |= bool(self.called & CHANGES_ARGUMENT)
        return changed | (self.calls_on if in_place and not self.is_definition else set())

    @property
    def replaces(self) -> set[str]:
        """The names that it binds whatever branch is taken."""
        if self.is_definition:  # it may call itself
            return {self.node.name} if isinstance(self.node, DEFINITIONS) else self.binds
        certain = self.is_import or isinstance(self.node, ast.Assign)
        return self.binds - self.later if certain else set()

    @property
    def starts(self) -> set[str]:
        """The names that it gives a value which owes nothing to their last one."""
        return self.replaces - self.reads

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """`def f`, `class f` or `f = lambda ...`."""
        if isinstance(self.node, ast.Assign):
            return isinstance(self.node.value, ast.Lambda)
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_code(self) -> bool:
        """Whether what it binds is code, and not data."""
        return self.is_import or self.is_definition

    @cached_property
    def is_placeholder(self) -> bool:
        """Whether it does nothing but pass or raise NotImplementedError, as a stub does."""
        body = self.node.body if isinstance(self.node, DEFINITIONS) else [self.node]
        lines = [line.value if isinstance(line, ast.Expr) else line for line in body]
        work = [line for line in lines if not isinstance(line, ast.Pass | ast.Constant)]
        if not work:
            return not isinstance(self.node, ast.ClassDef)  # an empty class can be a whole answer
        return all(isinstance(line, ast.Raise) for line in work) and "NotImplementedError" in self.needs

    @cached_property
    def text(self) -> str:
        try:
            return ast.unparse(self.node)
        except (RecursionError, ValueError):  # a formula or a number thousands of terms long
            return "pass"

    @cached_property
    def meaning(self) -> str:
        """Equal for two statements that differ only in comments, layout or docstrings."""
        return DOCSTRING.sub("", self.text)


Reader = Callable[[str], Iterable[Statement]]


def describe(node: ast.stmt, code: CodeType | None, read_code: Reader) -> Statement:
    """`code` is the node compiled, if it can be. `read_code` gives the statements that a magic is handed."""
    found = Statement(node)
    if code:
        _note_names(found, code, deferred=False)
    elif isinstance(node, DEFINITIONS):  # it can never run, but is still an attempt at this name
        found.binds.add(node.name)
    for part in ast.walk(node):
        if isinstance(part, ast.Call):
            _note_call(found, part, read_code)
        elif isinstance(part, ast.Import | ast.ImportFrom):
            _note_import(found, part)
        elif isinstance(part, ast.Attribute | ast.Subscript):
            if not isinstance(part.ctx, ast.Load):
                found.stores_into |= _root(part)
            found.opaque |= getattr(part, "attr", "") in REFLECTION - {"eval"}  # tables have an `eval`
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            found.opaque |= part.value == "__main__"
            found.read(re.findall(r"@([^\W\d]\w*)", part.value), found.is_definition)  # pandas's `query`
    variables = found.needs | found.binds  # any other name in it is local
    found.stores_into &= variables
    found.calls_on &= variables
    found.opaque |= bool((found.needs | found.modules) & REFLECTION)
    return found


def _note_names(found: Statement, code: CodeType, deferred: bool) -> None:
    """The compiler has worked out which names are global, and the order in which they are used."""
    for step in dis.get_instructions(code):
        action, _, scope = step.opname.partition("_")
        if isinstance(inner := step.argval, CodeType):
            is_function = bool(inner.co_flags & inspect.CO_OPTIMIZED) and inner.co_name not in COMPREHENSIONS
            _note_names(found, inner, deferred or is_function)
        elif scope in SCOPES and action != "IMPORT" and step.argval not in ANNOTATIONS:
            if action != "STORE" or deferred:
                found.read([step.argval], deferred)
            if action != "LOAD" and (scope == "GLOBAL" or code.co_name == "<module>"):  # not a class's own
                found.binds.add(step.argval)


def _note_import(found: Statement, node: ast.Import | ast.ImportFrom) -> None:
    package = node.module if isinstance(node, ast.ImportFrom) else None
    for alias in node.names:
        path = f"{package}.{alias.name}" if package else alias.name
        name = alias.asname or alias.name.partition(".")[0]
        found.modules.update([path, package or path])
        if name in found.binds | {"*"} and not found.is_definition:  # or else it is local to a function
            found.binds.add(name)
            found.imports[name] = path if package or alias.asname else name


def _note_call(found: Statement, node: ast.Call, read_code: Reader) -> None:
    word = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    found.called.add(word)
    changed = [keyword.value for keyword in node.keywords if keyword.arg == "out"]
    if isinstance(node.func, ast.Attribute):
        changed.append(node.func)
    if word in CHANGES_ARGUMENT:
        changed += node.args[:1]
    found.calls_on.update(*map(_root, changed))
    texts = [str(part.value) for part in node.args if isinstance(part, ast.Constant)]
    if word not in MAGIC_CALLS or not texts:
        return
    found.read(re.findall(r"[^\W\d]\w*", " ".join(texts)), found.is_definition)  # any word may be a name
    if texts[0] in ("run", "who", "whos"):
        found.opaque = True
        found.binds.add("*")
    for text in texts[1:] if texts[0] in MAGICS_THAT_RUN_CODE else ():
        for inner in read_code(text):
            for part in ("later", "binds", "stores_into", "calls_on", "called", "imports", "modules"):
                getattr(found, part).update(getattr(inner, part))


def _root(node: ast.AST) -> set[str]:
    """The x of x.a[0].b, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
