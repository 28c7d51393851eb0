"""Divide a notebook's cells among the rubric's sections, by headings in its text or comments.

It errs towards giving a section too much: a heading may come more than once, and a heading or a cell may serve several.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from .cells import SavedCell
from .handout import Alignment, HandoutCell

_DECORATION = re.compile(r"(?:[\s#*_>=~-]|<[^<>]{0,200}>)*")
_TITLE = re.compile(r"\s*(?:#|<h\d)")
_LONGEST_TITLE = 6

# A cell's number and a line of it.
_Place = tuple[int, int]
# The sections that a heading names, and the column at which it ends.
_Start = tuple[tuple[str, ...], int]


@dataclass(frozen=True)
class Section:
    """A part of a notebook, known by its heading."""

    heading: str
    """A regular expression for the start of its heading, in any case."""
    fallback: str = ""
    """A looser one, for a notebook in which the first is nowhere."""
    seconds: float | None = None

    def __post_init__(self) -> None:
        for pattern in (self.heading, self.fallback):
            re.compile(pattern)


class Headings(Protocol):
    """The headings that a rubric expects in a notebook."""

    @property
    def sections(self) -> Mapping[str, Section]: ...

    @property
    def breaks(self) -> re.Pattern[str]: ...

    @property
    def handout(self) -> Sequence[HandoutCell]: ...


@dataclass(frozen=True)
class Outline:
    """Which section each cell of a notebook belongs to, and what each section says."""

    sections_of: dict[int, tuple[str, ...]]
    """For each code cell. Empty before the first heading."""
    prose: dict[str, str]
    """For each section whose heading was found."""
    beyond: frozenset[int]
    """Code cells after one of the handout's other headings, which are no part of the answer before it."""


def outline(cells: Sequence[SavedCell], run: Headings) -> Outline:
    """Divide the cells among the run's sections."""
    if run.handout:
        return _by_handout(Alignment(run.handout, cells))
    starts, order = _starts(cells, run), list(run.sections)
    sections_of: dict[int, tuple[str, ...]] = {}
    prose: dict[str, list[str]] = {id: [] for ids, _ in starts.values() for id in ids}
    current: tuple[str, ...] = ()
    in_answer = False
    beyond: set[int] = set()
    for cell in cells:
        lines = cell.source.split("\n")
        owners: list[str] = []
        for number, line in enumerate(lines):
            if (cell.number, number) in starts:
                ids, column = starts[cell.number, number]
                # Comments that count the steps of one function go backwards, and do not end the section.
                if not (cell.is_code and current and order.index(ids[-1]) < order.index(current[-1])):
                    current, in_answer = ids, True
                owners += ids
                line = _after_heading(line, column)
            elif not cell.is_code and _TITLE.match(line) and run.breaks.match(_bare(line)):
                in_answer = False
            if cell.is_code and current and line.strip() and not line.startswith("#"):
                owners += current
            elif in_answer and not cell.is_code:
                for id in current:
                    prose[id].append(f"{line}\n" if number == len(lines) - 1 else line)
        if cell.is_code:
            sections_of[cell.number] = tuple(dict.fromkeys([*owners, *current]))
            if not in_answer:
                beyond.add(cell.number)
    return Outline(sections_of, {id: "\n".join(lines).strip() for id, lines in prose.items()}, frozenset(beyond))


def _by_handout(alignment: Alignment) -> Outline:
    """Divide the cells by where the handout has its tests and its written answers."""
    sections_of: dict[int, tuple[str, ...]] = {cell.number: () for cell in alignment.restored() if cell.is_code}
    running = [cell.number for cell in alignment.restored() if cell.is_code and cell.source.strip()]
    prose = {}
    previous = 0.0
    for id, end in sorted(alignment.ends().items(), key=lambda item: item[1]):
        earlier = [number for number in running if number <= end]
        # Tests that follow other tests have no cells of their own, and share the last one before them.
        for number in [number for number in earlier if number > previous] or earlier[-1:]:
            sections_of[number] += (id,)
        prose[id] = ""
        previous = end
    for id, cells in alignment.answers().items():
        prose[id] = "\n\n".join(cell.source for cell in cells if not cell.is_code).strip()
        for cell in cells:
            if cell.is_code and id not in sections_of[cell.number]:
                sections_of[cell.number] += (id,)
    return Outline(sections_of, prose, frozenset())


def _after_heading(line: str, column: int) -> str:
    """Return what follows on a heading's line, which is the start of the answer unless it looks like a title."""
    rest = line[column:].lstrip(" *_:.)-")
    is_title = _TITLE.match(line) or line.rstrip().endswith(("**", "__", ">"))
    return "" if is_title and len(rest.split()) <= _LONGEST_TITLE else rest


def _starts(cells: Sequence[SavedCell], run: Headings) -> dict[_Place, _Start]:
    """Find the lines at which sections start. A fallback counts if its heading is nowhere, or most headings are."""
    lines = list(_candidates(cells))
    headings: dict[_Place, _Start] = {}
    fallbacks: dict[_Place, _Start] = {}
    previous = (0, 0)
    for id, section in run.sections.items():
        for place, line, stands_out, end in _matches(section.heading, lines):
            if stands_out or re.match(r"[*_]*\s*(?:[:.)-]|$)", line[end:]):
                ids, column = headings.get(place, ((), 0))
                headings[place] = (*ids, id), max(column, end)
        for place, _, stands_out, end in _matches(section.fallback or "(?!)", lines):
            if stands_out and place > previous:
                fallbacks[place] = (id,), end
                previous = place
                break
    headed = {id for ids, _ in headings.values() for id in ids}
    prevail = len(fallbacks) > len(headed) + 1
    return {place: start for place, start in fallbacks.items() if prevail or headed.isdisjoint(start[0])} | headings


def _matches(pattern: str, lines: list[tuple[_Place, str, int, bool]]) -> Iterator[tuple[_Place, str, bool, int]]:
    """Yield the lines that start with a pattern, each with the column at which the match ends."""
    heading = re.compile(pattern, re.I)
    for place, line, start, stands_out in lines:
        if match := heading.match(line, start):
            yield place, line, stands_out, match.end()


def _candidates(cells: Sequence[SavedCell]) -> Iterator[tuple[_Place, str, int, bool]]:
    """Yield the lines of text and comments, where their words start, and whether each stands out as a heading."""
    for cell in cells:
        for number, line in enumerate(line[:400] for line in cell.source.split("\n")):
            if line.strip() and (not cell.is_code or line.startswith("#")):
                stands_out = number < 2 if cell.is_code else _is_heading(line, number)
                yield (cell.number, number), line, len(line) - len(_bare(line)), stands_out


def _is_heading(line: str, number: int) -> bool:
    return number == 0 or bool(re.match(r"\s*(?:#|\*\*|__|<h\d|<b>)", line))


def _bare(line: str) -> str:
    """Return a line without the marks and tags before its words."""
    return _DECORATION.sub("", line, count=1)
