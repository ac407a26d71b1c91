"""The run stage: a repaired notebook goes in; its outputs and marks come out. See docs/sandbox.md."""

from foldwise_grader.run.limits import Limits
from foldwise_grader.run.runner import Runner

__all__ = ["Limits", "Runner"]
