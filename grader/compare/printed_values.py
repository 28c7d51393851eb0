"""Read numbers and arrays out of printed text, in the forms that Python, numpy and pandas give them."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Span = tuple[int, int]

MAX_TEXT = 100_000
_MAX_DEPTH = 8
_REMEMBERED_TEXT = 10_000

# Whole tokens only: the 4 of 164, -4, 4.5, x4 or 4th is no number.
_DIGITS = r"[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400}"
NUMBER = rf"(?<![\w.−-])[-+−]?(?:(?:{_DIGITS})(?:[eE][-+]?[0-9]{{1,4}})?|nan|NaN|inf)(?!\w|\.[0-9])"
_THOUSANDS = r"(?<![\w.,−-])[-+−]?[0-9]{1,3}(?:,[0-9]{3}){1,6}\.[0-9]{1,400}(?![\w,]|\.[0-9])"
_WHOLE, _DIVISOR = "[0-9]{1,150}", "[1-9][0-9]{0,149}"
_FRACTION = rf"\bFraction\(-?{_WHOLE}, {_DIVISOR}\)|(?<![\w./−-])[-−]?{_WHOLE}/{_DIVISOR}(?![\w/]|\.[0-9])"
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER}(?!/)|{_FRACTION})"  # First, since most tokens are numbers.
    r"|(?P<wrapper>\b(?:(?:np|numpy)\.)?(?:array|[mM]atrix|tensor|Decimal|float[0-9]*|longdouble|u?int[0-9]*|str_)\()"
    r"|(?P<open>[\[(])|(?P<close>[\])])|(?P<gap>\.\.\.)"
    r"|(?P<skip>\bdtype=[\w<'.]+|\bshape=\([0-9, ]*\)|[,;'\"])"
    r"|(?P<word>\w+|\S)"
)
_LOOSE = re.compile(f"{_FRACTION}|{_THOUSANDS}|{NUMBER}")
_SERIES_FOOTER = re.compile(r"\n(?:(?:Name|Length): [^\n]{0,80}, )?dtype: \w+")


@dataclass(frozen=True, eq=False)
class Value:
    array: Array
    entries: tuple[Span, ...]
    """Where each entry stands in the text, in row-major order."""
    span: Span
    in_words: bool = False
    abbreviated: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        """Without axes of length 1, so that a row, a column and a flat vector are alike."""
        return self.array.squeeze().shape


def to_number(token: str) -> float:
    token = token.replace("−", "-")
    if is_fraction(token):
        above, below = re.findall(r"-?[0-9]+", token)
        return int(above) / int(below)
    return float(token.replace(",", ""))


def is_fraction(token: str) -> bool:
    return "/" in token or token.startswith("Fraction")


def values_in(text: str) -> Sequence[Value]:
    """Every way of reading a value in `text`, by where it starts, the longest first."""
    # A class prints each right answer in only a few ways. Long texts are not kept, to bound the memory.
    return _remembered(text) if len(text) < _REMEMBERED_TEXT else _values_in(text[:MAX_TEXT])


def _values_in(text: str) -> Sequence[Value]:
    groups = list(_bracketed(text))
    rows = list(_bare(text, groups))
    singles = sorted([*groups, *rows], key=lambda value: value.span)
    stacks = [value for run in (*_adjacent(text, groups), *_adjacent(text, rows)) for value in _stacked(text, run)]
    return sorted([*stacks, *singles], key=lambda value: (value.span[0], -value.span[1]))


_remembered = functools.lru_cache(maxsize=256)(_values_in)


def gathered(text: str, values: Sequence[Value], shape: tuple[int, ...]) -> list[Value]:
    """An array whose entries stand among words, as in `b0 = 1, b1 = 2` or a pandas table with named rows."""
    # numpy 2 wraps each number of a dict, as in `{'b0': np.float64(1)}`.
    loose = [value for value in values if value.in_words or (not value.array.ndim and text[value.span[0]].isalpha())]
    if len(loose) != np.prod(shape) or not shape:
        return []
    start, end = text.rfind("\n", 0, loose[0].span[0]) + 1, loose[-1].span[1]
    above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    footer = _SERIES_FOOTER.match(text, end)
    span = above if len(shape) > 1 else start, footer.end() if footer else end + text.startswith("}", end)
    entries = tuple(each.entries[0] for each in loose)
    return [Value(np.array([each.array for each in loose]).reshape(shape), entries, span)]


@dataclass
class _Group:
    start: int
    transparent: bool
    items: list[object] = field(default_factory=list)


def _bracketed(text: str) -> Iterator[Value]:
    open_groups: list[_Group] = []
    entries: list[Span] = []
    abbreviated = False
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind in ("open", "wrapper"):
            if not open_groups or len(open_groups) == _MAX_DEPTH:
                open_groups, entries, abbreviated = [], [], False
            open_groups.append(_Group(token.start(), kind == "wrapper"))
        elif not open_groups or kind == "skip":
            continue
        elif kind == "number":
            open_groups[-1].items.append(to_number(token[0]))
            entries.append(token.span())
        elif kind == "gap":
            abbreviated = True
        elif kind == "word":
            open_groups = []
        else:
            group = open_groups.pop()
            item = group.items[0] if group.transparent and len(group.items) == 1 else group.items
            if open_groups:
                open_groups[-1].items.append(item)
            else:
                yield Value(_array(item, text, entries), tuple(entries), (group.start, token.end()), False, abbreviated)


def _array(nested: object, text: str, entries: list[Span]) -> Array:
    try:
        return np.array(nested, dtype=float)
    except ValueError:  # Ragged, such as [array([1.]), 2.]: the entries are all that it has.
        return np.array([to_number(text[start:end]) for start, end in entries])


def _bare(text: str, groups: list[Value]) -> Iterator[Value]:
    """Numbers outside brackets: a line that holds nothing else is one row, and any other number stands alone."""
    pieces, at = [], 0
    for group in groups:
        pieces += [text[at : group.span[0]], "#" * (group.span[1] - group.span[0])]
        at = group.span[1]
    masked = "".join([*pieces, text[at:]])
    for line in re.finditer(r"(?m)^#*[^#\n].*", masked):  # A line that brackets fill holds nothing more.
        numbers = list(_LOOSE.finditer(masked, *line.span()))
        if numbers and not _LOOSE.sub("", line[0]).strip(" \t,;."):
            row = np.array([to_number(number[0]) for number in numbers])
            span = numbers[0].start(), numbers[-1].end()
            yield Value(row if len(row) > 1 else row.reshape(()), tuple(number.span() for number in numbers), span)
        else:
            for number in numbers:
                yield Value(np.array(to_number(number[0])), (number.span(),), number.span(), in_words=True)


def _adjacent(text: str, values: list[Value]) -> Iterator[list[Value]]:
    """Runs of rows of one length with nothing between them: a table printed row by row."""
    run: list[Value] = []
    for value in values:
        apart = run and text[run[-1].span[1] : value.span[0]].strip(" \t\n,")
        if run and (apart or value.shape != run[0].shape or value.in_words):
            yield run
            run = []
        if not value.in_words and len(value.shape) <= 1 and value.entries and not value.abbreviated:
            run.append(value)
    yield run


def _stacked(text: str, rows: Sequence[Value]) -> Iterator[Value]:
    if len(rows) < 2:
        return
    table = np.stack([row.array.ravel() for row in rows])
    start, end = rows[0].span[0], rows[-1].span[1]
    footer = _SERIES_FOOTER.match(text, end)
    if table.shape[1] > 1 and (footer or (table[:, 0] == np.arange(len(table))).all()):
        # pandas puts an index before each row, and the columns' names on the line above.
        above = text.rfind("\n", 0, max(text.rfind("\n", 0, start), 0)) + 1
        names = text[above:start].split()
        span = above if 0 < len(names) < table.shape[1] else start, footer.end() if footer else end
        yield Value(table[:, 1:], tuple(itertools.chain(*(row.entries[1:] for row in rows))), span)
    yield Value(table, tuple(itertools.chain(*(row.entries for row in rows))), (start, end))


def printing_error(tokens: list[str]) -> Array:
    """How far each printed number may be from the one that the program held."""
    tokens = ["0e-999" if is_fraction(token) else token for token in tokens]  # A fraction is exact.
    numbers = [Decimal(token.replace("−", "-").replace(",", "")) for token in tokens]
    places = [int(number.as_tuple().exponent) if number.is_finite() else 0 for number in numbers]
    scientific = ["e" in token.lower() for token in tokens]
    # In fixed notation numpy drops trailing zeros, so the longest entry shows the precision of all.
    finest = min((place for place, own in zip(places, scientific, strict=True) if not own), default=0)
    fixed = 0.5 * 10.0**finest if finest < -1 else 0.0
    return np.array(
        [0.5 * 10.0 ** min(place, 300) if own else fixed for place, own in zip(places, scientific, strict=True)]
    )
