"""Each student's deadline and time of handing in, from the download and the instructor's options."""

import difflib
import zoneinfo
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path

import msgspec

from grader.refusal import Refusal

from . import HandIn, Person, Student
from .extensions import Extension, read_extensions, read_holidays
from .lateness import Late, Lateness, judge, later
from .people import some
from .times import Calendar, written

NO_DEADLINE = "No --deadline was given, so the assignment's late penalty is not applied."
_ZONE = "Add --timezone with the course's zone, such as America/Toronto or Europe/London."
_SETTLE = "give `submitted` or `days late` for each in --extensions"


@dataclass(frozen=True)
class Schedule:
    by_student: Mapping[str, Lateness]
    notes: tuple[str, ...]

    def lateness(self, student: Student) -> Lateness:
        return self.by_student[student.id]


@dataclass(frozen=True)
class _Terms:
    policy: Late | None
    deadline: datetime
    zone: tzinfo | None
    """From --timezone."""
    holidays: frozenset[date]

    def local(self, moment: datetime) -> datetime:
        """With no zone anywhere, all times are readings of one clock, and UTC stands in for it."""
        if not self.zone and bool(moment.tzinfo) != bool(self.deadline.tzinfo):
            times = f"The deadline, {written(self.deadline)}, cannot be compared with {written(moment)}"
            raise Refusal(f"{times}: only one of them has a zone. {_ZONE}")
        zone = self.zone or self.deadline.tzinfo or UTC
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def shown(self, moment: datetime) -> str:
        return written(moment if self.zone or self.deadline.tzinfo else moment.replace(tzinfo=None))

    def due(self, handed_in: HandIn, extension: Extension) -> datetime:
        deadline = self.local(self.deadline)
        if extension.until:
            until = self.local(extension.until)
            if not deadline <= until <= deadline + timedelta(days=366):
                raise Refusal(
                    f"{extension.where}: {self.shown(until)} is not within the year after the deadline, "
                    f"{self.shown(deadline)}. Check the date."
                )
            return until
        if handed_in.extended_until and extension.days is None:
            return max(deadline, self.local(handed_in.extended_until))
        return later(deadline, extension.days or 0, self.policy, self.holidays)

    def lateness(self, handed_in: HandIn, extension: Extension) -> Lateness:
        if extension.waived or extension.days_late == 0:
            return Lateness(0)
        due = self.due(handed_in, extension)
        extended = due != self.local(self.deadline)
        facts = f"{'Your extended' if extended else 'The'} deadline was {self.shown(due)}."
        if extension.days_late:
            moment = later(due, extension.days_late - 1, self.policy, self.holidays) + timedelta(hours=2)
        elif stated := extension.submitted or handed_in.time:
            moment = self.local(stated)
            source = f", going by {handed_in.source}" if handed_in.source and not extension.submitted else ""
            facts += f" The work was handed in on {self.shown(moment)}{source}."
        else:
            return _unknown(handed_in, could_cost=self.policy is not None)
        lateness = judge(self.policy, due, moment, self.holidays)
        message = f"{facts} {lateness.message or 'That is on time.'}" if lateness.days or extended else ""
        return msgspec.structs.replace(lateness, message=message)


def _unknown(handed_in: HandIn, could_cost: bool) -> Lateness:
    if handed_in.marked_late:
        message = "The platform marks this work as late, but not by how much. No penalty has been taken off yet."
        return Lateness(message=message, unsettled=True)
    if could_cost and handed_in.marked_late is None:
        message = "It is not known when this work was handed in. No penalty has been taken off yet."
        return Lateness(message=message, unsettled=True)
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
    zone = _zone(timezone) if timezone else None
    if not deadline:
        if extensions or holidays:
            raise Refusal("--extensions and --holidays need --deadline.")
        found = {id: _unknown(student.handed_in, could_cost=False) for id, student in students.items()}
        notes = [NO_DEADLINE] if policy else []
        return Schedule(found, (*notes, *_marked_late(students, found)))
    due = Calendar().read(deadline, "--deadline", time(23, 59))
    terms = _Terms(policy, due, zone, read_holidays(holidays) if holidays else frozenset())
    people = {id: student.person for id, student in students.items()}
    granted = read_extensions(extensions, people, absent, terms.local(due).time()) if extensions else {}
    found = {id: terms.lateness(each.handed_in, granted.get(id, Extension())) for id, each in students.items()}
    late = sum(bool(each.days) for each in found.values())
    known = sum(each.days is not None for each in found.values())
    notes = [f"The deadline is {terms.shown(terms.local(due))}." + f" Late: {late} of {known}." * bool(known)]
    if not policy:
        notes.append("The rubric has no `late=` policy, so late days are counted but cost nothing.")
    if holidays and not (policy and policy.days == "working"):
        notes.append("--holidays changes nothing, since this assignment counts calendar days.")
    if unknown := [id for id, each in found.items() if each.days is None]:
        notes.append(_no_times(unknown, students))
    return Schedule(found, (*notes, *_marked_late(students, found)))


def _no_times(unknown: list[str], students: Mapping[str, Student]) -> str:
    whom = "This download has no times" if len(unknown) == len(students) else f"No time is known for {some(unknown)}"
    ways = {
        "moodle": "Give Moodle's grading worksheet as --roster: it has the times.",
        "canvas": "Canvas only marks work as LATE, by its own due date.",
    }
    way = ways.get(
        students[unknown[0]].person.platform, "Give the times in a `submitted` column of --roster or --extensions."
    )
    return f"{whom}, so lateness is unknown and no penalty is applied. {way}"


def _marked_late(students: Mapping[str, Student], found: Mapping[str, Lateness]) -> list[str]:
    marked = [id for id, student in students.items() if student.handed_in.marked_late and found[id].unsettled]
    return [f"Marked LATE by an unknown amount: {some(marked)}. With --deadline, {_SETTLE}."] if marked else []


def _zone(name: str) -> tzinfo:
    """EST and the like are left out: they are fixed offsets, and would be an hour wrong all summer."""
    zones = {each.casefold(): each for each in zoneinfo.available_timezones() if "/" in each or each == "UTC"}
    wanted = name.strip().replace(" ", "_").casefold()
    if wanted in zones:
        return zoneinfo.ZoneInfo(zones[wanted])
    close = [key for key in sorted(zones) if key.endswith(f"/{wanted}")] or difflib.get_close_matches(wanted, zones)
    example = zones[close[0]] if close else "America/Toronto or Europe/London"
    raise Refusal(f"--timezone: `{name[:60]}` is not the name of a zone. Give a region and a city, such as {example}.")
