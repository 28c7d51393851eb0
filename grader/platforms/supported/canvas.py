"""Canvas: `doejane_LATE_123_456_lab1.py` is a name, a late mark, the user's id, the file's id and the file's name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import msgspec

from grader.intake import Submission
from grader.intake.tables import Table, TableRow, heading
from grader.platforms import feedback_forms
from grader.platforms.downloads import Attempt, DownloadItem, SortedDownload
from grader.platforms.people import HandIn, Person
from grader.platforms.platform import GradeColumn, Platform

_FILE = r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_FILE}")
# A short number before two long ones ends a group's name, as in `team_2_81234_5567890_lab1.py`.
_IN_NAME = r"\d\d?_(?:LATE_|\d{4,}_(?:\d{4,}_|text\.html|link\.html))"
_NAMED = re.compile(rf"(?P<name>[^A-Z\s]*?)(?P<late>_LATE|_late)?_(?!{_IN_NAME})(?P<user>[1-9]\d*)_{_FILE}")
_UPLOADED_AGAIN = re.compile(r"(?P<stem>[^/]+)-\d{1,2}(?P<suffix>\.\w+)")
_HEADING = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.S)
_TOTAL = re.compile(r"(?:current|final) (?:score|points|grade)$", re.I)
# Format 1 of the gradebook has this ending whatever was uploaded, so an upload that is a page gets ".htm".
_UNKNOWN_UPLOAD = "_feedback.html"


class Canvas(Platform):
    """Canvas's download of an assignment's submissions, and its export of the gradebook."""

    name = "canvas"
    title = "Canvas"
    has_download = True
    has_gradebook = True
    how_to_get_times = "Canvas only marks work as LATE, by its own due date."

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        download = SortedDownload()
        attempts: dict[tuple[str, str], Attempt] = {}
        uploads: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        for item in sorted(items, key=lambda item: item.name.endswith(("_text.html", "_link.html"))):
            found = _ANONYMOUS.fullmatch(item.name) or _NAMED.fullmatch(item.name)
            if not found or item.is_folder:
                download.unplaced.append(item)
                continue
            name, user = found["name"], found["user"]
            person = Person(self.name, name, key=user)
            new = Attempt(f"{name}_{user}".lstrip("_"), f"{name}/{user}", person, HandIn(marked_late=False))
            attempt = attempts.setdefault((name, user), new)
            if found["late"]:
                attempt.handed_in = HandIn(marked_late=True)
            attempt.files.append((found["file"] or found["entry"], item))
            if found["entry"]:
                attempt.typed = True
            else:
                uploads[name, user].append((found["attachment"], found["file"]))
        # In `ada_2025_3_hw.py` and `bo_2025_3_hw.py` the numbers are no ids, since ids do not repeat.
        attachments = [attachment for files in uploads.values() for attachment, _ in files]
        if _mostly_repeat(attachments) or _mostly_repeat([user for _, user in attempts]):
            return SortedDownload()
        for who, attempt in attempts.items():
            feedback_name = _feedback_name(attempt.person, uploads[who])
            attempt.person = msgspec.structs.replace(attempt.person, feedback_name=feedback_name)
        download.attempts = list(attempts.values())
        return download

    def is_own_download(self, download: SortedDownload, items: Sequence[DownloadItem], depth: int) -> bool:
        """Below the top, one file with two numbers in its name is more likely one student's work."""
        if depth > 0 and len(download.attempts) == 1:
            return False
        return super().is_own_download(download, items, depth)

    def restore_names(self, submission: Submission) -> Submission:
        """Canvas calls a second `tools.py` `tools-1.py`. Undo that where another of the files asks for `tools`."""
        files, notes = dict(submission.files), list(submission.notes)
        for name in submission.files:
            found = _UPLOADED_AGAIN.fullmatch(name)
            if not found:
                continue
            original = found["stem"] + found["suffix"]
            if original not in files and _is_used_unnumbered(found, files):
                files[original] = files.pop(name)
                notes.append(f"`{name}` was taken as `{original}`: Canvas numbers a file that is uploaded again.")
        return replace(submission, files=files, notes=tuple(notes))

    def is_own_gradebook(self, table: Table) -> bool:
        if not (table.has("ID") and table.has("section") and table.has("student", "last name")):
            return False
        # A typed list may have those three columns too, and then its ID is not Canvas's.
        return table.has("SIS login ID", "SIS user ID") or table.has_like(r"\(\d+\)$") or bool(_points_possible(table))

    def is_translated_gradebook(self, table: Table, people: Iterable[Person]) -> bool:
        keys = {person.key for person in people}
        if table.has("student", "name", "last name") or not table.has_like(r"\bSIS\b|\(\d+\)$"):
            return False
        return any(row[1] in keys or row[2] in keys for row in table.rows)

    def key_in(self, id: str) -> str:
        return id

    def is_person(self, listed: Person) -> bool:
        return bool(listed.key)

    def is_test_student(self, listed: Person) -> bool:
        return listed.name in ("Student, Test", "Test Student")

    def grade_columns(self, table: Table) -> Iterator[GradeColumn]:
        maxima = _points_possible(table) or TableRow(0, ())
        for place, text in enumerate(table.header):
            if "read only" in maxima[place].casefold() or _TOTAL.search(text):
                continue
            if found := _HEADING.fullmatch(text):
                yield GradeColumn(place, found["title"], id=found["id"], maximum=table.number(maxima, place))
            elif maxima[place][:1].isdigit():
                yield GradeColumn(place, text, maximum=table.number(maxima, place))

    def feedback_file(self, name: str, page: bytes) -> bytes:
        """Canvas hands the file to the student under the name of their own upload, so it must open as one."""
        suffix = ".txt" if name.endswith(_UNKNOWN_UPLOAD) else feedback_forms.suffix_for(name)
        return feedback_forms.FORMS[suffix](page)


def _mostly_repeat(ids: Sequence[str]) -> bool:
    return 2 * sum(count for count in Counter(ids).values() if count > 1) > len(ids)


def _feedback_name(person: Person, uploads: Sequence[tuple[str, str]]) -> str:
    """Name the feedback after the upload, given as its id and its name, in whose form it is best read."""
    suffixes = {feedback_forms.suffix_for(file): attachment for attachment, file in reversed(uploads)}
    suffix = next((suffix for suffix in feedback_forms.FORMS if suffix in suffixes), None)
    if suffix is None or not person.key.isdigit():
        return ""
    # Canvas takes the first two numbers in a returned file's name for the ids, so the name must add none.
    letters = re.sub(r"[\d_]", "", person.name) or "student"
    return f"{letters}_{person.key}_{suffixes[suffix]}_feedback{suffix}"


def _is_used_unnumbered(numbered: re.Match[str], files: Mapping[str, bytes]) -> bool:
    """Whether the student's other code uses a file by its name without the number, and never with it."""
    name, stem, suffix = numbered[0], re.escape(numbered["stem"]), numbered["suffix"]
    uses = [rf"\b{stem}{re.escape(suffix)}\b"]
    if suffix == ".py":
        uses.append(rf"(?:import|from) +{stem}\b")
    elif suffix == ".m":
        uses.append(rf"\b{stem}\(")
    use = re.compile("|".join(uses).encode())
    code = [data for path, data in files.items() if path != name and path.endswith((".py", ".ipynb", ".m"))]
    return any(map(use.search, code)) and not any(name.encode() in data for data in code)


def _points_possible(table: Table) -> TableRow | None:
    """Find the row that gives each column's maximum, and calls the totals read-only."""
    return next((row for row in table.rows[:10] if {"pointspossible", "readonly"} & set(map(heading, row.cells))), None)
