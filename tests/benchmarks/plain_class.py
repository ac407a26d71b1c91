"""A typical plain nbgrader assignment, and a simulated class that hands it in.

It uses pandas and scikit-learn, draws two figures, and has hidden tests and a written question.
"""

import json
import random

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from foldwise.datasets import load_auto
from foldwise_grader.authoring.assignments import release_assignment
from foldwise_grader.course import CONFIG, Course
from tests.grader.scoring.classes import cell

NAME = "plain"
SETUP = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import cross_val_score, train_test_split

cars = pd.read_csv("cars.csv")
FEATURES = ["horsepower", "weight", "year"]
cars.head()"""
# Each exercise has a right answer, a wrong one, a visible test and a hidden test.
EXERCISES = {
    "summary": (
        'by_year = cars.groupby("year")["mpg"].agg(["mean", "count"])\nby_year',
        'by_year = cars.groupby("year")["mpg"].agg(["median", "count"]).set_axis(["mean", "count"], axis=1)',
        'assert list(by_year.columns) == ["mean", "count"]',
        'assert np.isclose((by_year["mean"] * by_year["count"]).sum(), cars["mpg"].sum())',
    ),
    "scatter": (
        'fig, ax = plt.subplots()\nax.scatter(cars["weight"], cars["mpg"])\nax.set(xlabel="weight", ylabel="mpg")\nplt.show()',
        'fig, ax = plt.subplots()\nax.scatter(cars["weight"], cars["mpg"])\nplt.show()',
        "assert len(ax.collections) == 1",
        'assert ax.get_xlabel() == "weight"',
    ),
    "standardise": (
        "def standardise(table):\n    return (table - table.mean()) / table.std()",
        "def standardise(table):\n    return (table - table.mean()) / table.var()",
        "assert np.allclose(standardise(cars[FEATURES]).mean(), 0)",
        "assert np.allclose(standardise(cars[FEATURES]).std(), 1)",
    ),
    "fit": (
        "train, test = train_test_split(cars, test_size=0.25, random_state=0)\n"
        'model = LinearRegression().fit(train[FEATURES], train["mpg"])\n'
        'error = mean_squared_error(test["mpg"], model.predict(test[FEATURES]))\nprint(error)',
        "train, test = train_test_split(cars, test_size=0.25, random_state=0)\n"
        'model = LinearRegression().fit(cars[FEATURES], cars["mpg"])\n'
        'error = mean_squared_error(test["mpg"], model.predict(test[FEATURES]))\nprint(error)',
        "assert len(test) == 98 and 5 < error < 20",
        'assert np.allclose(model.coef_, LinearRegression().fit(train[FEATURES], train["mpg"]).coef_)',
    ),
    "validate": (
        'scores = cross_val_score(LinearRegression(), cars[FEATURES], cars["mpg"], cv=5)\nscores.mean()',
        'scores = cross_val_score(LinearRegression(), cars[["weight"]], cars["mpg"], cv=5)\nscores.mean()',
        "assert len(scores) == 5",
        "assert scores.mean() > 0.5",
    ),
}
RESIDUALS = """\
plt.hist(test["mpg"] - model.predict(test[FEATURES]), bins=20)
plt.xlabel("residual")
plt.title("Errors on the test rows")
plt.show()"""


def source_notebook():
    cells = [
        new_markdown_cell("# Fuel economy"),
        new_code_cell('NAME = ""'),
        cell(new_code_cell, SETUP, "setup"),
    ]
    for name, (right, _, visible, hidden) in EXERCISES.items():
        test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells += [
            new_markdown_cell(f"## The task called {name}\n\nWrite your code below, and run its test."),
            cell(new_code_cell, f"### BEGIN SOLUTION\n{right}\n### END SOLUTION", name, solution=True),
            cell(new_code_cell, test, f"test_{name}", points=2),
        ]
    cells += [new_code_cell(RESIDUALS), new_markdown_cell("Are the errors symmetric?")]
    cells.append(cell(new_markdown_cell, "They lean to the right.", "why", solution=True, points=2))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def make_course(root):
    course = Course(root)
    source = course.folder("source", NAME)
    source.mkdir(parents=True)
    (root / CONFIG).write_text("c = get_config()\n", encoding="utf-8")
    load_auto().to_csv(source / "cars.csv", index=False)
    nbformat.write(source_notebook(), source / f"{NAME}.ipynb")
    release_assignment(course, NAME)
    return Course(root)


def write_class(course, size, share_right, own_figures=False):
    """No two answer cells are alike, and each student has typed their name."""
    for index in range(size):
        student, rng = f"s{index:04}", random.Random(index)
        notebook = nbformat.read(course.folder("release", NAME) / f"{NAME}.ipynb", 4)
        for one in notebook.cells:
            name = one.metadata.get("nbgrader", {}).get("grade_id")
            if name in EXERCISES:
                answer = EXERCISES[name][rng.random() >= share_right]
                one.source = f"attempt = {rng.randrange(10**9)}\n{answer}"
                if own_figures and name == "summary":
                    one.source = f"plt.rcParams['axes.labelsize'] = {rng.uniform(9, 12)}\n{one.source}"
            elif name == "why":
                one.source = f"No: the largest is {rng.random():.3f} further out than the smallest."
            one.source = one.source.replace('NAME = ""', f'NAME = "{student}"')
        folder = course.folder("submitted", NAME, student)
        folder.mkdir(parents=True)
        (folder / f"{NAME}.ipynb").write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return course.submitters(NAME)
