"""What a student runs: probes, verdicts, hints and frozen cases. It holds no answer."""

from foldwise_check.checker import Checker

__all__ = ["Checker"]
