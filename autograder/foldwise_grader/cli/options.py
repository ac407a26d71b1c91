"""Options that several commands share."""

from typing import Annotated, Literal

import typer

LanguageOption = Annotated[Literal["en", "ja"], typer.Option("--lang", help="Language of the lessons.")]
