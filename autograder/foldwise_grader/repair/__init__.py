"""Finding a student's notebooks by their content, and rebuilding each against its master.

files -> notebook_file -> recognition -> matching -> rebuilding, set_aside, stray_answers -> choosing

Nothing here runs a student's code or changes a submitted file.
"""

from foldwise_grader.repair.choosing import repair
from foldwise_grader.repair.notebook_file import read_notebook
from foldwise_grader.repair.rebuilding import rebuild

__all__ = ["read_notebook", "rebuild", "repair"]
