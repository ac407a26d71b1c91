"""A notebook that needs nothing beside it: what it carries, where it runs, and how it is graded."""

import base64
import json
import lzma
import os
import re
import subprocess
import sys
import venv
from contextlib import chdir
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from foldwise.study import load_results
from foldwise.study.packed import pack, unpack
from foldwise_grader import bundle
from foldwise_grader.authoring.new_course import init_course
from foldwise_grader.errors import FoldwiseError
from tests.check.simulated import answer_cells, answered_notebook
from tests.grader.scoring.classes import exported, grade, hand_in
from tests.grader.week.acting import run

FIRST = "01_overfitting"
OLD = """numpy==1.26.4 pandas==2.2.2 scipy==1.13.1 matplotlib==3.8.4 scikit-learn==1.5.1 statsmodels==0.14.2
ipython==7.34.0 ipykernel==5.5.6 jupyter-client<8"""


def carried(notebook):
    packed = "".join(notebook.cells[0].source.split('"""')[1].split())
    index, _, data = lzma.decompress(base64.b85decode(packed)).partition(b"\n")
    files = {}
    for name, size in json.loads(index).items():
        files[name], data = data[:size], data[size:]
    return files


def solved(notebook, lesson):
    answers = answer_cells(answered_notebook(lesson))
    for name, cell in answer_cells(notebook).items():
        cell.source = answers[name].source
    return notebook


def as_colab_saves_it(notebook):
    """Format 4.0, with new ids in the cells' metadata, and here with none of ours left."""
    cells = [
        {key: value for key, value in cell.items() if key != "id"}
        | {"metadata": {"id": f"colab{number:07d}"}, "source": cell.source.splitlines(keepends=True)}
        for number, cell in enumerate(notebook.cells)
    ]
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}).encode()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("standalone") / "class", "ja", [FIRST])
    with chdir(course.root):
        run("handout --standalone --out notebooks")
    return course


@pytest.fixture
def notebook(course):
    return nbformat.read(course.root / "notebooks" / f"{FIRST}.ipynb", 4)


def test_a_classes_notebook_carries_no_answer_and_no_hidden_case(notebook):
    files = carried(notebook)
    assert not [name for name in files if "reference" in name or "solutions" in name or "nyse.csv" in name]
    keys = json.loads(files[f"foldwise_check/carried/{FIRST}.checks.json"])["exercises"]
    assert all(key["visible"] == len(key["cases"]) == len(key["right"][0]) and key["hints"] for key in keys)
    assert b"np.sum((y - np.mean(y)) ** 2)" not in b"".join(files.values())
    assert len(nbformat.writes(notebook).encode()) < 1_000_000


def test_it_checks_and_draws_japanese_with_nothing_of_ours_installed(notebook, tmp_path):
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    script = [
        "import sys, warnings; warnings.simplefilter('error', UserWarning)",
        "sys.modules.update(dict.fromkeys(['matplotlib_fontja', 'ipywidgets', 'nbformat', 'foldwise_grader']))",
        *code[:3],
        "def mse(y, p): return np.mean((y - p.ravel()) ** 2)",
        "check('mse'); check.hint('１ａ'); check.solution('1A')",
        "def draw(n=1):\n    plt.title('訓練誤差 $R^2$'); plt.xlabel('次数'); plt.savefig('it.png'); return plt.gcf()",
        "explore(draw, n=[1, 2]); print(sys.modules['foldwise'].__file__)",
    ]
    (tmp_path / "student.py").write_text("\n".join(script), encoding="utf-8")
    environment = os.environ | {"PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    done = subprocess.run([sys.executable, "student.py"], cwd=tmp_path, env=environment, capture_output=True)
    shown = done.stdout.decode()
    assert not done.stderr and str(bundle.ROOT) not in shown
    assert all(words in shown for words in ("正解です", "ヒント 1/3", "解答は含まれていません", "ipywidgets"))


def test_it_grades_as_colab_saves_it_and_its_first_cell_is_never_run(course, notebook):
    hand_in(course, "usual", answered_notebook(FIRST, "ja"), assignment=FIRST)
    library, setup = notebook.cells[0], next(cell for cell in notebook.cells if "Checker(" in cell.source)
    hand_in(course, "colab", as_colab_saves_it(solved(notebook, FIRST)), assignment=FIRST)
    original, library.source = library.source, f"print('it', 'ran')\n{library.source}\nprint('it', 'ran')"
    hand_in(course, "tampered", as_colab_saves_it(notebook), assignment=FIRST)
    library.source = f"{original}\n{setup.source}"
    notebook.cells.remove(setup)
    hand_in(course, "merged", as_colab_saves_it(notebook), assignment=FIRST)
    grade(course, FIRST)
    rows = exported(course, FIRST)
    assert {(row["status"], row["auto_score"]) for row in rows.values()} == {
        ("graded", rows["usual"]["auto_score"])
    }
    assert float(rows["usual"]["auto_score"]) > 0
    for student in ("tampered", "merged"):
        graded = (course.folder("autograded", FIRST, student) / f"{FIRST}.ipynb").read_bytes()
        assert b"it ran" not in graded and b"_unpack" not in graded


def test_alone_it_has_the_solutions_and_never_overwrites_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "worked solutions" in run(f"handout {FIRST} --standalone --out .")
    notebook = nbformat.read(f"{FIRST}.ipynb", 4)
    assert (
        b"np.sum((y - np.mean(y)) ** 2)"
        in carried(notebook)[f"foldwise_check/carried/{FIRST}.solutions.json"]
    )
    nbformat.write(solved(notebook, FIRST), f"{FIRST}.ipynb")
    with pytest.raises(FoldwiseError, match="someone's work"):
        run(f"handout {FIRST} --standalone --out .")


def test_packing_the_study_loses_nothing():
    results = load_results()[::40].reset_index(drop=True)
    results.loc[3, "k_max"] = None
    pd.testing.assert_frame_equal(unpack(pack(results)), results, rtol=1e-14, atol=0)


@pytest.fixture(scope="module")
def old_kernel(tmp_path_factory):
    """A folder in which Jupyter finds the kernel "old": libraries of 2024, no ipywidgets, and no Foldwise."""
    folder = tmp_path_factory.mktemp("old")
    python = os.environ.get("FOLDWISE_OLD_PYTHON")  # one made earlier, to save the install
    if not python:
        venv.create(folder / "env", symlinks=os.name != "nt")
        python = str(folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python")
        subprocess.run(
            [sys.executable, "-m", "pip", "--python", python, "install", "-q", *OLD.split()], check=True
        )
    (folder / "kernels/old").mkdir(parents=True)
    kernel = {
        "argv": [python, "-I", "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "old",
    }
    (folder / "kernels/old/kernel.json").write_text(
        json.dumps(kernel | {"language": "python"}), encoding="utf-8"
    )
    return folder


@pytest.mark.sweep
@pytest.mark.parametrize("lesson", bundle.lessons())
def test_every_lesson_runs_on_old_libraries(old_kernel, lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PATH", str(old_kernel))
    run(f"handout {lesson} --standalone --lang ja --out .")
    assert Path(f"{lesson}.ipynb").stat().st_size < 1_000_000
    notebook = nbformat.read(f"{lesson}.ipynb", 4)
    solution = nbformat.read(bundle.solution_notebook(lesson, "ja"), 4)
    notebook.cells += [*solution.cells, nbformat.v4.new_code_cell("check.rubric(); check.summary()")]
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    NotebookClient(notebook, kernel_name="old", timeout=600).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # scikit-learn 1.5.1's `GridSearchCV` casts uninitialised memory and masks it, so NumPy warns at random.
    masked = r".*numpy.ma.core\.py:\d+: RuntimeWarning: invalid value encountered in cast\n.*\n"
    assert not "".join(re.sub(masked, "", each.text) for each in outputs if each.get("name") == "stderr")
    count = len(answer_cells(solution))
    assert f"{count} 問中 {count} 問正解" in outputs[-1].data["text/plain"]
    assert "採点基準" in outputs[-2].data["text/plain"]
