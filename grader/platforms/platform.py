"""What the rest of the package asks of a platform."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.intake import Submission
from grader.intake.tables import Table, TableRow

from .downloads import DownloadItem, SortedDownload
from .people import Class, HandIn, Person, RosterRow
from .times import DateReader

DOCUMENTS = (".csv", ".xls", ".xlsx", ".txt", ".md", ".html", ".pdf", ".docx")
"""The kinds of file that an instructor keeps beside the students' work."""


@dataclass(frozen=True)
class GradeColumn:
    """A gradebook's column for one assignment."""

    place: int
    title: str
    id: str = ""
    maximum: float | None = None
    takes_points: bool = True
    """False if it holds letters, percentages or the like."""


class Platform:
    """A source of submissions, of gradebooks, or of both.

    A platform overrides what applies to it. As it stands, this class describes a table that the instructor typed.
    """

    name = ""
    """As it is stored. It must never change."""
    title = ""
    """As messages write it."""
    has_download = False
    """It names the students' files. Otherwise a person did, and an id may be a username, a number or a name."""
    has_gradebook = False
    guesses_usernames = False
    """The usernames in its download are guesses, which a roster corrects."""
    groups_have_keys = False
    """Its download names a group as it does a student, with a key that may also be some student's."""
    how_to_get_times = "Give the times in a `submitted` column of --roster or --extensions."

    # Its download

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        """Sort the files and folders at the top of a download into attempts, by this platform's names."""
        return SortedDownload()

    def is_own_download(self, download: SortedDownload, items: Sequence[DownloadItem], depth: int) -> bool:
        """Whether enough of the items were placed. They lie `depth` folders below the one that the instructor gave."""
        strays = [item for item in download.unplaced if item.is_folder or not item.name.lower().endswith(DOCUMENTS)]
        return bool(download.attempts) and len(items) - len(download.unplaced) > len(strays)

    def read_folders(self, paths: Mapping[str, Path], known: Mapping[str, Person]) -> Class | None:
        """Read a class that has one path for each student, if it is this platform's. `known` were graded before."""
        return None

    def restore_names(self, submission: Submission) -> Submission:
        """Give back to a student's files the names that the platform changed."""
        return submission

    def contradicts(self, work: Person, listed: Person, by_key: bool) -> bool:
        """Whether a row is not that of the student in this download, although an id, or the key, is the same."""
        return False

    # Its gradebook, as a roster

    def is_own_gradebook(self, table: Table) -> bool:
        """Whether this platform exported the table."""
        return False

    def is_translated_gradebook(self, table: Table, people: Iterable[Person]) -> bool:
        """Whether a table that no platform recognises is this one's list of these people, in another language."""
        return False

    def key_in(self, id: str) -> str:
        """Return the `Person.key` that a gradebook's `ID` cell holds, if it holds one."""
        return ""

    def is_person(self, listed: Person) -> bool:
        """Whether a gradebook's row is about somebody, and not about the columns."""
        return True

    def is_test_student(self, listed: Person) -> bool:
        """Whether the platform itself made this student, of whom no work is expected."""
        return False

    def with_members(self, found: Class, table: Table, rows: Sequence[RosterRow]) -> Class:
        """Replace each group in this platform's download by the members that its gradebook lists."""
        return found

    def with_due_dates(self, handed_in: HandIn, table: Table, row: TableRow, dates: DateReader) -> HandIn:
        """Add the due date and the extension that a student's row in the gradebook states."""
        return handed_in

    # The way back

    def grade_columns(self, table: Table) -> Iterable[GradeColumn]:
        """Find the gradebook's columns that belong to assignments. Totals are left out."""
        return ()

    def grade_in(self, cell: str) -> tuple[str, bool]:
        """Return the grade in a gradebook's cell, or "", and whether the platform waits for a new one."""
        return ("", True) if cell in ("", "-") else (cell, False)

    def is_locked(self, table: Table, row: TableRow) -> bool:
        """Whether the platform would ignore a new grade in this row."""
        return False

    def feedback_file(self, name: str, page: bytes) -> bytes:
        """Return a feedback page in the form in which it is uploaded as `name`, which is a `Person.feedback_name`."""
        return page


def first_amount(text: str) -> float | None:
    """Read the first number in a part of a heading, such as the maximum in "Total Pts: 7,5"."""
    found = re.search(r"\d+(?:[.,]\d+)?", text)
    return float(found[0].replace(",", ".")) if found else None
