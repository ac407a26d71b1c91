import html
import re

import nbformat
import numpy as np
import pytest

from foldwise_grader import bundle
from foldwise_grader.record import read_results
from foldwise_grader.report import write_report
from foldwise_grader.report.copying import find_copying
from foldwise_grader.report.likeness import alike
from foldwise_grader.report.traces import Work, traces_of
from tests.grader.report.simulated_class import LESSON, graded_class, notebook_of, read_students
from tests.grader.scoring.classes import named


def test_names_layout_order_and_quotes_leave_no_trace():
    one = "def f(x):\n    total = np.sum(x['a'] ** 2)  # add up\n    n = len(x)\n    return total / n"
    other = 'def f(v):\n\tk=len( v )\n\ts = np.sum(\n  v["a"]**2)\n\n\treturn s/k'
    assert traces_of(one, True)["structure"] == traces_of(other, True)["structure"]
    assert traces_of(one, True)["structure"] != traces_of(one.replace("sum", "mean"), True)["structure"]


def work(*answers, is_code=True):
    made = Work()
    for question, source in enumerate(answers):
        made.add(str(question), source, is_code)
    return made


def odd(n):
    """Three lines that have next to nothing in common with those for any other number."""
    return f"a = np.f{n}(b[:, {n}]).g{n}(axis={n})\nfor i in h{n}(a, {n}):\n    b += i.k{n}() * {n}"


def honest(size):
    return {f"s{n}": work(odd(n), odd(n + 1000), odd(n + 2000)) for n in range(size)}


def listed(works):
    return [group.students for group in alike(works)]


def test_one_shared_short_answer_is_no_evidence_but_a_ring_of_copies_is():
    works = honest(40) | {"twin": work(odd(0), odd(3001), odd(3002))}
    works |= {f"ring{n}": work(odd(1), odd(1001), odd(2001)) for n in range(9)}
    assert listed(works) == [["s1", *(f"ring{n}" for n in range(9))]]


def test_a_habit_that_shows_in_every_answer_counts_once():
    assert listed(honest(40) | {name: work(odd(-1), odd(-1), odd(-1)) for name in "ab"}) == []


def test_padding_does_not_hide_a_copy():
    padded = work(*(f"{odd(n)}\n{odd(n + 500)}\n{odd(n + 600)}" for n in (0, 1000, 2000)))
    assert listed(honest(40) | {"copy": padded}) == [["s0", "copy"]]


@pytest.mark.parametrize(("size", "questions"), [(20, 3), (130, 6), (60, 20), (400, 4)])
def test_students_who_come_upon_the_same_answers_by_chance_are_not_listed(size, questions):
    """Each question has an obvious answer, and a long tail of others that one or two find."""
    rng = np.random.default_rng(size)
    ways = rng.zipf(1.5, (size, questions)) % 1000 + 1000 * np.arange(questions)
    assert listed({f"s{n}": work(*map(odd, own)) for n, own in enumerate(ways)}) == []


@pytest.mark.parametrize("language", ["en", "ja"])
def test_one_essay_is_enough_if_it_is_copied_whole(language):
    essays = {student["id"]: student["written"] for student in read_students("class_b")[:40]}
    source = max((name for name in essays if essays[name].isascii() == (language == "en")), key=essays.get)
    works = {name: work(text, is_code=False) for name, text in (essays | {"copy": essays[source]}).items()}
    assert listed(works) == [[source, "copy"]]


def test_a_class_with_nothing_to_compare():
    assert listed({}) == listed(honest(1)) == listed({"a": Work(), "b": work("")}) == []


def test_the_report_shows_copies_side_by_side_and_tells_no_student(tmp_path):
    students = {student["id"]: student for student in read_students("class_a")}
    chosen = [*list(students)[:20], "a46", "a47", "a48", "a49"]
    notebooks = {name: notebook_of(students[name]) for name in chosen}
    for name in ("a09", "a46"):
        named(notebooks[name], "make_folds_answer").source += "\n# <script>alert(1)</script>"
    notebooks["solution"] = nbformat.read(bundle.solution_notebook(LESSON, "en"), 4)
    named(notebooks["solution"], "written_1").source = "I do not know."
    course = graded_class(tmp_path / "class", notebooks)

    before = read_results(course, LESSON)
    found = find_copying(course, before)
    planted = [[students[name]["copied_from"], name] for name in chosen[20:]]
    assert sorted(group.students for group, _ in found.groups) == sorted(planted)
    assert found.published == ["solution"]

    write_report(course, LESSON, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    sides = html.unescape(" ".join(re.findall(r'(?s)<div class="sides">.*?</pre></div></div>', page)))
    assert students["a48"]["written"].strip() in sides and "<script" not in page
    assert read_results(course, LESSON) == before and before.students["a46"].status == "graded"
    feedback = (course.folder("feedback", LESSON, "a46") / f"{LESSON}.html").read_text(encoding="utf-8")
    assert "a09" not in re.sub(r"[0-9a-f]{32}", "", feedback)  # the page's digest may spell it by chance
