"""How late a submission is, by `submission_metadata.json` and never by the clock, which a regrade would change."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from grader.intake import Submission
from grader.platforms import HandIn, Person, Student
from grader.platforms.deadlines import read_schedule
from grader.platforms.lateness import Lateness, calendar_days
from grader.refusal import Refusal
from grader.rubric import Late

from .settings import Settings

_Time = Annotated[datetime, msgspec.Meta(tz=True)]
_NO_PENALTY = "No penalty has been taken off yet."


class _Dates(msgspec.Struct):
    due_date: _Time | None = None


class _User(msgspec.Struct):
    assignment: _Dates | None = None
    """With this student's extension. Gradescope's documentation does not promise it."""


class _Metadata(msgspec.Struct):
    created_at: _Time
    assignment: _Dates
    users: list[_User] = []


def lateness(metadata: Path, policy: Late | None, settings: Settings, source: Path) -> Lateness:
    """Read how late the work is. A group gets the latest of its members' due dates."""
    if not policy:
        return Lateness()
    unknown = Lateness(message=f"It is not known whether this work is late. {_NO_PENALTY}", unsettled=True)
    try:
        known = msgspec.json.decode(metadata.read_bytes(), type=_Metadata)
        dues = []
        for user in known.users or [_User()]:
            own = user.assignment.due_date if user.assignment else None
            if due := own or known.assignment.due_date:
                dues.append(due)
        return judged(policy, settings, source, max(dues), known.created_at) if dues else unknown
    except (OSError, msgspec.DecodeError, Refusal) as error:
        print(f"{metadata.name}: {error}")
        return unknown


def judged(policy: Late, settings: Settings, source: Path, due: datetime, handed_in: datetime) -> Lateness:
    """Apply the late policy, or without a time zone only say that the work is late."""
    if not settings.zone:
        late = calendar_days(due, handed_in.astimezone(due.tzinfo))
        return Lateness(message=f"This was handed in after the due date. {_NO_PENALTY}") if late else Lateness(0)
    student = Student("", Person(), HandIn(handed_in), lambda id, _: Submission(id))
    holidays = source / settings.holidays if settings.holidays else None
    return read_schedule(policy, {"": student}, due.isoformat(), settings.zone, holidays=holidays).lateness(student)
