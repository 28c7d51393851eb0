"""Decide which mark goes into which cell of a gradebook, and whose cannot."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from grader.intake.tables import Table
from grader.refusal import Refusal

from .gradebooks import Column
from .matching import Directory, Entry, Matches, match
from .people import HandIn, Person, some
from .rosters import Roster
from .times import Calendar, written

# What platforms write where there is no grade yet. An earlier attempt's may follow in brackets.
_NO_GRADE = re.compile(r"-?|(?:needs (?:grading|marking)|in progress)\D*([\d.,]*).*", re.I)


@dataclass
class Upload:
    cells: dict[tuple[int, int], float] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)
    """Why each of these students' marks cannot go in."""
    left: set[str] = field(default_factory=set)
    """Those whose cell holds a word, such as EX for excused."""
    notes: list[str] = field(default_factory=list)


def scale_for(column: Column, max_score: float, out_of: float | None) -> float:
    """What full marks become. Between scaling and not scaling, only the instructor can choose."""
    if out_of:
        return out_of
    if column.maximum is not None and column.maximum != max_score:
        scaled = f"--out-of {column.maximum:g} to scale the marks, or " if column.maximum else ""
        raise Refusal(
            f"`{column.title}` is out of {column.maximum:g} in the gradebook, and the assignment is out of "
            f"{max_score:g}. Pass {scaled}--out-of {max_score:g} to enter them as they are."
        )
    return max_score


def scaled(score: float, max_score: float, out_of: float) -> float:
    if out_of == max_score or not max_score:
        return score
    exact = Decimal(str(score)) * Decimal(str(out_of)) / Decimal(str(max_score))
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def chosen_rows(pairs: Sequence[str], people: Mapping[str, Person], gradebook: Roster) -> dict[str, Entry]:
    """From each `--match STUDENT=ID`."""
    directory = Directory((entry.person, entry.handles) for entry in gradebook.entries)
    chosen = {}
    for pair in pairs:
        student, _, id = (text.strip() for text in pair.rpartition("="))
        if student not in people:
            raise Refusal(f"--match `{pair}`: write STUDENT=ID, with STUDENT as in grades.csv.")
        places, _ = directory.look_up(Person(name=id), id)
        if len(places) != 1:
            raise Refusal(
                f"--match `{pair}`: {len(places)} rows of {gradebook.sheet.path} have `{id}`. "
                "Give a username, email or id that only one has."
            )
        chosen[student] = gradebook.entries[places[0]]
    return chosen


def plan(
    gradebook: Roster,
    column: Column,
    people: Mapping[str, Person],
    marks: Mapping[str, float],
    times: Mapping[str, HandIn],
    chosen: Mapping[str, Entry],
    replace: bool,
) -> Upload:
    """`people` has those without a mark too, so that nobody takes the row of a namesake who is still being marked."""
    sheet, upload = gradebook.sheet, Upload()
    matches = match(people, gradebook.entries, chosen)
    changeable = sheet.column("Grade can be changed")
    again = _handed_in_again(sheet, matches, times)
    listed = defaultdict(list)
    for id, mark in marks.items():
        if id in matches.doubts:
            upload.held[id] = f'{matches.doubts[id]} of the gradebook (--match "{id}=ID" names the row)'
            continue
        row = matches.found[id].row
        text = row[column.place]
        if waiting := _NO_GRADE.fullmatch(text):
            text = waiting[1] or ""
        if text and not re.search(r"\d", text):
            upload.left.add(id)
            listed["Left as they are"].append(f"{id} ({text[:20]})")
        elif text and not waiting and round(sheet.number(row, column.place) or 0, 2) == mark:
            continue
        elif row[changeable].casefold() == "no":
            upload.held[id] = f"has a grade that is locked or overridden in Moodle (row {row.number})"
        elif column.maximum and mark > column.maximum:
            upload.held[id] = f"has {mark:g}, which is above the gradebook's maximum of {column.maximum:g}"
        elif id in again:
            upload.held[id] = f"handed in again on {again[id]} (download the work and the worksheet, and grade again)"
        elif text and not replace:
            upload.held[id] = f"already has {text} in row {row.number}, and would get {mark:g} (--replace allows that)"
        else:
            upload.cells[row.number, column.place] = mark
            if text:
                listed["Replaced"].append(f"{id} ({text} by {mark:g})")
            if id in matches.by_name:
                listed["Found by name alone"].append(id)
            elif people[id].platform == "repositories" and not (people[id].email or people[id].number or id in chosen):
                listed["Found by the repository's name alone"].append(f"{id} as {matches.found[id].person.label}")
    if without := [entry.person.label for entry in matches.unclaimed(gradebook.entries)]:
        listed["In the gradebook with no submission, and left as they are"] = without
    upload.notes = [
        f"{what}: {some(names, len(names) if what == 'Replaced' else 8)}." for what, names in listed.items()
    ]
    return upload


def _handed_in_again(sheet: Table, matches: Matches, times: Mapping[str, HandIn]) -> dict[str, str]:
    """A fresh worksheet from Moodle shows whose work is newer than what was graded, and of when."""
    column = sheet.column("Last modified (submission)")
    calendar = Calendar.of(row[column] for row in sheet.rows)
    again = {}
    for id, entry in matches.found.items():
        if (then := times[id].time) and not then.tzinfo and re.search(r"\d", text := entry.row[column]):
            now = calendar.read(text, sheet.where(entry.row)).replace(tzinfo=None)
            if now > then:
                again[id] = written(now)
    return again
