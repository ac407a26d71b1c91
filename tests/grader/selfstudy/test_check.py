import nbformat
from nbformat.v4 import new_code_cell
from typer.testing import CliRunner

from foldwise_check.cases import decode
from foldwise_check.keys import public_keys
from foldwise_check.spy import Log
from foldwise_grader import bundle
from foldwise_grader.cli import app
from foldwise_grader.errors import FoldwiseError
from tests.check.simulated import answer_cells, answered_notebook, blank_notebook

FIRST, SECOND = bundle.lessons()[:2]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_right_work_passes_under_any_name_with_its_own_module(tmp_path):
    notebook = answered_notebook(FIRST, "ja")
    (tmp_path / "mine.py").write_text(answer_cells(notebook)["mse"].source, encoding="utf-8")
    answer_cells(notebook)["mse"].source = "import mine\ndef mse(y, y_pred):\n    return mine.mse(y, y_pred)"
    for cell in notebook.cells:
        cell.metadata = {}
    nbformat.write(notebook, tmp_path / "Untitled.ipynb")
    result = run("check", tmp_path / "Untitled.ipynb")
    assert result.exit_code == 0, result.output
    assert "5 問中 5 問正解" in result.output


def test_a_loop_a_syntax_error_or_fitting_the_visible_cases_costs_one_exercise_each(tmp_path):
    notebook = answered_notebook(FIRST)
    cells = answer_cells(notebook)
    cells["r_squared"].source = "def r_squared(y, y_pred):\n    while True:\n        pass"
    calls = [call for case in public_keys(FIRST)["mse"].cases for call in case["calls"]]
    seen = [float(sum(decode(call, Log())["y"])) for call in calls]
    cells[
        "mse"
    ].source += (
        f"\ndef mse(y, y_pred, right=mse):\n    return right(y, y_pred) if float(sum(y)) in {seen} else 0.5"
    )
    cells["polynomial_features"].source = "def polynomial_features(x, degree)\n    return x"
    nbformat.write(notebook, tmp_path / "a.ipynb")
    result = run("check", tmp_path / "a.ipynb", "--seconds", 3)
    assert result.exit_code == 1
    for words in ("more than 3 seconds", "not on new data", "SyntaxError", "2 of 5 exercises correct"):
        assert words in result.output


def test_blank_missing_and_foreign_files_fail_with_the_reason(tmp_path):
    nbformat.write(blank_notebook(FIRST), tmp_path / "blank.ipynb")
    nbformat.write(nbformat.v4.new_notebook(cells=[new_code_cell("1")]), tmp_path / "notes.ipynb")
    for name, words in {
        "blank": "0 of 5",
        "notes": "not one of this course's",
        "gone": "cannot be opened",
    }.items():
        result = run("check", tmp_path / f"{name}.ipynb")
        assert result.exit_code == 1 and words in result.output


def test_progress_runs_the_answers_and_names_the_next_step(tmp_path):
    assert isinstance(run("progress", tmp_path).exception, FoldwiseError)
    run("learn", tmp_path, "--no-open")
    assert "Next: Exercise 1A" in run("progress", tmp_path).output

    notebook = answered_notebook(FIRST)
    answer_cells(notebook)[
        "mse"
    ].source = "def mse(y, y_pred):\n    return np.sum((y - np.ravel(y_pred)) ** 2)"
    nbformat.write(notebook, tmp_path / "my copy.ipynb")
    nbformat.write(answered_notebook(SECOND), tmp_path / f"{SECOND}.ipynb")
    first, second, *rest = run("progress", tmp_path).output.splitlines()
    assert "4/5  ✓ ✓ ✗ ✓ ✓" in first and "✓" in second and "✗" not in second
    assert any("sum of the squared errors" in line for line in rest)
    assert rest[-1].startswith("Next: mend Exercise 1C in my copy.ipynb")


def test_exercise_ids_are_unique_so_that_lessons_can_share_a_runner():
    ids = [name for lesson in bundle.lessons() for name in public_keys(lesson)]
    assert len(ids) == len(set(ids))
