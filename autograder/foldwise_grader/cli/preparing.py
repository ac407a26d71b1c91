"""Commands that prepare the course and a class."""

from pathlib import Path
from typing import Annotated

import typer

from foldwise_grader.cli.options import LanguageOption
from foldwise_grader.errors import FoldwiseError


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    language: LanguageOption = "en",
    lesson: Annotated[list[str] | None, typer.Option(help="Only this lesson; may be repeated.")] = None,
) -> None:
    """Make a class folder: an nbgrader course with one assignment per lesson."""
    from foldwise_grader.new_course import init_course

    course = init_course(folder, language, lesson or ())
    assignments = sorted(path.name for path in (course.root / "release").iterdir())
    typer.echo(f"Made {folder} with the assignments {', '.join(assignments)}.")
    typer.echo("Keep it private: it holds the solutions and the hidden cases.")
    typer.echo(f"Next, for your students: foldwise handout --lang {language} --out handout.zip")


def handout(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip file to write.")],
    language: LanguageOption = "en",
) -> None:
    """Build the students' bundle: notebooks, data and checker, with no answers."""
    from foldwise_grader.handout import write_handout

    if out.suffix.lower() != ".zip":
        raise FoldwiseError(f"The handout is a zip file, so its name must end in .zip; {out} does not.")
    write_handout(out, language)
    typer.echo(f"Wrote {out}. Students unzip it and run: python run.py")


def build(
    lessons: Annotated[list[str] | None, typer.Argument(help="Default: every lesson.")] = None,
    translated: Annotated[
        bool, typer.Option("--translated", help="Record that the Japanese is up to date.")
    ] = False,
) -> None:
    """Regenerate the notebooks and frozen cases from the masters."""
    from foldwise_grader import bundle
    from foldwise_grader.build.generate import build_lesson
    from foldwise_grader.build.master import mark_translated, read_master

    if not bundle.IN_CHECKOUT:
        raise FoldwiseError(
            "`build` rewrites the course's own files. Run it from a checkout: python run.py build"
        )
    for lesson in lessons or bundle.lessons():
        path = bundle.master_path(lesson)
        if translated:
            mark_translated(path)
        build_lesson(read_master(path))
        typer.echo(f"Built {lesson}")
