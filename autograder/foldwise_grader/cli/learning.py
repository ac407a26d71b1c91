"""Commands for learners."""

from pathlib import Path
from typing import Annotated

import typer

from foldwise_grader.cli.options import LanguageOption


def learn(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where your notebooks live.")] = Path(
        "my-course"
    ),
    language: LanguageOption = "en",
    open_it: Annotated[bool, typer.Option("--open/--no-open", help="Start JupyterLab afterwards.")] = True,
    lab_option: Annotated[
        list[str] | None, typer.Option(help="Passed to JupyterLab, as in --lab-option=--port=9000.")
    ] = None,
) -> None:
    """Copy the lessons into a folder of your own and open JupyterLab."""
    from foldwise_check.launch import open_lab
    from foldwise_grader.learn import copy_lessons

    copied = copy_lessons(folder, language)
    typer.echo(f"{len(copied)} lessons copied to {folder}. Notebooks that were already there are unchanged.")
    if open_it:
        raise typer.Exit(open_lab(folder, lab_option or []))
