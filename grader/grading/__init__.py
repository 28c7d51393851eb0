"""Grade one `Submission`: observe it, judge each check, and add up a `Result`."""

from .goldens import Goldens
from .grader import GradedWork, Grader
from .result import Mark, Result

__all__ = ["Goldens", "GradedWork", "Grader", "Mark", "Result"]
