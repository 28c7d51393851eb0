"""Where things lie in the autograder zip, and what `release` chose."""

from pathlib import Path

import msgspec

from grader.rubric import Assignment, load_assignment

SETTINGS = "settings.json"
COURSE = "course"
DATA = "data"


class Settings(msgspec.Struct, frozen=True):
    """The options of `release --gradescope` that the autograder needs."""

    assignment: str
    visibility: str
    """Of all that depends on a hidden check."""
    real_data: bool
    zone: str | None
    """In which late days are counted. Without one, no penalty is taken."""
    holidays: str | None
    """The name of their file."""


def unpacked(source: Path) -> tuple[Settings, Assignment]:
    """Load the settings and the assignment from the unpacked zip."""
    settings = msgspec.json.decode((source / SETTINGS).read_bytes(), type=Settings)
    folder = source / COURSE / "reference" / settings.assignment
    return settings, load_assignment(str(folder), source / DATA if settings.real_data else None)
