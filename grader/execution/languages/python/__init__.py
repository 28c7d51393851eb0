"""Python. Its source is read by `grader/source`, which scripts and notebooks need too."""

from .language import Python

__all__ = ["Python"]
