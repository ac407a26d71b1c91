"""Data sets, learners, plots and Bayesian models for the Foldwise course."""
