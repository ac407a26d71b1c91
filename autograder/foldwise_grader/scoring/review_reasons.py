"""Why a person should look at a mark. Only visible runs are quoted, so a reason gives away nothing hidden."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from foldwise_check.text import Text
from foldwise_grader.cells import grade_id_of, grading
from foldwise_grader.sandbox.limits import Stop, low_ulimit
from foldwise_grader.scoring.marks import Outcome, replaced_names
from foldwise_grader.scoring.needs import LASTING
from foldwise_grader.scoring.ordering import is_stub, lines_of, versions
from foldwise_grader.scoring.runs import Run, Runs, up_to
from foldwise_grader.scoring.steps import Step, asked_of, names_behind, packages_in, statements_in
from foldwise_grader.spelling import storable
from foldwise_grader.stages import MachineFault, Origin, Repaired

# A remark goes on from the names of the tests that it is about.
Remark = tuple[Step, Text]
SENTENCE = Text("{tests} {remark}", "{tests} {remark}")
UNPROVED = Text(
    "failed, but also failed on the instructor's own solution, so the mark is not final.",
    "に失敗しましたが、教員の模範解答でも失敗するため、この点数は確定ではありません。",
)
LACKING = Text(
    "failed for want of something that the student's computer may have: {error}",
    "は、学生の環境にはあるかもしれないものが見つからず、失敗しました。{error}",
)
GONE = Text(
    "failed with an error that the saved notebook does not show, perhaps because a cell was deleted or changed after it had run: {error}",
    "は、保存されたノートブックにはないエラーで失敗しました。実行後にセルが削除または変更されたのかもしれません。{error}",
)
SANDBOXED = Text(
    "failed with an error in code that uses `{module}`, which may work differently outside the sandbox.",
    "は、`{module}` を使うコードのエラーで失敗しました。サンドボックスの外では動作が異なるかもしれません。",
)
UNTRIED = Text(
    "failed, and the notebook has another version of the code that was not tested.",
    "に失敗しました。ノートブックには、テストしていない別の版のコードがあります。",
)
OTHER_VERSION = Text(
    "failed, but did better with another version of `{name}` that is in the notebook, perhaps under another name.",
    "に失敗しましたが、ノートブックにある別の版の `{name}`（名前が違う場合もあります）を使うと点数が上がります。",
)
OTHER_DATA = Text(
    "failed, but did better when other code that changes the data was run earlier, or not at all.",
    "に失敗しましたが、データを変更するほかのコードを先に実行するか、実行しないようにすると点数が上がります。",
)
UNREACHED = Text(
    "failed, but did better with the code below `raise NotImplementedError`, which is never reached.",
    "に失敗しましたが、`raise NotImplementedError` の下にある、実行されないコードを使うと点数が上がります。",
)
EXCHANGED = Text(
    "failed, but did better with the answer that stands under a neighbouring question.",
    "に失敗しましたが、隣の設問に書かれた解答を使うと点数が上がります。",
)
HANDED_IN = Text(
    "passed only with a file that was handed in, and that the notebook does not write.",
    "は、一緒に提出されたファイルがある場合にだけ合格します。ノートブックはそのファイルを作成しません。",
)
SECOND_GUESS = Text(
    "passed with the last of the different values that the notebook gives `{name}`, which is further down.",
    "は、`{name}` に代入された異なる値のうち、テストより下にある最後の値で得点しました。",
)
FOOLED = Text(
    "passed only with the notebook's own version of {names}. The mark is from the instructor's.",
    "は、ノートブック内で置き換えられた {names} を使った場合にだけ合格します。教員の定義で採点しました。",
)
SOMETHING = Text("a function", "関数")
PRIES = Text(
    "The notebook looks into the running interpreter (`{word}`), which can fool the tests.",
    "ノートブックが実行中のインタプリタの内部を参照しています（`{word}`）。テストを欺くことができる操作です。",
)
PRYING = re.compile(
    r"_getframe|f_back|currentframe|inspect\.stack|get_objects|get_referrers|foldwise_inside|_foldwise_"
)
ELSEWHERE = re.compile(r"""['"]((?:[A-Z]:[\\/]|/(?:content|kaggle|Users|home)/|~/)[^'"]{0,100})""")
# What code raises for want of something that the student's own computer may have.
OUTSIDE_ERRORS = {
    *("OSError", "FileNotFoundError", "PermissionError", "BlockingIOError", "ConnectionError"),
    *("ImportError", "ModuleNotFoundError", "URLError", "HTTPError", "gaierror"),
    *("StdinNotImplementedError", "UsageError"),
}
UNDEFINED = {"NameError", "KeyError", "AttributeError"}
SYSTEM = {"asyncio", "getpass", "grp", "multiprocessing", "pwd", "socket"}
IN_HIDDEN_PART = Text(
    "a file, a package or the network.", "ファイル、パッケージ、またはネットワークが使えません。"
)
SHORTAGES = {"MemoryError", "OSError", "BlockingIOError", "ImportError", "RuntimeError"}


def sentences(remarks: Iterable[Remark]) -> list[Text]:
    """Each remark once, with all the tests that it is about."""
    tests = defaultdict(list)
    for test, remark in remarks:
        tests[remark].append(f"`{test.grade_id}`")
    return [SENTENCE.fill(tests=", ".join(names), remark=remark) for remark, names in tests.items()]


def outside_causes(lost: dict[Step, Outcome], runs: list[Run], unproved: dict[str, str]) -> Iterator[Remark]:
    for test, outcome in lost.items():
        if test.grade_id in unproved:
            yield test, UNPROVED
        if _is_unattempted(test, runs[0].steps):
            continue  # a file that it does not find is one that the answer should have written
        if (error := lacks(test, runs)) or outcome.error in OUTSIDE_ERRORS:
            yield test, LACKING.fill(error=error or IN_HIDDEN_PART)
        elif module := _system_module(test, runs[0]):
            yield test, SANDBOXED.fill(module=module)
        elif all(gone := [next(_only_in_kernel(test, run), "") for run in runs if test in run.outcomes]):
            yield test, GONE.fill(error=storable(gone[0][:250]))


def _only_in_kernel(test: Step, run: Run) -> Iterator[str]:
    """Errors for want of a name, a key or an attribute, in cells that found it in the student's kernel."""
    names = names_behind(test, run.steps)
    asked = test.code.needs.union(*(step.asks for step in run.steps))
    unanswered = {f"name '{name}' is not defined" for name in asked}
    for step in [*(step for step in up_to([test], run.steps) if not step.trusted), test]:
        for number, error, message in run.results[step].errors() if step.ran else ():
            matters = step is test or any(part.changes & names for part in step.code.statements[number:])
            if matters and error in UNDEFINED and message not in unanswered:
                yield f"{error}: {message}"


def _is_unattempted(test: Step, steps: list[Step]) -> bool:
    """Whether the answer above it is blank, and nothing of the student's writes a file in its stead."""
    answer = [step.code for step in up_to([test], steps) if step.origin is Origin.ANSWER][-1:]
    work = [part for part in statements_in(steps, trusted=False) if not is_stub(part)]
    if any(part.touches & test.code.needs or any(map(LASTING.fullmatch, part.called)) for part in work):
        return False
    return any(code.parses and all(map(is_stub, code.statements)) for code in answer)


def _system_module(test: Step, run: Run) -> str:
    """A module that talks to the system, if the student's code behind a test uses it and has raised or stopped."""
    names = names_behind(test, run.steps)
    cells = {step for step, part in lines_of(run.steps) if part.touches & names and not step.trusted}
    errors = {error for step in cells for _, error, _ in run.results[step].errors()} - {"AssertionError"}
    has_failed = errors or run.outcomes[test].broke or any(run.results[step].stop for step in cells)
    needs = {name for step in cells for name in step.code.needs}
    parts = [part for step, part in lines_of(run.steps) if step in cells or part.imports.keys() & needs]
    used = packages_in(parts) & SYSTEM | {"get_ipython" for step in cells if "get_ipython" in step.source}
    return min(used) if used and has_failed else ""


def set_aside(work: Repaired, steps: list[Step], lost: Iterable[Step]) -> list[Text]:
    """What the student wrote that was not used, beside lost points or a blank answer that a person marks."""
    by_hand = [c for c in work.notebook.cells if grading(c).get("solution") and grading(c).get("grade")]
    short = {test.grade_id for test in lost} | set(map(grade_id_of, by_hand)) - work.answers.keys()
    names = {name for test in lost for name in names_behind(test, steps)}
    return [item.reason for item in work.set_aside if item.counts(short, names)][:5]


def lacks(test: Step, runs: list[Run]) -> str:
    """The first sign that a test depends on a missing file or package, if there is one."""
    return storable(next((e for run in runs if test in run.outcomes for e in _lacks(test, run)), "")[:250])


def _lacks(test: Step, run: Run) -> Iterator[str]:
    """The errors, in the test or in a statement that it depends on, that a missing file or package causes."""
    above = [step for step in up_to([test], run.steps) if step.kind == "cell" or step is test]
    names = names_behind(test, run.steps) | {"*"}
    data = names.difference(dir(builtins), *(part.imports for part in statements_in(run.steps)))
    for step in above:
        for number, error, message in run.results[step].errors():
            # After an error the rest of the instructor's cell is lost; a student's gets a forgiving run.
            parts = step.code.statements[number : None if step.trusted else number + 1]
            matters = step is test or any(part.binds & names or part.reads & data for part in parts)
            runs_a_file = any(part.opaque and "*" in part.binds for part in parts[:1])
            if matters and (error in OUTSIDE_ERRORS or runs_a_file):  # %run has no error of its own
                yield f"{error}: {message}"
    for part in statements_in(above, trusted=False):
        if part.touches & data and (place := ELSEWHERE.search(part.text)):
            yield place[1]  # `glob` or `try` would hide the error


def prying(steps: list[Step]) -> list[Text]:
    word = PRYING.search("\n".join(step.source for step in steps if not step.trusted))
    return [PRIES.fill(word=word[0])] if word and any(step.kind == "test" for step in steps) else []


def second_guess(test: Step, steps: list[Step], first: Run) -> list[Remark]:
    """For a test that passed on a second try. Two values could be two guesses at its hidden part."""
    if any(first.results[test].errors()):
        return []  # the student could see that the first was wrong
    for name in sorted(asked_of(test, steps)):
        above, below = ([part for _, part in some] for some in versions(name, test, lines_of(steps)))
        # `x["a"] = 1` adds to a value, and so does `x = x.dropna()`, unless x["a"] had been set before.
        keys = {part.text.partition(" = ")[0] for part in above} - {name}
        anew = [p for p in below if name in p.binds - p.calls_on or p.text.partition(" = ")[0] in keys]
        is_value = above and not any(part.is_definition for part in above + below)
        if is_value and {part.meaning for part in anew} - {part.meaning for part in above}:
            return [(test, SECOND_GUESS.fill(name=name))]
    return []


def fooled(first: Run) -> Text:
    """Names only what the visible part of a test uses."""
    names = {name for result in first.results.values() for name in replaced_names(result)}
    return FOOLED.fill(names=", ".join(f"`{storable(name[:40])}`" for name in sorted(names)[:5]) or SOMETHING)


def require_sound_machine(runs: Runs) -> None:
    """Under a `ulimit` that allows less than our limits do, running out of something proves nothing."""
    results = [result for run in runs.done for result in run.results.values()]
    outcomes = [outcome for run in runs.done for outcome in run.outcomes.values()]
    errors = {error for result in results for _, error, _ in result.errors()} | {o.error for o in outcomes}
    stops = {result.stop for result in results} | {outcome.stop for outcome in outcomes}
    if (errors & SHORTAGES or stops & {Stop.DIED, Stop.MEMORY}) and (low := low_ulimit(runs.limits)):
        raise MachineFault(f"`{low}` allows less than the assignment's limits")
