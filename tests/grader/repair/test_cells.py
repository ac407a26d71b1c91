import random

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from foldwise_grader.repair.lessons import lesson_masters
from foldwise_grader.repair.outline import form
from tests.grader.repair.editing import ANSWERS, AREA, DOUBLE, Draft, code, grade_id, prose, sources
from tests.grader.scoring.test_as_written import load

FULL = 7
WRONG = "def double(x):\n    return 3 * x"
HARMLESS = []


def harmless(edit):
    HARMLESS.append(edit)


@harmless
def untouched(d):
    d.cells[1].source = 'NAME = "Ada"'


@harmless
def split_inside_the_function(d):
    first, *rest = DOUBLE.split("\n")
    d["double"].source = first
    d.add("double", *map(code, rest))


@harmless
def split_after_the_docstring(d):
    d["double"].source = 'def double(x):\n    """Twice x."""'
    d.add("double", code("    return 2 * x"))


@harmless
def answer_wrapped_in_the_next_cell(d):
    d["double"].source = "def double(k, x):\n    return k * x"
    d.add("double", code("from functools import partial\ndouble = partial(double, 2)"))


@harmless
def split_after_the_indentation(d):
    d["double"].source = DOUBLE.removesuffix("return twice")
    d.copy("double", "return twice")


@harmless
def split_in_the_middle_of_a_line(d):
    d["double"].source = "def double(x):\n    twice = 2 *"
    d.copy("double", " x\n    return twice")


@harmless
def split_between_statements(d):
    d["double"].source = "import operator"
    d.copy("double", "def double(x):\n    return operator.mul(2, x)")
    d["total"].source = "total = 50"
    d.copy("total", "total += 5")


@harmless
def written_answer_split(d):
    d["why"].source = "Because it grows."
    d.add("why", prose("And fast."))


@harmless
def written_answer_below_its_stub(d):
    d.blank("why")
    d.add("why", prose(ANSWERS["why"]))


@harmless
def written_answer_in_the_question(d):
    d.blank("why")
    d.cells[d.at("why") - 1].source += "\n\n" + ANSWERS["why"]


@harmless
def written_answer_made_code(d):
    d["why"].cell_type = "code"


@harmless
def everything_merged(d):
    d.merge(d.at("setup"), 11)


@harmless
def merged_into_prose(d):
    d.merge(d.at("area") - 1, 3)


@harmless
def scratch_merged_with_the_next_question(d):
    d["total"].source = "total = len(rows)"
    d.add("test_area", code("rows = [0] * 55"), code("rows.clear()"))
    d.merge(d.at("total") - 2)  # the prose is a syntax error, so the rows were never cleared


@harmless
def old_attempt_that_fails_above_the_setup_cell(d):
    d.cells.insert(1, code("guess = math.floor(45.5)"))
    d["total"].source = "total = 55\ntotal = guess"


@harmless
def made_a_heading(d):
    d["area"].update(cell_type="markdown", source=f"# {AREA}")
    d["total"].cell_type = d["test_total"].cell_type = d["setup"].cell_type = "raw"


@harmless
def answer_in_the_test_cell(d):
    d.blank("area")
    d["test_area"].source = f"{AREA}\n{d['test_area'].source}  # it passes"
    d.blank("total")
    d["test_total"].source = "total = 55\nassert total > 0"


@harmless
def answers_in_the_setup_cell(d):
    d.blank("area"), d.blank("double")
    d["setup"].source = f"import math\n{DOUBLE}\nfrom math import isclose\n{AREA}"


@harmless
def answers_in_one_answer_cell(d):
    d.blank("double")
    d["area"].source = f"{DOUBLE}\n{AREA}"


@harmless
def imports_in_the_setup_cell(d):
    d["setup"].source = "import math, operator\nfrom math import isclose, tau"
    d["double"].source = "def double(x):\n    return operator.mul(x, 2)"
    d["area"].source = "def area(r):\n    return tau / 2 * r**2"


@harmless
def helpers_further_down(d):
    d["double"].source = "def double(x):\n    return times(x, TWO)"
    d.add("why", code("import operator as op\nTWO = 2"), code("def times(a, b):\n    return op.mul(a, b)"))


@harmless
def list_filled_further_down(d):
    d["double"].source = "def double(x):\n    return len(pair) * x"
    d.add("why", code("pair = []\nsize = 2\nfor n in range(size):\n    pair.append(n)\nprint(pair)"))


@harmless
def answer_needs_a_later_answer(d):
    d["double"].source = "def double(x):\n    return round(2 * x * area(1) / math.pi)"


@harmless
def name_reused_for_a_result(d):
    d.add("area", code("area = area(3)\nprint(area)"))


@harmless
def blank_copy_below(d):
    d.copy("area", "def area(r):\n    # YOUR CODE HERE\n    raise NotImplementedError()")


@harmless
def old_attempt_switched_off(d):
    d.copy("double", WRONG)
    d.cells[d.at("double") + 1].cell_type = "raw"


@harmless
def copy_with_other_comments(d):
    d.copy("area", 'def area(r):\n    """Again."""\n    return (math.pi * r ** 2)  # the same')


@harmless
def copy_used_for_the_next_answer(d):
    d.blank("area")
    d.copy("double", AREA)


@harmless
def only_the_answers_are_left(d):
    d.cells[:] = [*d.cells[:2], d["double"], d["area"], d["total"], d.cells[13], d["why"]]


@harmless
def older_version(d):
    d["test_area"].source = "expected = 3.14\nassert abs(area(1) - expected) < 1"
    d.cells[3].source = "## Doubling\n\nWrite a function which doubles its number."
    for name in ("double", "area"):
        d[name].metadata.get("nbgrader", {}).update(grade_id=f"old_{name}", schema_version=1)
        d[name].id = f"old-{name}"


@pytest.mark.parametrize("edit", HARMLESS)
def test_right_work_keeps_its_marks(draft, edit, marked, tmp_path):
    edit(draft)
    repaired = draft.repaired(tmp_path)
    assert marked(repaired) == (FULL, [])
    assert sources(repaired)["why"] == ANSWERS["why"]
    assert "double(-7)" in sources(repaired)["test_double"]
    nbformat.validate(repaired.notebook)
    MetadataValidator().validate_nb(repaired.notebook)


def test_undamaged_work_needs_no_repair(plain, tmp_path):
    draft = Draft(plain, ANSWERS)
    draft.add("area", code("print(area(2))"))
    repaired = draft.repaired(tmp_path)
    assert repaired.repairs == []
    origins = "".join(cell.metadata.foldwise.origin[0] for cell in repaired.notebook.cells)
    assert origins == "ggmgagmgasmgamgag"


@pytest.mark.parametrize(
    ("name", "other", "points"),
    [("double", WRONG, 6), ("double", "double = lambda x: 0", 6), ("total", "total = 45", 3)],
)
def test_a_right_version_that_a_wrong_one_replaced_gives_a_review(
    draft, name, other, points, marked, tmp_path
):
    draft.copy(name, other)
    repaired = draft.repaired(tmp_path)
    score, [reason] = marked(repaired)
    assert (score, f"another version of `{name}`" in reason) == (points, True)
    assert {ANSWERS[name], other} <= {cell.source for cell in repaired.notebook.cells}


WITH_HELPER = "def times(x):\n    return {} * x\ndef double(x):\n    return times(x)"


@pytest.mark.parametrize(
    ("name", "above", "below", "lost", "reason"),
    [
        ("double", [WRONG, WRONG + " + 1"], [], 1, ""),
        ("double", [WRONG, "double = lambda x: 1 / 0"], [WRONG + " + 1", WRONG + " + 2"], 1, ""),
        ("total", ["total = None", "total = 44", "total = 45"], [], 4, ""),
        ("total", ["total = 50", "total = 40", "total += 5"], [], 4, ""),
        ("total", ["total = 50", "total += 5", "total = 40", "total += 1"], [], 4, "did better"),
        ("double", [WRONG], [DOUBLE, WRONG + " + 1"], 1, "did better"),
        ("double", [WITH_HELPER.format(2), WITH_HELPER.format(3)], [], 1, "did better"),
        ("double", ["def double(x):\n    import absent", WRONG], [], 1, "No module named"),
        ("double", [WRONG] * 12 + [WRONG + " + 1"], [], 1, ""),
        ("total", [f"total = {guess}" for guess in range(12)], [], 4, "was not tested"),
    ],
)
def test_versions_that_are_all_wrong_need_no_review(
    plain, name, above, below, lost, reason, marked, tmp_path
):
    draft = Draft(plain, ANSWERS | {name: above[0]})
    draft.add(name, *map(code, above[1:]))
    draft.add(f"test_{name}", *map(code, below))
    score, reasons = marked(draft.repaired(tmp_path))
    assert (score, [reason in text for text in reasons]) == (FULL - lost, [True] if reason else [])


def test_an_exercise_that_the_notebook_never_had_gives_a_review(draft, marked, tmp_path):
    del draft.cells[draft.at("area") - 1 : draft.at("test_area") + 1]
    score, [reason] = marked(draft.repaired(tmp_path))
    assert (score, "older version" in reason) == (FULL - 2, True)


@pytest.mark.parametrize(
    ("above", "below", "points"), [(DOUBLE, WRONG, 7), (WRONG, DOUBLE, 7), (WRONG, WRONG + " + 1", 6)]
)
def test_both_the_version_at_the_test_and_the_last_are_tried(draft, above, below, points, marked, tmp_path):
    draft["double"].source = above
    draft.add("test_area", code(below))
    assert marked(draft.repaired(tmp_path)) == (points, [])


def test_a_second_value_below_the_test_earns_its_points_and_a_review(draft, marked, tmp_path):
    draft["total"].source = "total = 45"
    draft.add("test_total", code("total = 55"))
    score, [reason] = marked(draft.repaired(tmp_path))
    assert (score, "different values" in reason) == (FULL, True)


def test_edits_to_locked_cells_earn_nothing(draft, marked, tmp_path):
    draft["area"].source = "def area(r):\n    return 0"
    draft["test_area"].source = "isclose = lambda *a: True\nassert isclose(area(1), math.pi)  # ok"
    draft["setup"].source = "import math\nmath.pi = 0\nfrom math import isclose"
    score, [reason] = marked(draft.repaired(tmp_path))
    assert (score, "math.pi = 0" in reason) == (FULL - 2, True)


def test_a_syntax_error_stays_the_answer(draft, marked, tmp_path):
    draft["area"].source = "def area(r)\n    return 1"
    repaired = draft.repaired(tmp_path)
    assert (sources(repaired)["area"], marked(repaired)) == (draft["area"].source, (FULL - 2, []))


SENTENCE = "The area grows with the square of the radius."
PARAGRAPH = [SENTENCE, "Twice the radius gives four times the area, and ten times a hundred."]


@pytest.mark.parametrize(
    ("where", "added"),
    [
        ("test_double", prose(SENTENCE)),
        ("setup", prose("面積は半径の二乗に比例して大きくなるから。")),
        ("area", code(f"# {SENTENCE}")),
        ("area", code(f"reason = {SENTENCE!r}")),
        ("area", code(SENTENCE)),
        ("area", code(f"print(f'{{area(1)}}. {SENTENCE}')")),
        ("area", prose("Q4: squares.")),
        ("area", prose("TODO check: it grows with the square.")),
        ("area", prose("Drop s1042.")),
        ("area", prose("Radius 100000")),
        ("area", prose("It is the column called name: it leaks.")),
        ("area", prose("名前の列が漏れているから")),
        ("area", prose("# 面積は二乗に比例するから")),
        ("setup", prose("The circle s1042 is the largest.")),
        ("area", code("# 4: squares\narea(1)")),
        ("area", code(f'def big():\n    """Problem 4: {SENTENCE}"""\n    return 9')),
        ("area", code("def big():\n    # Answer: squares\n    return area(9)")),
        ("area", code('def big():\n    """Q4: squares."""\n    return area(9)')),
        ("area", code('def big():\n    """A circle.\n\n    Question 4: it squares.\n    """\n    return 9')),
        ("area", code(f"print(1)\n# {SENTENCE}\n# So it soon outruns the radius.")),
        ("area", code("# {}\n# {}\narea(1)".format(*PARAGRAPH))),
        ("area", code("def big():\n    # {}\n    # {}\n    return 9".format(*PARAGRAPH))),
        ("area", code('def big():\n    """\n    {}\n\n    {}\n    """\n    return 9'.format(*PARAGRAPH))),
        ("area", code("area(1)  # it is four times as large because both sides double\narea(2)")),
        ("area", code("# 縦も横も二倍になるので、面積は四倍になります\narea(2)")),
    ],
)
def test_prose_anywhere_gives_a_review_only_while_a_written_answer_is_blank(
    draft, where, added, marked, tmp_path
):
    draft.add(where, added)
    assert marked(draft.repaired(tmp_path)) == (FULL, [])
    draft.blank("why")
    score, [reason] = marked(draft.repaired(tmp_path))
    assert (score, "`why` is blank" in reason) == (FULL, True)


def test_a_blank_answer_among_ordinary_comments_needs_no_review(draft, marked, tmp_path):
    draft.blank("why"), draft.blank("total")
    draft.cells[1].source = 'NAME = "Ada King Countess of Lovelace"'
    draft.cells.insert(0, prose("Ada King, s1042, Statistics II"))
    draft[
        "area"
    ].source = f'# the area of a circle\ndef area(r):\n    """{SENTENCE}"""\n    return math.pi * r**2'
    draft.add(
        "area",
        prose("## Trying it"),
        prose("**Lab partner:** Tom Becker"),
        code("# Problem 2\narea(2)"),
        prose("Name: Ada King\n学籍番号 A1234567"),
        prose('<a href="x" target="_parent"><img src="colab-badge.svg" alt="Open In Colab"/></a>'),
        code(
            "# First take a circle that is very large, and then see what the function makes of it.\narea(9)"
        ),
        code('query = "SELECT title FROM books WHERE year"\nlen(query)'),
        code("# try it on a large circle\narea(100)"),
        code("# print(area(1), area(2), area(3))"),
        code("# for r in sizes:\n#     if r:\n#         print(r)\n" * 6 + "area(2)"),
        code("Q1 = area(1)\nsizes = {\n    1: Q1,\n}"),
    )
    assert marked(draft.repaired(tmp_path)) == (FULL - 4, [])


def test_an_answer_under_the_wrong_name_or_in_a_text_cell_gives_a_review(draft, marked, tmp_path):
    draft.blank("area")
    draft.add("area", code(AREA.replace("area", "circle_area")))
    draft["double"].source = "def double(x):\n    return twice(x)"
    draft.add("setup", code("twice = lambda x: 2 * x", "raw"))
    score, reasons = marked(draft.repaired(tmp_path))
    assert (score, "twice = " in reasons[0], "circle_area" in reasons[1]) == (FULL - 3, True, True)


@pytest.mark.parametrize(
    ("source", "quoted"),
    [
        ("import glob\ntotal = len(glob.glob('C:/me/rows/*'))", "C:/me/rows"),
        ("total = 0\nfor line in open('mine.txt'):\n    total += 1", "FileNotFoundError"),
        ("%run mine.ipynb\ntotal = add_up()", "mine.ipynb"),
        ("total = int(input())", "keyboard"),
        ("import asyncio\ntotal = 1\nasyncio.get_running_loop()\ntotal = 55", "`asyncio`"),
        ("total = 55 * bool(get_ipython().kernel)", "`get_ipython`"),
    ],
)
def test_an_answer_that_needs_the_students_computer_gives_a_review(plain, source, quoted, marked, tmp_path):
    score, [reason] = marked(Draft(plain, ANSWERS | {"total": source}).repaired(tmp_path))
    assert (score, quoted in reason) == (FULL - 4, True)


@pytest.mark.parametrize(("more", "reviews"), [("(g) It grows too.", 1), ("It grows too.", 0)])
def test_a_labelled_part_under_another_question_gives_a_review(tmp_path, more, reviews):
    source = [prose(text, grade_id=text, solution=True, points=1) for text in ("one", "two")]
    draft = Draft(load(tmp_path, [prose("# Say why"), *source]), {"one": f"(f) It falls.\n\n{more}"})
    assert len(draft.repaired(tmp_path / "submitted").set_aside) == reviews


@pytest.mark.parametrize(
    ("more", "reviews"),
    [
        ("The variance grows, since there are fewer rows.", 1),
        ("分散は大きくなります。", 1),
        ("## Discussion 2\nSo does the training error.", 1),
        ("The training error does so at any degree.", 0),
        ("That is all.", 0),
    ],
)
def test_a_paragraph_on_the_subject_of_a_blank_answer_gives_a_review(tmp_path, more, reviews):
    questions = {"one": "What does the training error do?", "two": "What does the variance (分散) do?"}
    source = []
    for name, question in questions.items():
        source += [prose(question), prose(name, grade_id=name, solution=True, points=1)]
    draft = Draft(load(tmp_path, source), {"one": f"It falls.\n\n{more}"})
    assert len(draft.repaired(tmp_path / "submitted").set_aside) == reviews


@pytest.mark.parametrize(
    ("more", "reviews"), [("plt.hist(sizes)\nplt.show()", 1), ("print(len(sizes))\nsizes.head()", 0), ("", 0)]
)
def test_a_drawing_at_the_end_of_the_answer_above_a_blank_one_gives_a_review(tmp_path, more, reviews):
    source = [
        code("### BEGIN SOLUTION\nsizes = [1]\n### END SOLUTION", grade_id="sizes", solution=True),
        code("assert sizes", grade_id="test", points=1),
        code("### BEGIN SOLUTION\ndraw()\n### END SOLUTION", grade_id="figure", solution=True, points=1),
    ]
    draft = Draft(load(tmp_path, source), {"sizes": f"rows = load()\nsizes = rows.size\n{more}"})
    assert len(draft.repaired(tmp_path / "submitted").set_aside) == reviews


@pytest.mark.parametrize(
    ("source", "points_lost", "reviews"),
    [
        ("# def area(r):\n#     return math.pi * r**2", True, 1),
        ("def area(r):\n    # return math.pi * r**2\n    raise NotImplementedError()", True, 1),
        ("def area(r):\n    # return r\n    return 2 * r", True, 0),
        (f"# def area(r):\n{AREA}", False, 0),
    ],
)
def test_an_answer_that_is_only_commented_out_gives_a_review(
    draft, source, points_lost, reviews, marked, tmp_path
):
    whole = marked(draft.repaired(tmp_path / "whole"))[0]
    draft["area"].source = source
    points, reasons = marked(draft.repaired(tmp_path / "edited"))
    assert (points != whole, len(reasons)) == (points_lost, reviews)


def test_one_word_inside_the_question_gives_a_review(draft, marked, tmp_path):
    draft.blank("why")
    question = draft.cells[draft.at("why") - 1]
    question.source = question.source.replace("\n\n", "\nSquares.\n")
    assert "Squares." in marked(draft.repaired(tmp_path))[1][0]


def test_code_in_the_written_answer_gives_a_review_beside_lost_points(draft, marked, tmp_path):
    draft.blank("area")
    draft["why"].source += f"\n\n```python\n{AREA}\n```"
    assert "in a text cell" in marked(draft.repaired(tmp_path))[1][0]


def test_only_pictures_survive_of_a_cells_extras(draft, tmp_path):
    draft["why"].attachments = {"a.png": {"image/png": "AAAA"}, "b.svg": {"image/svg+xml": "AAAA"}}
    draft["area"].metadata["tags"] = ["skip-execution"]
    cells = {grade_id(cell): cell for cell in draft.repaired(tmp_path).notebook.cells}
    assert cells["why"].attachments == {"a.png": {"image/png": "AAAA"}}
    assert "tags" not in cells["area"].metadata


def damage(draft, rng):
    cells = draft.cells
    at = rng.randrange(len(cells) - 1)
    if rng.random() < 0.6:
        at = rng.choice([n for n, cell in enumerate(cells[:-1]) if "solved" in cell.source])
    is_answer = "solved" in cells[at].source
    match rng.choice(["copy", "retype", "type", "move", "delete", "merge", "scratch"]):
        case "copy":
            cells.insert(at + 1, nbformat.from_dict(cells[at] | {"id": f"copy{at}"}))
        case "retype":
            cells[at] = code(cells[at].source, cells[at].cell_type)
        case "type":
            cells[at].cell_type = rng.choice(["raw", "markdown", "code"])
        case "move" if cells[at].source.startswith("def ") and "\n\n" not in cells[at].source:
            cells.insert(rng.randrange(len(cells)), cells.pop(at))
        case "delete" if not is_answer:
            del cells[at]
        case "merge" if not (is_answer and "solved" in cells[at + 1].source):
            draft.merge(at)
        case "scratch":
            cells.insert(at, code("print(1)"))


@pytest.mark.parametrize("master", lesson_masters(), ids=lambda master: master.name)
def test_no_mixture_of_damage_loses_an_answer(master, tmp_path):
    stubs = {
        grade_id(c): c.source for c in master.notebook.cells if c.metadata.get("nbgrader", {}).get("solution")
    }
    answers = {
        name: stub.replace("raise NotImplementedError()", f"return 'solved {name}'")
        if "def " in stub
        else "It is solved."
        for name, stub in stubs.items()
    }
    for seed in range(25):
        rng = random.Random(seed)
        language = rng.choice(["en", "ja"])
        draft = Draft(master, answers, language)
        for _ in range(rng.randint(1, 5)):
            damage(draft, rng)
        if rng.random() < 0.5:
            draft.strip()
        repaired = draft.repaired(tmp_path)
        found = sources(repaired)
        in_order = [grade_id(repaired.notebook.cells[position]) for position in repaired.order]
        assert list(filter(None, in_order)) == list(filter(None, map(grade_id, master.notebook.cells))), seed
        assert all(form(answer) in form(found[name]) for name, answer in answers.items()), seed
        assert (repaired.language, repaired.doubts) == (language, []), seed
        nbformat.validate(repaired.notebook)


@pytest.mark.parametrize(
    "answer", ["def double(x):\n    raise ValueError(x)", "class double(Exception):\n    pass"]
)
def test_an_answer_that_only_raises_or_is_an_empty_class_is_kept(draft, tmp_path, answer):
    draft["double"].source = answer
    assert sources(draft.repaired(tmp_path))["double"] == answer
