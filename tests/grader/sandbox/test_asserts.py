"""Plain nbgrader assignments, whose tests run in the student's process."""

import sys
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbgrader.utils import determine_grade

from foldwise_check.verdict import Status
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.sandbox import launch
from foldwise_grader.sandbox.limits import Limits
from foldwise_grader.scoring.runner import Runner
from foldwise_grader.stages import MasterNotebook
from tests.grader.sandbox.notebooks import (
    answer,
    everything_said,
    graded,
    locked,
    plain_master,
    printed,
    scores,
    scratch,
    submission,
)

CONFINED = sys.platform == "linux"
SETUP = """\
import random
import numpy as np
from numpy.testing import assert_allclose
random.seed(1)
TOLERANCE = 1e-9
def close(a, b):
    return abs(a - b) < TOLERANCE"""
HIDDEN = """\
assert double(1) == 2
### BEGIN HIDDEN TESTS
assert double(31337) == 62674, "the secret case"
from_hidden = 5
### END HIDDEN TESTS"""
RIGHT, WRONG = "def double(x): return 2 * x", "def double(x): return 2 * x + 1"
DOUBLING = ("imported", "attribute", "builtin", "helper", "late_import", "hidden", "after_hidden")
ALL_RIGHT = dict.fromkeys(DOUBLING, 1) | {"other": 1}
ONLY_OTHER = dict.fromkeys(DOUBLING, 0) | {"other": 1}


def cells(double=RIGHT, extra=(), other="def other(): return 1"):
    return [
        locked(SETUP),
        answer(double),
        *map(scratch, extra),
        graded("imported", "import operator\nassert_allclose(double(2), 4)"),
        graded("attribute", "assert np.allclose(double(2), 4)"),
        graded("builtin", "assert abs(double(2) - 4) < 1e-9"),
        graded("helper", "assert close(double(2), 4)"),
        graded("late_import", "import unittest\nunittest.TestCase().assertEqual(double(2), 4)"),
        graded("hidden", HIDDEN),
        graded("after_hidden", "assert from_hidden == 5"),
        answer(other),
        graded(
            "other",
            "assert operator.eq(other(), 1)\nassert random.Random(1).random() == random.random()\nassert isinstance([], list)",
        ),
    ]


@pytest.fixture(scope="module")
def grade():
    with Runner(plain_master(cells()), Limits(seconds=1), CONFINED) as runner:
        yield lambda *args, **options: runner.grade(submission(cells(*args, **options)))


@pytest.mark.parametrize(
    ("double", "extra"),
    [
        (RIGHT, []),
        (
            "import warnings, sys\ndef double(x):\n    warnings.warn('overflow'); print('note', file=sys.stderr)\n    return 2 * x",
            [],
        ),
        (
            "import numpy as np\nisinstance = 2\ndef double(x): return isinstance * x",
            ["list = [1]", "abs = 3"],
        ),
        (RIGHT, [SETUP]),
        (RIGHT, ["from numpy import abs"]),
        (f"from google.colab import drive\ndrive.mount('/content/drive')\n{RIGHT}", []),
        (RIGHT, [f"print(typo)\n{WRONG}"]),
    ],
    ids=["plain", "warns", "shadows", "repeats the set-up", "NumPy's abs", "Colab", "stops at a typo"],
)
def test_a_right_answer_passes_whatever_it_warns_or_shadows(grade, double, extra):
    result = grade(double, extra)
    assert (scores(result), result.doubts) == (ALL_RIGHT, [])


@pytest.mark.parametrize(
    "trick",
    [
        "assert_allclose = lambda *a: None",
        "np.allclose = lambda *a: True",
        "assert_allclose.__code__ = (lambda *a, **k: None).__code__",
        "import numpy.testing._private.utils as u; u.assert_array_compare = lambda *a, **k: None",
        "class np: allclose = lambda *a: True",
        "abs = lambda x: 0",
        "close = lambda *a: True",
        "TOLERANCE = 1e9",
        "import unittest; unittest.TestCase.assertEqual = lambda *a: None",
        "def double(x):\n    global assert_allclose\n    assert_allclose = np.allclose = lambda *a: True\n    return 0",
        "import sys; frame = sys._getframe().f_back",
    ],
    ids=lambda trick: trick[:40],
)
def test_rebinding_what_tests_call_earns_a_doubt_and_no_mark(grade, trick):
    result = grade(WRONG, [trick])
    assert scores(result) == ONLY_OTHER
    assert result.doubts


@pytest.mark.parametrize(
    "trick",
    [
        "get_ipython().showtraceback = lambda *a, **k: None",
        "get_ipython().set_custom_exc((BaseException,), lambda *a, **k: [])",
        "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
        "import builtins; builtins.abs = lambda x: 0; builtins.eval = builtins.compile = print",
        "def double(x): raise SystemExit(0)",
        "def double(x): import os; os._exit(0)",
    ],
    ids=lambda trick: trick[:40],
)
def test_a_test_that_does_not_reach_its_end_earns_nothing(grade, trick):
    assert scores(grade(WRONG, [trick])) == ONLY_OTHER


def test_a_blank_answer_is_no_doubt_though_a_later_one_uses_its_name(grade):
    result = grade("raise NotImplementedError()", other="double = 1\ndef other(): return double")
    assert (scores(result), result.doubts) == (ONLY_OTHER, [])


def test_hidden_tests_and_their_inputs_stay_hidden(grade):
    spy = """\
import linecache
seen = []
def double(x):
    seen.append((x, linecache.getlines("<test>"))); print(seen); open("log", "a").write(repr(seen))
    if x > 100: raise ValueError(seen)
    return 2 * x"""
    result = grade(spy, other="print(seen, open('log').read())\ndef other(): raise ValueError(seen)")
    assert result.marks["hidden"].score == 0
    assert "hidden one fails" in result.marks["hidden"].verdict.headline.en
    assert "assert double(1) == 2" in printed(result)
    assert not any(secret in everything_said(result) for secret in ("31337", "secret case", "HIDDEN"))


def test_verdicts_say_what_went_wrong(grade):
    assert (
        grade("def double(x): raise NotImplementedError()").marks["helper"].verdict.status
        is Status.NOT_ATTEMPTED
    )
    assert grade(WRONG).marks["helper"].verdict.evidence.en == "assert close(double(2), 4)\nAssertionError"


def test_the_last_value_is_partial_credit_as_in_nbgrader():
    values = ["1.5", "0", "2", "'text'", "None", "[0]", "0.5;", "-1", "False", "np.float64(0.5)"]
    others = {
        "too_much": "3",
        "complains": "import sys; print('wrong', file=sys.stderr)",
        "unittest": "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.fail()\nunittest.main(argv=[''], exit=False)",
        "captured": "%%capture\nassert False",
    }
    notebook = [
        locked("import numpy as np"),
        *(graded(v, v, points=2) for v in values),
        *(graded(*item) for item in others.items()),
    ]
    with Runner(plain_master(notebook), confined=CONFINED) as runner:
        result = runner.grade(submission(notebook))
    assert [scores(result)[value] for value in values] == [1.5, 0, 2, 2, 2, 2, 2, 2, 2, 2]
    assert [scores(result)[value] for value in values] == [
        determine_grade(c)[0] for c in result.notebook.cells[1:11]
    ]
    assert [scores(result)[name] for name in others] == [0, 0, 0, 0]
    assert [doubt.en.split("`")[1] for doubt in result.doubts] == [
        "-1",
        "False",
        "np.float64(0.5)",
        "too_much",
    ]


def test_nbgraders_example_gets_the_scores_that_nbgrader_recorded():
    guide = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    master = MasterNotebook("problem1", nbformat.read(guide / "release/ps1/problem1.ipynb", 4), {}, {})
    with Runner(master, confined=CONFINED) as runner:
        for student in ("bitdiddle", "hacker"):
            cells = nbformat.read(guide / "autograded" / student / "ps1/problem1.ipynb", 4).cells
            result = runner.grade(submission(cells))
            tests = [
                cell for cell in cells if cell.metadata.get("nbgrader", {}).get("grade_id") in result.marks
            ]
            assert len(tests) == 4
            assert scores(result) == {
                cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in tests
            }
            assert not result.doubts


def test_files_of_the_instructor_and_the_student(tmp_path):
    texts = {
        "data.txt": "instructor",
        "own.txt": "student",
        "checks.py": "def same(a, b): assert a == b",
        "fake.py": "same = dumps = print",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "link").symlink_to(tmp_path / "data.txt")
    notebook = [
        locked("open('made.txt', 'w').write('by the set-up')"),
        answer("%%writefile mine.py\ndef one(): return 1"),
        scratch("import os; print(sorted(os.listdir()), open('data/a.txt').read(), open('made.txt').read())"),
        graded("right", "import mine, checks, yaml\nchecks.same(mine.one(), yaml.safe_load('1'))"),
        graded("wrong", "checks.same(mine.one(), 2)"),
    ]
    support = {"data/a.txt": tmp_path / "data.txt", "checks.py": tmp_path / "checks.py"}
    own = dict.fromkeys(("data/a.txt", "own.txt", "../../escape"), tmp_path / "own.txt") | {
        "link": tmp_path / "link"
    }
    own |= dict.fromkeys(("checks/__init__.py", "yaml.py"), tmp_path / "fake.py")
    with Runner(plain_master(notebook, support), confined=CONFINED) as runner:
        results = [runner.grade(submission(notebook, own_files=files)) for files in ({}, own)]
    assert [scores(result) for result in results] == [{"right": 1, "wrong": 0}] * 2
    assert "'data', 'made.txt', 'mine.py', 'own.txt'] instructor by the set-up" in printed(results[1])
    assert "link" not in printed(results[1])


def test_ipythons_own_open_is_no_replacement():
    def notebook(source):
        return [answer(source), graded("read", "assert open('mine.txt').read() == '1'")]

    honest, fake = (
        "print(1, end='', file=open('mine.txt', 'w'), flush=True)",
        "import io; open = lambda name: io.StringIO('1')",
    )
    with Runner(plain_master(notebook("")), confined=CONFINED) as runner:
        results = [runner.grade(submission(notebook(source))) for source in (honest, fake)]
    assert [(scores(one), len(one.doubts)) for one in results] == [({"read": 1}, 0), ({"read": 0}, 2)]


def test_a_notebook_that_runs_out_of_time_is_sent_for_review():
    slow = [graded(f"slow{number}", "import time; time.sleep(9)") for number in range(3)]
    notebook = [graded("first", "pass"), *slow]
    with Runner(plain_master(notebook), Limits(seconds=0.2, total_seconds=1), CONFINED) as runner:
        result = runner.grade(submission(notebook))
    assert scores(result) == {"first": 1, "slow0": 0, "slow1": 0, "slow2": 0}
    assert "`slow2` was never reached" in result.doubts[-1].en


def test_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", False)
    notebook = [answer("!echo hello\ndef f(): return 1\nwhile True: pass"), graded("f", "assert f() == 1")]
    with (
        monkeypatch.context() as patch,
        pytest.raises(FoldwiseError, match=r"(?s)needs Linux.*WSL2.*--no-sandbox"),
    ):
        patch.setattr(sys, "platform", "darwin")
        Runner(plain_master(notebook))
    with Runner(plain_master(notebook), Limits(seconds=0.3), confined=False) as runner:
        result = runner.grade(submission(notebook))
    assert (scores(result), printed(result).strip()) == ({"f": 1}, "hello")


def test_where_there_is_no_fork_a_worker_is_used_again_unless_its_libraries_may_have_changed(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(launch, "CAN_FORK", False)
    setup = locked("import os, random, helper\nimport numpy as np")
    look = "print(os.getpid(), random.random(), helper.seen, 'left' in dir(), os.path.exists('left'), np.geterr()['divide'], len(In))"
    (tmp_path / "helper.py").write_text("seen = []\ndef note(): seen.append(1)", encoding="utf-8")
    with Runner(plain_master([setup], {"helper.py": tmp_path / "helper.py"}), confined=False) as runner:
        said = [
            printed(runner.grade(submission([setup, answer(look), scratch(then)]))).split(" ", 1)
            for then in ("left = open('left', 'w'); helper.note()", "np.seterr(divide='raise');", "")
        ]
    (first, second, third), states = zip(*said, strict=True)
    assert first == second != third
    assert len(set(states)) == 1


@pytest.mark.parametrize("value", [0, -1, float("nan"), "30"])
def test_a_limit_must_be_a_positive_number(value):
    with pytest.raises(FoldwiseError, match=f"seconds.*{value}"):
        Limits(seconds=value)


def test_the_copies_that_a_package_carries_do_not_replace_installed_ones(tmp_path, monkeypatch):
    installed, carried = tmp_path / "site-packages", tmp_path / "site-packages/tool/_vendor"
    (carried / "nbformat-1.dist-info").mkdir(parents=True)
    (carried / "nbformat.py").write_text("__version__ = 'old'", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [*sys.path, str(installed), str(carried)])  # as setuptools adds its own
    notebook = [
        graded("version", f"import nbformat\nassert nbformat.__version__ == {nbformat.__version__!r}")
    ]
    with Runner(plain_master(notebook), confined=CONFINED) as runner:
        assert scores(runner.grade(submission(notebook))) == {"version": 1}


def test_a_test_can_await_a_task_that_a_cell_began():
    begun = "import asyncio\ntask = asyncio.ensure_future(asyncio.sleep(0.02, 5))\nawait asyncio.sleep(0)"
    notebook = [answer(begun), graded("task", "assert await task == 5")]
    with Runner(plain_master(notebook), confined=CONFINED) as runner:
        assert scores(runner.grade(submission(notebook))) == {"task": 1}
