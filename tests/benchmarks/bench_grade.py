"""Grading plus feedback for a simulated class: Foldwise, stock nbgrader and, if given, Otter.

    python tests/benchmarks/bench_grade.py [--lesson 01 ...] [--students 150] [--sample 2] [--otter PYTHON]

`--lesson plain` is an ordinary nbgrader assignment with pandas, scikit-learn, figures and hidden tests.
Foldwise grades the whole class, confined. The others are timed on a sample of it, and the time per
submission is scaled up with their start-up counted once. A sample as large as the class needs no scaling.
`--sample 0` times Foldwise alone, as in `--lesson 01 --students 1500 --sample 0`.
PYTHON belongs to an environment with otter-grader and this project.
"""

import argparse
import compileall
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from foldwise_check.keys import load_keys  # noqa: E402
from foldwise_grader import bundle  # noqa: E402
from foldwise_grader.authoring.new_course import init_course  # noqa: E402
from foldwise_grader.course import COURSE_VARIABLE, Course  # noqa: E402
from foldwise_grader.record import read_results  # noqa: E402
from tests.benchmarks import plain_class  # noqa: E402
from tests.check import simulated  # noqa: E402

SCRIPTS = Path(sysconfig.get_path("scripts"))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
ENVIRONMENT |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # or two stock processes would fight
SHARE_RIGHT = 0.8

OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT, name = False, {exercise!r}

@test_case(points={points})
def test(env):
    exec("from foldwise_grader.hidden import grade; grade({lesson!r}, {exercise!r})", dict(env))
"""
OTTER_RUN = """
import json, sys, time
from otter.api import grade_submission
start = time.perf_counter()
totals = [grade_submission(path, "autograder.zip", quiet=True).total for path in sys.argv[1:]]
print(json.dumps([time.perf_counter() - start, totals]))
"""


def write_class(course, lesson, size):
    """No two answer cells are alike, and notebooks carry saved outputs, as real ones do."""
    solution = nbformat.read(bundle.solution_notebook(lesson, "en"), 4)
    outputs = {cell.id: cell.outputs for cell in solution.cells if cell.cell_type == "code"}
    notebook = simulated.blank_notebook(lesson)
    cells = simulated.answer_cells(notebook)
    sources = {
        (exercise, kind): [simulated.as_cell(exercise, f) for f in simulated.answers(exercise, kind)]
        for exercise in cells
        for kind in ("right", "wrong")
    }
    given = {cell.id: cell.source for cell in notebook.cells}
    for index in range(size):
        student, rng = f"s{index:04}", random.Random(index)
        for cell in notebook.cells:
            cell.source = given[cell.id].replace('STUDENT_ID = ""', f'STUDENT_ID = "{student}"')
            if cell.cell_type == "code":
                cell.outputs = outputs.get(cell.id, [])
            elif cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source = (
                    f"The training error is too low by about ${rng.random():.3f}\\sigma^2$, I think."
                )
        for exercise, cell in cells.items():
            source = rng.choice(sources[exercise, "right" if rng.random() < SHARE_RIGHT else "wrong"])
            cell.source = f"{source}\n\nattempt = {rng.randrange(10**9)}"
        folder = course.folder("submitted", lesson, student)
        folder.mkdir(parents=True)
        (folder / f"{lesson}.ipynb").write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return course.submitters(lesson)


def copy_with(course, lesson, students, root):
    shutil.copytree(course.root, root, ignore=shutil.ignore_patterns("submitted"))
    copy = Course(root)
    for student in students:
        shutil.copytree(
            course.folder("submitted", lesson, student), copy.folder("submitted", lesson, student)
        )
    return copy


def timed(courses, *commands):
    """Run the commands in turn, in all the courses at once. Returns seconds and a command's peak memory in MB."""
    start, peak = time.perf_counter(), 0
    for program, *arguments in commands:
        with tempfile.TemporaryFile("w+") as log:
            options = {"env": ENVIRONMENT, "stdout": log, "stderr": log}
            processes = [
                psutil.Popen([SCRIPTS / program, *arguments], cwd=c.root, **options) for c in courses
            ]
            for process in processes:
                while process.poll() is None:
                    with suppress(psutil.Error):
                        peak = max(peak, process.memory_info().rss)
                    time.sleep(0.03)
                if process.returncode:
                    log.seek(0)
                    sys.exit(f"{program} {' '.join(arguments)} failed:\n{log.read()}")
    return time.perf_counter() - start, peak / 2**20


def stock_commands(lesson):
    return ["nbgrader", "autograde", lesson], ["nbgrader", "generate_feedback", lesson]


def stock_scores(course, lesson):
    with Gradebook(f"sqlite:///{course.gradebook_path}") as book:
        return {
            (submission.student_id, grade.name): grade.auto_score
            for submission in book.assignment_submissions(lesson)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def time_otter(python, course, lesson, students, folder):
    """Seconds per submission in one process with Otter already imported, and each student's total."""
    folder.mkdir()
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for key in load_keys(course.keys_path(lesson)).values():
            archive.writestr(
                f"tests/{key.id}.py", OTTER_TEST.format(lesson=lesson, exercise=key.id, points=key.points)
            )
    paths = [course.folder("submitted", lesson, student) / f"{lesson}.ipynb" for student in students]
    environment = ENVIRONMENT | {COURSE_VARIABLE: str(course.root)}
    environment["PATH"] = f"{Path(python).parent}{os.pathsep}{environment['PATH']}"
    run = subprocess.run(
        [python, "-c", OTTER_RUN, *paths], cwd=folder, env=environment, capture_output=True, text=True
    )
    if run.returncode:
        sys.exit(f"Otter failed:\n{run.stderr}")
    seconds, totals = json.loads(run.stdout.splitlines()[-1])
    return seconds / len(students), dict(zip(students, totals, strict=True))


def measure(lesson, options, folder, start_up):
    if lesson == plain_class.NAME:
        course = plain_class.make_course(folder / "class")
        students = plain_class.write_class(course, options.students, SHARE_RIGHT, options.own_figures)
    else:
        course = init_course(folder / "class", "en", [lesson])
        students = write_class(course, lesson, options.students)
    size, grade = options.students, ["foldwise", "grade", lesson]
    sample, half = students[: options.sample], max(1, options.sample // 2)
    others = students[::-1]
    groups = [students[:1], sample, others[:half], others[half : 2 * half]]
    one, alone, *pair = (copy_with(course, lesson, group, folder / str(n)) for n, group in enumerate(groups))
    if not start_up:
        # Untimed, so that both sides find their bytecode, font caches and files ready.
        warm = copy_with(course, lesson, students[:1], folder / "warm")
        timed([warm], *(stock_commands(lesson) if sample else ()))
        # With nothing left to do, stock's two commands only start and stop.
        start_up.append(timed([warm], *stock_commands(lesson))[0] if sample else 0)
        timed([warm], grade)

    seconds, memory = timed([course], grade)
    row = {
        "Lesson": lesson,
        "Foldwise, s": f"{seconds:.1f}",
        "Per submission, ms": f"{1000 * seconds / size:.0f}",
        "Grader's memory, MB": f"{memory:.0f}",
        "One from cold, s": f"{timed([one], grade)[0]:.1f}",
        "Unchanged, s": f"{timed([course], grade)[0]:.1f}",
    }
    results = read_results(course, lesson).students
    if troubled := {name: result.note for name, result in results.items() if result.status != "graded"}:
        sys.exit(f"Not every submission was graded: {troubled}")
    if not sample:
        return row

    def compared(theirs):
        return f"{theirs:.0f} ({theirs / seconds:.1f}x)"

    each = (timed([alone], *stock_commands(lesson))[0] - start_up[0]) / len(sample)
    each_in_pair = (timed(pair, *stock_commands(lesson))[0] - start_up[0]) / (2 * half)
    row["Stock, s"] = compared(start_up[0] + size * each)
    row["Two stock, s"] = compared(start_up[0] + size * each_in_pair)
    ours = {
        (name, key[1]): cell.auto for name, result in results.items() for key, cell in result.cells.items()
    }
    theirs = {key: score for copy in (alone, *pair) for key, score in stock_scores(copy, lesson).items()}
    if options.otter and lesson == plain_class.NAME:
        row["Otter, s"] = ""  # it would need the assignment written again in its own form
    elif options.otter:
        each, totals = time_otter(options.otter, course, lesson, sample[:half], folder / "otter")
        row["Otter, s"] = compared(size * each)
        theirs |= {(name, "Otter"): total for name, total in totals.items()}
        ours |= {(name, "Otter"): results[name].auto_score for name in totals}
    if differences := {key: (ours[key], score) for key, score in theirs.items() if ours[key] != score}:
        sys.exit(f"{lesson}: scores differ (Foldwise's, the other's): {differences}")
    return row | {"Scores equal": f"{len(theirs)} of {len(theirs)}"}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--lesson", action="append", help="the start of a lesson's name; or plain; default: all"
    )
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--sample", type=int, default=2, help="submissions on which stock is timed")
    parser.add_argument("--own-figures", action="store_true", help="in plain, no figure is the solution's")
    parser.add_argument("--otter", metavar="PYTHON")
    options = parser.parse_args()
    lessons = [
        name
        for name in [*bundle.lessons(), plain_class.NAME]
        if name.startswith(tuple(options.lesson or [""]))
    ]
    if not lessons or options.students < options.sample:
        parser.error("give the start of a lesson's name, and a class at least as large as the sample")
    for package in ("lib", "autograder"):
        compileall.compile_dir(ROOT / package, quiet=1)

    start_up = []
    for lesson in lessons:
        with tempfile.TemporaryDirectory() as folder:
            row = measure(lesson, options, Path(folder), start_up)
        if lesson == lessons[0]:
            print(f"| {' | '.join(row)} |\n|{' --- |' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)
    print(f"\n{options.students} distinct simulated submissions a lesson, on {os.cpu_count()} cores.")
    print(
        "Foldwise's times are for the whole command, confined, feedback included. Its memory leaves out the sandboxes."
    )
    if options.sample:
        half = max(1, options.sample // 2)
        print(
            f"Stock (autograde and generate_feedback) was timed on {options.sample} submissions, and as two "
            f"processes with separate gradebooks on {half} each. Its times are scaled to the class, with its "
            f"start-up of {start_up[0]:.1f} s counted once. Scores were compared cell by cell on those submissions."
        )
        if options.otter:
            print(
                f"Otter was timed on {half} and scaled: one process, no container, no start-up, no feedback pages."
            )


if __name__ == "__main__":
    main()
