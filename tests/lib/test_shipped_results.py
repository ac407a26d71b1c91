"""The shipped results are the whole protocol, today's code makes them, and docs/findings.md quotes them."""

import json
import math
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldwise.models import MODELS
from foldwise.reference import waic_and_loo
from foldwise.study import FULL, error_table, fit_table, load_record, load_results, noise_table
from foldwise.study.plan import plan
from foldwise.study.scoring import fingerprint
from foldwise.study.tables import CONFIGURATION
from foldwise.study.worker import ONLY_TARGET, run_batch

FINDINGS = Path(__file__).parents[2] / "docs" / "findings.md"
ROW = [*CONFIGURATION, "dataset", "seed"]


@pytest.fixture(scope="module")
def results():
    results = load_results()
    return results.assign(case=results["target"].mask(results["target"] == ONLY_TARGET, results["model"]))


@pytest.fixture(scope="module")
def errors(results):
    return errors_by_case(results)


@pytest.fixture(scope="module")
def noise(results):
    return noise_by_case(results)


def errors_by_case(results):
    misses = results[["waic", "loo"]].sub(results["ge"], axis=0).add_prefix("median_")
    medians = pd.concat([results[[*CONFIGURATION, "case"]], misses], axis=1).groupby([*CONFIGURATION, "case"])
    table = error_table(results).merge(medians.median().reset_index())
    return table.set_index(["experiment", "case", "n", "groups"], drop=False)


def noise_by_case(results):
    return noise_table(results).merge(results[["model", "target", "case"]].drop_duplicates())


def difference(row):
    """With two digits of its standard error, or as many decimals as the losses have."""
    decimals = min(6, 1 - math.floor(math.log10(row.se)))
    return f"{row.difference:z.{decimals}f} ± {row.se:.{decimals}f}"


def error_lines(errors):
    for row in errors.itertuples():
        size = row.n if row.experiment == "size" else f"{row.n // row.groups} x {row.groups}"
        yield (
            f"| `{row.case}` | {size} | {row.mae_waic:.3f} | {row.mae_loo:.3f} "
            f"| {difference(row)} | {row.first_closer:.0%} "
            f"| {row.median_waic:z.3f} | {row.median_loo:z.3f} | {row.high_k:.1%} |"
        )


def noise_lines(noise):
    for (case, n), rows in noise.groupby(["case", "n"], sort=False):
        waic, loo = 100 * rows["cv_waic"], 100 * rows["cv_loo"]
        yield (
            f"| `{case}` | {n} | {waic.median():.3f} | {waic.max():.3f} "
            f"| {loo.median():.3f} | {loo.max():.3f} | {(waic < loo).sum()} |"
        )


def assert_quoted(*phrases):
    page = " ".join(FINDINGS.read_text(encoding="utf-8").split())
    assert [phrase for phrase in phrases if phrase not in page] == []


def test_the_record_is_that_of_the_full_protocol():
    record = load_record()
    assert record["settings"] == json.loads(json.dumps(asdict(FULL)))
    assert record["criteria"] == pytest.approx(fingerprint(waic_and_loo), abs=2e-6)
    assert record["command"] == "foldwise study --full --out full"
    assert_quoted(record["command"], f"{record['fits']:,} fits of {FULL.draws:,} draws")


def test_every_planned_fit_is_there_once_with_all_its_values(results):
    planned = [
        (batch.experiment, batch.model, target or ONLY_TARGET, batch.n, batch.groups, *fit)
        for batch in plan(FULL)
        for fit in batch.fits
        for target in MODELS[batch.model].targets
    ]
    assert list(zip(*(results[column].tolist() for column in ROW), strict=True)) == planned
    assert np.isfinite(results[["waic", "loo", "k_high", "rhat", "ess", "cpu_seconds"]]).all(axis=None)
    scored = results.query("experiment != 'noise'")
    assert (scored["ge"] > scored["entropy"]).all()


@pytest.mark.parametrize(
    ("experiment", "model", "n"),
    [
        *(("size", model, 50 if model == "hierarchical" else 30) for model in MODELS),
        ("groups", "hierarchical", 150),
        ("noise", "student_t", 100),
    ],
)
def test_todays_code_reproduces_shipped_rows(results, experiment, model, n):
    batches = [b for b in plan(FULL) if (b.experiment, b.model, b.n) == (experiment, model, n)]
    batch = replace(batches[0], fits=(batches[0].fits[0], batches[-1].fits[-1]))
    both = pd.DataFrame(run_batch(batch, waic_and_loo).rows).merge(results, on=ROW, suffixes=("", "_shipped"))
    assert len(both) == 2 * len(MODELS[model].targets)
    # Other rounding can flip one Metropolis step, so the sampled models get a few Monte Carlo errors.
    # Two data sets differ some ten times more than that.
    tolerance = 1e-4 if model in ("linear", "misspecified_line") else 0.008
    for column in ("ge", "entropy", "waic", "loo"):
        np.testing.assert_allclose(both[column], both[f"{column}_shipped"], rtol=0, atol=tolerance)


def test_findings_has_every_row_of_the_tables(errors, noise):
    assert_quoted(*error_lines(errors), *noise_lines(noise))


def test_findings_quotes_each_claims_figures(results, errors):
    size, groups = errors.loc["size"].droplevel("groups"), errors.loc["groups"]

    def gap(table, *key):
        return difference(table.loc[key])

    names = {"linear": "Linear", "michaelis_menten": "Michaelis-Menten", "student_t": "Student-t"}
    page = FINDINGS.read_text(encoding="utf-8").splitlines()
    for case, name in (names | {"logistic": "Logistic", "misspecified_line": "Misspecified line"}).items():
        assert f"| {gap(size, case, 10)} at N = 10" in next(x for x in page if x.startswith(f"| {name} |"))

    logistic, new = size.loc["logistic", 10], size.loc["new_group"]
    assert abs(logistic["median_loo"]) < abs(logistic["median_waic"]) and logistic["difference"] < 0
    assert size.xs(10, level="n")["difference"].idxmax() == "student_t"
    assert (new["difference"] < -5 * new["se"]).all()
    pairs = results.query("experiment == 'groups' and case == 'existing_groups' and n == 2 * groups")
    spread = (pairs["waic"] - pairs["ge"]).groupby(pairs["groups"]).std()
    few, many = groups.loc["existing_groups", 20, 10], groups.loc["existing_groups", 200, 100]
    assert_quoted(
        f"LOO is closer on {1 - logistic['first_closer']:.0%}",
        ", ".join(f"{value:.3f}" for value in size.loc["misspecified_line", "ge_minus_entropy"]),
        f"{gap(size, 'existing_groups', 20)} at N = 20",
        f"From {gap(size, 'new_group', 20)} at N = 20 to {gap(size, 'new_group', 400)} at N = 400",
        f"{new.loc[20, 'median_waic']:.3f} at N = 20 and {new.loc[400, 'median_waic']:.3f} at N = 400",
        f"falls from {spread[10]:.2f} to {spread[100]:.2f}",
        f"from {few['bias_waic']:.3f} to {many['bias_waic']:.3f}",
        f"LOO's from {few['bias_loo']:.3f} to {many['bias_loo']:.3f}",
        f"{difference(many)} for 100 groups of 2; {gap(groups, 'existing_groups', 1300, 100)} for 100 groups of 13",
        f"{gap(groups, 'new_group', 20, 10)} for 10 groups of 2; {gap(groups, 'new_group', 200, 100)} for 100",
    )


def test_findings_conclusions_follow_from_the_results(errors):
    size = errors.loc["size"].reset_index(drop=True)
    assert size.query("groups == 0 and n >= 100")["difference"].abs().max() < 0.00005
    smallest = size.groupby("case").first()
    assert len(smallest) == 7 and (smallest["difference"] < -6 * smallest["se"]).all()
    removed, large = -smallest["difference"] / smallest["mae_loo"], ["misspecified_line", "existing_groups"]
    misses = smallest[["mae_waic", "mae_loo"]]
    assert smallest.loc[large, "high_k"].round(2).tolist() == [0.99, 0.99]
    assert_quoted(
        "within 0.00005 of 0",
        "more than 6 standard errors",
        "99% of the fits",
        "{:.0%} of LOO's error for the misspecified line, {:.0%} for existing groups".format(*removed[large]),
        f"{removed.drop(large).min():.0%} to {removed.drop(large).max():.0%} elsewhere",
        f"by {misses.min(axis=None):.2f} to {misses.max(axis=None):.2f}",
    )


def test_findings_gives_the_floor_of_the_best_line():
    def floor(doses):
        curve = 10 * doses / (2 + doses)
        misses = curve - np.polynomial.Polynomial.fit(doses, curve, 1)(doses)
        return np.log1p(np.mean(misses**2) / 0.8**2) / 2

    ours = MODELS["misspecified_line"].design(10, 0)["x"].to_numpy()
    assert_quoted(f"{floor(ours):.3f} for our doses, and {floor(np.arange(1.0, 11)):.3f} for doses 1 to 10")


def test_findings_quotes_the_noise_and_the_fits(results, errors, noise):
    lone = (noise["case"] == "existing_groups") & (noise["n"] == 10)
    usual = noise[~lone]
    by_n = noise.groupby(["case", "n"])[["cv_waic", "cv_loo"]].median()
    assert (by_n.xs(10, level="n") > by_n.xs(100, level="n")).all(axis=None)
    distances = errors.reset_index(drop=True).query("groups == 0")[["case", "n", "mae_loo"]]
    regressions = usual.merge(distances)
    fits = fit_table(results)
    extended = fits.groupby(["model", "n"])["extended"].sum().loc[lambda count: count > 0]
    assert fits["poor_fits"].sum() == 0 and len(extended) == 3
    assert_quoted(
        f"At most {usual[['cv_waic', 'cv_loo']].max(axis=None):.2%}",
        f"WAIC's reaches {noise.loc[lone, 'cv_waic'].max():.0%}",
        f"steadier on {(usual['cv_waic'] < usual['cv_loo']).sum()} of {len(usual)} data sets",
        f"at most {(regressions['variance_loo'] ** 0.5 / regressions['mae_loo']).max():.0%} of its mean distance",
        f"{extended.sum():,} fits had their chains extended",
        f"{extended['hierarchical', 10]:,} of those",
        f"N = 10 ({extended['michaelis_menten', 10]}) and hierarchical at N = 20 ({extended['hierarchical', 20]})",
        f"R-hat is {results['rhat'].max():.4f}",
        f"sample size {results['ess'].min():,.0f}",
    )
