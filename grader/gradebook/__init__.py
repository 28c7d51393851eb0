"""Keep a class's results and marks by hand in the output folder's SQLite file."""

from .database import StoreError
from .final_grade import FinalGrade, GradeRow
from .store import Store

__all__ = ["FinalGrade", "GradeRow", "Store", "StoreError"]
