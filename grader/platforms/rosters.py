"""Read a table of people, typed by the instructor or exported by a platform, and apply it to a class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.intake.tables import Table, TableRow, heading, read_table
from grader.refusal import Refusal

from . import headings
from .matching import NOT_LISTED, Matches, match
from .people import Class, HandIn, Person, RosterRow, name_words
from .platform import Platform
from .supported import NO_PLATFORM, PLATFORMS, platform_named
from .times import DateReader
from .wording import some, some_quoted

_LARGEST_TEAM = 6
# Registrars have many columns of names: preferred, legal, middle, phonetic, in another script.
_OF_A_NAME = re.compile(r"name|^student$|knownas|alias|pinyin|romani[sz]|^(?:first|middle|last|preferred)$")
_OF_ANOTHERS_NAME = re.compile(
    r"user|section|group|team|course|class|module|program|department|school|assignment|file|repo|"
    r"tutor|marker|grader|instructor|teacher|advis[eo]r|^ta"
)


@dataclass(frozen=True)
class Roster:
    """A table, and the people in it."""

    table: Table
    platform: Platform
    """Whose export it is, or `NO_PLATFORM`."""
    rows: tuple[RosterRow, ...]


def read_roster(path: Path, what: str = "a list of students") -> Roster:
    """Read a file of people. `what` is for a refusal."""
    roster = roster_in(read_table(path, [headings.WHO], what))
    return replace(roster, rows=tuple(listed for listed in roster.rows if not listed.row.may_be_total))


def roster_in(table: Table) -> Roster:
    """Find the person in each row of a table."""
    platform = next((each for each in PLATFORMS if each.is_own_gradebook(table)), NO_PLATFORM)
    rows = map(_RowReader(table, platform).read, table.rows)
    people = [each for each in rows if (each.person.label or each.handles) and platform.is_person(each.person)]
    return Roster(table, platform, tuple(people))


class _RowReader:
    """Knows which of a table's columns say what of a person."""

    def __init__(self, table: Table, platform: Platform) -> None:
        self._platform = platform
        self._name = table.column(*headings.NAME)
        self._first_name = table.column(*headings.FIRST_NAME)
        self._last_name = table.column(*headings.LAST_NAME)
        self._username = table.column(*headings.USERNAME)
        self._email = table.column(*headings.EMAIL)
        self._number = table.column(*headings.NUMBER)
        self._id = table.column(*headings.ID)
        self._section = next((place for name in headings.SECTION for place in table.columns(name)), None)
        self._group = _group_column(table)
        self._handles = table.columns(*headings.HANDLE)
        # Beside a column of names, as in grades.csv, `student` holds the id.
        self._handles += [place for place in table.columns("student") if place != self._name]
        self._names = [
            place
            for place, text in enumerate(map(heading, table.header))
            if _OF_A_NAME.search(text) and not _OF_ANOTHERS_NAME.search(text)
        ]

    def read(self, row: TableRow) -> RosterRow:
        name, key = self._full_name(row), self._platform.key_in(row[self._id])
        number = row[self._number]
        if not number and not key:
            number = row[self._id]
        person = Person(
            self._platform.name,
            name,
            key=key,
            username=row[self._username].removeprefix("#"),
            email=row[self._email],
            number=number.removeprefix("#"),
            group=row[self._group] if row[self._group] != "-" else "",
            section=row[self._section],
            other_names=_other_names(name, [row[place] for place in (*self._names, *self._handles)]),
        )
        return RosterRow(row, person, handles=tuple(row[place] for place in self._handles if row[place]))

    def _full_name(self, row: TableRow) -> str:
        name, last_name = row[self._name], row[self._last_name]
        if not name:
            return f"{row[self._first_name]} {last_name}".strip()
        # Beside `surname` alone, `name` is the given name.
        if self._first_name is None and not set(name_words(last_name)) <= set(name_words(name)):
            return f"{name} {last_name}"
        return name


def _group_column(table: Table) -> int | None:
    """Find the column of those who work together. One called just `group` may hold sections, which are larger."""
    column = next((place for name in headings.GROUP for place in table.columns(name)), None)
    if column is None or heading(table.header[column]) != "group":
        return column
    sizes = Counter(row[column] for row in table.rows if row[column])
    return column if max(sizes.values(), default=0) <= _LARGEST_TEAM else None


def _other_names(name: str, spellings: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for each in dict.fromkeys(spellings) if each != name and any(map(str.isalpha, each)))


def with_roster(found: Class, path: Path) -> Class:
    """Add what the roster knows of each student, and those who handed in nothing."""
    roster = read_roster(path)
    table, platform = roster.table, platform_named(found.platform)
    people = [student.person for student in found.students.values()]
    if roster.platform is NO_PLATFORM and platform.is_translated_gradebook(table, people):
        raise Refusal(
            f"{path} is from {platform.title}, but its headings are not in English: {some_quoted(table.header)}. "
            f"Set your language on {platform.title} to English, and download it again."
        )
    rows = _one_row_each(roster)
    if not rows:
        raise Refusal(f"{path} lists nobody below its header.")
    if roster.platform is platform:
        found = platform.with_members(found, table, rows)
    students = dict(found.students)
    matches = match({id: student.person for id, student in students.items()}, rows)
    dates = DateReader.of(cell for row in table.rows for cell in row.cells)
    for id, listed in matches.found.items():
        handed_in = _with_time(students[id].handed_in, table, listed.row, dates)
        students[id] = replace(
            students[id],
            person=_completed(students[id].person, listed.person),
            handed_in=roster.platform.with_due_dates(handed_in, table, listed.row, dates),
        )
    absent = matches.unclaimed(rows)
    notes = _notes(table, matches, absent)
    if not matches.found and not matches.contested and not any(listed.person.name for listed in rows):
        absent = []  # They may all have handed in.
        notes.append(f"No column of names was found in {path.name}. Its headings must be in English.")
    return replace(
        found,
        students=students,
        absent=tuple(each.person if each.person.label else Person(name=each.handles[0]) for each in absent),
        notes=(*found.notes, *notes),
    )


def _one_row_each(roster: Roster) -> list[RosterRow]:
    """Join the rows of someone who is listed in two sections. Rows with only a name in common may be two people."""
    by_person: dict[object, list[RosterRow]] = defaultdict(list)
    for listed in roster.rows:
        person = msgspec.structs.replace(listed.person, section="", group="")
        has_id = person.label != person.name
        by_person[(person, listed.handles) if has_id else listed.row.number].append(listed)
    column = roster.table.column(*headings.HANDED_IN)
    joined = []
    for rows in by_person.values():
        timed = list({listed.row[column]: listed for listed in rows if _has_time(listed.row[column])}.values())
        if len(timed) > 1:
            raise Refusal(
                f"{roster.table.where(timed[1].row)} gives {rows[0].person.label} another time than row "
                f"{timed[0].row.number} does. Keep the row of the work that is graded."
            )
        kept = (timed or rows)[-1]
        sections = dict.fromkeys(listed.person.section for listed in rows if listed.person.section)
        joined.append(replace(kept, person=msgspec.structs.replace(kept.person, section=", ".join(sections))))
    return joined


def _completed(person: Person, listed: Person) -> Person:
    """Add to what the download says of someone what their row says."""
    first, second = person, listed
    if platform_named(person.platform).guesses_usernames:
        first, second = listed, person
    name = listed.name or person.name
    return msgspec.structs.replace(
        person,
        name=name,
        username=first.username or second.username,
        email=first.email or second.email,
        number=first.number or second.number,
        group=person.group or listed.group,
        section=listed.section or person.section,
        other_names=_other_names(name, [*listed.other_names, person.name, *person.other_names]),
    )


def _has_time(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _with_time(known: HandIn, table: Table, row: TableRow, dates: DateReader) -> HandIn:
    """Take the time from a student's row, unless the platform itself has given one."""
    text = row[table.column(*headings.HANDED_IN)]
    if _has_time(text) and (known.time is None or known.source):
        return HandIn(dates.read(text, table.where(row)), known.marked_late)
    return known


def _notes(table: Table, matches: Matches, absent: Sequence[RosterRow]) -> list[str]:
    """Say where the roster and the download disagree."""
    name, status = table.path.name, table.column("status")
    notes = [f"{id} {doubt} of {name}." for id, doubt in matches.doubts.items() if doubt != NOT_LISTED]
    if unlisted := [id for id, doubt in matches.doubts.items() if doubt == NOT_LISTED]:
        notes.append(f"Graded, but not found in {name}: {some(unlisted)}.")
    if drafts := [id for id, listed in matches.found.items() if listed.row[status].casefold().startswith("draft")]:
        notes.append(f"{name} calls the work of {some(drafts)} a draft. It is graded all the same.")
    if missed := [each.person.label for each in absent if each.row[status].casefold().startswith("submitted")]:
        notes.append(f"{name} says that {some(missed)} handed in, but the download has nothing. Download again.")
    return notes
