"""Divide a program's output into its answers. Values are recovered from bad layout, which is noted apart."""

import dataclasses
import functools
import re
from dataclasses import dataclass, field

import numpy as np

from grader.compare.printed_values import MAX_TEXT, Span, Value, gathered, values_in

from .labels import Hit, find_labels

_RELATION = re.compile(r"(?<![-<>=])[<>=!≤≥≠]+")
_MIRROR = str.maketrans("<>≤≥", "><≥≤")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
# A label of the student's own making, such as `Prediction:` or `x* =`.
_OWN_LABEL = re.compile(r"(?:\S{1,24} ){0,2}\S{0,24} ?[:=]\s{0,4}")
_LONGEST_LEAD = 200
_MOST_REPEATS = 8


@dataclass(frozen=True)
class Answer:
    text: str
    """All that stands between its label and the next."""
    offset: int
    span: Span = (0, 0)
    """The part of `text` that is the answer."""
    value: Value | None = None
    rivals: tuple[Value, ...] = ()
    """Other numbers in the same sentence, any of which could be meant."""
    later: tuple[Value, ...] = ()
    """Values of the same shape on later lines, before which the first may be debugging output."""
    contradicted: bool = False
    mirrored: bool = False
    """The sign is said of zero, as in `0 > slope`."""

    @property
    def said(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def meant(self) -> str:
        return self.said.translate(_MIRROR) if self.mirrored else self.said


@dataclass
class PrintedAnswers:
    stdout: str
    answers: dict[str, Answer] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)
    extra: list[tuple[int, str]] = field(default_factory=list)
    """Text that is no part of any answer, with its offset."""

    def line_of(self, offset: int) -> int:
        return self.stdout.count("\n", 0, offset)


@functools.lru_cache(maxsize=64)
def read_answers(stdout: str, golden: str, labels: tuple[tuple[str, bool], ...]) -> PrintedAnswers:
    """`golden` shows what kind of answer follows each label, and in which order they come."""
    prose = frozenset(label for label, is_prose in labels if is_prose)
    model = None if stdout == golden else read_answers(golden, golden, labels)
    stdout = _COLOUR.sub("", stdout)
    hits = find_labels(stdout, tuple(label for label, _ in labels), prose, model.order if model else [])
    return _Reader(
        PrintedAnswers(stdout, unlabelled=[hit.label for hit in hits if hit.mistyped]), model, prose, hits
    ).read()


@dataclass
class _Reader:
    sheet: PrintedAnswers
    model: PrintedAnswers | None
    prose: frozenset[str]
    hits: list[Hit]

    def read(self) -> PrintedAnswers:
        starts = [*(hit.start for hit in self.hits), len(self.sheet.stdout)]
        self._rest(None, 0, starts[0])
        previous = None
        for hit, end in zip(self.hits, starts[1:], strict=True):
            if self.sheet.repeated.count(hit.label) < _MOST_REPEATS:
                previous = self._section(hit, end, previous)
        return self.sheet

    def _section(self, hit: Hit, end: int, previous: str | None) -> str:
        """Read what follows one label, and return the last label that now has its answer."""
        label, earlier = hit.label, self.sheet.answers.get(hit.label)
        if earlier is not None:
            self.sheet.repeated.append(label)
            if earlier.said and (missing := self._missing_after(previous)) and self._answer(missing, hit.end, end).said:
                label, earlier = missing, None  # A label copied from the line above, and not changed.
                self.sheet.unlabelled.append(label)
        answer = self._answer(label, hit.end, end)
        if earlier is None or not earlier.said:
            self.sheet.order += [label] * (earlier is None)
            self.sheet.answers[label] = answer
        elif label not in self.prose and answer.said and answer.said.split() != earlier.said.split():
            self.sheet.answers[label] = dataclasses.replace(earlier, contradicted=True)
        if not answer.said:  # Whatever stands there is a wrong answer, and costs as one.
            return label
        self._extra(hit.end, hit.end + answer.span[0])
        return self._rest(label, hit.end + answer.span[1], end) or label

    def _rest(self, label: str | None, start: int, end: int) -> str | None:
        """Text after an answer may hold the next ones, printed without their labels."""
        while missing := self._missing_after(label):
            answer = self._answer(missing, start, end)
            if not self._stands_alone(missing, answer):
                break
            self.sheet.answers[missing] = answer
            self.sheet.order.append(missing)
            self.sheet.unlabelled.append(missing)
            self._extra(start, start + answer.span[0])
            label, start = missing, start + answer.span[1]
        self._extra(start, end)
        return label

    def _stands_alone(self, label: str, answer: Answer) -> bool:
        """Whether text without the label is plainly meant as that label's answer."""
        if wanted := self._wanted(label):
            return bool(answer.value and answer.value.shape == wanted.shape and _starts_line(answer.text, answer.value))
        if self.model and _RELATION.fullmatch(self.model.answers[label].said):
            return bool(_RELATION.fullmatch(answer.said))
        return bool(answer.said)

    def _extra(self, start: int, end: int) -> None:
        text = self.sheet.stdout[start:end]
        if text.strip(" \t\n.,;'\""):
            self.sheet.extra.append((end - len(text.lstrip()), text.strip()))

    def _missing_after(self, label: str | None) -> str | None:
        """The label that should come next, if it is printed nowhere."""
        order = self.model.order if self.model else []
        following = order[order.index(label) + 1 :] if label in order else [] if label else order
        if following and following[0] not in {*self.sheet.answers, *(hit.label for hit in self.hits)}:
            return following[0]
        return None

    def _wanted(self, label: str) -> Value | None:
        return self.model.answers[label].value if self.model and label in self.model.answers else None

    def _answer(self, label: str, start: int, end: int) -> Answer:
        text = self.sheet.stdout[start : min(end, start + MAX_TEXT)]
        if label in self.prose:
            return Answer(text, start, _trimmed(text, self._end_of_prose(label, text)))
        if self.model is None or label not in self.model.answers:
            first = next(iter(values_in(text)), None)
            if first and not first.in_words and not text[: first.span[0]].strip():
                return Answer(text, start, first.span, first)
            return Answer(text, start, _first_line(text))
        if wanted := self._wanted(label):
            return _numeric(text, start, wanted)
        if _RELATION.fullmatch(self.model.answers[label].said):
            return _relation(text, start)
        return Answer(text, start, _first_line(text))

    def _end_of_prose(self, label: str, text: str) -> int:
        if (missing := self._missing_after(label)) and (wanted := self._wanted(missing)):
            second_line = text.find("\n") + 1
            for value in values_in(text) if second_line else ():
                if value.span[0] >= second_line and value.shape == wanted.shape and _starts_line(text, value):
                    return text.rfind("\n", 0, value.span[0]) + 1
        return len(text)


def _starts_line(text: str, value: Value) -> bool:
    before = text[max(0, value.span[0] - _LONGEST_LEAD) : value.span[0]].rpartition("\n")[2].lstrip()
    return not value.in_words or bool(_OWN_LABEL.fullmatch(before))


def _trimmed(text: str, end: int) -> Span:
    return min(len(text) - len(text.lstrip()), end), len(text[:end].rstrip())


def _first_line(text: str) -> Span:
    start = len(text) - len(text.lstrip())
    return start, start + len(text[start:].partition("\n")[0].rstrip())


def _numeric(text: str, offset: int, wanted: Value) -> Answer:
    values = values_in(text)
    fitting = [value for value in values if value.shape == wanted.shape] or gathered(text, values, wanted.shape)
    # Neither a printed `.shape`, nor the whole number in "the value for 2021 is 85.6", is the answer.
    fitting = [value for value in fitting if not _is_aside(text, value, wanted)] or fitting
    value = next(iter(fitting or [value for value in values if not value.in_words] or values), None)
    if value is None:
        return Answer(text, offset)
    line_end = value.span[1] + len(text[value.span[1] :].partition("\n")[0])
    others = [other for other in fitting[1:21] if other.span[0] >= value.span[1]]
    others = [other for other in others if (other.array.squeeze() != value.array.squeeze()).any()]
    rivals = tuple(other for other in others if other.span[0] < line_end)
    return Answer(text, offset, value.span, value, rivals, tuple(others[len(rivals) :]))


def _is_aside(text: str, value: Value, wanted: Value) -> bool:
    with np.errstate(invalid="ignore"):
        whole = not (value.array % 1).any()
        return whole and (text[value.span[0]] == "(" or (value.in_words and bool((wanted.array % 1).any())))


def _relation(text: str, offset: int) -> Answer:
    """A sign, alone or in a phrase such as `slope = -0.2 < 0`."""
    start, end = _first_line(text)
    signs = list(_RELATION.finditer(text, start, end))
    assigns = re.compile(r"(?<=\w) ?= ?(?=[-+.\d<>=])")
    assignments = {text.index("=", match.start()) for match in assigns.finditer(text, start, end)}
    signs = [sign for sign in signs if sign.start() not in assignments] or signs
    if len({sign[0] for sign in signs}) != 1:
        return Answer(text, offset, (start, end))
    mirrored = bool(re.fullmatch(r"0(?:\.0*)? *", text[start : signs[0].start()])) and signs[0].end() < end
    return Answer(text, offset, signs[0].span(), mirrored=mirrored)
