"""Feedback pages, and making students' notebooks safe to show in a browser."""

from foldwise_grader.feedback.files import page_path, refresh_feedback

__all__ = ["page_path", "refresh_feedback"]
