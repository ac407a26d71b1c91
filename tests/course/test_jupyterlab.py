"""The learner's path, from `foldwise learn` to a passing check, in real JupyterLab."""

import json
import os
import re
import subprocess
import sys
import time
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.browser import chromium_page

expect.set_options(timeout=90_000)


@pytest.fixture
def lab_url(tmp_path):
    runtime, settings = tmp_path / "runtime", tmp_path / "settings"
    notebook_settings = settings / "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    notebook_settings.parent.mkdir(parents=True)
    notebook_settings.write_text('{"windowingMode": "none"}')  # keeps cells that are off screen in the page
    environment = os.environ | {
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTERLAB_SETTINGS_DIR": str(settings),
        "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "workspaces"),
    }
    options = ["--no-browser", "--ip=127.0.0.1", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [
        sys.executable,
        "-c",
        "from foldwise_grader.cli import main; main()",
        "learn",
        tmp_path / "mine",
    ]
    with subprocess.Popen(
        [*command, *(f"--lab-option={option}" for option in options)], env=environment
    ) as learn:
        while not (found := [path for path in runtime.glob("jpserver-*.json") if path.stat().st_size]):
            assert learn.poll() is None
            time.sleep(0.2)
        server = json.loads(found[0].read_bytes())
        yield f"{server['url']}lab/tree/01_overfitting.ipynb?token={server['token']}"
        urlopen(Request(f"{server['url']}api/shutdown?token={server['token']}", method="POST"))


def cell_with(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text))


def run(page, cell, source=None):
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").click()
    if source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))


def test_a_wrong_answer_is_diagnosed_and_then_corrected(lab_url):
    with chromium_page() as page:
        page.goto(lab_url)
        expect(page.get_by_text("| Idle")).to_be_visible()
        run(page, cell_with(page, "check = Checker("))
        answer, check = cell_with(page, "def mse("), cell_with(page, 'check("mse")')

        run(page, answer, "def mse(y, y_pred):\n    return np.sum((y - y_pred) ** 2)")
        run(page, check)
        expect(check.locator(".foldwise-card")).to_contain_text(
            "the sum of the squared errors, not their mean"
        )

        run(page, answer, "def mse(y, y_pred):\n    return np.mean((y - y_pred.ravel()) ** 2)")
        run(page, check)
        expect(check.locator(".foldwise-card")).to_have_text("✓ Exercise 1C · Correct.")

        run(page, cell_with(page, "grid = np.linspace"))
        explorer = cell_with(page, "def draw_fit(")
        run(page, explorer)
        figure = explorer.locator(".jp-RenderedImage img")
        before = figure.get_attribute("src")
        explorer.locator(".noUi-base").first.click(position={"x": 10, "y": 2})
        expect(figure).not_to_have_attribute("src", before)
