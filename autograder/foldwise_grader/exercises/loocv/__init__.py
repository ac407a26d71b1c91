"""Lesson 5: leave-one-out cross-validation."""
