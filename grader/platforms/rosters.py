"""Tables of people: a list that the instructor typed, or any platform's gradebook."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.intake.tables import Table, TableRow, heading, read_table
from grader.refusal import Refusal

from .matching import NOT_LISTED, Entry, match
from .people import Class, HandIn, Person, Student, some
from .times import Calendar

_NAME = ("name", "student", "full name", "student name")
_FIRST = ("first name", "given name", "forename")
_LAST = ("last name", "surname", "family name")
_USERNAME = ("username", "SIS login ID", "login", "login ID", "NetID", "user")
_EMAIL = ("email", "email address", "student email")
_NUMBER = ("student ID", "student number", "SIS user ID", "OrgDefinedId", "ID number", "SID", "roster identifier")
_ID = ("ID", "identifier", "user ID")
_HANDLE = ("folder", "repository", "student repository name", "GitHub", "GitHub username")
WHO = ("name", "username", "email", "ID", *_NAME, *_LAST, *_USERNAME, *_EMAIL, *_NUMBER, *_ID, *_HANDLE)
HANDED_IN = ("submitted", "handed in", "submitted at", "submission time", "Last modified (submission)")


@dataclass(frozen=True)
class Roster:
    sheet: Table
    platform: str
    """Whose export it is, or ""."""
    entries: tuple[Entry, ...]


def read_roster(path: Path, what: str = "a list of students") -> Roster:
    return roster_in(read_table(path, [WHO], what))


def roster_in(sheet: Table) -> Roster:
    platform = _platform(sheet)
    name, first, last, username, email, number, id = (
        sheet.column(*names) for names in (_NAME, _FIRST, _LAST, _USERNAME, _EMAIL, _NUMBER, _ID)
    )
    handles = [sheet.column(each) for each in _HANDLE]
    entries = []
    for row in sheet.rows:
        participant = re.fullmatch(r"\D+(\d+)", row[id]) if platform == "moodle" else None
        key = participant[1] if participant else row[id] if platform == "canvas" else ""
        person = Person(
            platform,
            row[name] or f"{row[first]} {row[last]}".strip(),
            key,
            row[username].removeprefix("#"),
            row[email],
            (row[number] or ("" if key else row[id])).removeprefix("#"),
        )
        entry = Entry(row, person, tuple(row[each] for each in handles if row[each]))
        # Canvas puts rows about the columns among the students.
        if (key if platform == "canvas" else person.label or entry.handles) and not row.may_be_total:
            entries.append(entry)
    return Roster(sheet, platform, tuple(entries))


def _platform(sheet: Table) -> str:
    def has(*names: str) -> bool:
        return sheet.column(*names) is not None

    def shows(pattern: str) -> bool:
        return any(re.search(pattern, text, re.I) for text in sheet.header)

    if has("End-of-Line Indicator") or shows(r"points grade"):
        return "brightspace"
    if has("username") and shows(r"\|\s*\d+$"):
        return "blackboard"
    if has("identifier") and has("Last modified (grade)", "Last modified (submission)", "Maximum grade"):
        return "moodle"
    if has("Last downloaded from this course") or shows(r"\(real\)$"):
        return "moodle"
    # A typed list may have these three columns too, and then its ID is not Canvas's.
    if has("ID") and has("section") and has("student", "last name"):
        is_export = has("SIS login ID", "SIS user ID") or shows(r"\(\d+\)$") or points_possible(sheet)
        return "canvas" if is_export else ""
    return ""


def points_possible(sheet: Table) -> TableRow | None:
    return next((row for row in sheet.rows[:10] if "pointspossible" in map(heading, row.cells)), None)


def with_roster(found: Class, path: Path) -> Class:
    """Add what the roster knows of each student, and those who handed in nothing."""
    roster = read_roster(path)
    sheet = roster.sheet
    # Someone in two sections is listed twice. Two rows with nothing but the same name may be two people.
    distinct = {(e.person, e.handles, e.person.label == e.person.name and e.row.number): e for e in roster.entries}
    entries = list(distinct.values())
    if not entries:
        raise Refusal(f"{path} lists nobody below its header.")
    students = _with_members(found, roster)
    matches = match({id: student.person for id, student in students.items()}, entries)
    when, status = sheet.column(*HANDED_IN), sheet.column("status")
    calendar = Calendar.of(row[when] for row in sheet.rows)
    drafts = []
    for id, entry in matches.found.items():
        student, row = students[id], entry.row
        handed_in = _handed_in(student.handed_in, row[when], row[status], calendar, sheet.where(row))
        students[id] = replace(student, person=_completed(student.person, entry.person), handed_in=handed_in)
        drafts += [id] * row[status].casefold().startswith("draft")
    absent = matches.unclaimed(entries)
    notes = [f"{id} {doubt} of {path.name}." for id, doubt in matches.doubts.items() if doubt != NOT_LISTED]
    if unlisted := [id for id, doubt in matches.doubts.items() if doubt == NOT_LISTED]:
        notes.append(f"Graded, but not found in {path.name}: {some(unlisted)}.")
    if drafts:
        notes.append(f"{path.name} calls the work of {some(drafts)} a draft. It is graded all the same.")
    if missed := [e.person.label for e in absent if e.row[status].casefold().startswith("submitted")]:
        notes.append(f"{path.name} says that {some(missed)} handed in, but the download has nothing. Download again.")
    people = tuple(entry.person if entry.person.label else Person(name=entry.handles[0]) for entry in absent)
    return replace(found, students=students, absent=people, notes=(*found.notes, *notes))


def _with_members(found: Class, roster: Roster) -> dict[str, Student]:
    """Moodle's worksheet tells who is in the group that a folder is named for."""
    if not found.platform == roster.platform == "moodle":
        return dict(found.students)
    group = roster.sheet.column("group")
    members = defaultdict(list)
    for entry in roster.entries:
        members[entry.row[group].replace("_", " ")].append(entry.person)
    students = {}
    for id, student in found.students.items():
        listed = [person for person in members.get(student.person.name, ()) if person.key]
        for person in listed:
            member = msgspec.structs.replace(
                person, feedback_name=student.person.feedback_name, group=student.person.name
            )
            students[f"{id}_{person.key}"] = replace(student, id=f"{id}_{person.key}", person=member)
        if not listed:
            students[id] = student
    return students


def _completed(person: Person, listed: Person) -> Person:
    # A folder's name is a guess at a username, and the roster knows better.
    first, second = (listed, person) if person.platform == "repositories" else (person, listed)
    return msgspec.structs.replace(
        person,
        name=listed.name or person.name,
        username=first.username or second.username,
        email=first.email or second.email,
        number=first.number or second.number,
    )


def _handed_in(known: HandIn, text: str, status: str, calendar: Calendar, where: str) -> HandIn:
    if re.search(r"\d", text) and (known.time is None or known.source):
        known = HandIn(calendar.read(text, where), known.marked_late)
    if extension := re.search(r"extension granted until:? (.+?)(?: - |$)", status, re.I):
        known = msgspec.structs.replace(known, extended_until=calendar.read(extension[1], where))
    return known
