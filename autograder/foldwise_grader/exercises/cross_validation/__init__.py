"""Lesson 4: cross-validation, and choosing with it."""
