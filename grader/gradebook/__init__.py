"""Keep a class's results, its hand marks and their history in the output folder's SQLite file."""

from .encoding import result_json
from .errors import StoreError
from .final_grade import FinalGrade
from .rows import GradeRow
from .store import Store

__all__ = ["FinalGrade", "GradeRow", "Store", "StoreError", "result_json"]
