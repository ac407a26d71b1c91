"""What staff run: exercises, the build, classes and grading."""
