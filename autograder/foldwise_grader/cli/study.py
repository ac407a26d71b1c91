"""`foldwise study`: the WAIC and LOO experiments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from foldwise_grader.errors import FoldwiseError


def study(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write. Repeat the command to resume.")],
    full: Annotated[
        bool, Option("--full", help="The full protocol: 1,000 replications, 40,000 draws.")
    ] = False,
    model: Annotated[list[str] | None, Option(metavar="M", help="Only this model. Repeatable.")] = None,
    n: Annotated[
        list[int] | None, Option("--n", metavar="N", help="Run the size experiment at this N. Repeatable.")
    ] = None,
    experiment: Annotated[
        list[str] | None, Option(metavar="E", help="Only size, groups or noise. Repeatable.")
    ] = None,
    replications: Annotated[
        int | None, Option(metavar="R", help="Data sets, or sampler seeds in noise. [default: 30]")
    ] = None,
    draws: Annotated[
        int | None, Option(metavar="S", help="Posterior draws in a fit. [default: 4000]")
    ] = None,
    seed: Annotated[int | None, Option(metavar="K", help="Seeds the whole study. [default: 0]")] = None,
    jobs: Annotated[int, Option(metavar="J", help="Worker processes; -1 is one for each core.")] = -1,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
) -> None:
    """Compare WAIC and LOO with the true generalization error.

    With only --out, runs a small version of every experiment.
    """
    from dataclasses import replace

    import matplotlib

    matplotlib.use("agg")

    from foldwise.reference import waic_and_loo
    from foldwise.study import FULL, Settings, run_study, write_report

    if jobs < 1 and jobs != -1:
        raise FoldwiseError(f"--jobs must be 1 or more, or -1 for every core, not {jobs}.")
    lists: dict[str, list] = {"model": model or [], "n": n or [], "experiment": experiment or []}
    numbers = {"replications": replications, "draws": draws, "seed": seed}
    given = {name: value for name, value in numbers.items() if value is not None}
    options = ["--full"] * full + [f"--{name} {value}" for name in lists for value in lists[name]]
    options += [f"--{name} {value}" for name, value in given.items()]
    command = " ".join(["foldwise study", *options, "--out DIR"])
    try:
        chosen = Settings(models=model or (), sizes=n or (), experiments=experiment or ())
        if full:
            chosen = replace(chosen, replications=FULL.replications, draws=FULL.draws)
        settings = replace(chosen, **given)  # type: ignore[arg-type]
        with _cluster(scheduler), _progress() as progress:
            run_study(waic_and_loo, settings, out=out, jobs=jobs, progress=progress, command=command)
        write_report(out)
    except (ValueError, OSError) as error:
        raise FoldwiseError(" ".join([str(error), *getattr(error, "__notes__", [])])) from error
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command to resume.", err=True)
        raise
    _print_summary(out)


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    """Send joblib's work to a Dask scheduler, if there is one."""
    if address is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise FoldwiseError('--scheduler needs Dask. In the checkout, run: pip install ".[dask]"') from None
    try:
        client = Client(address)
    except OSError as error:
        raise FoldwiseError(f"No Dask scheduler answered at {address}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        if not client.nthreads():
            typer.echo(f"Waiting for a worker to join {address}.", err=True)
            client.wait_for_workers(1)
        yield


@contextmanager
def _progress() -> Iterator[Callable[[int, int, float], None]]:
    """A bar on a terminal; elsewhere, such as in a log, a line for every twentieth of the work."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal, speed_estimate_period=600) as bar:
        task, last_step = bar.add_task("Starting", total=1, visible=False), -1

        def show(done: int, total: int, share: float) -> None:
            nonlocal last_step
            text, step = f"{done:,} of {total:,} fits", int(20 * share)
            if last_step < 0 and done:
                console.print(f"Resuming after {text}.", highlight=False)
                bar.reset(task, completed=share)  # type: ignore[arg-type]
            bar.update(task, description=text, completed=share, visible=True)
            if step > last_step and not console.is_terminal:
                typer.echo(f"{share:4.0%}  {text}", err=True)
            last_step = step

        yield show


def _print_summary(out: Path) -> None:
    from foldwise.study import error_table, fit_table, load_record, load_results, noise_table
    from foldwise.study.report import describe
    from foldwise.study.store import SUMMARY

    results = load_results(out)
    is_noise = results["experiment"] == "noise"
    if not is_noise.all():
        table = error_table(results)
        grouped = table["groups"] > 0
        table["model"] = table["model"].mask(grouped, table["target"] + ", G=" + table["groups"].astype(str))
        headings = {"model": "model or target", "n": "N", "mae_waic": "E|WAIC-GE|", "mae_loo": "E|LOO-GE|"}
        shown = table[[*headings, "difference", "se"]].rename(columns=headings)
        typer.echo(shown.to_string(index=False, float_format="{:.6f}".format) + "\n")
    if is_noise.any():
        noise = noise_table(results)
        for name in ("waic", "loo"):
            median, largest = noise[f"cv_{name}"].agg(["median", "max"])
            typer.echo(
                f"{name.upper()} varies over sampler seeds by {median:.2%} (median), at most {largest:.2%}."
            )
    extended, poor = fit_table(results)[["extended", "poor_fits"]].sum()
    typer.echo(describe(load_record(out)))
    typer.echo(f"Fits extended: {extended:,}. Still poor, and included: {poor:,}.")
    typer.echo(f"Tables and figures: {out / SUMMARY}")
