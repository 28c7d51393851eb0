"""The instructor's export from a platform: which of its columns take marks, and out of what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.intake.tables import Table, heading
from grader.refusal import Refusal

from .people import some
from .rosters import Roster, points_possible, read_roster

_AMOUNT = r"\d+(?:[.,]\d+)?"


@dataclass(frozen=True)
class Column:
    place: int
    title: str
    id: str = ""
    maximum: float | None = None
    takes_points: bool = True


def read_gradebook(path: Path) -> Roster:
    gradebook = read_roster(path, "a gradebook with its headings in English")
    if not gradebook.platform:
        raise Refusal(
            f"{path} is not a gradebook from Canvas, Moodle, Blackboard or Brightspace. Its columns are "
            f"{some(gradebook.sheet.header)}. Export the grades from the platform, set to English, and give that file. "
            "For any other gradebook, take the marks from grades.csv."
        )
    if not gradebook.entries:
        raise Refusal(f"{path} lists nobody below its header.")
    return gradebook


def choose_column(gradebook: Roster, wanted: str | None, titles: Sequence[str]) -> Column:
    """The column that is `wanted`, or else the only one, or the one with one of the assignment's `titles`."""
    sheet = gradebook.sheet
    readers = {"canvas": _canvas, "moodle": _moodle, "blackboard": _blackboard, "brightspace": _brightspace}
    columns = list(readers[gradebook.platform](sheet))
    if not columns:
        raise Refusal(f"{sheet.path} has no column for marks. Make the assignment on the platform, and export again.")
    names = {heading(name) for name in ([wanted] if wanted else titles)} - {""}
    fits = [each for each in columns if names & set(map(heading, (sheet.header[each.place], each.title, each.id)))]
    if not fits and not wanted and len(columns) == 1:
        fits = columns
    if len(fits) != 1:
        listed = some([f"`{sheet.header[each.place]}`" for each in fits or columns], 30)
        seen = f"has no column `{wanted}`" if wanted and not fits else "has several columns that could be meant"
        raise Refusal(f"{sheet.path} {seen}. Give --column one of: {listed}.")
    if not fits[0].takes_points:
        raise Refusal(
            f"`{sheet.header[fits[0].place]}` in {sheet.path} does not hold points. "
            "Set the platform to show it as a score, and export again."
        )
    return fits[0]


def _amount(found: re.Match[str] | None) -> float | None:
    return float(found[1].replace(",", ".")) if found else None


def _canvas(sheet: Table) -> Iterator[Column]:
    maxima = points_possible(sheet)
    for place, text in enumerate(sheet.header):
        most = maxima[place].casefold() if maxima else ""
        found = re.fullmatch(r"(.*) \((\d+)\)", text, re.S)
        is_total = "read only" in most or re.search(r"(?:current|final) (?:score|points|grade)$", text, re.I)
        if (found or most[:1].isdigit()) and not is_total:
            title, id = found.groups() if found else (text, "")
            yield Column(place, title, id, sheet.number(maxima, place) if maxima else None)


def _moodle(sheet: Table) -> Iterator[Column]:
    if sheet.column("identifier") is not None and (grade := sheet.column("grade")) is not None:
        maxima = {sheet.number(row, sheet.column("maximum grade")) for row in sheet.rows} - {None}
        if len(maxima) > 1:
            raise Refusal(f"The rows of {sheet.path} differ in `Maximum grade`. Download the worksheet again.")
        yield Column(grade, "Grade", maximum=next(iter(maxima), None), takes_points=sheet.column("scale") is None)
        return
    for place, text in enumerate(sheet.header):
        found = re.fullmatch(r"(?:[^:]+: )?(.*) \(real\)|assignment: (.*[^)])", text, re.I)
        if found and not (title := found[1] or found[2] or "").casefold().endswith(" total"):
            yield Column(place, title)


def _blackboard(sheet: Table) -> Iterator[Column]:
    for place, text in enumerate(sheet.header):
        found = re.fullmatch(r"(.*?) ?(?:\[([^][]*)\])? ?\| ?(\d+)", text)
        # A total is "up to" its maximum, and cannot be set.
        if found and "up to" not in (facts := (found[2] or "").casefold()):
            takes_points = not re.search("percentage|letter|text|complete", facts)
            yield Column(place, found[1], found[3], _amount(re.search(f"({_AMOUNT})", facts)), takes_points)


def _brightspace(sheet: Table) -> Iterator[Column]:
    for place, text in enumerate(sheet.header):
        if found := re.fullmatch(r"(.*) points grade(?: <(.*)>)?", text, re.I):
            yield Column(place, found[1], maximum=_amount(re.search(f"max.?points:? ?({_AMOUNT})", text, re.I)))
