"""Read one answer out of the text that follows its label: a value, a sign, a line or a table."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from grader.compare.printed_values import Span, Value, gathered, gathered_parts, opening_values, values_in
from grader.compare.text import Tokens, tokens_array

from .lines import first_line, line_spans, lines_of_listing, rows_of_table, starts_below_label

RELATION = re.compile(r"(?<![-<>=])[<>=!≤≥≠]+")
_MIRROR = str.maketrans("<>≤≥", "><≥≤")
_ASSIGNMENT = re.compile(r"(?<=\w) ?= ?(?=[-+.\d<>=])")
_ZERO = re.compile(r"0(?:\.0*)? *")
_MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Answer:
    """What a program prints as the answer to one label."""

    text: str
    """All that stands between its label and the next."""
    offset: int
    """Where `text` starts in the output."""
    span: Span = (0, 0)
    """The part of `text` that is the answer."""
    value: Value | None = None
    rivals: tuple[Value, ...] = ()
    """Other numbers in the same sentence, any of which could be meant."""
    later: tuple[Value, ...] = ()
    """Values of the same shape on later lines, before which the first may be debugging output."""
    contradicted: bool = False
    """The label is printed again, with another answer."""
    mirrored: bool = False
    """The sign is said of zero, as in `0 > slope`."""
    sure_lines: int | None = None
    """If it is a listing, how many of its lines surely belong to it. A later one might be a closing remark."""

    @property
    def said(self) -> str:
        """The answer as it is printed."""
        return self.text[slice(*self.span)]

    @property
    def meant(self) -> str:
        """The answer, with a sign turned round if it is said of zero."""
        return self.said.translate(_MIRROR) if self.mirrored else self.said

    @property
    def rest_of_line(self) -> str:
        """What follows the answer on its last line."""
        return self.text[self.span[1] :].partition("\n")[0].strip(" \t,;.")

    def tokens(self, value: Value) -> Tokens:
        """Return the entries of one of its values as they are written, in the value's shape."""
        return tokens_array(value.tokens(self.text), value.array.shape)


@functools.lru_cache(maxsize=256)  # Each student's work is set against the same few variants.
def read_reference(text: str, offset: int) -> Answer:
    """Read an answer of which the form is not known: a value if one comes first, and otherwise its lines."""
    first = next(iter(values_in(text, thousands=True)), None)
    if first and (several := opening_values(text)) and several.span[1] > first.span[1]:
        first = several
    if first and not first.in_words and not text[: first.span[0]].strip():
        return Answer(text, offset, first.span, first)
    return read_lines(text, offset, wanted=None)


def read_lines(text: str, offset: int, wanted: Answer | None) -> Answer:
    """Read the first line, or a table or a listing that starts there if the reference has one."""
    lines = line_spans(text)
    if not lines:
        return Answer(text, offset, first_line(text))
    sure = rows_of_table(text, lines) if wanted is None or len(line_spans(wanted.said)) > 1 else 1
    is_listing = wanted.sure_lines if wanted else starts_below_label(text)
    count = lines_of_listing(text, lines, sure) if is_listing else sure
    return Answer(text, offset, (lines[0][0], lines[count - 1][1]), sure_lines=sure if count > sure else None)


def read_value(text: str, offset: int, wanted: Value) -> Answer:
    """Read the value that is most plainly meant as the answer: the first that has the shape of the reference's."""
    values = values_in(text, thousands=not wanted.shape)
    fitting = [value for value in values if value.shape == wanted.shape]
    if wanted.ragged or (not fitting and len(wanted.shape) > 1):
        fitting = _grouped_best(fitting, text, wanted)
    if not fitting and (among_words := gathered(text, values, wanted.shape)):
        fitting = [among_words]
    fitting = [value for value in fitting if not _is_aside(text, value, wanted)] or fitting
    candidates = fitting or [value for value in values if not value.in_words] or values
    if not candidates:
        return Answer(text, offset)
    value = candidates[0]
    others = [
        other
        for other in fitting[1 : _MOST_CANDIDATES + 1]
        if other.span[0] >= value.span[1]
        and not np.array_equal(other.array.squeeze(), value.array.squeeze(), equal_nan=True)
    ]
    line_end = value.span[1] + len(text[value.span[1] :].partition("\n")[0])
    rivals = tuple(other for other in others if other.span[0] < line_end)
    return Answer(text, offset, value.span, value, rivals=rivals, later=tuple(others[len(rivals) :]))


def _grouped_best(fitting: list[Value], text: str, wanted: Value) -> list[Value]:
    """Prefer values that are grouped as the reference's is, even if their parts stand apart."""
    if alike := [value for value in fitting if value.grouping == wanted.grouping]:
        return alike
    in_parts = gathered_parts(text, wanted)
    return [value for value in in_parts if value.grouping == wanted.grouping] or fitting or in_parts[:1]


def _is_aside(text: str, value: Value, wanted: Value) -> bool:
    """Neither a printed `.shape`, nor the whole number in "the value for 2021 is 85.6", is the answer."""
    if not value.is_whole:
        return False
    return text[value.span[0]] == "(" or (value.in_words and not wanted.is_whole)


def read_relation(text: str, offset: int) -> Answer:
    """Read a sign, alone or in a phrase such as `slope = -0.2 < 0`."""
    start, end = first_line(text)
    signs = list(RELATION.finditer(text, start, end))
    assignments = {text.index("=", match.start()) for match in _ASSIGNMENT.finditer(text, start, end)}
    signs = [sign for sign in signs if sign.start() not in assignments] or signs
    if len({sign[0] for sign in signs}) != 1:
        return Answer(text, offset, (start, end))
    sign = signs[0]
    mirrored = _ZERO.fullmatch(text, start, sign.start()) is not None and sign.end() < end
    return Answer(text, offset, sign.span(), mirrored=mirrored)
