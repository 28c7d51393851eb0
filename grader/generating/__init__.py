"""Make a function's hidden cases from its examples, and keep them in a file. Only `grader golden` makes any."""

from .generated import Generated, Recipe

__all__ = ["Generated", "Recipe"]
