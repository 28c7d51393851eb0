"""The progress bar and the closing summary."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from grader.gradebook import GradeRow

from .overview import Overview
from .text import inert, points

_T = TypeVar("_T")
_LISTED = 12


def say(text: str, style: str = "", stderr: bool = False) -> None:
    """Print text as text: never as markup or escape codes."""
    console = Console(stderr=stderr, highlight=False, soft_wrap=True)
    console.print(Text(inert(text).encode(console.encoding, "backslashreplace").decode(console.encoding), style))


def with_progress(items: Iterable[_T], total: int, doing: str) -> Iterator[_T]:
    """Yield the items, with a progress bar if there is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    from rich import progress

    columns = (
        progress.TextColumn(doing),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=5) as bar:
        yield from bar.track(items, total)


def summary(overview: Overview, out: Path, seconds: float, ran: int) -> None:
    """Print how the class did and who needs attention. `ran` counts the students whose code had to be run."""
    course = overview.course
    failed = [row for row in overview.attention if row.fault]
    say(f"{course.title}: {overview.count - len(failed)} of {overview.count} graded in {seconds:.1f} s", "bold")
    if scores := overview.scores:
        spread = f"lowest {points(scores[0])}, highest {points(scores[-1])}"
        say(f"  Median {points(overview.median)} of {points(overview.most)} ({spread})")
    if ran < overview.count:
        say(f"  Code was run for {ran} of {overview.count}")
    if overview.pending:
        say(f"  {overview.pending} with points that wait for a person: grader review {shlex.quote(str(out))}")
    for note in course.notes:
        say(note)
    moves = [f"{each.student}: {points(each.before)} → {points(each.after)} ({each.details})" for each in course.moves]
    for heading, style, lines in (
        ("Marks moved for", "", moves),
        ("On the roster, but handed in nothing:", "yellow", [person.label for person in course.absent]),
        ("Not among these submissions, but kept from an earlier run:", "yellow", overview.departed),
        ("Files that belong to nobody:", "yellow", course.unplaced),
        ("Lateness is not known for", "yellow", [row.student for row in overview.unsettled]),
        ("A person must look at", "yellow", [_needs(row) for row in overview.attention if not row.fault]),
        ("The grader failed on", "red", [_needs(row) for row in failed]),
    ):
        _list(heading, style, lines)
    for option in overview.options:
        say(option, "yellow")
    if overview.changed_libraries:
        say(overview.changed_libraries, "yellow")
    say(f"Expected values come from {course.data}.")
    say(f"Class page  {out / 'index.html'}")
    say(f"Grades      {out / 'grades.csv'}")
    say(f"Feedback    {out / 'feedback'}")


def _needs(row: GradeRow) -> str:
    return f"{row.student}: {row.attention}"


def _list(heading: str, style: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"{heading} {len(lines)}" if heading.endswith(":") else f"{heading} {len(lines)}:", style)
        for line in lines[:_LISTED]:
            say(f"  {' '.join(line.split())[:300]}")
        if len(lines) > _LISTED:
            say(f"  and {len(lines) - _LISTED} more, listed on the class page")
