"""Cases must reject each small edit of a right answer that changes what it computes."""

from dataclasses import replace

import numpy as np
import pytest

from foldwise_check.cases import Case
from foldwise_check.judge import judge
from foldwise_check.probe import probe, quiet
from foldwise_check.text import NOTHING, Text
from foldwise_grader.authoring import generate, strengthening
from foldwise_grader.authoring.freezing import freeze, hidden_key, public_key
from foldwise_grader.authoring.master import read_master
from foldwise_grader.authoring.mutation import FIXED_SIZE, mutants
from foldwise_grader.authoring.remarks import remarks
from foldwise_grader.authoring.right_answers import right_programs
from foldwise_grader.authoring.strengthening import added_cases
from foldwise_grader.authoring.weak_spots import one_more
from foldwise_grader.exercises.declaration import Exercise
from tests.check.simulated import declaration, find_exercise
from tests.check.test_exercises import KEYS, class_key, every_exercise


def passes(key, function):
    return judge(key, probe(function, key.cases)).right


def hidden_alone(key):
    hidden = slice(key.visible, None)
    cases = key.cases[hidden]
    return replace(
        key, cases=cases, visible=len(cases), right=[run[hidden] for run in key.right], mistakes=[]
    )


def one_se_rule(spread):
    def choose(candidates, errors):
        means = errors.mean(axis=1)
        return candidates[np.argmax(means <= means.min() + spread(errors[means.argmin()], errors))]

    return choose


def test_the_one_se_rule_accepts_two_limits_and_no_other():
    right = [lambda best, _, ddof=ddof: best.std(ddof=ddof) / len(best) ** 0.5 for ddof in (0, 1)]
    wrong = [lambda best, _, n=n: best.std(ddof=1) / n**0.5 for n in range(2, 21)]
    wrong += [
        lambda best, errors: len(errors) ** 0.5,
        lambda best, _: best.std(ddof=1) / (len(best) + 1) ** 0.5,
    ]
    for key in (KEYS["one_se_choice"], hidden_alone(class_key("one_se_choice", 0))):
        assert all(passes(key, one_se_rule(spread)) for spread in right)
        assert not any(passes(key, one_se_rule(spread)) for spread in wrong)


def is_outlier(values):
    """Whether the last value is over two standard deviations from the mean."""
    return abs(values[-1] - values.mean()) > 2 * values.std()


def average(values):
    """The mean."""
    return values.sum() / len(values)


def strengthened(answer, cases, folder):
    """The public key of an instructor's exercise, and the record of what was added to it."""
    words = Text("words", "ことば")
    exercise = Exercise(
        answer=answer, label="1", title=words, points=1, cases=cases, hints=[words], why=words
    )
    added = added_cases(exercise, folder / "declaration.py")
    return exercise, public_key(exercise, NOTHING, added.visible), added


def test_an_instructors_cases_are_strengthened_with_no_work_from_them(tmp_path):
    _, key, added = strengthened(
        average, lambda rng: [Case(values=rng.normal(size=rng.integers(3, 30)))], tmp_path
    )
    sizes = {len(case["values"]) for case in key.decoded_cases}
    assert len(sizes) > 1 and added.warnings == []


def test_a_slip_that_only_some_draws_of_one_case_show_is_rejected(tmp_path):
    def cases(rng):
        pairs = [Case(values=rng.normal(size=rng.integers(1, 3))) for _ in range(11)]
        return [*pairs, Case(values=rng.normal(size=rng.choice([2, 2, 2, 3])))]

    def mean(values):
        """The mean."""
        return np.mean(values)

    assert not passes(strengthened(mean, cases, tmp_path)[1], lambda values: np.median(values))


def test_hidden_cases_reject_the_mutants_on_their_own_whatever_the_secret(tmp_path):
    def seldom_negative(rng):
        return [Case(values=rng.normal(3, 2, rng.integers(3, 6))) for _ in range(2)]

    def by_size(values):
        return abs(values).sum() / len(values)

    exercise, public, added = strengthened(average, seldom_negative, tmp_path)

    def lucky_classes(places):
        keys = (hidden_key(exercise, public, str(secret), places) for secret in range(20))
        return sum(passes(hidden_alone(key), by_size) for key in keys)

    assert not passes(public, by_size)
    assert lucky_classes([]) > 0 and lucky_classes(added.hidden) == 0


def test_a_yes_or_no_gets_cases_until_chance_cannot_match_them(tmp_path):
    def cases(rng):
        return [Case(values=np.append(rng.normal(size=9), rng.normal(0, 4)).round(1)) for _ in range(3)]

    _, key, _ = strengthened(is_outlier, cases, tmp_path)
    assert len(key.cases) >= 22
    assert not passes(key, lambda values: values[-1] - values.mean() > 2 * values.std())
    assert not passes(key, lambda values: abs(values[-1] - values.mean()) > values.std())


def test_the_author_is_told_what_no_draw_can_mend(tmp_path):
    def warnings(answer, cases):
        return "\n".join(strengthened(answer, cases, tmp_path)[2].warnings)

    def one_size(rng):
        return [Case(values=rng.normal(size=8)) for _ in range(3)]

    def far_from_the_limit(rng):
        return [Case(values=np.append(10 + rng.normal(size=5), last)) for last in (10.0, 30.0)]

    def negative_only_in_the_example(rng):
        return [Case(values=np.array([1.5, -2])), Case(values=rng.uniform(1, 9, rng.integers(3, 9)))]

    assert "`return values.sum() / 8` still passes" in warnings(average, one_size)
    assert "close to each limit" in warnings(is_outlier, far_from_the_limit)
    assert "but by no hidden one" in warnings(average, negative_only_in_the_example)


MASTER = """\
# %% role="setup"
import numpy as np
from foldwise_check import Checker
check = Checker("own")

# %% [markdown]
# Write `largest(values)`.

# %% role="exercise"
from largest import largest
"""
# Only the other answer's loop can start too late, and only a case with its largest value first shows that.
DECLARATION = """\
from foldwise_check.cases import Case
from foldwise_grader.exercises.declaration import Exercise

def largest(values):
    "The largest value."
    return values.max()

def cases(rng):
    return [Case(values=rng.normal(size=rng.integers(3, 7))) for _ in range(2)]

exercise = Exercise(answer=largest, cases=cases, points=1)
"""
OTHERS = """\
def right_loop(values):
    best = -1e9
    for i in range(len(values)):
        best = max(best, values[i])
    return best
"""


@pytest.fixture
def own(tmp_path):
    for name, text in {"own.py": MASTER, "largest.py": DECLARATION}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "right_answers").mkdir()
    return tmp_path


def built(folder, **options):
    master = read_master(folder / "own.py")
    [key] = generate.final_keys(master, generate.keys(master), **options)
    [for_class] = generate.hidden_keys(master, {key.id: key}, "a secret")
    return key, hidden_alone(for_class), "\n".join(remarks(master, [key]))


def test_other_right_answers_in_a_lessons_folder_are_mutated_too(own):
    slips = [lambda values: values[1:].max(), lambda values: values[:-1].max()]
    before, _, _ = built(own, whole=True)
    assert any(passes(before, slip) for slip in slips)
    (own / "right_answers" / "largest.py").write_text(OTHERS + "def right_not(values): return values[0]\n")
    public, hidden, told = built(own, whole=True)
    assert not any(passes(key, slip) for key in (public, hidden) for slip in slips)
    assert "the check rejects `right_not` in right_answers/largest.py" in told


def test_an_exercise_is_mutated_again_only_if_that_could_end_otherwise(own, monkeypatch):
    runs, declaration = [], own / "largest.py"
    monkeypatch.setattr(strengthening, "added_cases", lambda *given: runs.append(1) or added_cases(*given))
    for old, new, count in [
        ("", "", 1),
        ("points=1", "points=2, hints=['Look.']", 1),
        ("values.max()", "values.max() + 1", 2),
        ("integers(3, 7)", "integers(7, 9)", 3),
    ]:
        declaration.write_text(declaration.read_text().replace(old, new))
        built(own)
        assert len(runs) == count
    (own / "own.cases.json").write_text("<<<<<<< a merge that went wrong")
    built(own)
    assert len(runs) == 4


def test_the_author_is_told_of_mutants_that_there_was_no_time_for(own, monkeypatch):
    monkeypatch.setattr(strengthening, "SECONDS", 0)
    assert "there was time to try the likeliest 0 of" in built(own)[2]
    assert built(own, whole=True)[2] == built(own)[2] == ""


def test_no_name_is_given_on_too_little_evidence():
    key = KEYS["one_se_choice"]
    mistake = next(mistake for mistake in key.mistakes if mistake.id == "most_complex")
    assert judge(key, mistake.forms[0]).mistake == "most_complex"
    few = replace(key, visible=3, mistakes=[mistake]).shown
    verdict = judge(few, mistake.forms[0])
    assert not verdict.right and verdict.mistake is None


@pytest.mark.sweep
@every_exercise
def test_no_likely_mutant_of_any_right_answer_slips_through(name):
    """Which mutants differ is decided here by draws that the build has not seen."""
    exercise, public, rng = find_exercise(name), KEYS[name], np.random.default_rng(1)
    draws = [
        freeze(exercise, NOTHING, [c.to_json() for c in exercise.cases(rng)], visible=0) for _ in range(3)
    ]
    keys = {"visible": public, "hidden": hidden_alone(class_key(name, 0))}

    def is_beyond_every_size(mutant):
        """A bound fixed at the largest visible size. A larger case would only make another such mutant."""
        return mutant.edit.rarity == FIXED_SIZE and mutant.passes(public) and one_more(mutant).passes(public)

    slipped = []
    with quiet():
        for mutant in mutants(right_programs(exercise, declaration(name), public), public):
            parts = [part for part, key in keys.items() if mutant.likely and mutant.passes(key)]
            if parts and not all(map(mutant.passes, draws)) and not is_beyond_every_size(mutant):
                slipped.append(f"{' and '.join(parts)}: {mutant}")
    assert not slipped, "\n".join(slipped)
