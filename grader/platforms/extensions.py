"""Read the instructor's file of students' own deadlines and times."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path

from grader.intake.tables import Table, TableRow, heading, read_table
from grader.refusal import Refusal

from .headings import HANDED_IN, WHO
from .matching import Directory
from .people import Person, RosterRow
from .rosters import roster_in
from .times import DateReader
from .wording import some

_UNTIL = (
    "new deadline",
    "extended deadline",
    "extended to",
    "new due date",
    "extension",
    "until",
    "deadline",
    "due date",
)
_DAYS = ("days", "extra days", "extension days")
_DAYS_LATE = ("days late",)
# Many courses give each student some "late days" to spend.
_EITHER_KIND_OF_DAYS = "late days"
_TERMS = ("deadline", "days", "submitted", "days late", *_UNTIL, *_DAYS, *HANDED_IN, _EITHER_KIND_OF_DAYS)
_MOST_DAYS = 366


@dataclass(frozen=True)
class Extension:
    """What the instructor says of one student's deadline or time."""

    until: datetime | None = None
    days: int | None = None
    waived: bool = False
    submitted: datetime | None = None
    days_late: int | None = None
    where: str = field(default="", compare=False)


def read_extensions(
    path: Path, students: Mapping[str, Person], absent: Iterable[Person], clock: time
) -> dict[str, Extension]:
    """Read the extensions of these students, by id. A new deadline without a time is at `clock`."""
    table = read_table(path, [("student", *WHO), _TERMS], "a list of extensions")
    if table.has(_EITHER_KIND_OF_DAYS):
        raise Refusal(
            f"In {path}, `{_EITHER_KIND_OF_DAYS}` may be days that are granted or days that cost marks. "
            "Call the column `extra days` or `days late`."
        )
    dated = [table.column(*_UNTIL), table.column(*HANDED_IN)]
    dates = DateReader.of(row[column] for row in table.rows for column in dated)
    ids = list(students)
    directory = Directory([*((students[id], [id]) for id in ids), *((person, []) for person in absent)])
    named = {listed.row.number: listed for listed in roster_in(table).rows}
    found: dict[str, Extension] = {}
    for row in table.rows:
        places = _candidates(named[row.number], directory) if row.number in named else []
        if row.may_be_total and not places:
            continue
        extension = _extension(table, row, dates, clock)
        if extension == Extension():
            continue
        if row.number not in named:
            raise Refusal(f"{extension.where} names no student. Add the name, or remove the row.")
        if len(places) != 1:
            names = [ids[place] if place < len(ids) else directory.people[place].label for place in places]
            raise _not_one_student(named[row.number], names, example=ids[0], where=extension.where)
        if places[0] >= len(ids):  # They have handed in nothing.
            continue
        id = ids[places[0]]
        if found.setdefault(id, extension) != extension:
            raise Refusal(f"{extension.where} is about {id}, and so is {found[id].where}. Keep one.")
    return found


def _candidates(listed: RosterRow, directory: Directory) -> list[int]:
    """Find whom a row may be about. A column named `student` or `ID` may hold any kind of id."""
    said = listed.person
    if said.number and said.label == said.number and not listed.handles:
        return directory.look_up(Person(), said.number).places
    places = directory.look_up(said, listed.handles[0] if listed.handles else said.name or said.number).places
    if not places and said.number:
        return directory.look_up(Person(), said.number).places
    return places


def _not_one_student(listed: RosterRow, candidates: list[str], example: str, where: str) -> Refusal:
    label = listed.person.label or listed.handles[0]
    if candidates:
        return Refusal(f"{where}: `{label}` could be any of {some(candidates)}. Use the id, username or email.")
    return Refusal(
        f"{where}: `{label}` is nobody in the download or on the roster. Use the id from grades.csv, such as "
        f"`{example}`. If they have handed in nothing yet, give --roster or remove the row."
    )


def _extension(table: Table, row: TableRow, dates: DateReader, clock: time) -> Extension:
    """Read what a row grants."""

    def cell(names: tuple[str, ...]) -> str:
        text = row[table.column(*names)]
        return "" if text == "-" else text

    where = table.where(row)
    until, days, submitted, days_late = cell(_UNTIL), cell(_DAYS), cell(HANDED_IN), cell(_DAYS_LATE)
    if {heading(until), heading(days)} & {"waived", "excused"}:
        return Extension(waived=True, where=where)
    if until and days:
        raise Refusal(f"{where} gives both a deadline and days. Keep one.")
    if submitted and days_late:
        raise Refusal(f"{where} gives both a time and days late. Keep one.")
    if re.fullmatch(r"\+?\d{1,3}(?: days?)?", until, re.I):
        until, days = "", until
    return Extension(
        until=dates.read(until, where, clock) if until else None,
        days=_whole_days(days, where),
        submitted=dates.read(submitted, where) if submitted else None,
        days_late=_whole_days(days_late, where),
        where=where,
    )


def _whole_days(text: str, where: str) -> int | None:
    if not text:
        return None
    found = re.fullmatch(r"\+?(\d{1,3})(?:[.,]0{1,2})?(?: days?)?", text, re.I)
    if not found or int(found[1]) > _MOST_DAYS:
        raise Refusal(f"{where}: `{text[:40]}` is not a whole number of days from 0 to {_MOST_DAYS}.")
    return int(found[1])
