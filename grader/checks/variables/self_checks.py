"""Check a variable by its shape or its digest, which a kit can hold without giving the value away."""

from grader.checks.check import Check, Evidence
from grader.compare.formatting import counted
from grader.execution import Module, Notebook
from grader.execution.runs.readings import DigestReading, Reading, ShapeReading
from grader.finding import Finding, quoted
from grader.observation import Returned
from grader.observation.summaries import DIGITS, Shape

from .reading import STORE_PLAIN_VALUES, check_of_reading


def variable_shape(work: Module | Notebook, name: str, section: str | None = None) -> Check:
    """Check that a variable is a number, text, or so many items or rows, as the reference's is.

    It is for a student's self-check: a kit holds the shape and the names of a frame's columns, but no value.
    """
    return check_of_reading(ShapeReading(work, name, section), _of_shapes)


def variable_digest(work: Module | Notebook, name: str, section: str | None = None) -> Check:
    """Check that a variable has the reference's shape and digest, for which floats are rounded to four digits.

    It is for a student's self-check: a kit can tell whether the value is right, and does not hold it.
    """
    return check_of_reading(DigestReading(work, name, section), _of_digests)


def _of_shapes(_: Evidence, run: Reading, own: Returned, wanted: Returned) -> Finding | None:
    seen: Shape = own.result
    expected: Shape = wanted.result
    subject = f"`{run.variable}`"
    if expected["kind"] in ("other", "too large", "`None`"):
        raise ValueError(f"the reference's {subject} is {_described(expected)}. {STORE_PLAIN_VALUES}")
    if seen["columns"] and expected["columns"]:
        if lacking := [name for name in expected["columns"] if name not in seen["columns"]]:
            return Finding(0, f"{subject} has no column {quoted(lacking[0])}.", gist="a column is missing")
        if extra := [name for name in seen["columns"] if name not in expected["columns"]]:
            return Finding(0, f"{subject} has a column too many, {quoted(extra[0])}.", gist="a column is too many")
    if seen["kind"] == expected["kind"] and _squeezed(seen) == _squeezed(expected):
        return None
    return Finding(0, f"{subject} is {_described(seen)}; expected {_described(expected)}.", gist="the shape is wrong")


def _squeezed(shape: Shape) -> list[int]:
    return [length for length in shape["lengths"] if length != 1]


def _described(shape: Shape) -> str:
    kind, lengths = shape["kind"], shape["lengths"]
    if kind != "items":
        return {"other": "no plain value", "too large": "too large to record"}.get(kind, kind)
    if len(lengths) == 1:
        return f"a collection of {counted(lengths[0], 'item')}"
    if len(lengths) == 2:
        return f"a table of {counted(lengths[0], 'row')} and {counted(lengths[1], 'column')}"
    return f"an array of shape {tuple(lengths)}"


def _of_digests(evidence: Evidence, run: Reading, own: Returned, wanted: Returned) -> Finding | None:
    wrong_shape = _of_shapes(evidence, run, own, wanted)
    if not wanted.result["digests"]:
        raise ValueError(f"the reference's `{run.variable}` holds what is no plain value. {STORE_PLAIN_VALUES}")
    if wanted.result["digests"][0] in own.result["digests"]:
        return None
    message = f"`{run.variable}` has the right shape, but not the right value."
    advice = f"Do not round it: {DIGITS} significant digits must be right."
    return wrong_shape or Finding(0, message, advice=advice, gist="the value is wrong")
