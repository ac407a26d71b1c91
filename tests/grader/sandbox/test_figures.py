"""A figure is drawn only where that is needed, and neither a mark nor a picture shows it."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest

from foldwise_grader.sandbox.inside.figures import fingerprint
from foldwise_grader.sandbox.limits import Limits
from foldwise_grader.scoring.runner import Runner
from tests.grader.sandbox.notebooks import answer, graded, outputs, plain_master, scores, submission

SCATTER = (
    "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\ndots = ax.scatter([1, 2], [3, 4], c={})\n"
)
# Until a figure is drawn, its points have not been given their colours.
TWO_COLOURS = "### BEGIN HIDDEN TESTS\nassert len(dots.get_facecolors()) == 2\n### END HIDDEN TESTS"
CHANGES = [
    lambda ax, rng: ax.plot(rng.integers(3, size=2)),
    lambda ax, rng: ax.scatter([0, 1], [0, 1], c=[0, 1], cmap=rng.choice(["gray", "jet"])),
    lambda ax, rng: ax.set_title(rng.choice(["a", "b"])),
    lambda ax, rng: ax.set_xlim(0, rng.integers(1, 4)),
    lambda ax, rng: ax.imshow(rng.integers(2, size=(2, 1))),
    lambda ax, rng: ax.set_position([0.2, 0.2, rng.choice([0.5, 0.6]), 0.5]),
    lambda ax, rng: plt.rcParams.update({"axes.unicode_minus": bool(rng.integers(2))}),
]


def notebook(cell):
    return [answer(cell), graded("colours", TWO_COLOURS)]


def picture(result):
    [found] = [data["image/png"] for output in outputs(result) if "image/png" in (data := output.data)]
    return found


@pytest.fixture(scope="module")
def runner():
    cells = notebook(SCATTER.format([0, 1]))
    with Runner(plain_master(cells), Limits(), confined=False) as runner:
        proof = runner.prove(submission(cells))
        assert not proof.failed
        [name] = proof.pictures
        proof.pictures[name] = "the solution's"  # to tell it from one that is drawn anew
        yield runner


def test_the_solutions_picture_is_shown_for_the_same_figure_and_a_test_still_sees_it_drawn(runner):
    result = runner.grade(submission(notebook("classes = [0, 1]\n" + SCATTER.format("classes"))))
    assert (picture(result), scores(result), result.doubts) == ("the solution's", {"colours": 1}, [])


def test_another_figure_is_drawn_and_is_not_kept_for_others(runner):
    result = runner.grade(submission(notebook(SCATTER.format("'red'"))))
    assert (picture(result)[:5], scores(result), result.doubts) == ("iVBOR", {"colours": 0}, [])
    assert len(runner._proof.pictures) == 1


def test_code_cannot_try_figures_until_it_finds_the_solutions(runner):
    result = runner.grade(
        submission(notebook(f"{SCATTER.format([1, 0])}plt.show()\n{SCATTER.format([0, 1])}"))
    )
    assert [output.data["image/png"][:5] for output in outputs(result)] == ["iVBOR"] * 2


def test_figures_have_one_fingerprint_only_if_they_have_one_picture():
    rng, seen = np.random.default_rng(0), {}
    for _ in range(30):
        with plt.rc_context():
            figure, ax = plt.subplots(figsize=(2, 2), dpi=40)
            ax.set(xticks=[-1], yticks=[])
            CHANGES[rng.integers(len(CHANGES))](ax, rng)
            name = fingerprint(figure)
            figure.savefig(pixels := io.BytesIO(), format="rgba")
            plt.close(figure)
        assert name
        assert seen.setdefault(name, pixels.getvalue()) == pixels.getvalue()
    assert len(seen) < 25


def test_a_figure_that_holds_the_students_own_code_has_no_fingerprint():
    figure, ax = plt.subplots()
    ax.xaxis.set_major_formatter(picture)
    assert fingerprint(figure) == ""
    plt.close(figure)
