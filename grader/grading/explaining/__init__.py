"""Say where and why a mark was lost, from the student's own code. Nothing here changes a credit, or runs any code."""

from .explainer import Explainer

__all__ = ["Explainer"]
