"""An assignment as its instructor writes it: questions, known mistakes, and the folder that holds them."""

from grader.platforms.lateness import Late

from .assignment import Assignment
from .datasets import DataError, Dataset
from .loading import find_assignments, load_assignment
from .questions import Question, Rubric, RubricError, Rule
from .variants import Alternative, Mistake, Variant

__all__ = [
    "Alternative",
    "Assignment",
    "DataError",
    "Dataset",
    "Late",
    "Mistake",
    "Question",
    "Rubric",
    "RubricError",
    "Rule",
    "Variant",
    "find_assignments",
    "load_assignment",
]
