"""Moodle: `Jane Doe_123_assignsubmission_file` is a folder, or the start of each file's name."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec

from grader.intake.tables import Table, TableRow
from grader.platforms.downloads import Attempt, DownloadItem, SortedDownload
from grader.platforms.headings import HANDED_IN, NAME
from grader.platforms.people import Class, HandIn, Person, RosterRow, name_words
from grader.platforms.platform import GradeColumn, Platform
from grader.platforms.times import DateReader
from grader.platforms.wording import counted
from grader.refusal import Refusal

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_EXTENSION = re.compile(r"extension granted until:? (.+?)(?: - |$)", re.I)
_HEADING = re.compile(r"(?:[^:]+: )?(?P<real>.*) \(real\)|assignment: (?P<plain>.*[^)])", re.I)
# What Moodle's `clean_filename` strips from a folder's name.
_NOT_IN_FOLDERS = re.compile(r"""[&<>"`|':\\/]""")


class Moodle(Platform):
    """Moodle's download of all submissions, its grading worksheet, and its export of the gradebook."""

    name = "moodle"
    title = "Moodle"
    has_download = True
    has_gradebook = True
    groups_have_keys = True
    how_to_get_times = "Give Moodle's grading worksheet as --roster: it has the times."

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        download = SortedDownload()
        attempts: dict[str, Attempt] = {}
        for item in items:
            found = _NAME.fullmatch(item.name)
            if not found or not (item.is_folder or found["file"]):
                download.unplaced.append(item)
                continue
            name, key, kind = found["name"].replace("_", " "), found["id"] or "", found["kind"]
            # With the last underscore, both old and new versions take it back.
            feedback_name = f"{name}_{key}_assignsubmission_file_/feedback.html" if key else ""
            person = Person(self.name, name, key, feedback_name=feedback_name)
            owner = f"{name}_{key}".rstrip("_")
            attempt = attempts.setdefault(owner, Attempt(owner, owner, person, HandIn()))
            folder = "" if kind == "file" else kind
            attempt.files.append((found["file"] or folder, item))
            if kind == "onlinetext":
                attempt.typed = True
        download.attempts = list(attempts.values())
        return download

    def contradicts(self, work: Person, listed: Person, by_key: bool) -> bool:
        """A group's folder is named like a student's, with a number that may also be some participant's."""
        if not by_key or not listed.name or name_words(work.name) == ["participant"]:
            return False
        in_folder, in_row = (set(name_words(_as_folder(person.name))) for person in (work, listed))
        return not (in_folder <= in_row or in_row <= in_folder)

    def is_own_gradebook(self, table: Table) -> bool:
        is_worksheet = table.has("identifier") and table.has(
            "Last modified (grade)", "Last modified (submission)", "Maximum grade"
        )
        return is_worksheet or table.has("Last downloaded from this course") or table.has_like(r"\(real\)$")

    def is_translated_gradebook(self, table: Table, people: Iterable[Person]) -> bool:
        """In any language a worksheet's rows start with a word and the participant's number."""
        keys = [self.key_in(row[0]) for row in table.rows if not row.may_be_total]
        if not keys or not all(keys) or table.has(*HANDED_IN):
            return False
        has_times = any(re.search(r"\d:\d\d", cell) for row in table.rows for cell in row.cells)
        if table.has(*NAME) and not has_times:  # Nothing that is needed would be lost.
            return False
        return not {person.key for person in people}.isdisjoint(keys)

    def key_in(self, id: str) -> str:
        participant = _PARTICIPANT.fullmatch(id)
        return participant[1] if participant else ""

    def with_members(self, found: Class, table: Table, rows: Sequence[RosterRow]) -> Class:
        column = table.column("group")
        # By the name of a folder, the groups that could have it, and their members.
        groups: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        for listed in rows:
            if listed.person.key and (group := listed.row[column]):
                for folder in _folder_names(group):
                    groups[folder][group].append(listed.person)
        folders = Counter(_as_folder(student.person.name) for student in found.students.values())
        students, notes = dict(found.students), []
        for id, student in found.students.items():
            folder = _as_folder(student.person.name)
            if folder not in groups or not student.has_files:
                continue
            if len(groups[folder]) > 1 or folders[folder] > 1:
                notes.append(
                    f"The members of {id} are not known: more than one group has a folder called `{folder}`. "
                    "Rename one in Moodle, and download the work and the worksheet again."
                )
                continue
            del students[id]
            [members] = groups[folder].values()
            for person in members:
                member = msgspec.structs.replace(
                    person, feedback_name=student.person.feedback_name, group=student.person.name
                )
                students[f"{id}_{person.key}"] = replace(student, id=f"{id}_{person.key}", person=member)
        if expanded := len(found.students.keys() - students.keys()):
            notes.append(f"Each member of {counted(expanded, 'group')} gets the group's work.")
        return replace(found, students=dict(sorted(students.items())), notes=(*found.notes, *notes))

    def with_due_dates(self, handed_in: HandIn, table: Table, row: TableRow, dates: DateReader) -> HandIn:
        """The worksheet has a `Due date` once the assignment has an override, or the course has relative dates."""
        due = row[table.column("due date")]
        if re.search(r"\d", due):
            handed_in = msgspec.structs.replace(handed_in, due=dates.read(due, table.where(row)))
        if extension := _EXTENSION.search(row[table.column("status")]):
            handed_in = msgspec.structs.replace(handed_in, extended_until=dates.read(extension[1], table.where(row)))
        return handed_in

    def grade_columns(self, table: Table) -> Iterator[GradeColumn]:
        grade = table.column("grade")
        if table.has("identifier") and grade is not None:
            yield GradeColumn(grade, "Grade", maximum=_maximum(table), takes_points=not table.has("scale"))
            return
        for place, text in enumerate(table.header):
            if found := _HEADING.fullmatch(text):
                title = found["real"] or found["plain"] or ""
                if not title.casefold().endswith(" total"):
                    yield GradeColumn(place, title)

    def is_locked(self, table: Table, row: TableRow) -> bool:
        return row[table.column("Grade can be changed")].casefold() == "no"


def _as_folder(name: str) -> str:
    """Spell a group's or a person's name as the download does."""
    return " ".join(_NOT_IN_FOLDERS.sub("", name).replace("_", " ").split())


def _folder_names(group: str) -> set[str]:
    """Return the names that a group's folder may have. Moodle may escape an & in the folder, the worksheet or both."""
    return {_as_folder(each) for each in (group, html.unescape(group), html.escape(group, quote=False))}


def _maximum(worksheet: Table) -> float | None:
    column = worksheet.column("maximum grade")
    maxima = {worksheet.number(row, column) for row in worksheet.rows if not row.may_be_total} - {None}
    if len(maxima) > 1:
        raise Refusal(f"The rows of {worksheet.path} differ in `Maximum grade`. Download the worksheet again.")
    return next(iter(maxima), None)
