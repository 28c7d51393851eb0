"""MATLAB, which GNU Octave runs. The part that runs beside the student's code is in `grader/sandbox/octave`."""

from .language import Matlab

__all__ = ["Matlab"]
