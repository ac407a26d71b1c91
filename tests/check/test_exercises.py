"""Every exercise against simulated students: no false pass, no false fail, no wrong diagnosis."""

import copy
import functools
import json
import re

import numpy as np
import pytest

from foldwise import reference
from foldwise.learners import NearestNeighbours
from foldwise_check.judge import judge
from foldwise_check.keys import public_keys
from foldwise_check.probe import probe
from foldwise_check.verdict import ONLY_VISIBLE, Status
from foldwise_grader import bundle
from foldwise_grader.authoring.added_cases import read_added
from foldwise_grader.authoring.freezing import hidden_key
from tests.check.simulated import answers, find_exercise

KEYS = {name: key for lesson in bundle.lessons() for name, key in public_keys(lesson).items()}
ADDED = {
    name: added
    for lesson in bundle.lessons()
    for name, added in read_added(bundle.master_path(lesson)).items()
}
JAPANESE = re.compile("[ぁ-んァ-ン一-龯]")

every_exercise = pytest.mark.parametrize("name", KEYS)


@functools.cache
def class_key(name, secret):
    return hidden_key(find_exercise(name), KEYS[name], f"secret {secret}", ADDED[name].hidden)


def verdict_on(key, function):
    # Through JSON, as observations come from the sandbox.
    observations = probe(function, key.cases, allow_reference=True)
    return judge(key, json.loads(json.dumps(observations)))


@every_exercise
@pytest.mark.parametrize("seeds", [1, pytest.param(20, marks=pytest.mark.sweep)])
def test_simulated_answers_get_their_verdicts_on_every_seed(name, seeds):
    right, wrong = answers(name, "right"), answers(name, "wrong")
    assert len(right) >= 3 and len(wrong) >= 3
    keys = [class_key(name, seed) for seed in range(seeds)]
    for key in keys:
        for function in right:
            verdict = verdict_on(key, function)
            assert verdict.right, (function.__name__, verdict)
    for function in wrong:
        verdict = verdict_on(KEYS[name], function)
        assert verdict.status in (Status.MISTAKE, Status.WRONG), (function.__name__, verdict)
        assert verdict.mistake == function.diagnosis, (function.__name__, verdict)


def taking(argument):
    return pytest.mark.parametrize(
        "name", [name for name, key in KEYS.items() if argument in key.decoded_cases[0].arguments]
    )


@taking("X")
def test_some_table_has_several_columns(name):
    # One column survives being flattened, as by `np.delete` with no axis.
    assert any(case["X"].shape[1] > 1 for case in KEYS[name].decoded_cases)


@taking("rng")
def test_an_answer_may_draw_a_small_seed_of_its_own(name):
    def reseeding(*arguments):
        *others, rng = arguments
        return find_exercise(name).answer(*others, rng and np.random.default_rng(rng.integers(5)))

    assert verdict_on(class_key(name, 0), reseeding).right


@every_exercise
def test_replaying_the_visible_results_fails_the_hidden_cases(name):
    public = KEYS[name]
    hidden = class_key(name, 0)
    memorised = public.right[0]
    assert judge(public, memorised).right
    replayed = [copy.deepcopy(memorised[n % len(memorised)]) for n in range(len(hidden.cases))]
    assert judge(hidden, replayed) == ONLY_VISIBLE


@every_exercise
def test_handing_the_work_to_the_reference_earns_nothing(name):
    borrowed = getattr(reference, name)
    for function in (borrowed, lambda *arguments: borrowed(*arguments)):
        assert judge(KEYS[name], probe(function, KEYS[name].cases)).status is Status.DELEGATED


@every_exercise
def test_each_mistake_and_hint_speaks_both_languages(name):
    key = KEYS[name]
    assert len(key.mistakes) >= 2 and len(key.hints) == 3
    verdicts = [judge(key, mistake.forms[0]) for mistake in key.mistakes]
    texts = [key.title, key.section, *key.hints, *(mistake.name for mistake in key.mistakes)]
    for text in texts + [verdict.headline for verdict in verdicts] + [verdict.advice for verdict in verdicts]:
        assert text.en and not JAPANESE.search(text.en), text
        assert JAPANESE.search(text.ja), text


def test_every_kind_in_the_catalogue_is_named_somewhere():
    page = (bundle.ROOT / "docs" / "mistakes.md").read_text(encoding="utf-8")
    listed = {int(number) for number in re.findall(r"\| (\d+) \|", page)}
    named = {mistake.catalogue for key in KEYS.values() for mistake in key.mistakes}
    assert named - {None} == listed


@pytest.mark.parametrize(
    "name", [name for name, key in KEYS.items() if "NearestNeighbours" in str(key.cases)]
)
def test_no_result_depends_on_how_a_tie_between_neighbours_is_broken(name, monkeypatch):
    key, fit = class_key(name, 0), NearestNeighbours.fit
    monkeypatch.setattr(NearestNeighbours, "fit", lambda self, X, y: fit(self, X[::-1], y[::-1]))
    assert verdict_on(key, find_exercise(name).answer).right
