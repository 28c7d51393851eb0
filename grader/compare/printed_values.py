"""Read numbers and arrays out of printed text, in the forms that Python, numpy and pandas give them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .number_tokens import COMPLEX, FRACTION, GROUPED_DECIMAL, GROUPED_WHOLE, NUMBER, to_real_or_complex
from .numbers import Array as Array

Span = tuple[int, int]

MAX_TEXT = 100_000
_MAX_DEPTH = 8
_REMEMBERED_TEXT = 10_000
_MOST_STRAY_PARTS = 20

_WRAPPERS = r"array|[mM]atrix|tensor|Decimal|float[0-9]*|complex[0-9]*|longdouble|u?int[0-9]*|str_"
_TOKEN = re.compile(
    rf"(?P<number>{COMPLEX}|{NUMBER}(?!/)|{FRACTION})"  # First, since most tokens are numbers.
    rf"|(?P<wrapper>\b(?:(?:np|numpy)\.)?(?:{_WRAPPERS})\()"
    r"|(?P<open>[\[(])|(?P<close>[\])])|(?P<gap>\.\.\.)"
    r"|(?P<skip>\bdtype=[\w<'.]+|\bshape=\([0-9, ]*\)|[,;'\"])"
    r"|(?P<word>\w+|\S)"
)
_BARE = re.compile(f"{COMPLEX}|{FRACTION}|{GROUPED_DECIMAL}|{NUMBER}")
_BARE_OR_GROUPED = re.compile(f"{GROUPED_WHOLE}|{_BARE.pattern}")
_LINES_OF_VALUES = re.compile(r"(?:\s*+#[# \t,;]*+(?:\n|\Z))+")
"""Lines that hold only values, in a text in which those are masked."""
_BETWEEN_PARTS = re.compile(r"[ \t,;]*+\n?[ \t]*+")
SERIES_FOOTER = re.compile(r"\n(?:(?:Name|Length): [^\n]{0,80}, )?dtype: \w+")


@dataclass(frozen=True, eq=False)
class Value:
    """A number or an array, and where it stands in a text."""

    array: Array
    """It is complex only if some entry has an imaginary part."""
    entries: tuple[Span, ...]
    """Where each entry stands, in row-major order."""
    span: Span
    in_words: bool = False
    """It is a single number on a line that also has words."""
    abbreviated: bool = False
    """Some entries are replaced by `...`."""
    ragged: list[object] | None = None
    """Its entries as nested lists, if its parts differ in length. `array` is then flat."""

    @property
    def nested(self) -> object:
        """Its entries as nested lists, or its one number."""
        return self.ragged or self.array.tolist()

    @property
    def grouping(self) -> object:
        """How its entries are grouped, whatever their values. Brackets around a single item do not count."""
        return _grouping(self.nested)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape without axes of length 1, so that a row, a column and a flat vector are alike."""
        return self.array.squeeze().shape

    @property
    def is_whole(self) -> bool:
        """Whether every entry is a whole number."""
        return bool((self.array == np.round(self.array.real)).all() and np.isfinite(self.array).all())

    def tokens(self, text: str) -> list[str]:
        """Return each entry as it is written in the text from which the value was read."""
        return [text[start:end] for start, end in self.entries]


def _grouping(nested: object) -> object:
    if not isinstance(nested, list):
        return None
    return _grouping(nested[0]) if len(nested) == 1 else [_grouping(item) for item in nested]


def values_in(text: str, thousands: bool = False) -> Sequence[Value]:
    """Return every way of reading a value in `text`, by where it starts, the longest first.

    With `thousands`, 12,341 outside brackets is one number and not two.
    """
    # A class prints each right answer in only a few ways. Long texts are not kept, to bound the memory.
    if len(text) < _REMEMBERED_TEXT:
        return _remembered(text, thousands)
    return _values_in(text[:MAX_TEXT], thousands)


def _values_in(text: str, thousands: bool) -> Sequence[Value]:
    bracketed = list(_bracketed(text))
    bare = list(_bare(text, bracketed, _BARE_OR_GROUPED if thousands else _BARE))
    tables = [
        table
        for rows in (*_adjacent_rows(text, bracketed), *_adjacent_rows(text, bare))
        for table in _stacked(text, rows)
    ]
    return sorted([*tables, *bracketed, *bare], key=lambda value: (value.span[0], -value.span[1]))


_remembered = functools.lru_cache(maxsize=256)(_values_in)


def gathered(text: str, values: Sequence[Value], shape: tuple[int, ...]) -> Value | None:
    """Collect an array whose entries stand among words, as in `b0 = 1, b1 = 2` or a pandas table with named rows."""
    # numpy 2 wraps each number of a dict, as in `{'b0': np.float64(1)}`.
    loose = [value for value in values if value.in_words or (not value.array.ndim and text[value.span[0]].isalpha())]
    if not shape or not loose or len(loose) != np.prod(shape):
        return None
    start, end = line_start(text, loose[0].span[0]), loose[-1].span[1]
    if len(shape) > 1:  # The names of a table's columns stand on the line above.
        start = line_start(text, max(start - 1, 0))
    if footer := SERIES_FOOTER.match(text, end):
        end = footer.end()
    elif text.startswith("}", end):
        end += 1
    array = np.array([each.array for each in loose]).reshape(shape)
    return Value(array, tuple(each.entries[0] for each in loose), (start, end))


def opening_values(text: str) -> Value | None:
    """Return as one value those that fill the first lines of a text, as `print(weights, bias)` leaves them."""
    parts = _parts(text)
    lines = _LINES_OF_VALUES.match(_masked(text.replace("#", "!"), parts))
    return _joined(text, [part for part in parts if part.span[1] <= lines.end()]) if lines else None


def gathered_parts(text: str, wanted: Value) -> list[Value]:
    """Return the values of the wanted shape that neighbouring parts make, as in `w = [1, 2], b = 3`."""
    parts = _parts(text)
    found = []
    for start in range(min(len(parts), _MOST_STRAY_PARTS)):
        totals = itertools.accumulate(len(part.entries) for part in parts[start:])
        ends = [end for end, total in enumerate(totals, start + 1) if total == len(wanted.entries)]
        for end in reversed(ends[:_MOST_STRAY_PARTS]):  # There are several only if some parts are empty.
            if not _are_some_rows(text, parts, start, end):
                found.append(_joined(text, parts[start:end]))
    return [value for value in found if value.shape == wanted.shape]


def _are_some_rows(text: str, parts: Sequence[Value], start: int, end: int) -> bool:
    """Tell whether the parts from `start` to `end` take several lines, and more adjoin them."""
    if "\n" not in text[parts[start].span[1] : parts[end - 1].span[0]]:
        return False
    borders = [index for index in (start, end) if 0 < index < len(parts)]
    return any(_BETWEEN_PARTS.fullmatch(text, parts[index - 1].span[1], parts[index].span[0]) for index in borders)


def _parts(text: str) -> list[Value]:
    """Return the values of which no other is made, in order: each outermost bracket, row and loose number."""
    bracketed = list(_bracketed(text))
    return sorted([*bracketed, *_bare(text, bracketed, _BARE_OR_GROUPED)], key=lambda value: value.span)


def _joined(text: str, parts: Sequence[Value]) -> Value:
    entries = [entry for part in parts for entry in part.entries]
    span = parts[0].span[0], parts[-1].span[1]
    return _value([part.nested for part in parts], text, entries, span, any(part.abbreviated for part in parts))


def line_start(text: str, offset: int) -> int:
    """Return where the line that holds `offset` starts."""
    return text.rfind("\n", 0, offset) + 1


@dataclass
class _Bracket:
    """A bracket that is not yet closed."""

    start: int
    is_wrapper: bool
    """It only names a type, as `array(` does, and adds no axis."""
    items: list[object] = field(default_factory=list)

    def content(self) -> object:
        return self.items[0] if self.is_wrapper and len(self.items) == 1 else self.items


def _bracketed(text: str) -> Iterator[Value]:
    """Yield each outermost pair of brackets that holds only numbers."""
    brackets: list[_Bracket] = []
    entries: list[Span] = []
    abbreviated = False
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind in ("open", "wrapper"):
            if not brackets or len(brackets) == _MAX_DEPTH:
                brackets, entries, abbreviated = [], [], False
            brackets.append(_Bracket(token.start(), is_wrapper=kind == "wrapper"))
        elif not brackets or kind == "skip":
            continue
        elif kind == "number":
            brackets[-1].items.append(to_real_or_complex(token[0]))
            entries.append(token.span())
        elif kind == "gap":
            abbreviated = True
        elif kind == "word":
            brackets = []
        elif len(brackets) > 1:
            inner = brackets.pop()
            brackets[-1].items.append(inner.content())
        else:
            outer = brackets.pop()
            yield _value(outer.content(), text, entries, (outer.start, token.end()), abbreviated)


def _value(nested: Any, text: str, entries: list[Span], span: Span, abbreviated: bool) -> Value:
    try:
        return Value(np.array(nested), tuple(entries), span, abbreviated=abbreviated)
    except ValueError:  # Its parts differ in length, as in [[1, 2], 3].
        flat = np.array([to_real_or_complex(text[start:end]) for start, end in entries])
        return Value(flat, tuple(entries), span, abbreviated=abbreviated, ragged=nested)


def _bare(text: str, bracketed: list[Value], pattern: re.Pattern[str]) -> Iterator[Value]:
    """Yield the numbers outside brackets: a line that holds nothing else is one row, and any other stands alone."""
    masked = _masked(text, bracketed)
    for line in re.finditer(r"(?m)^#*[^#\n].*", masked):  # A line that brackets fill holds nothing more.
        tokens = list(pattern.finditer(masked, *line.span()))
        numbers = [to_real_or_complex(token[0]) for token in tokens]
        if tokens and not pattern.sub("", line[0]).strip(" \t,;."):
            row = np.array(numbers if len(numbers) > 1 else numbers[0])
            yield Value(row, tuple(token.span() for token in tokens), (tokens[0].start(), tokens[-1].end()))
        else:
            for token, number in zip(tokens, numbers, strict=True):
                yield Value(np.array(number), (token.span(),), token.span(), in_words=True)


def _masked(text: str, values: list[Value]) -> str:
    """Return the text with `#` over these values, so that all else keeps its offset."""
    pieces, done = [], 0
    for start, end in (value.span for value in values):
        pieces += [text[done:start], "#" * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _adjacent_rows(text: str, values: list[Value]) -> Iterator[list[Value]]:
    """Yield each series of rows of one length with nothing between them: a table that is printed row by row."""
    rows: list[Value] = []
    for value in values:
        if rows:
            between = text[rows[-1].span[1] : value.span[0]].strip(" \t\n,")
            if between or value.shape != rows[0].shape or value.in_words:
                yield rows
                rows = []
        if not value.in_words and len(value.shape) <= 1 and value.entries and not value.abbreviated:
            rows.append(value)
    yield rows


def _stacked(text: str, rows: Sequence[Value]) -> Iterator[Value]:
    """Yield the table that rows make: first without its first column, if that may be an index of pandas."""
    if len(rows) < 2:
        return
    table = np.stack([row.array.ravel() for row in rows])
    start, end = rows[0].span[0], rows[-1].span[1]
    footer = SERIES_FOOTER.match(text, end)
    if table.shape[1] > 1 and (footer or (table[:, 0] == np.arange(len(table))).all()):
        above = line_start(text, max(line_start(text, start) - 1, 0))
        has_header = 0 < len(text[above:start].split()) < table.shape[1]
        span = above if has_header else start, footer.end() if footer else end
        yield Value(table[:, 1:], tuple(itertools.chain(*(row.entries[1:] for row in rows))), span)
    yield Value(table, tuple(itertools.chain(*(row.entries for row in rows))), (start, end))
