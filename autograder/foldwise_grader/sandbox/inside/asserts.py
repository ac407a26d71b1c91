"""Running a plain assert cell, past IPython, whose hooks a student's cell can change."""

import ast
import builtins
import contextlib
import inspect
import linecache
from collections.abc import Callable, Iterator
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop

from .guard import MISSING, Guard
from .shell import Hook, Shell, rich_output

globals()["__builtins__"] = dict(vars(builtins))  # a copy, which no cell can change

TEST_FILE = "<test>"
ALIAS = "_foldwise_{}"


def run_test(shell: Shell, guard: Guard, step: dict[str, Any], may_run: Callable[[], bool]) -> dict[str, Any]:
    """Only `finished` in the reply shows that the test passed: no silence or crash can pass for it."""
    source, namespace = step["python"], shell.user_ns
    shell.history_manager.store_inputs(shell.execution_count, source, step["source"])  # for In and _i
    shell.execution_count += 1
    linecache.cache[TEST_FILE] = (len(source), None, source.splitlines(keepends=True), TEST_FILE)
    shell.outputs.instructor_files = {TEST_FILE} | guard.instructor_files()
    reply: dict[str, Any] = {"finished": False, "error": None}
    with guard.watching(step):
        # The test gets the instructor's values under other names, so the student's functions keep their own.
        originals, behind_helpers = (
            guard.originals(step[names] if step["guarded"] else {})
            for names in ("protected", "behind_helpers")
        )
        namespace.update({ALIAS.format(name): value for name, value in originals.items()})
        replaced_before, guard.replaced = guard.replaced, set()
        try:
            with shell.builtin_trap, _swapped(namespace, behind_helpers):
                value = _evaluate(source, namespace, set(originals), may_run)
            if value is not None and not Hook.semicolon_at_end_of_expression(source):
                data, metadata = shell.display_formatter.format(value)
                reply["value"] = data.get("text/plain", "")[:1000]
                shell.displayhook.update_user_ns(value)  # for Out and _
                shell.outputs.add(rich_output("execute_result", data, metadata))
            reply["finished"] = not shell.outputs.failure_shown
        except BaseException as error:
            reply["error"] = type(error).__name__
            reply["message"] = ""
            with contextlib.suppress(Exception):
                reply |= {"message": str(error)[:1000], "line": _line(error, source)}
                Shell.showtraceback(shell, tb_offset=2)
        with contextlib.suppress(Exception):
            shell.events.trigger("post_execute")  # shows and closes figures
    guard.originals(step["behind_helpers"] if step["guarded"] else {})
    if guard.replaced - replaced_before:
        reply["finished"] = False  # the answer changed a helper while the test was using it
    reply |= {"replaced": sorted(guard.replaced | replaced_before), "unchecked": guard.unchecked}
    guard.replaced, guard.unchecked = set(), False
    return reply


@contextlib.contextmanager
def _swapped(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    before = {name: namespace.get(name, MISSING) for name in values}
    namespace.update(values)
    try:
        yield
    finally:
        namespace.update({name: value for name, value in before.items() if value is not MISSING})


def _evaluate(source: str, namespace: dict[str, Any], aliased: set[str], may_run: Callable[[], bool]) -> Any:
    """Run a test one statement at a time, and return the value of the last."""
    tree = ast.parse(source, TEST_FILE)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in aliased:
            node.id = ALIAS.format(node.id)
    value = None
    for statement in tree.body:
        if not may_run():
            raise KeyboardInterrupt  # here it had to be stopped before
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), TEST_FILE, "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        else:
            code = compile(ast.Module([statement], []), TEST_FILE, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = get_asyncio_loop().run_until_complete(value)  # the cells' own, with their tasks
    return value


def _line(error: BaseException, source: str) -> str:
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename != TEST_FILE:
        entry = entry.tb_next
    return source.splitlines()[entry.tb_lineno - 1].strip() if entry else ""
