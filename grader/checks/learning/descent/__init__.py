"""Find a student's gradient descent under any names, judge its step, and list the descents of their search."""

from .following import Descents, descents
from .starts import Descent

__all__ = ["Descent", "Descents", "descents"]
