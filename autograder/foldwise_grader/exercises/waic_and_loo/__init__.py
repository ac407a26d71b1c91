"""Lesson 6: the log score, WAIC and leave-one-out."""
