"""Decide which mark goes into which cell of a gradebook, and whose cannot."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

from grader.refusal import Refusal

from .headings import LAST_MODIFIED
from .matching import Directory, match
from .people import HandIn, Person, RosterRow
from .platform import GradeColumn
from .rosters import Roster
from .supported import platform_named
from .times import DateReader, written
from .wording import some

_REPLACED = "Replaced"


@dataclass
class Upload:
    """What becomes of a class's marks in one gradebook."""

    cells: dict[tuple[int, int], float] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)
    """Why each of these students' marks cannot go in."""
    left: set[str] = field(default_factory=set)
    """Those whose cell holds a word, such as EX for excused."""
    notes: list[str] = field(default_factory=list)


def scale_for(column: GradeColumn, max_score: float, out_of: float | None) -> float:
    """Return what full marks become. Between scaling and not scaling, only the instructor can choose."""
    if out_of:
        return out_of
    if column.maximum is not None and column.maximum != max_score:
        to_scale = f"--out-of {column.maximum:g} to scale the marks, or " if column.maximum else ""
        raise Refusal(
            f"`{column.title}` is out of {column.maximum:g} in the gradebook, and the assignment is out of "
            f"{max_score:g}. Pass {to_scale}--out-of {max_score:g} to enter them as they are."
        )
    return max_score


def scaled(score: float, max_score: float, out_of: float) -> float:
    """Scale a score, to two decimals, with halves rounded up."""
    if out_of == max_score or not max_score:
        return score
    exact = Decimal(str(score)) * Decimal(str(out_of)) / Decimal(str(max_score))
    return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


def chosen_rows(pairs: Sequence[str], people: Mapping[str, Person], gradebook: Roster) -> dict[str, RosterRow]:
    """Find the row that each `--match STUDENT=ID` names."""
    directory = Directory.of_rows(gradebook.rows)
    chosen: dict[str, RosterRow] = {}
    for pair in pairs:
        student, _, id = (text.strip() for text in pair.rpartition("="))
        if student not in people:
            raise Refusal(f"--match `{pair}`: write STUDENT=ID, with STUDENT as in grades.csv.")
        places = directory.look_up(Person(name=id), id).places
        if len(places) != 1:
            raise Refusal(
                f"--match `{pair}`: {len(places)} rows of {gradebook.table.path} have `{id}`. "
                "Give a username, email or id that only one has."
            )
        listed = gradebook.rows[places[0]]
        if chosen.setdefault(student, listed) != listed:
            raise Refusal(f"--match gives {student} two rows. Keep one.")
    return chosen


def times_in(gradebook: Roster) -> dict[int, datetime]:
    """Read, by the row's number, when each student last handed in, if the gradebook says so."""
    table = gradebook.table
    column = table.column(LAST_MODIFIED)
    rows = [listed.row for listed in gradebook.rows if re.search(r"\d", listed.row[column])]
    dates = DateReader.of(cell for row in rows for cell in row.cells)
    return {row.number: dates.read(row[column], table.where(row)).replace(tzinfo=None) for row in rows}


def plan_upload(
    gradebook: Roster,
    column: GradeColumn,
    *,
    people: Mapping[str, Person],
    marks: Mapping[str, float],
    times: Mapping[str, HandIn],
    chosen: Mapping[str, RosterRow],
    replace: bool,
) -> Upload:
    """Find each mark's cell, or the reason to hold it back.

    `people` has those without a mark too, so that nobody takes the row of a namesake who is still being marked.
    """
    table, platform, upload = gradebook.table, gradebook.platform, Upload()
    matches = match(people, gradebook.rows, chosen)
    latest = times_in(gradebook) if any(handed_in.time for handed_in in times.values()) else {}
    remarks = defaultdict(list)
    for id, mark in marks.items():
        if id in matches.doubts:
            upload.held[id] = f'{matches.doubts[id]} of the gradebook (--match "{id}=ID" names the row)'
            continue
        row = matches.found[id].row
        grade, is_awaited = platform.grade_in(row[column.place])
        if grade and not re.search(r"\d", grade):
            upload.left.add(id)
            remarks["Left as they are"].append(f"{id} ({grade[:20]})")
        elif _is_newer(latest.get(row.number), times[id].time):
            upload.held[id] = (
                f"handed in again on {written(latest[row.number])} "
                "(download the work and the worksheet, and grade again)"
            )
        elif not is_awaited and round(table.number(row, column.place) or 0, 2) == mark:
            continue
        elif platform.is_locked(table, row):
            upload.held[id] = f"has a grade that is locked or overridden in {platform.title} (row {row.number})"
        elif column.maximum and mark > column.maximum:
            upload.held[id] = f"has {mark:g}, which is above the gradebook's maximum of {column.maximum:g}"
        elif grade and not replace:
            upload.held[id] = f"already has {grade} in row {row.number}, and would get {mark:g} (--replace allows that)"
        else:
            upload.cells[row.number, column.place] = mark
            if grade:
                remarks[_REPLACED].append(f"{id} ({grade} by {mark:g})")
            if id in matches.by_name:
                remarks["Found by name alone"].append(id)
            elif _has_only_a_guess(people[id]) and id not in chosen:
                remarks["Found by the repository's name alone"].append(f"{id} as {matches.found[id].person.label}")
    if absent := [listed.person.label for listed in matches.unclaimed(gradebook.rows)]:
        remarks["In the gradebook with no submission, and left as they are"] = absent
    for what, names in remarks.items():
        # This is the only record of the grades that were replaced.
        upload.notes.append(f"{what}: {', '.join(names) if what == _REPLACED else some(names)}.")
    return upload


def _is_newer(latest: datetime | None, graded: datetime | None) -> bool:
    """Whether the gradebook knows of later work than was graded. Both times must be from the platform's clock."""
    return bool(latest and graded and not graded.tzinfo and latest > graded)


def _has_only_a_guess(person: Person) -> bool:
    return platform_named(person.platform).guesses_usernames and not (person.email or person.number)
