"""The instructor's files of extensions and of holidays."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from pathlib import Path

from grader.intake.grids import read_grids
from grader.intake.tables import Table, TableRow, heading, read_table
from grader.refusal import Refusal

from .matching import Directory, Entry
from .people import Person, some
from .rosters import HANDED_IN, WHO, roster_in
from .times import Calendar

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
_DAYS_LATE = ("days late", "late days")
_MOST_DAYS = 366
_BETWEEN = re.compile(r" to | [-–] |\.\.|(?<=\d{4}-\d\d-\d\d):? +(?=[^\W\d])")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A holiday's name may hold a number, as "Week 7" does.
_DATELIKE = re.compile(rf"\d[-/.]\d+[-/.]\d|^[\d ./-]+$|\d\w{{0,2}}[ .-]+(?:of )?{_MONTH}|\b{_MONTH}\w*[ .-]+\d", re.I)


@dataclass(frozen=True)
class Extension:
    """What the instructor says of one student's deadline or time."""

    until: datetime | None = None
    days: int | None = None
    waived: bool = False
    submitted: datetime | None = None
    days_late: int | None = None
    where: str = ""


def read_extensions(
    path: Path, students: Mapping[str, Person], absent: Iterable[Person], clock: time
) -> dict[str, Extension]:
    """A new deadline without a time is at `clock`."""
    terms = ("deadline", "days", "submitted", "days late", *_UNTIL, *_DAYS, *HANDED_IN, *_DAYS_LATE)
    sheet = read_table(path, [("student", *WHO), terms], "a list of extensions")
    dated = [sheet.column(*_UNTIL), sheet.column(*HANDED_IN)]
    calendar = Calendar.of(row[column] for row in sheet.rows for column in dated)
    ids = list(students)
    directory = Directory([*((students[id], [id]) for id in ids), *((person, []) for person in absent)])
    entries = {entry.row.number: entry for entry in roster_in(sheet).entries}
    found: dict[str, Extension] = {}
    for row in sheet.rows:
        extension = _extension(sheet, row, calendar, clock)
        if extension == Extension() or row.may_be_total:
            continue
        if row.number not in entries:
            raise Refusal(f"{sheet.where(row)} names no student. Add the name, or remove the row.")
        if (place := _whose(entries[row.number], directory, ids, sheet.where(row))) >= len(ids):
            continue
        if replace(earlier := found.get(ids[place], extension), where="") != extension:
            raise Refusal(f"{sheet.where(row)} is about {ids[place]}, and so is {earlier.where}. Keep one.")
        found[ids[place]] = replace(extension, where=sheet.where(row))
    return found


def _whose(entry: Entry, directory: Directory, ids: list[str], where: str) -> int:
    # A column named `student` may hold any kind of id.
    said = entry.person
    places, _ = directory.look_up(said, next(filter(None, (*entry.handles, said.name, said.number)), ""))
    if not places and said.number:
        places, _ = directory.look_up(Person(), said.number)
    label = said.label or entry.handles[0]
    if not places:
        raise Refusal(
            f"{where}: `{label}` is nobody in the download or on the roster. Use the id from grades.csv, such as "
            f"`{ids[0]}`. If they have handed in nothing yet, give --roster or remove the row."
        )
    if len(places) > 1:
        names = [ids[place] if place < len(ids) else directory.people[place].label for place in places]
        raise Refusal(f"{where}: `{label}` could be any of {some(names)}. Use the id, username or email.")
    return places[0]


def _extension(sheet: Table, row: TableRow, calendar: Calendar, clock: time) -> Extension:
    where = sheet.where(row)
    until, days, submitted, late = (row[sheet.column(*names)] for names in (_UNTIL, _DAYS, HANDED_IN, _DAYS_LATE))
    until, days, submitted, late = ("" if text == "-" else text for text in (until, days, submitted, late))
    if {heading(until), heading(days)} & {"waived", "excused"}:
        return Extension(waived=True)
    if (until and days) or (submitted and late):
        both = "a deadline and days" if until and days else "a time and days late"
        raise Refusal(f"{where} gives both {both}. Keep one.")
    if re.fullmatch(r"\+?\d{1,3}(?: days?)?", until, re.I):
        until, days = "", until
    return Extension(
        calendar.read(until, where, clock) if until else None,
        _days(days, where),
        submitted=calendar.read(submitted, where) if submitted else None,
        days_late=_days(late, where),
    )


def _days(text: str, where: str) -> int | None:
    found = re.fullmatch(r"\+?(\d{1,3})(?:[.,]0{1,2})?(?: days?)?", text, re.I)
    if text and not (found and int(found[1]) <= _MOST_DAYS):
        raise Refusal(f"{where}: `{text[:40]}` is not a whole number of days from 0 to {_MOST_DAYS}.")
    return int(found[1]) if found else None


def read_holidays(path: Path) -> frozenset[date]:
    """Each row has a day, or the first and last of several, and perhaps a name. It needs no header."""
    refusals = []
    # A comma may part two cells, or a day from its year. The reading that fits every row is the one meant.
    for grid in sorted(read_grids(path), key=lambda grid: -sum(map(len, grid.cells))):
        try:
            if grid.fault:
                raise Refusal(f"{path}, {grid.fault}")
            return _holidays(path, grid.cells)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _holidays(path: Path, rows: list[list[str]]) -> frozenset[date]:
    calendar = Calendar.of(cell for cells in rows for cell in cells)
    header = next((n for n, cells in enumerate(rows[:10]) if {"date", "from"} & set(map(heading, cells))), -1)
    days: set[date] = set()
    for number, cells in enumerate(rows[header + 1 :], header + 2):
        where = f"{path}, row {number}"
        texts = [text for cell in cells for text in _BETWEEN.split(cell.partition("#")[0])]
        found = [calendar.read(text, where, time()).date() for text in texts if _DATELIKE.search(text)]
        if not found and days and any(text.strip() for text in texts) and cells not in rows[: header + 1]:
            raise Refusal(f"{where} has no date. Write one as 2025-03-07, or start the row with #.")
        if len(found) > 2 or (found and not 0 <= (found[-1] - found[0]).days <= _MOST_DAYS):
            raise Refusal(f"{where} needs one day, or a first and a later last day.")
        if found:
            days.update(found[0] + timedelta(n) for n in range((found[-1] - found[0]).days + 1))
    if not days:
        raise Refusal(f"{path} has no dates. Write one a line, as 2025-03-07.")
    return frozenset(days)
