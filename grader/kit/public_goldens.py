"""Choose the goldens that a kit holds: those that public checks read, and of each only the part that they read."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import msgspec

from grader.checks import Evidence
from grader.checks.output.answers import PrintedAnswers, read_answers
from grader.checks.output.later_lines import span_going_on
from grader.compare.number_tokens import NUMBER
from grader.compare.numbers import Tolerance, agree
from grader.compare.written_numbers import numbers_in
from grader.execution import Run
from grader.grading import Grader
from grader.grading.goldens import storable
from grader.grading.judging import judge
from grader.intake import Submission
from grader.observation import Observation
from grader.rubric import Assignment, Question, RubricError

from .hidden_tests import refuse_hidden_tests
from .released import NoSolution, Stored

_Observe = Callable[[Run], Observation]
_Trial = tuple[Submission, _Observe]
_TELLING = Tolerance(relative=0.01)
"""A number this near to a private answer gives it away."""
_ANSWERS = "answers"
"""Stands for reading the output label by label, and not as a whole."""


def public_goldens(grader: Grader, trials: Sequence[_Trial]) -> tuple[Stored, list[Question]]:
    """Return the goldens for a kit, and the questions that read them.

    The trials are right and wrong work, so that the checks take both their paths.
    """
    refuse_hidden_tests(grader)
    assignment = grader.assignment
    read: defaultdict[Run, set[str]] = defaultdict(set)
    readers = []
    for question in assignment.questions:
        for check in question.public:
            asked: defaultdict[Run, set[str]] = defaultdict(set)
            for trial in trials:
                finding = judge(question, check, _tracing(grader, trial, asked))
                if "Withheld" in finding.private or asked.keys() - assignment.public_runs:
                    raise RubricError(
                        f"{question.place}: a public check of {question.id} compares with the solution's own file or "
                        "notebook, which would give the answer away. Move it to private.py. "
                        "For a variable, a kit can have variable_shape or variable_digest in its place."
                    )
            if not asked:
                continue
            if not check.manual and question not in readers:
                readers.append(question)
            # `any_of` stops at the first run that passes, and a student may need another.
            for run in (set(check.runs) & assignment.public_runs) | asked.keys():
                read[run].update(*asked.values())
    observers: list[_Observe] = [grader.goldens.reference, *grader.goldens.alternatives]
    runs = [run for run in assignment.runs if run in read]
    stored = [{run.name: _reduced(assignment, run, seen(run), read[run]) for run in runs} for seen in observers]
    return stored, readers


def _tracing(grader: Grader, trial: _Trial, asked: defaultdict[Run, set[str]]) -> Evidence:
    """Make evidence that notes in `asked` which fields of which goldens are read."""
    reference = grader.goldens.reference

    def expected(run: Run) -> Observation:
        fields = asked[run]

        class Traced(Observation, frozen=True):
            def __getattribute__(self, name: str) -> Any:
                fields.add(name)
                return super().__getattribute__(name)

        return Traced(**msgspec.structs.asdict(reference(run)))

    class Tracing(Evidence):
        def sheets(self, run: Run) -> tuple[PrintedAnswers, PrintedAnswers]:
            asked[run].add(_ANSWERS)
            return Evidence.sheets(dataclasses.replace(self, expected=reference), run)

    submission, seen = trial
    evidence = dataclasses.replace(grader.evidence(submission, seen, expected), solution=NoSolution("reference"))
    return Tracing(**{field.name: getattr(evidence, field.name) for field in dataclasses.fields(evidence)})


def _reduced(assignment: Assignment, run: Run, golden: Observation, read: Collection[str]) -> Observation:
    """Keep of a golden only the fields that are `read`."""
    golden = storable(golden, pictures=True)
    stdout = ""
    if "stdout" in read or _ANSWERS in read:
        checks = (check for question in assignment.questions for check in question.public if run in check.runs)
        public = None if "stdout" in read else {part.label for check in checks for part in check.labelled}
        stdout = _blanked(golden.stdout, assignment.labels[run], public)
    return msgspec.structs.replace(
        golden,
        stdout=stdout,
        figures=golden.figures if "figures" in read else (),
        returned=golden.returned if "returned" in read else (),
    )


def _blanked(stdout: str, labels: tuple[tuple[str, bool], ...], public: Collection[str] | None) -> str:
    """Keep the layout, and the answers to `public` labels, or with None to all. Model prose is never kept."""
    sheet, prose = read_answers(stdout, stdout, labels), dict(labels)
    edits: list[tuple[int, str, str]] = []
    if public is not None:
        compared = {label for label in public if not prose.get(label)}
        edits += _blanked_lines(sheet, compared)
    for label, answer in sheet.answers.items():
        if prose[label]:
            edits.append((answer.offset + answer.span[0], answer.said, "In your own words."))
        elif public is not None and label not in public:
            if answer.value:
                blank = _zeroed(answer.said)
            else:
                blank = "?" if answer.said.strip("<>=") else "="
            edits.append((answer.offset + answer.span[0], answer.said, blank))
    text = sheet.stdout
    for offset, old, new in sorted(edits, reverse=True):
        text = text[:offset] + new + text[offset + len(old) :]
    return text


def _blanked_lines(sheet: PrintedAnswers, public: Collection[str]) -> Iterator[tuple[int, str, str]]:
    """Yield lines outside the answers, each with its offset and what takes its place.

    One that goes on from a public answer is compared, and so is kept. It is emptied if it tells of a private answer.
    """
    going_on = []
    for label in sheet.answers.keys() & public:
        answer = sheet.answers[label]
        start, end = span_going_on(answer)
        going_on.append(range(answer.offset + start, answer.offset + end))
    withheld = (answer.said for label, answer in sheet.answers.items() if label not in public)
    private = [number.value for said in withheld for number in numbers_in(said)]
    for offset, text in sheet.extra:
        for line in re.finditer(r"[^\n]+", text):
            start = offset + line.start()
            if not any(start in span for span in going_on):
                yield start, line[0], _zeroed(line[0])
            elif any(agree(number.value, private, _TELLING).any() for number in numbers_in(line[0])):
                yield start, line[0], ""


def _zeroed(text: str) -> str:
    return re.sub(NUMBER, lambda number: "0" if number[0].lstrip("+-").isdecimal() else "0.5", text)
