"""Brightspace: `152711-351765 - Jane Doe - May 18, 2025 105 PM` is a folder, or the start of each file's name."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time

from grader.intake.tables import Table
from grader.platforms.downloads import Attempt, DownloadItem, SortedDownload
from grader.platforms.people import HandIn, Person
from grader.platforms.platform import GradeColumn, Platform, first_amount
from grader.platforms.wording import some_quoted

# The day starts after the last "- " before the year: one site writes `ids - number - Jane Doe- 5 March, 2019 105 PM`.
_NAME = re.compile(
    r"(?P<id>\d+-\d+) - (?P<name>.+?) ?- (?P<when>(?P<day>(?:(?!- ).)*?\b20\d\d(?:-\d\d-\d\d)?),?\s"
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)(?:\s?(?P<half>[AP])\.?M\.?)?)(?: \(\d+\))?(?: - (?P<file>.+))?",
    re.I,
)
_DAY_FORMATS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_HEADING = re.compile(r"(?P<title>.*) points grade(?: <(?P<facts>.*)>)?", re.I)


class Brightspace(Platform):
    """D2L Brightspace's download of an assignment's files, and its export of the grades."""

    name = "brightspace"
    title = "Brightspace"
    has_download = True
    has_gradebook = True

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        download = SortedDownload()
        attempts: dict[tuple[str, str], Attempt] = {}
        for item in items:
            found = _NAME.fullmatch(item.name)
            if item.name == "index.html":
                download.notes.append("Brightspace's index.html, with the students' comments, was not read.")
            elif not found or not (item.is_folder or found["file"]):
                download.unplaced.append(item)
            else:
                person = _person(found["name"], found["id"])
                new = Attempt(f"{person.name}_{person.key}", person.key, person, HandIn(_time(found)))
                attempts.setdefault((person.key, found["when"]), new).files.append((found["file"] or "", item))
        download.attempts = list(attempts.values())
        if unread := [when for (_, when), attempt in attempts.items() if not attempt.handed_in.time]:
            download.notes.append(
                f"These times are not understood, and so are not used: {some_quoted(unread, 3)}. "
                "Download again with Brightspace set to English."
            )
        return download

    def is_own_gradebook(self, table: Table) -> bool:
        return table.has("End-of-Line Indicator") or any(map(_HEADING.fullmatch, table.header))

    def grade_columns(self, table: Table) -> Iterator[GradeColumn]:
        for place, text in enumerate(table.header):
            if found := _HEADING.fullmatch(text):
                stated = re.search(r"max.?points:? ?(\d\S*)", found["facts"] or "", re.I)
                yield GradeColumn(place, found["title"], maximum=first_amount(stated[1]) if stated else None)


def _person(text: str, key: str) -> Person:
    """Split a name from the student number that some universities put into it."""
    words = text.replace("_", " ").split()
    number = next((word.strip("()") for word in words if re.search(r"\d{4}", word)), "")
    name = " ".join(word for word in words if word.strip("()-") not in ("", number))
    return Person(Brightspace.name, name, key, number=number)


def _time(found: re.Match[str]) -> datetime | None:
    """Read the time in a name, if all of it is understood. `strptime` would read `105 PM` as 22:05."""
    day, hour, minute = _day(found["day"]), int(found["hour"]), int(found["minute"])
    if not day or minute > 59 or hour > (12 if found["half"] else 23):
        return None
    if found["half"]:
        hour %= 12
        if found["half"].upper() == "P":
            hour += 12
    return datetime.combine(day, time(hour, minute))


def _day(text: str) -> date | None:
    """Read a day in English. Finnish "marraskuuta" is November, so the start of a month's name is not enough."""
    words = re.sub(r"[.,]", " ", text.lower()).split()
    plain = " ".join("sep" if word == "sept" else word for word in words)
    for day_format in _DAY_FORMATS:
        try:
            return datetime.strptime(plain, day_format).date()
        except ValueError:
            continue
    return None
