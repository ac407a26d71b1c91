"""Studying without a teacher: `foldwise learn`, `check` and `progress`."""
