"""Lesson 8: grouped data."""
