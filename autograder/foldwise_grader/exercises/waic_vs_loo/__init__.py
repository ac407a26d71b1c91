"""Lesson 7: WAIC against leave-one-out."""
