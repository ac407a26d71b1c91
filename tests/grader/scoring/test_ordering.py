"""Right work keeps its points, or is reviewed, however its statements are spread over cells."""

import sys
from dataclasses import replace

import pytest

from foldwise_grader.repair import repair
from foldwise_grader.scoring.runner import Runner
from foldwise_grader.scoring.runs import Runs
from tests.grader.repair.editing import Draft, code, hidden, prose, solution
from tests.grader.scoring.test_as_written import load

SOURCE = [
    prose("# Rain\n\nAnswer each question, and run its test."),
    code("rain = {'mm': [4, 8, 12]}", grade_id="data", locked=True),
    code(solution("def top(xs):", "    return max(xs)"), grade_id="top", solution=True),
    code("assert top([1, 2]) == 2" + hidden("assert top([5, 3]) == 5"), grade_id="test_top", points=1),
    code("total = sum(rain['mm'])", grade_id="total", solution=True),
    code("assert total > 0" + hidden("assert total == 24"), grade_id="test_total", points=2),
    code(solution("class Tank:", "    def level(self):\n        return 0"), grade_id="tank", solution=True),
    code("assert Tank().level() == 0", grade_id="test_tank", points=4),
]
TOP, WRONG_TOP = "def top(xs):\n    return max(xs)", "def top(xs):\n    return xs[-1]"
RECURSIVE = "def top(xs):\n    return max(xs[0], top(xs[1:])) if xs[1:] else xs[0]"
TOTAL, TANK = "total = sum(rain['mm'])", "class Tank:\n    def level(self):\n        return 0"
RIGHT = {"top": TOP, "total": TOTAL, "tank": TANK}
CHAIN = [f"v{n} = v{n + 1}" for n in range(4)] + ["v4 = rain['mm']"]

# The answers that differ from RIGHT, the extra cells below each named cell, the points, and a reason's words.
CASES = {
    "key added below": ({"total": "total = sum(rain['x'])"}, {"test_tank": ["rain['x'] = [24]"]}, 7, ""),
    "key added below, then spoilt": (
        {"total": "total = sum(rain['x'])"},
        {"test_tank": ["rain = {'x': rain['mm']}", "rain['x'].clear()"]},
        7,
        "",
    ),
    "key added by a helper below": (
        {"total": "total = sum(rain['x'])"},
        {"test_tank": ["fill(rain)", "def fill(table):\n    table['x'] = [24]"]},
        7,
        "",
    ),
    "key added by a loop in a later answer": (
        {
            "total": "total = sum(rain['x'])",
            "tank": f"for key in 'x':\n    mm = [24]\n    rain[key] = mm\n{TANK}",
        },
        {},
        7,
        "",
    ),
    "method added below": (
        {"tank": "class Tank:\n    size = 1"},
        {"test_tank": ["def level(self):\n    return 0\nTank.level = level"]},
        7,
        "",
    ),
    "helpers reversed above": ({"total": "total = sum(v0)"}, {"test_top": CHAIN}, 7, ""),
    "helpers reversed below": ({"total": "total = sum(v0)"}, {"test_tank": CHAIN}, 7, ""),
    "helpers reversed in the cell": ({"total": "\n".join(["total = sum(v0)", *CHAIN])}, {}, 7, ""),
    "built-in hidden by another answer": ({"top": f"{TOP}\nsum = top([1])\nprint(sum)"}, {}, 7, ""),
    "built-in hidden by a later answer": (
        {"tank": "class Tank:\n    def level(self):\n        return top([total - 24])"}
        | {"total": "max = 12\ntotal = 2 * max"},
        {},
        7,
        "",
    ),
    "data hidden by another answer": ({"top": f"{TOP}\nrain = top([1])"}, {}, 7, ""),
    "failing print above the answer": ({"total": f"print(gone)\n{TOTAL}"}, {}, 7, ""),
    "data quietly changed below": (
        {"total": "total = sum(rain['mm']) - 1"},
        {"test_tank": ["rain['mm'].append(1)"]},
        5,
        "changes the data",
    ),
    "answer finished unseen below its test": (
        {"tank": "levels = [1]\nclass Tank:\n    def level(self):\n        return len(levels)"},
        {"test_tank": ["same = levels\nsame *= 0"]},
        3,
        "changes the data",
    ),
    "constant changed for a function that fills the answer": (
        {
            "top": f"{TOP}\nn = 24\ndef fill(xs):\n    xs.append(n)",
            "total": "xs = []\nfill(xs)\ntotal = xs[0]",
        },
        {"test_top": ["n = 40"]},
        5,
        "changes the data",
    ),
    "constant corrected below": (
        {"top": "AT = 0\ndef top(xs):\n    return sorted(xs)[AT]"},
        {"test_top": ["AT = -1"]},
        6,
        "changes the data",
    ),
    "data spoilt under another question": ({}, {"top": ["rain['mm'].pop()"]}, 5, "changes the data"),
    "data spoilt directly above the answer": ({}, {"test_top": ["rain['mm'].pop()"]}, 5, "changes the data"),
    "data spoilt above a cell that prepares it": (
        {"total": "total = sum(rain['x'])"},
        {"test_top": ["rain['mm'].pop()", "rain['x'] = rain['mm']"]},
        5,
        "changes the data",
    ),
    "data spoilt by two cells": (
        {},
        {"test_top": ["rain['mm'].pop()", "rain['mm'][0] = 1"]},
        5,
        "changes the data",
    ),
    "data spoilt through a second name": (
        {},
        {"test_top": ["mine = rain['mm']\nmine.pop()"]},
        5,
        "changes the data",
    ),
    "own data spoilt through a second name": (
        {"top": f"{TOP}\nmine = [24]", "total": "total = sum(mine)"},
        {"test_top": ["same = mine\nsame += [1]"]},
        5,
        "changes the data",
    ),
    "data spoilt unseen, beside a cell that prepares it": (
        {"total": "total = sum(rain['x'])"},
        {"test_top": ["rain['x'] = rain['mm']", "mine = rain['x']\nmine.pop()"]},
        5,
        "changes the data",
    ),
    "class made again": (
        {"top": f"{TOP}\nclass Base: pass\nmade = Base()", "total": "total = 24 * isinstance(made, Base)"},
        {"test_top": ["class Base: pass"]},
        5,
        "changes the data",
    ),
    "data spoilt by another answer": ({"top": f"{TOP}\nrain['mm'].pop()"}, {}, 5, "changes the data"),
    "own data spoilt above the answer": (
        {"top": f"{TOP}\nmine = [24]", "total": "total = sum(mine)"},
        {"test_top": ["mine.append(1)"]},
        5,
        "changes the data",
    ),
    "own data spoilt by another answer": (
        {"top": f"{TOP}\nmine = [24]\nmine.append(1)", "total": "total = sum(mine)"},
        {},
        5,
        "changes the data",
    ),
    "data spoilt below an answer that used it": (
        {"total": f"{TOTAL}\nrain = {{'mm': []}}", "tank": TANK.replace("0", "sum(rain['mm']) - 24")},
        {},
        3,
        "changes the data",
    ),
    "library changed below an answer": (
        {
            "top": f"import decimal\n{TOP}\ndecimal.setcontext(decimal.Context(1))",
            "total": "total = sum(map(decimal.Decimal, rain['mm']))",
        },
        {},
        5,
        "changes the data",
    ),
    "file overwritten below an answer": (
        {
            "top": f"print(24, file=open('sum.txt', 'w'), flush=True)\n{TOP}\nwith open('sum.txt', 'w') as f: f.write('1')",
            "total": "total = int(open('sum.txt').read())",
        },
        {},
        5,
        "changes the data",
    ),
    "wrong, with data changed below it": ({"total": "total = len(rain)\nrain = {}"}, {}, 5, ""),
    "value overwritten by a loop in its cell": (
        {"total": f"{TOTAL}\nfor n in (1, 2):\n    total = sum(rain['mm'][:n])"},
        {},
        5,
        "another version",
    ),
    "value spoilt by a loop that adds to it": (
        {"total": f"{TOTAL}\nfor n in (1, 2):\n    total = total + n"},
        {},
        5,
        "",
    ),
    "data spoilt by the answer itself": ({"total": f"rain['mm'].pop()\n{TOTAL}"}, {}, 5, ""),
    "data changed above a wrong answer": (
        {"total": "total = len(rain)"},
        {"test_top": ["rain['x'] = 1"]},
        5,
        "",
    ),
    "value mended below the test that it failed": ({"total": "total = 0"}, {"test_total": [TOTAL]}, 7, ""),
    "earlier answer overwritten by a loop": (
        {"tank": "size = total\nclass Tank:\n    def level(self):\n        return size - 24"},
        {"test_total": ["for total in rain['mm']:\n    print(total)"]},
        3,
        "changes the data",
    ),
    "new function given the name below": (
        {"top": WRONG_TOP},
        {"test_top": [TOP.replace("top", "top2"), "top = top2"]},
        7,
        "",
    ),
    "value reused above its test": ({}, {"total": ["total = total / 3"]}, 5, "another version"),
    "value finished below its test": ({"total": "total = 12"}, {"test_total": ["total *= 2"]}, 7, "values"),
    "two functions in a cell": ({"top": f"{TOP}\n{WRONG_TOP}"}, {}, 6, "another version"),
    "two values in a cell": ({"total": f"{TOTAL}\ntotal = 3"}, {}, 5, "another version"),
    "right below the stub": ({"total": f"raise NotImplementedError()\n\n# mine\n{TOTAL}"}, {}, 5, "reached"),
    "wrong below the stub": ({"total": "raise NotImplementedError()\ntotal = 25"}, {}, 5, ""),
    "right below a function's stub": (
        {"top": TOP.replace("return", "raise NotImplementedError\n    return")},
        {},
        6,
        "reached",
    ),
    "misspelt function": ({"top": TOP.replace("top", "tpo")}, {}, 6, "another name"),
    "misspelt recursive function": ({"top": RECURSIVE.replace("top", "tpo")}, {}, 6, "another name"),
    "two recursive functions in a cell": (
        {"top": f"{RECURSIVE}\n{RECURSIVE.replace('max', 'min')}"},
        {},
        6,
        "another version",
    ),
    "misspelt value": ({"total": "total = None\ntotl = 24"}, {}, 5, "another name"),
    "misspelt and wrong": ({"top": WRONG_TOP.replace("top", "tpo")}, {}, 6, ""),
    "right only if run twice": (
        {
            "total": "for mm in rain['mm']:\n    rain['n'] = rain.get('n', 0) + mm / 2\nlate\ntotal = rain['n']"
        },
        {"test_tank": ["late = 1"]},
        5,
        "",
    ),
    "started after it is added to": ({"total": "total += 24\ntotal = 0"}, {}, 5, ""),
    "wrong, with a file that an extra cell writes": (
        {"total": "total = len(open('mine.txt').read())"},
        {"test_top": ["print(1, file=open('mine.txt', 'w'), flush=True)"]},
        5,
        "",
    ),
    "hides its own built-in": ({"total": f"sum = 0\n{TOTAL}"}, {}, 5, ""),
    "wrong with a change below": ({"total": "total = len(rain)"}, {"test_tank": ["rain['x'] = 1"]}, 5, ""),
}


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    return load(tmp_path_factory.mktemp("rain"), SOURCE)


@pytest.fixture(scope="module")
def marked(master):
    with Runner(master, confined=sys.platform == "linux") as runner:

        def mark(draft, folder):
            draft.save(folder / "work.ipynb")
            graded = runner.grade(repair(folder, [master])[master.name])
            return sum(mark.score for mark in graded.marks.values()), [text.en for text in graded.doubts]

        yield mark


@pytest.mark.parametrize("case", CASES)
def test_the_mark_and_the_reason_for_a_review(case, master, marked, tmp_path):
    answers, extra, points, reason = CASES[case]
    draft = Draft(master, RIGHT | answers)
    for name, sources in extra.items():
        draft.add(name, *map(code, sources))
    score, reasons = marked(draft, tmp_path)
    assert (score, [reason in text for text in reasons]) == (points, [True] if reason else [])


@pytest.mark.parametrize(
    ("name", "answer", "reviews"),
    [
        ("total", "total = int(np.sum(rain['mm']))", 1),
        ("total", "total = sum(rain['cm']) * 10", 1),
        ("top", "def top(xs):\n    return biggest(xs)", 1),
        ("top", WRONG_TOP, 0),
        ("total", "total = 25\nprint(gone)", 0),
        ("total", "total = later\nlater = 25", 0),
        ("total", "", 0),
    ],
)
def test_what_only_the_students_kernel_held_gives_a_review(name, answer, reviews, master, marked, tmp_path):
    draft = Draft(master, RIGHT | {name: answer})
    for cell in (cell for cell in draft.cells if cell.cell_type == "code"):
        cell.execution_count = 1
    score, reasons = marked(draft, tmp_path)
    assert score < 7 and ["saved notebook" in reason for reason in reasons] == [True] * reviews
    for cell in draft[name], draft[f"test_{name}"]:
        cell.outputs = [{"output_type": "error", "ename": "NameError", "evalue": "", "traceback": []}]
    assert marked(draft, tmp_path) == (score, [])


@pytest.mark.parametrize(("text", "reviews"), [("The total is 24.", 1), ("## My total", 0)])
def test_words_in_the_place_of_a_blank_code_answer_give_a_review(text, reviews, master, marked, tmp_path):
    draft = Draft(master, {"top": TOP, "tank": TANK})
    draft.add("total", prose(text))
    score, reasons = marked(draft, tmp_path)
    assert (score, len(reasons)) == (5, reviews)


def test_variables_typed_into_a_fresh_notebook_are_marked(table, tmp_path):
    draft = Draft(table[0], {})
    draft.cells[:] = [code("table = {'n': 2, 'rows': 'ab'}")]
    graded = table[1].grade(draft.repaired(tmp_path))
    assert sum(mark.score for mark in graded.marks.values()) == 2


TABLE = [
    code("with open('rows.txt') as file:\n    rows = file.read().split()"),
    code("table = {'rows': rows}\ntable['n'] = 2", grade_id="table", solution=True),
    code("assert table" + hidden("assert table['n'] == 2"), grade_id="test_n", points=1),
    code(
        "assert isinstance(table, dict)" + hidden("assert len(table['rows']) == 2"),
        grade_id="test_rows",
        points=1,
    ),
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    root = tmp_path_factory.mktemp("table")
    (root / "rows.txt").write_text("a b", encoding="utf-8")
    master = replace(load(root, TABLE), support_files={"rows.txt": root / "rows.txt"})
    with Runner(master, confined=sys.platform == "linux") as runner:
        yield master, runner


@pytest.mark.parametrize(
    ("answer", "below", "reviews"),
    [
        ("table = {'rows': rows}", "table['n'] = 2", 0),
        ("table = {'rows': rows}", "table = table.copy()\ntable.update(n=2)", 0),
        ("table = {'rows': rows}\ntable['n'] = 1", "table['n'] = 2", 1),
        ("table = {'rows': rows}", "table = {'rows': rows, 'n': 2}", 1),
    ],
)
def test_adding_to_an_answer_below_its_test_is_no_second_value(table, answer, below, reviews, tmp_path):
    draft = Draft(table[0], {"table": answer})
    draft.add("test_rows", code(below))
    graded = table[1].grade(draft.repaired(tmp_path))
    assert (sum(mark.score for mark in graded.marks.values()), len(graded.doubts)) == (2, reviews)


@pytest.mark.parametrize(
    ("load_line", "answer", "said"),
    [
        (
            "rows = open('C:/me/rows.txt').read().split()",
            "",
            "passed without a line that needs the student's",
        ),
        (TABLE[0].source, "table = later\n", "failed when the notebook was run from the top"),
    ],
)
def test_a_repair_is_noted_once_for_all_its_tests(table, load_line, answer, said, tmp_path):
    draft = Draft(table[0], {"table": f"{answer}table = {{'rows': rows, 'n': 2}}"})
    draft.cells[0].source = load_line
    draft.add("test_rows", code("later = 0"))
    graded = table[1].grade(draft.repaired(tmp_path))
    [note] = graded.repairs
    assert (note.en.startswith(f"`test_n`, `test_rows` {said}"), graded.doubts) == (True, [])


def test_a_file_that_a_blank_answer_should_have_written_needs_no_review(tmp_path):
    write = "open('out.txt', 'w').close()"
    master = load(
        tmp_path,
        [code(write, grade_id="save", solution=True), code("open('out.txt');", grade_id="t", points=1)],
    )
    blank, elsewhere = Draft(master, {}), Draft(master, {})
    elsewhere.add("t", code(write))
    with Runner(master, confined=sys.platform == "linux") as runner:
        results = [runner.grade(draft.repaired(tmp_path / "submitted")) for draft in (blank, elsewhere)]
    assert [(one.marks["t"].score, bool(one.doubts)) for one in results] == [(0, False), (0, True)]


def test_a_file_from_the_students_own_run_costs_nothing(tmp_path):
    append = "print(open('in.txt').read(), end='', file=open('out.txt', 'a'), flush=True)"
    check = code("assert open('out.txt').read() == '1'", grade_id="t", points=1)
    master = load(tmp_path, [code(append, grade_id="save", solution=True), check])
    (folder := tmp_path / "submitted").mkdir()
    for name in ("in.txt", "out.txt"):
        (folder / name).write_text("1", encoding="utf-8")
    with Runner(master, confined=sys.platform == "linux") as runner:
        graded = runner.grade(Draft(master, {"save": append}).repaired(folder))
        (folder / "out.txt").unlink()
        wrong = runner.grade(Draft(master, {"save": append.replace("end=''", "end='0'")}).repaired(folder))
    assert (wrong.marks["t"].score, wrong.doubts) == (0, [])
    assert (graded.marks["t"].score, graded.doubts, len(graded.repairs)) == (1, [], 1)


@pytest.mark.parametrize(
    ("answer", "handed_in", "expected"),
    [
        ("print(1, file=open('out.txt', 'w'), flush=True)", True, (1, 0)),
        ("raise NotImplementedError()", True, (1, 1)),
        ("None.strip()\nprint(1, file=open('out.txt', 'w'), flush=True)", True, (1, 1)),
        ("print(1, file=open('/no/such/out.txt', 'w'), flush=True)", False, (0, 1)),
    ],
)
def test_a_file_counts_if_the_answer_writes_it(answer, handed_in, expected, tmp_path):
    check = code("assert open('out.txt').read() == '1\\n'", grade_id="t", points=1)
    master = load(tmp_path, [code(solution("", "pass"), grade_id="save", solution=True), check])
    (folder := tmp_path / "submitted").mkdir()
    if handed_in:
        (folder / "out.txt").write_text("1\n", encoding="utf-8")
    with Runner(master, confined=sys.platform == "linux") as runner:
        graded = runner.grade(Draft(master, {"save": answer}).repaired(folder))
    assert (graded.marks["t"].score, len(graded.doubts)) == expected


@pytest.mark.parametrize(
    ("cell", "file", "reviews"),
    [
        ("ONE = 0", "ONE = 1", 1),
        ("ONE = 2", "ONE = 1", 1),
        ("ONE = 2", "ONE = 2\r\n", 0),
        ("ONE = 2", "    # YOUR CODE HERE\n    raise NotImplementedError()\n", 0),
    ],
)
def test_a_script_that_a_cell_overwrites_is_reviewed_if_it_differs(cell, file, reviews, tmp_path):
    check = code("import mine\nassert mine.ONE == 1", grade_id="t", points=1)
    master = load(
        tmp_path, [code(solution("%%writefile mine.py", "ONE = 1"), grade_id="mine", solution=True), check]
    )
    (folder := tmp_path / "submitted").mkdir()
    (folder / "mine.py").write_bytes(file.encode())
    with Runner(master, confined=sys.platform == "linux") as runner:
        graded = runner.grade(Draft(master, {"mine": f"%%writefile mine.py\n{cell}"}).repaired(folder))
    assert (graded.marks["t"].score, len(graded.doubts)) == (0, reviews)


@pytest.mark.parametrize(
    ("first", "second", "reviews"), [("max(xs)", "min(xs)", 1), ("sum(xs)", "len(xs)", 0), ("9", "4", 0)]
)
def test_two_answers_with_one_name_under_each_others_questions(first, second, reviews, tmp_path):
    source = [
        code("xs = [4, 9]", grade_id="data", locked=True),
        code(solution("", "ans = min(xs)"), grade_id="least", solution=True),
        code("assert ans == 4", grade_id="test_least", points=1),
        code(solution("", "ans = max(xs)"), grade_id="most", solution=True),
        code("assert ans == 9", grade_id="test_most", points=1),
    ]
    master = load(tmp_path, source)
    draft = Draft(master, {"least": f"ans = {first}", "most": f"ans = {second}"})
    with Runner(master, confined=sys.platform == "linux") as runner:
        graded = runner.grade(draft.repaired(tmp_path / "submitted"))
    assert (sum(mark.score for mark in graded.marks.values()), len(graded.doubts)) == (0, reviews)


def test_an_answer_that_a_later_one_finishes_gives_a_review(tmp_path):
    source = [
        code("row = {'a': 1}", grade_id="row", solution=True),
        code("assert 'a' in row", grade_id="test_row", points=1),
        code("size = len(row)", grade_id="size", solution=True),
        code("assert size == 1", grade_id="test_size", points=1),
    ]
    master = load(tmp_path, source)
    draft = Draft(master, {"row": "row = {}", "size": "row['a'] = 1\nsize = len(row)"})
    with Runner(master, confined=sys.platform == "linux") as runner:
        graded = runner.grade(draft.repaired(tmp_path / "submitted"))
    assert (graded.marks["test_row"].score, len(graded.doubts)) == (0, 1)


@pytest.mark.parametrize(
    "answers",
    [
        {"top": WRONG_TOP, "total": "total = 0\nfor mm in rain['mm']:\n    total += 1"},
        {"total": "total = None\ntotal = 24\ntotal = total / 3\nprint(total)"},
        {"top": "def top(xs):\n    return biggest(xs)", "total": "x = rain['cm']\ntotal = sum(x)"}
        | {"tank": f"x = 1\n{TANK}"},
        {"total": "total = 25\nraise NotImplementedError()"},
    ],
)
def test_a_clean_notebook_with_wrong_answers_is_run_once(answers, master, marked, monkeypatch, tmp_path):
    runs, run = [], Runs.run
    monkeypatch.setattr(Runs, "run", lambda *arguments: runs.append(1) or run(*arguments))
    score, reasons = marked(Draft(master, RIGHT | answers), tmp_path)
    assert (score < 7, reasons, len(runs)) == (True, [], 1)


@pytest.mark.parametrize("wrong", [WRONG_TOP, "def top(xs)\n    return xs[-1]"])
@pytest.mark.parametrize("where", ["script", "text cell"])
def test_a_copy_of_wrong_code_needs_a_review_only_if_it_differs(wrong, where, master, marked, tmp_path):
    for copy, reviews in ((wrong, 0), (TOP, 1)):
        draft = Draft(master, RIGHT | {"top": wrong})
        if where == "script":
            (tmp_path / "export.py").write_text(f"# %%\n{copy}\n\n# %%\n{TOTAL}\n", encoding="utf-8")
        else:
            draft.add("top", prose(f"My code:\n```python\n{copy}\n```"))
        score, reasons = marked(draft, tmp_path)
        assert (score, len(reasons)) == (6, reviews)
