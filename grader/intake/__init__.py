"""From what students hand in to a `Submission`: named bytes, within limits, with no links.

`grids` and `tables` read saved tables, be they a student's or the instructor's.
"""

from .archives import Member, is_litter, printable, zip_member
from .reading import Part, gather, read_submission, set_apart, students_in
from .submission import FileAmbiguous, FileMissing, Submission

__all__ = [
    "FileAmbiguous",
    "FileMissing",
    "Member",
    "Part",
    "Submission",
    "gather",
    "is_litter",
    "printable",
    "read_submission",
    "set_apart",
    "students_in",
    "zip_member",
]
