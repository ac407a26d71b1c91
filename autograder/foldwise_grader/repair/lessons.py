"""The course's own lessons, as students receive them."""

import json

import nbformat
from nbformat import NotebookNode

from foldwise_check.text import LANGUAGES, Language
from foldwise_grader import bundle
from foldwise_grader.stages import MasterNotebook


def lesson_masters() -> list[MasterNotebook]:
    """Every lesson as a master to repair against, without its keys."""
    releases = {lesson: lesson_releases(lesson) for lesson in bundle.lessons()}
    return [
        MasterNotebook(name, found["en"], {}, {}, found)
        for name, found in releases.items()
        if len(found) == len(LANGUAGES)
    ]


def lesson_releases(lesson: str) -> dict[Language, NotebookNode]:
    paths = {language: bundle.student_notebook(lesson, language) for language in LANGUAGES}
    return {
        language: nbformat.v4.to_notebook(json.loads(path.read_bytes()))
        for language, path in paths.items()
        if path.is_file()
    }
