"""Divide a program's output into its answers. Values are recovered from bad layout, which is noted apart."""

import dataclasses
import functools
import re
from dataclasses import dataclass, field

from grader.compare.printed_values import MAX_TEXT, Value, line_start, values_in
from grader.compare.text import without_colours

from .labels import Hit, find_labels, mentions
from .reading import RELATION, Answer, read_lines, read_reference, read_relation, read_value

_SIGN_BEFORE_CURRENCY = re.compile(r"(?<![\w-])([-−])([$€£¥₹])(?=[0-9])")
# A label of the student's own making, such as `Prediction:` or `x* =`.
_OWN_LABEL = re.compile(r"(?:\S{1,24} ){0,2}\S{0,24} ?[:=]\s{0,4}")
_LONGEST_LEAD = 200
_MOST_REPEATS = 8


@dataclass
class PrintedAnswers:
    """A program's output, divided into answers, with what is amiss in its layout."""

    stdout: str
    answers: dict[str, Answer] = field(default_factory=dict)
    """By label."""
    order: list[str] = field(default_factory=list)
    """The labels, as their answers come."""
    unlabelled: list[str] = field(default_factory=list)
    """The labels whose answers stand under no label, or under another."""
    repeated: list[str] = field(default_factory=list)
    """A label for each time that it is printed again."""
    extra: list[tuple[int, str]] = field(default_factory=list)
    """Text that is no part of any answer, with its offset."""

    def line_of(self, offset: int) -> int:
        """Return the line of the output, counted from 0, on which an offset lies."""
        return self.stdout.count("\n", 0, offset)

    def line_of_answer(self, answer: Answer) -> int:
        """Return the line on which an answer starts."""
        return self.line_of(answer.offset + answer.span[0])


@functools.lru_cache(maxsize=64)
def read_answers(stdout: str, golden: str, labels: tuple[tuple[str, bool], ...]) -> PrintedAnswers:
    """Divide an output into answers. Each of the `labels` comes with whether prose follows it.

    `golden`, the reference's output, shows what kind of answer follows each label, and in which order they come.
    """
    prose = frozenset(label for label, is_prose in labels if is_prose)
    reference = None if stdout == golden else read_answers(golden, golden, labels)
    stdout = _SIGN_BEFORE_CURRENCY.sub(r"\2\1", without_colours(stdout))  # The sign must touch its number.
    hits = find_labels(stdout, tuple(label for label, _ in labels), prose, reference.order if reference else [])
    printed = PrintedAnswers(stdout, unlabelled=[hit.label for hit in hits if hit.mistyped])
    _Reader(printed, reference, prose, hits).read()
    return printed


@dataclass
class _Reader:
    """Goes through an output from label to label, and fills in `printed`."""

    printed: PrintedAnswers
    reference: PrintedAnswers | None
    """None while the reference's own output is read."""
    prose: frozenset[str]
    hits: list[Hit]

    def read(self) -> None:
        starts = [*(hit.start for hit in self.hits), len(self.printed.stdout)]
        self._read_unlabelled(None, 0, starts[0])
        previous = None
        for hit, end in zip(self.hits, starts[1:], strict=True):
            if self.printed.repeated.count(hit.label) < _MOST_REPEATS:
                previous = self._read_section(hit, end, previous)

    def _read_section(self, hit: Hit, end: int, previous: str | None) -> str:
        """Read what follows one label, and return the last label that now has its answer."""
        label = self._label_meant(hit, end, previous)
        answer = self._answer(label, hit.end, end)
        self._keep(label, answer)
        if not answer.said:  # Whatever stands there is a wrong answer, and costs as one.
            return label
        self._note_extra(hit.end, hit.end + answer.span[0])
        return self._read_unlabelled(label, hit.end + answer.span[1], end) or label

    def _label_meant(self, hit: Hit, end: int, previous: str | None) -> str:
        """Return the hit's label, or the one that belongs here if it was copied from above and not changed."""
        earlier = self.printed.answers.get(hit.label)
        if earlier is None:
            return hit.label
        self.printed.repeated.append(hit.label)
        missing = self._missing_after(previous)
        if not earlier.said or missing is None or not self._answer(missing, hit.end, end).said:
            return hit.label
        self.printed.unlabelled.append(missing)
        return missing

    def _keep(self, label: str, answer: Answer) -> None:
        """Keep the first answer under a label, and note if a later one contradicts it."""
        earlier = self.printed.answers.get(label)
        if earlier is None:
            self.printed.order.append(label)
        if earlier is None or not earlier.said:
            self.printed.answers[label] = answer
        elif label not in self.prose and answer.said and answer.said.split() != earlier.said.split():
            self.printed.answers[label] = dataclasses.replace(earlier, contradicted=True)

    def _read_unlabelled(self, label: str | None, start: int, end: int) -> str | None:
        """Read the answers that follow that of `label` without their own labels, and return the last label."""
        while missing := self._missing_after(label):
            answer = self._answer(missing, start, end)
            if not self._stands_alone(missing, answer):
                break
            self._keep(missing, answer)
            self.printed.unlabelled.append(missing)
            self._note_extra(start, start + answer.span[0])
            label, start = missing, start + answer.span[1]
        self._note_extra(start, end)
        return label

    def _stands_alone(self, label: str, answer: Answer) -> bool:
        """Tell whether text without the label is plainly meant as that label's answer."""
        wanted = self._wanted(label)
        if wanted and wanted.value:
            if answer.value is None or answer.value.shape != wanted.value.shape:
                return False
            is_named = mentions(_lead(answer.text, answer.value), label)
            return is_named or _opens_line_as(answer.text, answer.value, wanted.value)
        if wanted and RELATION.fullmatch(wanted.said):
            return RELATION.fullmatch(answer.said) is not None
        return bool(answer.said)

    def _note_extra(self, start: int, end: int) -> None:
        text = self.printed.stdout[start:end]
        if text.strip(" \t\n.,;'\""):
            self.printed.extra.append((end - len(text.lstrip()), text.strip()))

    def _missing_after(self, label: str | None) -> str | None:
        """Return the label that should come next, if it is printed nowhere. After None comes the first."""
        order = self.reference.order if self.reference else []
        if label is not None and label not in order:
            return None
        position = 0 if label is None else order.index(label) + 1
        if position == len(order):
            return None
        following = order[position]
        if following in self.printed.answers or any(hit.label == following for hit in self.hits):
            return None
        return following

    def _wanted(self, label: str) -> Answer | None:
        """Return the reference's answer."""
        return self.reference.answers.get(label) if self.reference else None

    def _answer(self, label: str, start: int, end: int) -> Answer:
        """Read the text from `start` to `end` as the kind of answer that the reference gives for the label."""
        text = self.printed.stdout[start : min(end, start + MAX_TEXT)]
        if label in self.prose:
            prose = text[: self._end_of_prose(label, text)]
            return Answer(text, start, (len(prose) - len(prose.lstrip()), len(prose.rstrip())))
        wanted = self._wanted(label)
        if wanted is None:
            return read_reference(text, start)
        if text.rstrip() == wanted.text.rstrip():  # The same text must be read in the same way.
            return dataclasses.replace(wanted, text=text, offset=start, contradicted=False)
        if wanted.value:
            return read_value(text, start, wanted.value)
        if RELATION.fullmatch(wanted.said):
            return read_relation(text, start)
        return read_lines(text, start, wanted)

    def _end_of_prose(self, label: str, text: str) -> int:
        """Return where prose ends: at the next label, or at a line with the next answer if that has no label."""
        missing = self._missing_after(label)
        wanted = self._wanted(missing) if missing else None
        second_line = text.find("\n") + 1
        if wanted and wanted.value and second_line:
            for value in values_in(text):
                if value.span[0] >= second_line and _opens_line_as(text, value, wanted.value):
                    return line_start(text, value.span[0])
        return len(text)


def _opens_line_as(text: str, value: Value, wanted: Value) -> bool:
    """Tell whether a value has the wanted shape, and stands alone or after a label of the student's own."""
    if value.shape != wanted.shape:
        return False
    return not value.in_words or _OWN_LABEL.fullmatch(_lead(text, value)) is not None


def _lead(text: str, value: Value) -> str:
    """Return what stands before a value on its line."""
    return text[max(0, value.span[0] - _LONGEST_LEAD) : value.span[0]].rpartition("\n")[2].lstrip()
