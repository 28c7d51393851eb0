"""Read the instructor's file of days that are not working days."""

import re
from datetime import date, time, timedelta
from pathlib import Path

from grader.intake.grids import read_grids
from grader.intake.tables import heading
from grader.refusal import Refusal

from .times import DateReader

_MOST_DAYS = 366
_BETWEEN = re.compile(r" to | [-–] |\.\.|(?<=\d{4}-\d\d-\d\d):? +(?=[^\W\d])")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A holiday's name may hold a number, as "Week 7" does.
_DATELIKE = re.compile(rf"\d[-/.]\d+[-/.]\d|^[\d ./-]+$|\d\w{{0,2}}[ .-]+(?:of )?{_MONTH}|\b{_MONTH}\w*[ .-]+\d", re.I)


def read_holidays(path: Path) -> frozenset[date]:
    """Read rows that have a day, or the first and last of several, and perhaps a name. No header is needed."""
    refusals = []
    # A comma may part two cells, or a day from its year. The reading that fits every row is the one meant.
    for grid in sorted(read_grids(path), key=lambda grid: -sum(map(len, grid.cells))):
        try:
            if grid.fault:
                raise Refusal(f"{path}, {grid.fault}")
            return _days_in(path, grid.cells)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _days_in(path: Path, rows: list[list[str]]) -> frozenset[date]:
    dates = DateReader.of(cell for cells in rows for cell in cells)
    start = next((n for n, cells in enumerate(rows[:10], 1) if {"date", "from"} & set(map(heading, cells))), 0)
    days: set[date] = set()
    for number, cells in enumerate(rows[start:], start + 1):
        where = f"{path}, row {number}"
        texts = [text for cell in cells for text in _BETWEEN.split(cell.partition("#")[0])]
        found = [dates.read(text, where, time()).date() for text in texts if _DATELIKE.search(text)]
        if not found:
            # Above the first date it is a title.
            if days and any(text.strip() for text in texts) and cells not in rows[:start]:
                raise Refusal(f"{where} has no date. Write one as 2025-03-07, or start the row with #.")
            continue
        length = (found[-1] - found[0]).days
        if len(found) > 2 or not 0 <= length <= _MOST_DAYS:
            raise Refusal(f"{where} needs one day, or a first and a later last day.")
        days.update(found[0] + timedelta(n) for n in range(length + 1))
    if not days:
        raise Refusal(f"{path} has no dates. Write one a line, as 2025-03-07.")
    return frozenset(days)
