"""Lesson 3: forecasting a series from its own past."""
