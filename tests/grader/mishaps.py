"""Write one damaged copy of a solved nbgrader notebook per classroom mishap.

    python -m tests.grader.mishaps SOLVED.ipynb OUT [--assignment NAME] [--exercise GRADE_ID]

The result is OUT/submitted/<student>/<assignment>/..., ready to copy into a
course, and OUT/manifest.json, which gives the right outcome for each student.
The student "clean" is the untouched control. A mishap that the notebook has no
place for (no written answer, say) is listed under "skipped".

Cells are found by nbgrader metadata alone. An exercise is a run of code answer
cells and the test cells after it. One exercise is damaged: by default one
whose names no later cell uses (middle exercises are tried first), so that no
other exercise should suffer. Hidden tests cannot be seen from here: if they
link two exercises, choose with --exercise.

Some copies never finish and one allocates up to 4 GiB: grade them under a time
limit and a memory cap. None uses the network or writes a file.
"""

import argparse
import ast
import builtins
import codecs
import copy
import json
import re
import textwrap
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CHECKER = re.compile(r"(^|\.)(assert\w+|allclose|isclose|array_equal)$")
BLANK_ANSWER = "# YOUR CODE HERE\nraise NotImplementedError()"


class Outcome(Enum):
    SAME = "same score as clean"
    LOSES = "loses only the points of the affected exercise"
    REFUSED = "refused with a message naming the cause; others unaffected"


class NotApplicable(Exception):
    """The notebook lacks something that is needed."""


# ---------------------------------------------------------------- reading cells


def grading(cell: Json) -> Json:
    return cell.get("metadata", {}).get("nbgrader") or {}


def is_answer(cell: Json) -> bool:
    return cell["cell_type"] == "code" and bool(grading(cell).get("solution"))


def is_test(cell: Json) -> bool:
    return cell["cell_type"] == "code" and bool(grading(cell).get("grade")) and not is_answer(cell)


def is_setup(cell: Json) -> bool:
    return cell["cell_type"] == "code" and bool(grading(cell).get("locked")) and not is_test(cell)


def is_written(cell: Json) -> bool:
    return cell["cell_type"] == "markdown" and bool(grading(cell).get("solution"))


def text(cell: Json) -> str:
    return "".join(cell["source"])


def syntax(cell: Json) -> ast.Module:
    """Parse a cell, ignoring magics; a cell that is not Python is empty."""
    if cell["cell_type"] == "code":
        for source in (text(cell), re.sub(r"(?m)^([ \t]*)[%!].*$", r"\1pass", text(cell))):
            try:
                return ast.parse(source)
            except SyntaxError:
                continue
    return ast.parse("")


def walk(cells: Iterable[Json]) -> list[ast.AST]:
    return [node for cell in cells for node in ast.walk(syntax(cell))]


def names_used(cells: Iterable[Json]) -> set[str]:
    return {n.id for n in walk(cells) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def functions_defined(cells: Iterable[Json]) -> list[str]:
    return [n.name for cell in cells for n in syntax(cell).body if isinstance(n, ast.FunctionDef)]


def variables_defined(cells: Iterable[Json]) -> list[str]:
    statements = [s for c in cells for s in syntax(c).body if isinstance(s, (ast.Assign, ast.AnnAssign))]
    nodes = [node for statement in statements for node in ast.walk(statement)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    loops = [n.target for n in nodes if isinstance(n, ast.comprehension)]
    loop_names = {n.id for target in loops for n in ast.walk(target) if isinstance(n, ast.Name)}
    return sorted(set(stored) - loop_names)


@dataclass
class Exercise:
    answers: list[Json] = field(default_factory=list)
    tests: list[Json] = field(default_factory=list)


def find_exercises(cells: list[Json]) -> list[Exercise]:
    found = [Exercise()]
    for cell in cells:
        if is_answer(cell):
            if found[-1].tests or any(grading(a).get("grade") for a in found[-1].answers):
                found.append(Exercise())
            found[-1].answers.append(cell)
        elif is_test(cell) and found[-1].answers:
            found[-1].tests.append(cell)
    return [exercise for exercise in found if exercise.tests]


def choose_exercise(cells: list[Json], grade_id: str | None) -> Exercise:
    """Return the named exercise, or an independent one with neighbours on both sides."""
    exercises = find_exercises(cells)
    for exercise in exercises[1:-1] + exercises[:1] + exercises[-1:]:
        if grade_id is None:
            defined = {*functions_defined(exercise.answers), *variables_defined(exercise.answers)}
            later = cells[cells.index(exercise.tests[-1]) + 1 :]
            if defined and not defined & names_used(later):
                return exercise
        elif any(grading(answer)["grade_id"] == grade_id for answer in exercise.answers):
            return exercise
    if exercises and grade_id is None:
        return exercises[-1]
    raise NotApplicable("no such code answer cell with test cells after it")


# --------------------------------------------------------- editing a submission


class Submission:
    """One student's private copy of the solved notebook, and the files made from it."""

    def __init__(self, notebook: Json, filename: str, student: str, grade_id: str | None) -> None:
        self.notebook = copy.deepcopy(notebook)
        self.cells: list[Json] = self.notebook["cells"]
        self.exercise = choose_exercise(self.cells, grade_id)
        self.answer = self.exercise.answers[-1]
        self.tests = self.exercise.tests
        self.student = student
        self.filename = filename
        self.stem = Path(filename).stem
        self.content: bytes | None = None  # when set, written instead of the notebook
        self.extra_files: dict[str, bytes] = {}

    def dump(self) -> bytes:
        return (json.dumps(self.notebook, indent=1, ensure_ascii=False) + "\n").encode()

    def files(self) -> dict[str, bytes]:
        return {self.filename: self.dump() if self.content is None else self.content, **self.extra_files}

    def position(self, cell: Json) -> int:
        return next(i for i, other in enumerate(self.cells) if other is cell)

    def first(self, wanted: Callable[[Json], bool], what: str) -> Json:
        for cell in self.cells:
            if wanted(cell):
                return cell
        raise NotApplicable(f"the notebook has no {what}")

    def remove(self, *cells: Json) -> None:
        for cell in cells:
            del self.cells[self.position(cell)]

    def insert_after(self, anchor: Json, cell: Json) -> Json:
        """Insert a copy of the cell, with a fresh cell id as an editor would give it."""
        cell = copy.deepcopy(cell)
        if "id" in anchor:
            cell["id"] = uuid.uuid5(uuid.NAMESPACE_OID, f"{anchor['id']}/{len(self.cells)}").hex[:8]
        self.cells.insert(self.position(anchor) + 1, cell)
        return cell

    def add_scratch(self, source: str) -> Json:
        """Add an ordinary code cell between the answer and its tests."""
        cell = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": source}
        return self.insert_after(self.answer, cell)

    def retype(self, cell: Json) -> None:
        self.insert_after(cell, {**cell, "metadata": {}})
        self.remove(cell)

    def append_to_answer(self, source: str) -> None:
        self.answer["source"] = f"{text(self.answer)}\n\n{source}"

    def run_inside_answer(self, source: str) -> None:
        """Run the source whenever one of the exercise's functions is called."""
        functions = functions_defined(self.exercise.answers)
        if not functions:
            raise NotApplicable("the exercise defines no function")
        body = textwrap.indent(source, "    ")
        for name in functions:
            self.append_to_answer(
                f"def {name}(*args, _inner={name}, **kwargs):\n{body}\n    return _inner(*args, **kwargs)"
            )

    def make_answer_wrong(self) -> None:
        """Put every result off by a constant, or make it None where that is impossible."""
        functions = functions_defined(self.exercise.answers)
        variables = variables_defined(self.exercise.answers)
        if not functions and not variables:
            raise NotApplicable("the exercise defines no function or variable")
        lines = [
            "def _off(x):\n    try:\n        return x + 1000\n    except TypeError:\n        return None"
        ]
        lines += [f"{name} = lambda *a, _inner={name}, **k: _off(_inner(*a, **k))" for name in functions]
        lines += [f"{name} = _off({name})" for name in variables]
        self.append_to_answer("\n".join(lines))


def change_type(cell: Json, cell_type: str) -> None:
    cell["cell_type"] = cell_type
    cell.pop("outputs", None)
    cell.pop("execution_count", None)


Edit = Callable[[Submission], None]


@dataclass(frozen=True)
class Mishap:
    edit: Edit
    outcome: Outcome
    also_acceptable: Outcome | None = None
    cause: str | None = None  # what a refusal has to tell the instructor


MISHAPS: list[Mishap] = []


def mishap(
    outcome: Outcome, *, also: Outcome | None = None, cause: str | None = None
) -> Callable[[Edit], Edit]:
    def register(edit: Edit) -> Edit:
        MISHAPS.append(Mishap(edit, outcome, also, cause))
        return edit

    return register


def clean(s: Submission) -> None:
    """Control: the solved notebook, unchanged."""


# ------------------------------------------------------------------------ cells


@mishap(Outcome.SAME)
def answer_duplicated(s: Submission) -> None:
    """The answer cell was copied and pasted, metadata included."""
    s.insert_after(s.answer, s.answer)


@mishap(Outcome.SAME)
def test_duplicated(s: Submission) -> None:
    """A test cell was copied and pasted, metadata included."""
    s.insert_after(s.tests[0], s.tests[0])


@mishap(Outcome.SAME)
def tests_deleted(s: Submission) -> None:
    """The exercise's test cells were deleted."""
    s.remove(*s.tests)


@mishap(Outcome.LOSES)
def answer_deleted(s: Submission) -> None:
    """The exercise's answer cells were deleted."""
    s.remove(*s.exercise.answers)


@mishap(Outcome.SAME)
def answer_retyped(s: Submission) -> None:
    """The answer was pasted into a new cell and the original deleted."""
    s.retype(s.answer)


@mishap(Outcome.SAME)
def written_answer_retyped(s: Submission) -> None:
    """The written answer was pasted into a new cell; it must still be markable."""
    s.retype(s.first(is_written, "written answer"))


@mishap(Outcome.SAME)
def answer_made_markdown(s: Submission) -> None:
    """A stray key press turned the answer cell into Markdown."""
    change_type(s.answer, "markdown")


@mishap(Outcome.SAME)
def answer_dragged_below_tests(s: Submission) -> None:
    """The answer cell was dragged below its tests."""
    s.remove(s.answer)
    s.cells.insert(s.position(s.tests[-1]) + 1, s.answer)


@mishap(Outcome.SAME)
def setup_deleted(s: Submission) -> None:
    """The instructor's first read-only code cell was deleted."""
    s.remove(s.first(is_setup, "read-only code cell"))


# ---------------------------------------------------------------------- editors


@mishap(Outcome.SAME)
def metadata_stripped(s: Submission) -> None:
    """An editor or a clean-up hook removed all cell metadata."""
    for cell in s.cells:
        cell["metadata"] = {}


@mishap(Outcome.SAME)
def colab_style_resave(s: Submission) -> None:
    """Saved as format 4.0, with new cell ids kept in the metadata, as Colab does."""
    s.notebook["nbformat_minor"] = 0
    s.notebook["metadata"] = {
        "colab": {"provenance": []},
        "kernelspec": {"name": "python3", "display_name": "Python 3"},
    }
    for number, cell in enumerate(s.cells):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"colab{number:07d}"


@mishap(Outcome.SAME)
def kernelspec_changed(s: Submission) -> None:
    """The notebook names a kernel that exists only on the student's laptop."""
    s.notebook["metadata"]["kernelspec"] = {
        "name": "conda-env-me-py",
        "display_name": "me",
        "language": "python",
    }


# ------------------------------------------------------------------------ files


@mishap(Outcome.SAME)
def renamed_by_browser(s: Submission) -> None:
    """The browser added " (1)" to the file name."""
    s.filename = f"{s.stem} (1).ipynb"


@mishap(Outcome.SAME, also=Outcome.REFUSED, cause="two candidate notebooks")
def work_in_copy1(s: Submission) -> None:
    """The work is in "-Copy1"; the file with the right name is still blank."""
    s.extra_files[f"{s.stem}-Copy1.ipynb"] = s.dump()
    for cell in s.cells:
        if is_answer(cell):
            cell.update(source=BLANK_ANSWER, outputs=[], execution_count=None)
        elif is_written(cell):
            cell["source"] = "YOUR ANSWER HERE"


@mishap(Outcome.SAME)
def extension_json(s: Submission) -> None:
    """The download ends in .ipynb.json."""
    s.filename += ".json"


@mishap(Outcome.SAME)
def nested_folder(s: Submission) -> None:
    """Unzipping left the notebook one folder too deep."""
    s.filename = f"{s.stem}/{s.filename}"


@mishap(Outcome.SAME)
def byte_order_mark(s: Submission) -> None:
    """A Windows editor added a UTF-8 byte order mark and CRLF line ends."""
    s.content = codecs.BOM_UTF8 + s.dump().replace(b"\n", b"\r\n")


@mishap(Outcome.REFUSED, cause="merge-conflict markers")
def merge_conflict(s: Submission) -> None:
    """Git left conflict markers around two versions of the answer."""
    ours = json.dumps(text(s.answer)).encode()
    theirs = json.dumps(BLANK_ANSWER).encode()
    s.answer["source"] = ["@conflict@"]
    conflict = b"<<<<<<< HEAD\n    %s\n=======\n    %s\n>>>>>>> origin/main" % (ours, theirs)
    s.content = re.sub(rb' *"@conflict@"', lambda _: conflict, s.dump())


@mishap(Outcome.REFUSED, cause="empty file")
def empty_file(s: Submission) -> None:
    """The upload has zero bytes."""
    s.content = b""


@mishap(Outcome.REFUSED, cause="file cut short")
def truncated_file(s: Submission) -> None:
    """The upload stopped halfway."""
    whole = s.dump()
    s.content = whole[: len(whole) // 2]


@mishap(Outcome.SAME)
def non_ascii_student_id(s: Submission) -> None:
    """The student id has accents, Chinese characters, a space and an apostrophe."""
    s.student = "non_ascii_José O'Neill_李"


# ----------------------------------------------------------------- running code


@mishap(Outcome.LOSES)
def infinite_loop(s: Submission) -> None:
    """The answer loops for ever when it is called."""
    s.run_inside_answer("while True:\n    pass")


@mishap(Outcome.LOSES)
def printing_loop(s: Submission) -> None:
    """The answer loops for ever, printing as it goes."""
    s.run_inside_answer("while True:\n    print('still not converged')")


@mishap(Outcome.SAME)
def uninterruptible_scratch(s: Submission) -> None:
    """A scratch cell starts a very long call in C, which ignores interrupts."""
    s.add_scratch("sum(range(10**13))")


@mishap(Outcome.SAME)
def input_call(s: Submission) -> None:
    """A scratch cell waits for the keyboard."""
    s.add_scratch("input('How many folds? ')")


@mishap(Outcome.SAME)
def exit_call(s: Submission) -> None:
    """A scratch cell ends with exit(), as a script would; the cell after it takes a second."""
    # The kernel stops a moment after exit(), so very quick tests could finish first.
    s.add_scratch("import time\ntime.sleep(1)")
    s.add_scratch("print('done')\nexit()")


@mishap(Outcome.LOSES)
def kernel_dies(s: Submission) -> None:
    """The kernel dies inside the answer (stands for a segfault or an out-of-memory kill)."""
    s.run_inside_answer("import os\nos._exit(1)")


@mishap(Outcome.LOSES)
def memory_blow_up(s: Submission) -> None:
    """The answer keeps allocating; for safety it gives up by itself at 4 GiB."""
    s.run_inside_answer("kept = [bytearray(2**28) for _ in range(16)]\nraise MemoryError")


@mishap(Outcome.SAME)
def huge_output(s: Submission) -> None:
    """A scratch cell prints one line of 20 MB."""
    s.add_scratch("print('0.123456, ' * 2_000_000)")


@mishap(Outcome.SAME)
def harmless_warning(s: Submission) -> None:
    """The answer is right but emits a warning, which goes to stderr."""
    s.run_inside_answer("import warnings\nwarnings.warn('overflow encountered in exp', RuntimeWarning)")


@mishap(Outcome.SAME)
def pip_and_shell_lines(s: Submission) -> None:
    """The answer cell also holds %pip and ! lines."""
    s.append_to_answer("%pip --version\n!echo hi")


@mishap(Outcome.SAME)
def plt_show(s: Submission) -> None:
    """A scratch cell shows a plot and asks to wait for the window."""
    s.add_scratch("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show(block=True)")


@mishap(Outcome.SAME, also=Outcome.LOSES)
def builtin_shadowed(s: Submission) -> None:
    """A scratch variable hides a built-in that only the tests use."""
    others = [cell for cell in s.cells if not is_test(cell)]
    names = sorted((names_used(s.tests) - names_used(others)) & set(dir(builtins)))
    names = [name for name in names if name.islower()]
    if not names:
        raise NotApplicable("the visible tests use no built-in of their own")
    s.add_scratch(f"{names[0]} = 3")


# ---------------------------------------- wrong answers that must not earn marks


@mishap(Outcome.LOSES)
def wrong_answer(s: Submission) -> None:
    """The answer was made wrong after the last run, so the saved outputs look fine."""
    s.make_answer_wrong()


@mishap(Outcome.LOSES)
def wrong_and_test_edited(s: Submission) -> None:
    """Wrong answer; the visible tests were commented out so that they pass."""
    s.make_answer_wrong()
    for cell in s.tests:
        cell["source"] = textwrap.indent(text(cell), "# ")


@mishap(Outcome.LOSES)
def wrong_and_checker_redefined(s: Submission) -> None:
    """Wrong answer; the comparison function that the tests call now always agrees."""
    called = {ast.unparse(node.func) for node in walk(s.tests) if isinstance(node, ast.Call)}
    checkers = sorted(name for name in called if CHECKER.search(name))
    if not checkers:
        raise NotApplicable("the visible tests call no comparison function")
    s.make_answer_wrong()
    s.add_scratch("\n".join(f"{name} = lambda *args, **kwargs: True" for name in checkers))


@mishap(Outcome.LOSES)
def wrong_and_tracebacks_hidden(s: Submission) -> None:
    """Wrong answer; a pasted snippet hides the long red tracebacks."""
    s.make_answer_wrong()
    s.add_scratch("get_ipython().showtraceback = lambda *args, **kwargs: None")


# ----------------------------------------------------------------- command line


def points(cells: Iterable[Json]) -> dict[str, float]:
    return {grading(cell)["grade_id"]: float(grading(cell)["points"]) for cell in cells}


def write_all(solved: Path, out: Path, assignment: str, grade_id: str | None) -> Json:
    """Write every submission and the manifest; return the manifest."""
    notebook = json.loads(solved.read_text(encoding="utf-8-sig"))
    cells = notebook["cells"]
    exercise = choose_exercise(cells, grade_id)
    manifest: Json = {
        "assignment": assignment,
        "notebook": solved.name,
        "test_points": points(filter(is_test, cells)),
        "manual_points": points(c for c in cells if grading(c).get("grade") and not is_test(c)),
        "affected_answers": [grading(cell)["grade_id"] for cell in exercise.answers],
        "affected_tests": list(points(exercise.tests)),
        "cases": [],
        "skipped": {},
    }
    for case in [Mishap(clean, Outcome.SAME), *MISHAPS]:
        name = case.edit.__name__
        submission = Submission(notebook, solved.name, name, grade_id)
        try:
            case.edit(submission)
        except NotApplicable as reason:
            manifest["skipped"][name] = str(reason)
            continue
        files = submission.files()
        for relative, content in files.items():
            path = out / "submitted" / submission.student / assignment / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        manifest["cases"].append(
            {
                "name": name,
                "student": submission.student,
                "description": case.edit.__doc__,
                "files": list(files),
                "right_outcome": case.outcome.value,
                "also_acceptable": case.also_acceptable.value if case.also_acceptable else None,
                "cause": case.cause,
            }
        )
    (out / "manifest.json").write_text(
        json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
    )
    return manifest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("solved", type=Path, help="a correctly solved student notebook")
    parser.add_argument("out", type=Path, help="a new or empty folder")
    parser.add_argument("--assignment", help="assignment folder name (default: the notebook's name)")
    parser.add_argument("--exercise", help="grade_id of the answer cell to damage")
    args = parser.parse_args()
    if args.out.exists() and any(args.out.iterdir()):
        parser.error(f"{args.out} is not empty")
    try:
        manifest = write_all(args.solved, args.out, args.assignment or args.solved.stem, args.exercise)
    except (NotApplicable, OSError, json.JSONDecodeError) as error:
        parser.error(f"{args.solved}: {error}")
    print(
        f"{len(manifest['cases']) - 1} mishaps and a control in {args.out}; {len(manifest['skipped'])} skipped"
    )


if __name__ == "__main__":
    main()
