"""Follow-through: a mistake costs once, so an answer that follows from the student's own values keeps its credit."""

from collections.abc import Sequence

import numpy as np

from grader.checks.check import Evidence
from grader.compare.number_differences import compare
from grader.compare.number_tokens import is_scientific, printing_error
from grader.compare.numbers import Array, Context, equal
from grader.compare.text import compare_tokens
from grader.compare.tolerance import EXACT, Tolerance
from grader.execution import Run
from grader.finding import Finding

from .answers import PrintedAnswers
from .formula import Formula
from .reading import Answer

# Past this share of an answer's size, the doubt that printing leaves in its sources could hide a second mistake.
_WIDEST_DOUBT = 0.05
_MOST_ENTRIES = 2000
_ROUNDED_TOO_SOON = 0.5
# numpy prints eight decimals and drops the zeros at the end, so a shorter number is most likely this exact.
_USUAL_ERROR = 5e-9
# The errors of the sources are added up to first order, which falls a little short.
_MARGIN = 1.5


def ignores_input(evidence: Evidence, runs: Sequence[Run], label: str) -> bool:
    """Tell whether the student prints one and the same answer on runs where the reference's differ."""
    outputs = [evidence.sheets(run) for run in runs]
    seen = {_said(own, label) for own, _ in outputs}
    expected = {_said(golden, label) for _, golden in outputs}
    return len(expected) > 1 and len(seen) == 1 and seen != {""}


def _said(output: PrintedAnswers, label: str) -> str:
    answer = output.answers.get(label)
    return answer.said if answer else ""


def follow_through(
    evidence: Evidence, runs: Sequence[Run], label: str, formula: Formula, tolerance: Tolerance
) -> Finding | None:
    """Give credit if on every run the answer follows from earlier ones that are not the reference's, yet computed."""
    sources = formula.sources(evidence.tolerances)
    outputs = [evidence.sheets(run) for run in runs]
    differing = [name for name in sources if any(_differs(name, *pair, EXACT) for pair in outputs)]
    wrong = [name for name in differing if any(_differs(name, *pair, evidence.tolerances[name]) for pair in outputs)]
    if not differing or any(ignores_input(evidence, runs, name) for name in wrong):
        return None
    is_sure = True
    for own, golden in outputs:
        answer = own.answers.get(label)
        if answer is None or answer.contradicted or answer.rivals:
            return None
        changed = {name: own.answers[name] for name in differing if _differs(name, own, golden, EXACT)}
        if changed:
            used = [changed.get(name, golden.answers[name]) for name in sources]
            follows = _follows(answer, used, formula, tolerance, coarsely=bool(wrong))
        else:  # With the right sources, following from them is being right.
            follows = _is_right(answer, golden.answers[label], tolerance)
        if follows is False:
            return None
        is_sure = is_sure and follows is not None
    return _credit(label, " and ".join(wrong or differing), is_sure=is_sure, sources_are_wrong=bool(wrong))


def _credit(label: str, names: str, is_sure: bool, sources_are_wrong: bool) -> Finding:
    if not is_sure:
        return Finding(None, f"{label} may follow from your {names}, but too few digits are printed to be sure.")
    if not sources_are_wrong:  # They kept their own points, so the mistake has cost nothing yet.
        message = f"{label} is computed from your rounded {names}, which moves it too far."
        advice = "Round only what you print, and compute with 64-bit floats."
        return Finding(_ROUNDED_TOO_SOON, message, advice=advice, cause="rounded too soon")
    message = f"This is not the expected answer, but it follows from your {names}, so it keeps its credit."
    return Finding(1, message, followed=True)


def _differs(label: str, own: PrintedAnswers, golden: PrintedAnswers, tolerance: Tolerance) -> bool:
    """Tell whether the student has a value for the label that a formula can use, and that is not the reference's."""
    answer, wanted = own.answers.get(label), golden.answers[label]
    if not (answer and answer.value and wanted.value) or answer.value.array.size > _MOST_ENTRIES:
        return False
    if answer.said == wanted.said:
        return False
    if tolerance is EXACT:
        return not equal(answer.value.array, wanted.value.array, EXACT)
    return not _is_right(answer, wanted, tolerance)


def _is_right(answer: Answer, wanted: Answer, tolerance: Tolerance) -> bool:
    if wanted.value is None or answer.value is None:
        return answer.meant == wanted.said
    return compare_tokens(answer.tokens(answer.value), wanted.tokens(wanted.value), tolerance) is None


def _equals(answer: Answer, target: object, tolerance: Tolerance, slack: Array | float = 0) -> bool | None:
    """Tell whether the answer is what a formula gave. None if both are so near 0 that a person must decide."""
    if target is None or isinstance(target, str):
        return answer.meant == target
    array = _as_floats(target)
    if answer.value is None or not np.isfinite(array).all():
        return False
    context = Context(slack=slack, scientific=any(map(is_scientific, answer.value.tokens(answer.text))))
    difference = compare(answer.value.array, array, tolerance, context)
    if difference is None:
        return True
    return None if difference.doubt else False


def _as_floats(result: object) -> Array:
    return np.asarray(result, dtype=complex if np.iscomplexobj(np.asarray(result)) else float)


def _follows(
    answer: Answer, sources: list[Answer], formula: Formula, tolerance: Tolerance, coarsely: bool
) -> bool | None:
    """Tell whether the formula gives the answer from the sources. None if they are printed too coarsely to tell.

    Only with `coarsely` may a short number be the rounding of a longer one.
    """
    size = answer.value.array.size if answer.value else 0
    printed = [source.value.array for source in sources if source.value]
    values = [array.squeeze() for array in printed]
    target = formula(values)
    if target is None or (np.isscalar(target) and size > 1):  # A matrix with one row or column must stay a matrix.
        values = printed
        target = formula(values)
    as_printed = _equals(answer, target, tolerance)
    if as_printed or target is None or isinstance(target, str) or np.asarray(target).size != size:
        return as_printed
    errors = [printing_error(source.value.tokens(source.text)) for source in sources if source.value]
    usual = [
        np.minimum(error, _USUAL_ERROR * np.maximum(np.abs(value.ravel()), 1))
        for error, value in zip(errors, values, strict=True)
    ]
    for dropped in (usual, errors) if coarsely else (usual,):
        slack = _propagated(formula, values, dropped)
        if _equals(answer, target, tolerance, _MARGIN * slack):
            return True if slack.max() <= _WIDEST_DOUBT * np.abs(np.asarray(target)).max() else None
    return as_printed


def _propagated(formula: Formula, values: list[Array], errors: list[Array]) -> Array:
    """Return how far the result can move if each entry of each source is off by its error."""
    centre = _as_floats(formula(values))
    slack = np.zeros(centre.shape)
    for position, error in enumerate(errors):
        for index in np.flatnonzero(error):
            nudged = values[position].copy()
            nudged.flat[index] += error[index]
            moved = formula([*values[:position], nudged, *values[position + 1 :]])
            with np.errstate(all="ignore"):
                slack = slack + np.abs(_as_floats(moved) - centre)
    return slack
