"""`foldwise mark`: written answers out to a workbook, and marks back into the gradebook."""

from foldwise_grader.marking.round_trip import mark

__all__ = ["mark"]
