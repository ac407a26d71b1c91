"""The label on everything that comes from the demo's class."""

from pathlib import Path

from foldwise_check.text import NOTHING, Text
from foldwise_grader.course import Course

LABEL = Text(
    "Simulated class: a program made up these students, their answers and their marks.",
    "模擬クラス：学生、解答、採点はすべてプログラムが生成したものです。",
)


def notice_path(course: Course) -> Path:
    return course.root / "SIMULATED.txt"


def label(course: Course) -> Text:
    return LABEL if notice_path(course).is_file() else NOTHING
