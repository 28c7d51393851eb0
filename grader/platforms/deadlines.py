"""Work out how late each student is, from the download, the roster and the instructor's options."""

import difflib
import zoneinfo
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path

import msgspec

from grader.refusal import Refusal

from .extensions import Extension, read_extensions
from .holidays import read_holidays
from .lateness import Late, Lateness, judge, later
from .people import HandIn, Person, Student
from .supported import platform_named
from .times import DateReader, written
from .wording import some

NO_DEADLINE = "No --deadline was given, so the assignment's late penalty is not applied."
"""Export knows such a class by this note, which is stored. It must never change."""
_ADD_ZONE = "Add --timezone with the course's zone, such as America/Toronto or Europe/London."
_NO_PENALTY_YET = "No penalty has been taken off yet."


@dataclass(frozen=True)
class Schedule:
    """Each student's lateness, and what the instructor should know of it."""

    by_student: Mapping[str, Lateness]
    notes: tuple[str, ...]

    def lateness(self, student: Student) -> Lateness:
        return self.by_student[student.id]


@dataclass(frozen=True)
class _Terms:
    """The rules of lateness that hold for the whole class."""

    policy: Late | None
    deadline: datetime
    zone: tzinfo | None
    """From --timezone."""
    holidays: frozenset[date]
    earlier_dates_count: bool = False
    """A student's due date on the platform holds even if it is before the deadline."""

    def local(self, moment: datetime) -> datetime:
        """Put a time into the course's zone. With no zone anywhere, all are readings of one clock, taken as UTC."""
        if not self.zone and bool(moment.tzinfo) != bool(self.deadline.tzinfo):
            times = f"The deadline, {written(self.deadline)}, cannot be compared with {written(moment)}"
            raise Refusal(f"{times}: only one of them has a zone. {_ADD_ZONE}")
        zone = self.zone or self.deadline.tzinfo or UTC
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def shown(self, moment: datetime) -> str:
        """Write a local time, with its zone only if one is known."""
        return written(moment if self.zone or self.deadline.tzinfo else moment.replace(tzinfo=None))

    def own_deadline(self, handed_in: HandIn) -> datetime:
        """Return a student's deadline before any extension."""
        deadline = self.local(self.deadline)
        if not handed_in.due:
            return deadline
        own = self.local(handed_in.due)
        return own if self.earlier_dates_count else max(deadline, own)

    def due(self, handed_in: HandIn, extension: Extension) -> datetime:
        """Return a student's deadline with their extension. The instructor's file wins over the platform."""
        deadline = self.own_deadline(handed_in)
        if extension.until:
            until, earliest = self.local(extension.until), min(deadline, self.local(self.deadline))
            if not earliest <= until <= deadline + timedelta(days=366):
                raise Refusal(
                    f"{extension.where}: {self.shown(until)} is not within the year after the deadline, "
                    f"{self.shown(earliest)}. Check the date."
                )
            return until
        if handed_in.extended_until and extension.days is None:
            return max(deadline, self.local(handed_in.extended_until))
        return later(deadline, extension.days or 0, self.policy, self.holidays)

    def lateness(self, handed_in: HandIn, extension: Extension) -> Lateness:
        """Judge one student, and explain the verdict to them."""
        if extension.waived or extension.days_late == 0:
            return Lateness(0)
        due, common = self.due(handed_in, extension), self.local(self.deadline)
        if due == common:
            facts = f"The deadline was {self.shown(due)}."
        else:
            facts = f"Your {'extended' if due > common else 'own'} deadline was {self.shown(due)}."
        stated = extension.submitted or handed_in.time
        if extension.days_late:
            # Two hours into the last of those days is within it, whatever the clocks do.
            moment = later(due, extension.days_late - 1, self.policy, self.holidays) + timedelta(hours=2)
        elif stated:
            moment = self.local(stated)
            source = f", going by {handed_in.source}" if handed_in.source and not extension.submitted else ""
            facts += f" The work was handed in on {self.shown(moment)}{source}."
        else:
            return _without_time(handed_in, could_cost=self.policy is not None)
        lateness = judge(self.policy, due, moment, self.holidays)
        if not lateness.days and due == common:
            return lateness
        return msgspec.structs.replace(lateness, message=f"{facts} {lateness.message or 'That is on time.'}")


def _without_time(handed_in: HandIn, could_cost: bool) -> Lateness:
    """Judge a student whose time cannot be compared with a deadline."""
    if handed_in.marked_late:
        message = f"The platform marks this work as late, but not by how much. {_NO_PENALTY_YET}"
        return Lateness(message=message, unsettled=True)
    if could_cost and handed_in.marked_late is None:
        return Lateness(message=f"It is not known when this work was handed in. {_NO_PENALTY_YET}", unsettled=True)
    return Lateness()


def read_schedule(
    policy: Late | None,
    students: Mapping[str, Student],
    deadline: str | None = None,
    timezone: str | None = None,
    extensions: Path | None = None,
    holidays: Path | None = None,
    absent: Iterable[Person] = (),
) -> Schedule:
    """Judge a class's lateness by the options of `grader grade`. The `absent` may have extensions too."""
    zone = _zone(timezone) if timezone else None
    if not deadline:
        if extensions or holidays:
            raise Refusal("--extensions and --holidays need --deadline.")
        found = {id: _without_time(student.handed_in, could_cost=False) for id, student in students.items()}
        notes = [NO_DEADLINE] if policy else []
        return Schedule(found, (*notes, *_notes_on_late_marks(students, found)))
    due = DateReader().read(deadline, "--deadline", time(23, 59))
    terms = _Terms(policy, due, zone, read_holidays(holidays) if holidays else frozenset())
    terms = replace(terms, earlier_dates_count=_is_the_platforms_date(terms, students))
    granted = {}
    if extensions:
        people = {id: student.person for id, student in students.items()}
        granted = read_extensions(extensions, people, absent, clock=terms.local(due).time())
    found = {id: terms.lateness(each.handed_in, granted.get(id, Extension())) for id, each in students.items()}
    _refuse_another_year(terms, students, granted)
    notes = [_note_on_deadline(terms, found), *_notes_on_due_dates(terms, students)]
    if not policy:
        notes.append("The rubric has no `late=` policy, so late days are counted but cost nothing.")
    if holidays and not (policy and policy.days == "working"):
        notes.append("--holidays changes nothing, since this assignment counts calendar days.")
    notes += _notes_on_unknown_times(students, found)
    return Schedule(found, (*notes, *_notes_on_late_marks(students, found)))


def _is_the_platforms_date(terms: _Terms, students: Mapping[str, Student]) -> bool:
    """Whether --deadline is the platform's usual due date. If not, the instructor may have given everyone more time."""
    dates = Counter(terms.local(each.handed_in.due) for each in students.values() if each.handed_in.due)
    return bool(dates) and dates[terms.local(terms.deadline)] == max(dates.values())


def _refuse_another_year(terms: _Terms, students: Mapping[str, Student], granted: Mapping[str, Extension]) -> None:
    """Refuse a deadline that is mistyped, or kept from last year's class, and would give everyone nothing."""
    delays = [
        terms.local(student.handed_in.time) - terms.own_deadline(student.handed_in)
        for id, student in students.items()
        if student.handed_in.time and id not in granted
    ]
    if len(delays) >= 5 and min(delays).days > 300:
        raise Refusal(
            f"Everyone handed in at least {min(delays).days} days after the deadline, "
            f"{terms.shown(terms.local(terms.deadline))}. Check the year in --deadline."
        )


def _note_on_deadline(terms: _Terms, found: Mapping[str, Lateness]) -> str:
    note = f"The deadline is {terms.shown(terms.local(terms.deadline))}."
    if known := [each.days for each in found.values() if each.days is not None]:
        note += f" Late: {sum(days > 0 for days in known)} of {len(known)}."
    return note


def _notes_on_due_dates(terms: _Terms, students: Mapping[str, Student]) -> list[str]:
    """Say whose due date on the platform is not the deadline, and which of the two counts."""
    used: list[str] = []
    unused: list[str] = []
    for id, student in students.items():
        if student.handed_in.due and terms.local(student.handed_in.due) != terms.local(terms.deadline):
            if terms.own_deadline(student.handed_in) == terms.local(student.handed_in.due):
                used.append(id)
            else:
                unused.append(id)
    notes = []
    if used:
        notes.append(f"Their own due date on the platform takes its place for: {some(used)}.")
    if unused:
        notes.append(f"It is later than their due date on the platform, and counts, for: {some(unused)}.")
    return notes


def _notes_on_unknown_times(students: Mapping[str, Student], found: Mapping[str, Lateness]) -> list[str]:
    unknown = [id for id, each in found.items() if each.days is None]
    if not unknown:
        return []
    whom = "This download has no times" if len(unknown) == len(students) else f"No time is known for {some(unknown)}"
    advice = platform_named(students[unknown[0]].person.platform).how_to_get_times
    return [f"{whom}, so lateness is unknown and no penalty is applied. {advice}"]


def _notes_on_late_marks(students: Mapping[str, Student], found: Mapping[str, Lateness]) -> list[str]:
    marked = [id for id, student in students.items() if student.handed_in.marked_late and found[id].unsettled]
    if not marked:
        return []
    return [
        f"Marked LATE by an unknown amount: {some(marked)}. "
        "With --deadline, give `submitted` or `days late` for each in --extensions."
    ]


def _zone(name: str) -> tzinfo:
    """Look up a zone. EST and the like are refused: they are fixed offsets, and would be an hour wrong all summer."""
    zones = {each.casefold(): each for each in zoneinfo.available_timezones() if "/" in each or each == "UTC"}
    wanted = name.strip().replace(" ", "_").casefold()
    if wanted in zones:
        return zoneinfo.ZoneInfo(zones[wanted])
    close = [key for key in sorted(zones) if key.endswith(f"/{wanted}")] or difflib.get_close_matches(wanted, zones)
    example = zones[close[0]] if close else "America/Toronto or Europe/London"
    raise Refusal(f"--timezone: `{name[:60]}` is not the name of a zone. Give a region and a city, such as {example}.")
