import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import nbgrader
import pytest

from foldwise_grader.course import CONFIG, Course
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.repair import limits, read_notebook, repair
from foldwise_grader.repair.lessons import lesson_masters
from foldwise_grader.scoring.assignment import load_assignment
from foldwise_grader.stages import Absent, Refused
from tests.grader import mishaps
from tests.grader.repair.editing import ANSWERS, Draft, code, grade_id, prose, sources

EXAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"


def outcome(folder, master):
    return repair(folder, [master])[master.name]


def test_every_mishap_keeps_the_other_answers_or_names_its_cause(plain, tmp_path):
    Draft(plain, ANSWERS).save(tmp_path / "problem.ipynb")
    manifest = mishaps.write_all(tmp_path / "problem.ipynb", tmp_path, "ps", "area")
    for case in manifest["cases"]:
        folder = tmp_path / "submitted" / case["student"] / "ps"
        before = [(folder / name).read_bytes() for name in case["files"]]
        result = outcome(folder, plain)
        assert before == [(folder / name).read_bytes() for name in case["files"]]
        if case["right_outcome"] == mishaps.Outcome.REFUSED.value:
            assert case["cause"] in result.cause.en
            continue
        found = sources(result)
        assert result.doubts == [], case["name"]
        assert all(found[name] == ANSWERS[name] for name in ("double", "total", "why")), case["name"]
        assert found["area"].startswith(ANSWERS["area"]) == (case["name"] != "answer_deleted")


@pytest.mark.parametrize("name", ["a/b/c/課題 (2).IPYNB", "homework", "problem.txt", ".hidden.ipynb"])
def test_any_name_among_litter(plain, marked, tmp_path, name):
    Draft(plain, ANSWERS).save(tmp_path / name)
    Draft(plain, ANSWERS | {"total": "total = 1"}).save(
        tmp_path / ".ipynb_checkpoints/problem-checkpoint.ipynb"
    )
    home = (tmp_path / name).parent
    (tmp_path / "__MACOSX").mkdir()
    for path in (
        tmp_path / "__MACOSX/problem.ipynb",
        home / "._problem.ipynb",
        home / "data.csv",
        home / "mine.py",
    ):
        path.write_bytes(b"\0\5\26\7")
    result = outcome(tmp_path, plain)
    assert (*marked(result), result.own_files) == (7, [], {"mine.py": home / "mine.py"})


def test_a_notebook_that_adds_nothing_is_no_rival(plain, marked, tmp_path):
    Draft(plain, {"area": ANSWERS["area"]}).save(tmp_path / "problem.ipynb")
    Draft(plain, ANSWERS).save(tmp_path / "final.ipynb")
    result = outcome(tmp_path, plain)
    assert marked(result) == (7, [])
    Draft(plain, {"total": "total = 1"}).save(tmp_path / "problem.ipynb")
    assert marked(outcome(tmp_path, plain)) == (7, [])  # no point was lost, so the other cannot be better


@pytest.mark.parametrize(
    ("graded", "other"), [({"total": "total = 1"}, {"total": "total = 2"}), ({}, {"why": "No."})]
)
def test_a_second_notebook_that_could_score_more_gives_a_review(plain, marked, tmp_path, graded, other):
    Draft(plain, ANSWERS | graded).save(tmp_path / "problem.ipynb")
    Draft(plain, ANSWERS | other).save(tmp_path / "problem (1).ipynb")
    assert "two candidate notebooks" in marked(outcome(tmp_path, plain))[1][0]


@pytest.mark.parametrize(
    ("blank", "file"),
    [("why", "answers.docx"), ("area", "mine (1).py"), ("area", "q2.txt"), ("area", "backup.rar")],
)
def test_another_file_beside_a_blank_answer_gives_a_review(plain, marked, tmp_path, blank, file):
    (tmp_path / file).write_text(ANSWERS["area"], encoding="utf-8")
    draft = Draft(plain, ANSWERS)
    assert marked(draft.repaired(tmp_path)) == (7, [])
    draft.blank(blank)
    assert [file in reason for reason in marked(draft.repaired(tmp_path))[1]] == [True]


def test_any_new_code_in_a_script_beside_a_blank_answer_gives_a_review(plain, marked, tmp_path):
    (tmp_path / "task3.py").write_text("result = sum(range(11))", encoding="utf-8")
    assert marked(Draft(plain, ANSWERS | {"total": "total = 1"}).repaired(tmp_path)) == (3, [])
    (draft := Draft(plain, ANSWERS)).blank("total")
    assert ["task3.py" in reason for reason in marked(draft.repaired(tmp_path))[1]] == [True]


@pytest.mark.parametrize("other", [".ipynb_checkpoints/problem-checkpoint.ipynb", "older.ipynb"])
def test_a_stand_in_for_an_unreadable_file_is_a_doubt(plain, marked, tmp_path, other):
    (tmp_path / "problem.ipynb").write_bytes(b'{"cells": [')
    Draft(plain, {}).save(tmp_path / other)
    assert "cut short" in outcome(tmp_path, plain).cause.en
    Draft(plain, ANSWERS).save(tmp_path / other)
    result = outcome(tmp_path, plain)
    assert marked(result)[0] == 7 and result.doubts + result.set_aside


@pytest.mark.parametrize(("content", "reviews"), [(b"x\r\n1\r\n", 0), (b"x\n2\n", 1)])
def test_a_changed_support_file_beside_lost_points_gives_a_review(plain, marked, tmp_path, content, reviews):
    (tmp_path / "data.csv").write_bytes(content)
    assert marked(Draft(plain, ANSWERS).repaired(tmp_path)) == (7, [])
    assert len(marked(Draft(plain, ANSWERS | {"total": "total = 1"}).repaired(tmp_path))[1]) == reviews


@pytest.mark.parametrize(("added", "reviews"), [("Because it is a square.", 1), ("## Notes", 0)])
def test_a_blank_written_answer_may_be_in_the_assignments_other_notebook(
    plain, marked, tmp_path, added, reviews
):
    lesson = lesson_masters()[0]
    other, draft = Draft(lesson, {}), Draft(plain, ANSWERS)
    other.cells.append(prose(added))
    draft.blank("why")
    other.save(tmp_path / "other.ipynb"), draft.save(tmp_path / "problem.ipynb")
    _, reasons = marked(repair(tmp_path, [plain, lesson])[plain.name])
    assert ["other.ipynb" in reason for reason in reasons] == [True] * reviews


def test_links_are_not_followed(plain, tmp_path):
    Draft(plain, ANSWERS).save(tmp_path / "classmate/problem.ipynb")
    folder = tmp_path / "student"
    folder.mkdir()
    (folder / "problem.ipynb").symlink_to(tmp_path / "classmate/problem.ipynb")
    (folder / "more").symlink_to(tmp_path / "classmate")
    assert "is a link" in outcome(folder, plain).cause.en


def test_absent_differs_from_the_wrong_thing(plain, tmp_path):
    assert isinstance(outcome(tmp_path, plain), Absent)
    (tmp_path / "problem.pdf").write_bytes(b"%PDF")
    assert type(outcome(tmp_path, plain)) is Refused
    assert "problem.pdf" in outcome(tmp_path, plain).cause.en


@pytest.mark.parametrize("stripped", [False, True])
def test_another_lesson_is_refused_by_name(plain, tmp_path, stripped):
    first, second = lesson_masters()[:2]
    draft = Draft(second, {})
    if stripped:
        draft.strip()
    draft.save(tmp_path / f"{first.name}.ipynb")
    assert f"lesson `{second.name}`" in outcome(tmp_path, first).cause.en
    assert isinstance(outcome(tmp_path, plain), Refused)


def test_format_3_and_utf_16(plain, marked, tmp_path):
    old = nbformat.convert(Draft(plain, ANSWERS).notebook, 3)
    (tmp_path / "problem.ipynb").write_text(json.dumps(old), encoding="utf-16")
    assert marked(outcome(tmp_path, plain)) == (7, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0" * 100, "empty file"),
        (b"<!DOCTYPE html>", "web page"),
        (b"[1]", "not a notebook"),
        (b'{"cells": 3}', "not a notebook"),
        (b'{"cells": [],,\n "metadata": {}}', "line 1"),
        ('{"cells": ["解答'.encode()[:-1], "cut short"),
        ('{"cells": ["解答"]}'.encode("cp932"), "UTF-8"),
        (b'{"cells":' + b"[" * 200_000, "nested too deeply"),
        (json.dumps({"cells": [{}] * (limits.CELLS.most + 1)}).encode(), "2,000 cells"),
        (json.dumps({"cells": [code("x" * (limits.CHARACTERS.most + 1))]}).encode(), "1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_their_cause(plain, tmp_path, content, cause):
    (tmp_path / "problem.ipynb").write_bytes(content)
    assert cause in outcome(tmp_path, plain).cause.en


def test_folders_have_a_depth_limit(plain, tmp_path):
    Draft(plain, ANSWERS).save(tmp_path.joinpath(*"d" * (limits.FOLDER_DEPTH.most + 1), "problem.ipynb"))
    assert "20 levels" in outcome(tmp_path, plain).cause.en


def test_nonsense_in_any_field_is_survived(plain, marked, tmp_path):
    for value in (None, 3, [1, None], {"a": []}, "\ud800\0", "(" * 500, "x = " + "1+" * 5000 + "1"):
        draft = Draft(plain, ANSWERS)
        draft.cells += [value, dict.fromkeys(["cell_type", "source", "id", "metadata", "attachments"], value)]
        draft["area"].metadata = {"nbgrader": {"grade_id": value}}
        draft.notebook.metadata = {"foldwise": value}
        repaired = draft.repaired(tmp_path)
        assert marked(repaired)[0] == 7
        nbformat.writes(repaired.notebook).encode()


def test_nbgraders_example_course(tmp_path):
    shutil.copytree(EXAMPLE / "source", tmp_path / "source")
    (tmp_path / CONFIG).write_text('c.IncludeHeaderFooter.header = "source/header.ipynb"', encoding="utf-8")
    masters = load_assignment(Course(tmp_path), "ps1")
    assert [(m.name, list(m.support_files)) for m in masters] == [
        (f"problem{n}", ["jupyter.png"]) for n in (1, 2)
    ]
    assert "range(1, n + 1)" not in json.dumps(masters[0].notebook)
    with pytest.raises(FoldwiseError, match="This class has: ps1"):
        load_assignment(Course(tmp_path), "ps9")

    for student in ("hacker", "bitdiddle"):
        folder = Path(shutil.copytree(EXAMPLE / "submitted" / student / "ps1", tmp_path / student))
        handed_in = {m.name: read_notebook(folder / f"{m.name}.ipynb") for m in masters}
        (folder / "problem1.ipynb").rename(folder / "first.ipynb")
        (folder / "problem2.ipynb").rename(folder / "problem1.ipynb")
        for name, repaired in repair(folder, masters).items():
            answers = {
                grade_id(c): c.source
                for c in repaired.notebook.cells
                if c.metadata.foldwise.origin == "answer"
            }
            assert answers.items() <= {grade_id(c): c.source for c in handed_in[name].cells}.items()
            assert answers and repaired.doubts == []
        (folder / "problem1.ipynb").unlink()
        assert isinstance(repair(folder, masters)["problem2"], Absent)


@pytest.mark.parametrize(("loose", "doubts"), [(ANSWERS, 0), ({}, 1)])
def test_a_zip_with_a_different_notebook_is_a_doubt(plain, tmp_path, loose, doubts):
    path = tmp_path / "problem.ipynb"
    Draft(plain, ANSWERS).save(path)
    with zipfile.ZipFile(tmp_path / "work.ZIP", "w") as archive:
        archive.write(path, "work/problem.ipynb")
        archive.writestr("__MACOSX/work/._problem.ipynb", "litter")
    (tmp_path / "broken.zip").write_bytes(b"PK")
    Draft(plain, loose).save(path)
    assert ["`work.ZIP`" in item.reason.en for item in outcome(tmp_path, plain).set_aside] == [True] * doubts


@pytest.mark.parametrize(
    ("member", "doubts"),
    [("area.py", 1), ("work/answers.docx", 1), ("loose.py", 0), ("rows.csv", 0), ("README.md", 0)],
)
def test_a_zip_with_a_script_or_document_of_its_own_is_a_doubt(plain, tmp_path, member, doubts):
    Draft(plain, ANSWERS).save(tmp_path / "problem.ipynb")
    (tmp_path / "loose.py").write_bytes(b"# loose.py")
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr(member, f"# {member}")
    assert ["`work.zip`" in item.reason.en for item in outcome(tmp_path, plain).set_aside] == [True] * doubts
