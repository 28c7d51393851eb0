"""Refuse a rubric that hands the hidden labels to the code that is to predict them."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from grader.checks.check import Check, Evidence
from grader.execution import Data
from grader.finding import Finding
from grader.intake.grids import split_grids
from grader.refusal import Refusal

# Fewer labels may be the same as some column by chance.
_TELLING_ROWS = 10


def refuse_labels_among(columns: Iterable[NDArray[Any]], labels: NDArray[Any]) -> None:
    """Raise `ValueError` if one of the columns of a call's arguments is the labels."""
    if len(labels) >= _TELLING_ROWS and any(column.tolist() == labels.tolist() for column in columns):
        raise ValueError("the labels are among the rows that the student's code gets. Drop that column")


def guarding_labels(check: Check, labels: NDArray[Any], files: Iterable[Data]) -> Check:
    """Return the check, refused if one of `files`, or an input of the assignment, ends in a column of the labels."""
    if len(labels) < _TELLING_ROWS or labels.ndim > 1:
        return check
    wanted = [_as_cell(str(label)) for label in labels.tolist()]

    @functools.cache
    def vet(name: str, content: bytes) -> None:
        if wanted in _last_cells(name, content, len(wanted)):
            raise ValueError(f"the labels are in {name}, which the student's code can read. Drop that column")

    def judge(evidence: Evidence) -> Finding:
        for name, content in evidence.inputs.items():
            vet(name, content)
        return check.judge(evidence)

    for file in files:
        vet(file.name, file.read())
    return dataclasses.replace(check, judge=judge)


def _last_cells(name: str, content: bytes, count: int) -> Iterator[list[float | str]]:
    """Yield the last `count` cells of each column of a file, if it is a table."""
    with contextlib.suppress(Refusal):
        for grid in split_grids(content, name):
            rows = [row for row in grid.cells if any(row)][-count:]
            for column in zip(*rows, strict=False):
                yield [_as_cell(cell) for cell in column]


def _as_cell(text: str) -> float | str:
    """Return a number as such, so that 1 equals 1.0."""
    try:
        return float(text)
    except ValueError:
        return text
