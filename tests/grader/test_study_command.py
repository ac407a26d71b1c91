import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import typer
from typer.testing import CliRunner

from foldwise.study import load_record, load_results
from foldwise_grader.cli.study import study
from foldwise_grader.errors import FoldwiseError

app = typer.Typer()
app.command()(study)

MEDIUM = ["--model", "logistic", "--n", "10", "--n", "30", "--replications", "150", "--draws", "1000"]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    run(*MEDIUM, "--jobs", 1, "--out", folder)
    return (folder / "results.csv.gz").read_bytes()


def test_every_experiment_leaves_its_tables_and_figures(tmp_path):
    result = run("--replications", 2, "--draws", 200, "--jobs", 1, "--out", tmp_path)
    assert "E|WAIC-GE|" in result.stdout
    assert "100%  196 of 196 fits" in result.stderr
    figures = sorted(path.name for path in (tmp_path / "figures").iterdir())
    assert len(figures) == 10
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert all(f"(figures/{name})" in summary for name in figures)
    assert len((tmp_path / "errors.csv").read_text(encoding="utf-8").splitlines()) == 1 + 46
    assert len((tmp_path / "noise.csv").read_text(encoding="utf-8").splitlines()) == 1 + 80
    assert load_record(tmp_path)["command"] == "foldwise study --replications 2 --draws 200 --out DIR"


def test_other_options_narrow_the_full_protocol(tmp_path):
    run("--full", "--model", "linear", "--n", 10, "--replications", 2, "--jobs", 1, "--out", tmp_path)
    assert load_record(tmp_path)["settings"]["draws"] == 40_000
    assert len(load_results(tmp_path)) == 2


def test_a_killed_study_resumes_to_the_same_bytes(tmp_path, expected):
    program = "from foldwise_grader.cli import main; main()"
    command = [sys.executable, "-c", program, "study", *MEDIUM, "--jobs", "2", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if " 50 of 300 fits" in line)
        started = psutil.Process(process.pid)
        for each in [started, *started.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    assert not (tmp_path / "results.csv.gz").exists()
    assert "Resuming after" in run(*MEDIUM, "--jobs", 1, "--out", tmp_path).stderr
    assert (tmp_path / "results.csv.gz").read_bytes() == expected


def test_a_dask_cluster_gives_the_same_bytes(tmp_path, expected):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        run(*MEDIUM, "--scheduler", cluster.scheduler_address, "--out", tmp_path / "out")
        with distributed.Client(cluster) as client:
            tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2
    assert min(tasks.values()) > 0
    assert (tmp_path / "out" / "results.csv.gz").read_bytes() == expected


def test_a_silent_scheduler_is_reported(tmp_path):
    dask = pytest.importorskip("dask")
    with socket.socket() as unanswered, dask.config.set({"distributed.comm.timeouts.connect": "200ms"}):
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(FoldwiseError, match="No Dask scheduler answered"):
            run("--scheduler", f"tcp://127.0.0.1:{unanswered.getsockname()[1]}", "--out", tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model cubic", "no model called 'cubic'. Choose from linear"),
        ("--experiment speed", "no experiment called 'speed'"),
        ("--model linear --experiment groups", "needs the hierarchical model"),
        ("--model linear --n 2", "N for the linear model .* not 2"),
        ("--model hierarchical --n 9", "N for the hierarchical model .* not 9"),
        ("--replications 0", "replications .* not 0"),
        ("--draws 5", "draws .* not 5"),
        ("--seed -1", "seed .* not -1"),
        ("--jobs 0", "--jobs .* not 0"),
    ],
)
def test_bad_options_are_quoted_and_write_nothing(options, message, tmp_path):
    with pytest.raises(FoldwiseError, match=message):
        run(*options.split(), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
