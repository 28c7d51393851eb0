"""Judge the labels of a panel's axes. Their wording is free."""

import re

from grader.finding import Finding, quoted
from grader.observation import Axes

from .match import Match

_LABEL_COSTS = 0.2
_GIST = "the axis labels are wrong"
_EMPTY_WORDS = {"the", "and", "per", "number"}


def label_faults(match: Match, model: Axes) -> list[Finding]:
    """Return a finding for each label that is missing where the reference has one, and for labels that mislead."""
    axes = match.axes
    wanted_x, wanted_y = (model.y, model.x) if match.turned else (model.x, model.y)
    faults = []
    for name, axis, wanted in (("x", axes.x, wanted_x), ("y", axes.y, wanted_y)):
        if wanted.label.strip() and not axis.label.strip():
            faults.append(_fault(1, f"The {name} axis has no label.", "Label both axes before saving.", "unlabelled"))
    x, y, for_x, for_y = (_words(axis.label) for axis in (axes.x, axes.y, wanted_x, wanted_y))
    if _are_swapped(x, y, for_x, for_y):
        message = f"The axis labels are swapped: {quoted(axes.x.label)} is on the horizontal axis."
        faults.append(_fault(2, message, "Exchange them.", "swapped labels"))
    elif x and x == y and for_x != for_y:
        message = f"Both axes are labelled {quoted(axes.x.label)}."
        faults.append(_fault(1, message, "Say what each one shows.", "one label"))
    elif y and x & for_y and not x & for_x and not y & for_y:
        gist = "the axis labels may be swapped, so a person will look"
        faults.append(Finding(None, f"{quoted(axes.x.label)} is on the horizontal axis: {gist}.", gist=gist))
    return faults


def _fault(labels: int, message: str, advice: str, cause: str) -> Finding:
    return Finding(1 - labels * _LABEL_COSTS, message, advice=advice, gist=_GIST, cause=cause)


def are_swapped(axes: Axes, model: Axes) -> bool:
    """Tell whether each axis has the label that the reference gives the other."""
    return _are_swapped(*(_words(axis.label) for axis in (axes.x, axes.y, model.x, model.y)))


def _are_swapped(x: set[str], y: set[str], for_x: set[str], for_y: set[str]) -> bool:
    if x & for_y and y & for_x and (not x & for_x or y <= for_x):
        return True
    return bool(x and y and y <= for_x - for_y and not x & for_x)


def _words(label: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", label.lower())} - _EMPTY_WORDS
