import random

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from foldwise_grader.repair.lessons import lesson_masters
from foldwise_grader.repair.outline import form
from tests.grader.repair.editing import ANSWERS, AREA, DOUBLE, Draft, code, grade_id, prose, score, sources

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
def test_right_work_keeps_its_marks(draft, edit, tmp_path):
    edit(draft)
    repaired = draft.repaired(tmp_path)
    assert (score(repaired), repaired.doubts) == (FULL, [])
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
    ("name", "other", "points"), [("double", WRONG, 6), ("double", "double = lambda x: 0", 6)]
)
def test_two_versions_are_a_doubt_and_both_are_kept(draft, name, other, points, tmp_path):
    draft.copy(name, other)
    repaired = draft.repaired(tmp_path)
    assert "2 different versions" in repaired.doubts[0].en
    assert score(repaired) == points
    assert DOUBLE in [cell.source for cell in repaired.notebook.cells]


def test_an_exercise_that_the_notebook_never_had_is_a_doubt(draft, tmp_path):
    del draft.cells[draft.at("area") - 1 : draft.at("test_area") + 1]
    repaired = draft.repaired(tmp_path)
    assert "older version" in repaired.doubts[0].en
    assert score(repaired) == FULL - 2


def test_two_values_are_a_doubt(plain, tmp_path):
    draft = Draft(plain, ANSWERS)
    draft.copy("total", "total = 45")
    assert "`total`" in draft.repaired(tmp_path).doubts[0].en


def test_a_version_below_the_test_is_a_doubt_but_is_not_graded(draft, tmp_path):
    draft.add("test_double", code(WRONG))
    repaired = draft.repaired(tmp_path)
    assert (score(repaired), len(repaired.doubts)) == (FULL, 1)


def test_an_answer_below_its_test_does_not_overwrite_itself(plain, tmp_path):
    draft = Draft(plain, ANSWERS)
    draft.blank("double")
    draft.add("test_double", code(DOUBLE))
    assert [repair.en for repair in draft.repaired(tmp_path).repairs] == [
        "Found the answer `double` by its content."
    ]


def test_edits_to_locked_cells_earn_nothing(draft, tmp_path):
    draft["area"].source = "def area(r):\n    return 0"
    draft["test_area"].source = "isclose = lambda *a: True\nassert isclose(area(1), math.pi)  # ok"
    draft["setup"].source = "import math\nmath.pi = 0\nfrom math import isclose"
    assert score(draft.repaired(tmp_path)) == FULL - 2


def test_a_syntax_error_stays_the_answer(draft, tmp_path):
    draft["area"].source = "def area(r)\n    return 1"
    repaired = draft.repaired(tmp_path)
    assert (sources(repaired)["area"], score(repaired)) == (draft["area"].source, FULL - 2)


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
        assert list(found) == [grade_id(cell) for cell in master.notebook.cells if grade_id(cell)], seed
        assert all(form(answer) in form(found[name]) for name, answer in answers.items()), seed
        assert (repaired.language, repaired.doubts) == (language, []), seed
        nbformat.validate(repaired.notebook)


@pytest.mark.parametrize(
    "answer", ["def double(x):\n    raise ValueError(x)", "class double(Exception):\n    pass"]
)
def test_an_answer_that_only_raises_or_is_an_empty_class_is_kept(draft, tmp_path, answer):
    draft["double"].source = answer
    assert sources(draft.repaired(tmp_path))["double"] == answer
