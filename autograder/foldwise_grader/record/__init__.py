"""The gradebook: nbgrader's tables, and two of Foldwise's in the same file.

`read_results` is the one way to read marks, and `Result.score` the one place where they become a final
score. Reading does not import nbgrader.
"""

from foldwise_grader.record.database import open_gradebook, sole_writer, transaction
from foldwise_grader.record.reading import read_results
from foldwise_grader.record.results import CellResult, GradedCell, Result, Results, Status

__all__ = [
    "CellResult",
    "GradedCell",
    "Result",
    "Results",
    "Status",
    "open_gradebook",
    "read_results",
    "sole_writer",
    "transaction",
]
