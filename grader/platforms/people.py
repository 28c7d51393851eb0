"""Who handed in what, and when."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from grader.intake import Submission


class Person(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a platform or a table says of someone. What it does not say is empty."""

    platform: str = ""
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
    """The Moodle group whose folder holds their work."""

    @property
    def label(self) -> str:
        known_as = self.username or self.email or self.number or self.key
        return f"{self.name} ({known_as})" if self.name and known_as not in ("", self.name) else self.name or known_as


class HandIn(msgspec.Struct, frozen=True, omit_defaults=True):
    time: datetime | None = None
    """Without a zone, it is what the platform's clock showed."""
    marked_late: bool | None = None
    """The platform's own verdict, if it gives one."""
    source: str = ""
    """Where the time comes from, unless that is the platform."""
    extended_until: datetime | None = None
    """An extension that was granted on the platform."""


@dataclass(frozen=True)
class Student:
    id: str
    person: Person
    handed_in: HandIn
    reader: Callable[[str, frozenset[str]], Submission]

    def read(self, given: frozenset[str] = frozenset()) -> Submission:
        """From the disk, each time and from any thread."""
        return self.reader(self.id, given)


@dataclass(frozen=True)
class Class:
    platform: str
    students: Mapping[str, Student]
    unplaced: tuple[str, ...] = ()
    """The files that belong to nobody, each with the reason."""
    set_aside: tuple[str, ...] = ()
    """The attempts that are not graded."""
    absent: tuple[Person, ...] = ()
    """On the roster, with nothing in the download."""
    notes: tuple[str, ...] = ()


def some(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
