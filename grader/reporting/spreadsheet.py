"""`grades.csv`, and CSV that a spreadsheet opens safely."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from grader.gradebook import GradeRow

from .text import inert, points


def grades_csv(ids: Sequence[str], rows: Iterable[GradeRow]) -> Iterator[str]:
    """Yield the lines of `grades.csv`. What is not graded is blank, never 0."""
    header = ["student", "score", "max_score", "pending", *ids, "attention", "name", "late_days", "late_penalty"]
    return csv_lines(header, (_cells(ids, row) for row in rows))


def _cells(ids: Sequence[str], row: GradeRow) -> list[str | float | None]:
    marks = [
        cell.score if cell and (cell.score or cell.outcome not in ("review", "error")) else None
        for cell in row.marks(ids)
    ]
    late = "Whether, or how much, this is late is not known." if row.late_unsettled else ""
    totals = [row.score if row.graded else None, row.max_score, row.pending]
    return [row.student, *totals, *marks, f"{row.attention} {late}".strip(), row.name, row.late_days, row.late_penalty]


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> Iterator[str]:
    """Yield a table as CSV, after the byte-order mark by which Excel knows UTF-8."""
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_ALL)
    yield "\ufeff"
    for row in itertools.chain([header], rows):
        writer.writerow(map(_written, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _written(cell: str | float | None) -> str:
    if cell is None:
        return ""
    return as_text(cell) if isinstance(cell, str) else points(cell)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from taking text for a formula, also where it splits lines at semicolons."""
    cell = re.sub(r";(?=\s*[=+@-])", ";'", " ".join(inert(cell).splitlines()))
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell  # noqa: RUF001
