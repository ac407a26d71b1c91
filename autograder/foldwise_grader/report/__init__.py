"""`foldwise report`: the class at a glance, as one page that needs no script and no network."""

from foldwise_grader.report.page import write_report

__all__ = ["write_report"]
