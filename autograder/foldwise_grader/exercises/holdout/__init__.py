"""Lesson 2: holding rows out."""
