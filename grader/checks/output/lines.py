"""Find where an answer in words ends, in the text that follows its label."""

import itertools
import re

from grader.compare.printed_containers import PANDAS_ARRAY
from grader.compare.printed_values import SERIES_FOOTER, Span, line_start

_FILLED_LINE = re.compile(rf"{PANDAS_ARRAY}|\S(?:[^\n]*\S)?")
_COLUMN_GAP = re.compile(r"\S(?: {2}|\t)")
_CAPTION = re.compile(r"[^\W\d][^:\n]{0,60}:(?:\s|$)")
_RULE = re.compile(r"[-=_]{3}")


def first_line(text: str) -> Span:
    """Return the first line that is not blank, without the space around it."""
    line = _FILLED_LINE.search(text)
    return line.span() if line else (len(text), len(text))


def line_spans(text: str) -> list[Span]:
    """Return the lines that are not blank. Those of a wrapped bracket, or of a pandas array, count as one."""
    spans: list[Span] = []
    wrapped: list[Span] = []
    open_brackets = 0
    for line in _FILLED_LINE.finditer(text):
        wrapped.append(line.span())
        open_brackets += sum(map(line[0].count, "([{")) - sum(map(line[0].count, ")]}"))
        if open_brackets <= 0:
            spans.append((wrapped[0][0], line.end()))
            wrapped, open_brackets = [], 0
    return spans + wrapped  # A bracket that is never closed joins nothing.


def lines_of(text: str) -> list[str]:
    """Return the text of each of `line_spans`, with its indent, which is a part of a drawing."""
    return [text[line_start(text, start) : end].replace("\n", " ") for start, end in line_spans(text)]


def starts_below_label(text: str) -> bool:
    """Tell whether the label has its line to itself."""
    return "\n" in text[: first_line(text)[0]]


def rows_of_table(text: str, lines: list[Span]) -> int:
    """Return how many of the lines make a table that starts on the first. Without one, that is 1."""
    if not (starts_below_label(text) or _COLUMN_GAP.search(text, *lines[0]) or SERIES_FOOTER.search(text)):
        return 1
    rows = itertools.takewhile(
        lambda line: _COLUMN_GAP.search(text, *line) and not _CAPTION.match(text, *line), lines[1:]
    )
    return 1 + len(list(rows))


def lines_of_listing(text: str, lines: list[Span], sure: int) -> int:
    """Return how many of the lines go on from the first `sure` of them without a blank one.

    A caption such as `Time:` starts something else, unless the first line has one too. A closing rule is left out.
    """
    has_captions = _CAPTION.match(text, *lines[0])
    count = sure
    for number, (above, line) in enumerate(itertools.pairwise(lines[sure - 1 :]), sure + 1):
        if text.count("\n", above[1], line[0]) > 1 or (_CAPTION.match(text, *line) and not has_captions):
            break
        if not _RULE.match(text, *line):
            count = number
    return count
