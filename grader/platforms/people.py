"""Who handed in what, and when."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

import msgspec

from grader.intake import Submission
from grader.intake.tables import TableRow


class Person(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a platform or a table says of someone. What it does not say is empty."""

    platform: str = ""
    """The `name` of a `Platform`."""
    name: str = ""
    key: str = ""
    """The id that `platform` gives them, which means nothing elsewhere."""
    username: str = ""
    email: str = ""
    number: str = ""
    """The university's student number."""
    feedback_name: str = ""
    """The path in an archive by which the platform knows feedback as theirs."""
    group: str = ""
    """The group with which they handed in. It is the same for all members, and empty for work done alone."""
    section: str = ""
    """Their section of the course. Several are parted by commas."""
    other_names: tuple[str, ...] = ()
    """Every other spelling of their name, or of a part of it, that the roster or the download gives."""

    @property
    def label(self) -> str:
        """The name and an id, for messages to the instructor."""
        id = self.username or self.email or self.number or self.key
        if self.name and id not in ("", self.name):
            return f"{self.name} ({id})"
        return self.name or id


class HandIn(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is known of when a student handed in, and of when the platform expected it."""

    time: datetime | None = None
    """Without a zone, it is what the platform's clock showed."""
    marked_late: bool | None = None
    """The platform's own verdict, if it gives one."""
    source: str = ""
    """Where the time comes from, unless that is the platform."""
    extended_until: datetime | None = None
    """An extension that was granted on the platform."""
    due: datetime | None = None
    """The due date that the platform shows this student, before any extension."""


@dataclass(frozen=True)
class Student:
    """Someone who has handed in, and the way to their files."""

    id: str
    """Their name in the output folder."""
    person: Person
    handed_in: HandIn
    reader: Callable[[str, frozenset[str]], Submission]

    @classmethod
    def without_files(cls, id: str, person: Person, handed_in: HandIn) -> "Student":
        """Make a student who was graded earlier, and whose files are not at hand."""
        return cls(id, person, handed_in, reader=_no_files)

    @property
    def has_files(self) -> bool:
        return self.reader is not _no_files

    def read(self, given: frozenset[str] = frozenset()) -> Submission:
        """Read their files from the disk, anew each time and from any thread. `given` names the course's own files."""
        return self.reader(self.id, given)


def _no_files(id: str, given: frozenset[str]) -> Submission:
    raise LookupError(f"The files of {id} are not among these submissions.")


@dataclass(frozen=True)
class Class:
    """The students in a download, by id, and what the instructor should know of the rest of it."""

    platform: str
    students: Mapping[str, Student]
    unplaced: tuple[str, ...] = ()
    """The files that belong to nobody, each with the reason."""
    set_aside: tuple[str, ...] = ()
    """The attempts that are not graded."""
    absent: tuple[Person, ...] = ()
    """On the roster, with nothing in the download."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RosterRow:
    """Someone's row in a roster, a gradebook or a list of extensions."""

    row: TableRow
    person: Person
    handles: tuple[str, ...] = ()
    """Other names that their work may go by: a folder's, a repository's, a GitHub account's."""


def plain_id(id: str) -> str:
    """Reduce an id to what survives a trip through a spreadsheet.

    A platform may put # before it, Excel drops its leading zeros, and pandas may add ".0".
    """
    id = unicodedata.normalize("NFC", id).strip().removeprefix("#").casefold()
    number = re.fullmatch(r"0*(\d{1,30})(?:[.,]0)?", id)
    return number[1] if number else id


def name_words(name: str) -> list[str]:
    """Split a name into words, without case, accents, apostrophes or punctuation."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name[:200].casefold()))
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in bare).split()
