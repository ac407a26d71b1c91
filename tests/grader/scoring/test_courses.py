"""Other people's courses: their settings, what their tests look at, and sources that fail their own tests."""

import copy
import json
import shutil
import sys

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from foldwise_grader.course import CONFIG, Course
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.scoring import prove_assignment
from foldwise_grader.scoring.settings import kernel_variables, read_settings
from foldwise_grader.scoring.submission import Grader
from tests.grader.repair.editing import code, grade_id, prose
from tests.grader.scoring.classes import exported, grade, page

CONFIGURATION = """\
import os
os.environ["CURRENCY_OF_THE_COURSE"] = "yen"
c.ExecutePreprocessor.timeout = 3
c.Foldwise.shared_folders = ["tables"]
"""
DELIMITERS = {"ClearHiddenTests": {"begin_test_delimeter": "<<SECRET", "end_test_delimeter": "SECRET>>"}}


def answer(name, source):
    return code(source, grade_id=name, solution=True)


def check(name, source):
    return code(source, grade_id=name, points=1)


NOTEBOOKS = {
    "a_tools": [
        prose("Tools for later."),
        answer("tool", "def half(x):\n    return x / 2\nopen('made.txt', 'w').write('earlier')"),
        check("halves", "assert half(4) == 2"),
    ],
    "b_task": [
        prose("The task itself."),
        code(
            "import os, subprocess\nfrom math import floor\nSIZES = [3, 1]\nORDER = [2, 1]",
            grade_id="setup",
            locked=True,
        ),
        code("def label(x):\n    return 'draft'"),
        answer("squares", "squares = [n * n for n in range(3)]  # by a comprehension"),
        check("history", "assert ' for ' in In[-2] and ' for ' in _i"),
        check(
            "own_file",
            "text = open('b_task.ipynb').read()\nassert 'by a ' + 'comprehension' in text\nassert str(5 * 1111) not in text",
        ),
        check("sibling", "%run a_tools.ipynb\nassert half(2) == 1"),
        check("earlier_file", "assert open('made.txt').read() == 'earlier'"),
        check("script", "assert subprocess.check_output(['./hello.sh']) == b'hello\\n'"),
        check("shared", "assert open('../../../tables/rates.txt').read() == '110'"),
        check(
            "variable",
            "assert os.environ['CURRENCY_OF_THE_COURSE'] == 'yen'\n# <<SECRET\nassert 5555\n# SECRET>>",
        ),
        answer(
            "redefine",
            "def label(x):\n    return str(x)\nSIZES = sorted(SIZES)\nORDER.sort()\nmax = lambda *v: 7",
        ),
        check("redefined", "assert (label(1), SIZES, ORDER, max(1, 2)) == ('1', [1, 3], [1, 2], 7)"),
        answer("whole", "def whole(x):\n    return int(x)"),
        check("rounds", "assert whole(2.5) == floor(2.5)"),
    ],
}
CHANGES = {
    "ann": {},
    "other_ways": {
        "redefine": "label = str\nSIZES.sort()\nORDER = sorted(ORDER)\ndef max(a, b):\n    return 7",
        "whole": "from numpy import floor\nwhole = floor",
    },
    "wrong": {"whole": "from numpy import floor\nwhole = abs"},
    "fools": {"whole": "whole = floor = abs"},
    "slow": {"whole": "import time\ndef whole(x):\n    time.sleep(20)\n    return int(x)"},
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = json.dumps({"cells": content, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})
    path.write_text(content, encoding="utf-8")


def make_course(root, notebooks, changes, configuration=""):
    write(root / CONFIG, configuration)
    for name, cells in notebooks.items():
        write(root / f"source/hw/{name}.ipynb", cells)
        for student, answers in changes.items():
            theirs = copy.deepcopy(cells)
            for cell in theirs:
                cell.source = answers.get(grade_id(cell), cell.source.partition("\n# <<SECRET")[0])
            write(root / f"submitted/{student}/hw/{name}.ipynb", theirs)
    return Course(root)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    root = tmp_path_factory.mktemp("outside")
    write(root / "nbgrader_config.json", json.dumps(DELIMITERS))
    write(root / "tables/rates.txt", "110")
    write(root / "source/hw/hello.sh", "#!/bin/sh\necho hello\n")
    write(root / "submitted/other_ways/hw/numpy.py", "raise SystemExit")
    course = make_course(root, NOTEBOOKS, CHANGES, CONFIGURATION)
    assert grade(course, "hw").warnings == []
    return course


@pytest.mark.parametrize(
    ("student", "status", "score"),
    [
        ("ann", "graded", 10),
        ("other_ways", "graded", 10),
        ("wrong", "graded", 9),
        ("fools", "review", 9),
        ("slow", "graded", 9),
    ],
)
def test_tests_see_what_they_see_under_stock_nbgrader(outside, student, status, score):
    row = exported(outside, "hw")[student]
    assert (row["status"], row["auto_score"]) == (status, str(score)), row


def test_hidden_tests_find_the_values_that_cells_displayed(tmp_path):
    counter = "class Counter:\n    shown = 0\n    def __repr__(self):\n        Counter.shown += 1\n        return ''"
    hidden = "assert True\n# <<SECRET\nassert {}\n# SECRET>>".format
    cells = [
        answer("table", "import pandas as pd\npd.DataFrame({'x': [1, 2]})"),
        check("last_value", hidden("_.shape == (2, 1)")),
        answer("counter", f"{counter}\nCounter()"),
        check("was_shown", hidden("Counter.shown == 1")),
    ]
    write(tmp_path / "nbgrader_config.json", json.dumps(DELIMITERS))
    course = make_course(tmp_path, {"task": cells}, {"ann": {}})
    assert grade(course, "hw").warnings == []
    row = exported(course, "hw")["ann"]
    assert (row["status"], row["auto_score"]) == ("graded", "2"), row


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("size = 3\n%store size\ndel size\n%store -r size", "size == 3"),
        ("%autosave 60\n%clear\nsize = 3", "size == 3"),
        ("import pandas as pd\ntext = str(pd.DataFrame([range(1000, 1020)]))", "'1010' in text"),
        ("in_jupyter = 'IPKernelApp' in get_ipython().config", "in_jupyter"),
    ],
)
def test_cells_have_what_jupyter_adds_to_ipython(tmp_path, monkeypatch, source, claim):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    cells = [answer("work", source), check("holds", f"assert {claim}")]
    NotebookClient(new_notebook(cells=[new_code_cell(cell.source) for cell in cells])).execute()
    course = make_course(tmp_path, {"task": cells}, {"ann": {}})
    assert grade(course, "hw").warnings == []
    row = exported(course, "hw")["ann"]
    assert (row["status"], row["auto_score"], row["note"]) == ("graded", "1", ""), row


def test_the_configured_delimiters_and_time_out_hold(outside):
    assert "5555" not in page(outside, "ann", "hw")
    assert "more than 3 seconds" in page(outside, "slow", "hw")


@pytest.mark.sweep
def test_the_proof_is_kept_until_a_setting_changes(outside, tmp_path, monkeypatch):
    course = Course(shutil.copytree(outside.root, tmp_path / "class"))
    monkeypatch.setattr(Grader, "prove", lambda self: pytest.fail("proved again"))
    assert grade(course, "hw", students=["ann"], force=True).graded == 1
    monkeypatch.undo()
    write(course.root / CONFIG, CONFIGURATION.replace("yen", "euro"))
    summary = grade(Course(course.root), "hw", students=["ann"])
    assert (summary.graded, "b_task/variable: Not yet" in summary.warnings[1]) == (1, True)


def test_a_test_that_the_solution_fails_takes_no_points_for_good(tmp_path):
    notebook = [
        code("rate = 2", grade_id="data", locked=True),
        answer("f", "def f(x):\n    return 3 * x"),
        check("mistaken", "assert f(1) == rate"),
        check("sound", "assert f(0) == 0"),
    ]
    answers = {"right": {"f": "f = lambda x: 2 * x"}, "like_source": {}, "wrong": {"f": "f = lambda x: 2"}}
    course = make_course(tmp_path, {"hw": notebook}, answers)
    assert "mistaken: Not yet: a test failed. assert f(1) == rate" in prove_assignment(course, "hw")[1]
    assert "own solution fails" in str(grade(course, "hw"))
    assert {name: (row["status"], row["auto_score"]) for name, row in exported(course, "hw").items()} == {
        "right": ("graded", "2"),
        "like_source": ("review", "1"),
        "wrong": ("graded", "1"),
    }


@pytest.mark.parametrize(
    ("configuration", "named"),
    [
        ("c.Execute.timeout_func = lambda cell: 5", "Execute.timeout_func"),
        ("c.Autograde.autograde_preprocessors.append('mine.Curve')", "Autograde.autograde_preprocessors"),
        (
            "c.Autograde.ExecutePreprocessor.extra_arguments = ['--pylab']",
            "ExecutePreprocessor.extra_arguments",
        ),
        ("c.Foldwise.shared_folders = ['.']", "would let students' code read"),
        ("c.Foldwise.shared_folders = ['source/hw']", "would let students' code read"),
        ("c.Foldwise.shared_folders = ['absent']", "not a folder"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(tmp_path, configuration, named):
    course = make_course(tmp_path, {"hw": []}, {}, configuration)
    with pytest.raises(FoldwiseError, match=named):
        read_settings(course, "hw")


def test_a_refused_setting_can_be_waived(tmp_path):
    text = (
        "c.Autograde.post_convert_hook = print\nc.Foldwise.ignored_settings = ['Autograde.post_convert_hook']"
    )
    assert read_settings(make_course(tmp_path, {}, {}, text + "\nc.Execute.timeout = 7"), "hw").timeout == 7


def test_a_kernel_is_honoured_or_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    for name, program in (("ours", sys.executable), ("theirs", str(tmp_path / "env/bin/python"))):
        kernel = {"argv": [program], "display_name": name, "language": "python", "env": {"MODE": "exam"}}
        write(tmp_path / f"kernels/{name}/kernel.json", json.dumps(kernel))
    course = make_course(tmp_path, {}, {})
    assert kernel_variables(course, "hw", {"name": "ours"}) == {"MODE": "exam"}
    assert kernel_variables(course, "hw", {"name": "only-on-a-laptop"}) == {}
    for kernel in ({"name": "theirs"}, {"name": "ir", "language": "R"}):
        with pytest.raises(FoldwiseError, match=f"`{kernel['name']}`"):
            kernel_variables(course, "hw", kernel)


@pytest.mark.parametrize(
    "content", [None, "", '{"format": 1, "exercises": []}', '{"format": 1, "exercises": [{}]}']
)
def test_lost_or_damaged_hidden_cases_stop_the_grading(lesson_class, content):
    shutil.rmtree(lesson_class.private)
    if content is not None:
        write(lesson_class.keys_path("01_overfitting"), content)
    with pytest.raises(FoldwiseError, match=r"hidden cases of 01_overfitting.*No mark was changed"):
        grade(lesson_class, "01_overfitting")
