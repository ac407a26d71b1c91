import re
from pathlib import Path

import pytest


def test_the_manuals_examples_run_and_its_new_model_recovers_the_truth():
    page = (Path(__file__).parents[3] / "docs" / "models.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    posterior = names["posterior"]
    assert posterior.diagnostics.ok
    assert posterior.draws.mean().to_dict() == pytest.approx({"rate": 0.7, "sigma": 0.1}, rel=0.15)
    assert 0 < posterior.generalization_error() - posterior.entropy() < 0.05
