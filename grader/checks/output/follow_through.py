"""Follow-through: a mistake costs once, so an answer that follows from the student's own values keeps its credit."""

from collections.abc import Sequence

import numpy as np

from grader.checks.check import Evidence
from grader.compare.numbers import Context, Tolerance, compare
from grader.compare.printed_values import Array, printing_error
from grader.execution import Run
from grader.finding import Finding

from .answers import Answer, PrintedAnswers
from .formula import Formula

# Past this share of an answer's size, the doubt that printing leaves in its sources could hide a second mistake.
_WIDEST_DOUBT = 0.05
_MOST_ENTRIES = 2000
_ROUNDED_TOO_SOON = 0.5
_EXACT = Tolerance(relative=0, absolute=0, digits=17)


def ignores_input(evidence: Evidence, runs: Sequence[Run], label: str) -> bool:
    """Whether the student prints one and the same answer on runs where the reference's differ."""
    pairs = [[sheet.answers.get(label) for sheet in evidence.sheets(run)] for run in runs]
    seen, expected = ({answer.said if answer else "" for answer in side} for side in zip(*pairs, strict=True))
    return len(expected) > 1 and len(seen) == 1 and seen != {""}


def follow_through(
    evidence: Evidence, runs: Sequence[Run], label: str, formula: Formula, tolerance: Tolerance
) -> Finding | None:
    """Credit, if on every run the answer follows from earlier ones that are not the reference's, yet are computed."""
    sources = formula.sources(evidence.tolerances)
    sheets = [evidence.sheets(run) for run in runs]
    differing = [name for name in sources if any(_differs(name, *pair, _EXACT) for pair in sheets)]
    wrong = [name for name in differing if any(_differs(name, *pair, evidence.tolerances[name]) for pair in sheets)]
    if not differing or any(ignores_input(evidence, runs, name) for name in wrong):
        return None
    verdicts = []
    for sheet, golden in sheets:
        answer = sheet.answers.get(label)
        if answer is None or answer.contradicted or answer.rivals:
            return None
        if own := {name: sheet.answers[name] for name in differing if _differs(name, sheet, golden, _EXACT)}:
            used = [own.get(name, golden.answers[name]) for name in sources]
            verdicts.append(_follows(answer, used, formula, tolerance, coarsely=bool(wrong)))
        else:  # With the right sources, following from them is being right.
            verdicts.append(_equals(answer, _plain(golden.answers[label]), tolerance))
        if verdicts[-1] is False:
            return None
    names = " and ".join(wrong or differing)
    if None in verdicts:
        return Finding(None, f"{label} may follow from your {names}, but too few digits are printed to be sure.")
    if not wrong:  # The source kept its own points, so the mistake has cost nothing yet.
        message = f"{label} is computed from your rounded {names}, which moves it too far."
        advice = "Round only what you print, and compute with 64-bit floats."
        return Finding(_ROUNDED_TOO_SOON, message, advice, cause="rounded too soon")
    message = f"This is not the expected answer, but it follows from your {names}, so it keeps its credit."
    return Finding(1, message, followed=True)


def _differs(label: str, sheet: PrintedAnswers, golden: PrintedAnswers, tolerance: Tolerance) -> bool:
    own, wanted = sheet.answers.get(label), golden.answers[label]
    if not (own and own.value and wanted.value) or own.value.array.size > _MOST_ENTRIES:
        return False
    return own.said != wanted.said and compare(own.value.array, wanted.value.array, tolerance) is not None


def _plain(answer: Answer) -> object:
    return answer.value.array if answer.value else answer.said


def _equals(answer: Answer, target: object, tolerance: Tolerance, slack: Array | float = 0) -> bool:
    if target is None or isinstance(target, str):
        return answer.meant == target
    array = np.asarray(target, dtype=float)
    if not answer.value or not np.isfinite(array).all():
        return False
    return not compare(answer.value.array, array, tolerance, Context(slack))


def _follows(
    answer: Answer, sources: list[Answer], formula: Formula, tolerance: Tolerance, coarsely: bool
) -> bool | None:
    """None if it is within reach only because the sources are printed too coarsely to tell."""
    printed = [source.value.array for source in sources if source.value]
    values = [array.squeeze() for array in printed]
    if (target := formula(values)) is None or (np.isscalar(target) and _entries(answer) > 1):
        target = formula(values := printed)  # A matrix with one row or column, which must stay a matrix.
    if _equals(answer, target, tolerance):
        return True
    if target is None or isinstance(target, str) or np.asarray(target).size != _entries(answer):
        return False
    errors = [
        printing_error([each.text[slice(*span)] for span in each.value.entries]) for each in sources if each.value
    ]
    # numpy drops zeros at the end of a number, so a short one is most likely exact to its usual nine digits.
    usual = [
        np.minimum(error, 5e-9 * np.maximum(np.abs(value.ravel()), 1))
        for error, value in zip(errors, values, strict=True)
    ]
    for doubt in (usual, errors) if coarsely else (usual,):
        slack = _propagated(formula, values, doubt)
        if _equals(answer, target, tolerance, 1.5 * slack):
            return bool(slack.max() <= _WIDEST_DOUBT * np.abs(np.asarray(target)).max()) or None
    return False


def _entries(answer: Answer) -> int:
    return answer.value.array.size if answer.value else 0


def _propagated(formula: Formula, values: list[Array], errors: list[Array]) -> Array:
    """How far the result can move if each entry of each source is off by its error."""
    centre = np.asarray(formula(values), dtype=float)
    slack = np.zeros_like(centre)
    for position, error in enumerate(errors):
        for index in np.flatnonzero(error):
            nudged = values[position].copy()
            nudged.flat[index] += error[index]
            moved = formula([*values[:position], nudged, *values[position + 1 :]])
            with np.errstate(all="ignore"):
                slack = slack + np.abs(np.asarray(moved, dtype=float) - centre)
    return slack
