"""The hidden half of a test cell, as stock `nbgrader autograde` runs it in the student's kernel."""

import os
import sys
from pathlib import Path

from foldwise_check.judge import judge
from foldwise_check.keys import load_keys
from foldwise_check.probe import probe
from foldwise_grader.course import COURSE_VARIABLE, Course


def grade(lesson: str, exercise: str) -> None:
    """Do nothing if the calling notebook's answer is right on the class's hidden cases; otherwise fail."""
    try:
        key = load_keys(Course(Path(os.environ[COURSE_VARIABLE])).keys_path(lesson))[exercise]
        verdict = judge(key, probe(sys._getframe(1).f_globals.get(exercise), key.cases))
        if not verdict.right:
            raise AssertionError(verdict.headline.en)
    except BaseException:
        # nbgrader gives full marks to a cell that shows nothing, and a student may have silenced
        # tracebacks. It reads a displayed number as the score.
        sys.displayhook(0.0)
        raise
