"""`foldwise demo`: a simulated class, taken through an instructor's week by the real commands."""

from foldwise_grader.demo.week import run_demo

__all__ = ["run_demo"]
