"""The course's own lessons, as students receive them."""

import json

import nbformat
from nbformat import NotebookNode

from foldwise_check.text import LANGUAGES, Language
from foldwise_grader import bundle


def lesson_releases(lesson: str) -> dict[Language, NotebookNode]:
    paths = {language: bundle.student_notebook(lesson, language) for language in LANGUAGES}
    return {
        language: nbformat.v4.to_notebook(json.loads(path.read_bytes()))
        for language, path in paths.items()
        if path.is_file()
    }
