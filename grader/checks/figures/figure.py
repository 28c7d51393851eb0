"""Check a figure by the data in it, never by its pixels."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import explain_exit, unreached
from grader.compare.curves import curve_fault
from grader.execution import Run
from grader.finding import Cause, Finding, quoted
from grader.observation import Axes, Figure, Observation, Series, picture_type

_UNSAVED_COSTS = 0.5
_LABEL_COSTS = 0.2
_FRAME_COSTS = 0.4
_LEAST_IN_VIEW = 0.9


def figure(*runs: Run, saved_as: str | None = None, axis_labels: bool = False) -> Check:
    """A figure shows the data of the reference's first curve: as a line, points or bars, in any style.

    With `saved_as` it is judged as it was when saved under that name.
    """
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run, saved_as, axis_labels)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run, name: str | None, axis_labels: bool) -> Finding:
    seen = evidence.seen(run)
    models = [axes for each in _candidates(evidence.expected(run), name) for axes in each.axes if axes.series]
    if not models:
        raise ValueError(f"the reference draws no figure on `{run.command}`")
    candidates = _candidates(seen, name)
    if name and _is_picture(seen, name) and not any(each.saved_as is not None for each in seen.figures):
        return Finding(None, f"`{name}` was not saved by matplotlib's `savefig`, so a person will look at it.")
    if not candidates:
        advice = f"Plot the data, then save it as `{name}`." if name else "Plot the data."
        return unreached("No figure was drawn.", seen, run, advice, "no figure is drawn")
    findings = [_one(each, axes, models[0], seen, run, name, axis_labels) for each in candidates for axes in each.axes]
    if not findings:
        advice = "Save the figure after plotting, and before any `plt.figure()`, `clf()` or `close()`."
        return Finding(0, "The saved figure is empty.", advice, "the figure is empty", "empty", candidates[0].stack)
    return max(findings, key=lambda finding: (finding.credit or 0, finding.credit is None))


def _candidates(observation: Observation, name: str | None) -> list[Figure]:
    saved = [each for each in observation.figures if each.saved_as is not None]
    if name and (named := [each for each in saved if each.saved_as == name]):
        return named[-1:]
    return saved if name and _is_picture(observation, name) else list(observation.figures)


def _is_picture(observation: Observation, name: str) -> bool:
    head = observation.written.get(name, b"")
    return bool(picture_type(head) if PurePosixPath(name).suffix in (".jpg", ".jpeg", ".png") else head)


def _one(
    shown: Figure, axes: Axes, model: Axes, seen: Observation, run: Run, name: str | None, axis_labels: bool
) -> Finding:
    if fault := curve_fault(axes, model):
        if fault.cause == "swapped axes" and _labels_swapped(axes, model):
            gist = "the figure is true to its labels but lies on its side, so a person will look at it"
            fault = Finding(None, f"{gist.capitalize()}.", fault.message, gist)
        return fault.but(stack=shown.stack)
    faults = [] if not name or _is_picture(seen, name) else [_unsaved(shown, seen, run, name)]
    faults += _frame_faults(axes, model)
    faults += _label_faults(axes, model) if axis_labels else []
    if undecided := [fault for fault in faults if fault.credit is None]:
        return undecided[0]
    return Finding(
        max(0, round(1 - sum(1 - (fault.credit or 0) for fault in faults), 6)),
        " ".join(fault.message for fault in faults),
        " ".join(dict.fromkeys(fault.advice for fault in faults)),
        faults[0].gist if faults else "",
        ", ".join(fault.cause for fault in faults),
        (faults[0].stack if faults else ()) or shown.stack,
    )


def _unsaved(shown: Figure, seen: Observation, run: Run, name: str) -> Finding:
    missing, gist = f"No `{name}` was saved.", f"no `{name}` is saved"
    if shown.saved_as and shown.saved_as != name:
        who = f"Line {shown.stack[0].line}" if shown.stack else "Your program"
        message = f"{missing} {who} saves {quoted(shown.saved_as)}."
        return Finding(1 - _UNSAVED_COSTS, message, "Change the name.", gist, "other name", shown.stack)
    if early := explain_exit(seen, run):
        credit = None if early.credit is None else 1 - _UNSAVED_COSTS
        return early.but(credit=credit, message=f"{missing} {early.message}", cause=Cause.STOPPED)
    return Finding(1 - _UNSAVED_COSTS, missing, f'Call `plt.savefig("{name}")` after plotting.', gist, "unsaved")


def _frame_faults(axes: Axes, model: Axes) -> list[Finding]:
    """Limits or tick labels that suit one input only."""
    if (axes.x.low, axes.x.high, axes.y.low, axes.y.high) == (model.x.low, model.x.high, model.y.low, model.y.high):
        return []
    wanted, faults = model.series[0], []
    curves = [series for series in axes.series if len(series.x) == len(wanted.x)]
    if curves and max(_in_view(each, axes) for each in curves) < _LEAST_IN_VIEW * _in_view(wanted, model):
        gist = "the axes' limits hide a part of the curve"
        faults.append(Finding(1 - _FRAME_COSTS, f"{gist.capitalize()}.", "Do not fix the limits.", gist, "cropped"))
    if curves and all(each.x[:1] in ((0,), (1,)) for each in curves) and _misnamed(axes.x.ticks, wanted):
        message = f"The horizontal axis is marked from {quoted(axes.x.ticks[0])}, but the data lie elsewhere."
        gist = "the horizontal axis is marked with other values than the data's"
        faults.append(Finding(1 - _FRAME_COSTS, message, "Take the ticks from the data.", gist, "wrong ticks"))
    return faults


def _in_view(series: Series, axes: Axes) -> int:
    x, y = np.array([series.x, series.y], dtype=float)
    return int((axes.x.shows(x) & axes.y.shows(y)).sum())


def _misnamed(ticks: Sequence[str], wanted: Series) -> bool:
    """Whether most ticks are numbers written like the data's, yet outside their range."""
    values = [value for value in wanted.x if value is not None]
    digits = len(f"{max(values, default=0):.0f}")
    named = [int(match[0]) for tick in ticks if (match := re.match(rf"[0-9]{{{digits}}}(?![0-9])", tick))]
    return bool(values) and 2 * sum(not min(values) - 1 <= each <= max(values) + 1 for each in named) > len(ticks)


def _label_faults(axes: Axes, model: Axes) -> list[Finding]:
    gist = "the axis labels are wrong"
    faults = [
        Finding(
            1 - _LABEL_COSTS, f"The {name} axis has no label.", "Label both axes before saving.", gist, "unlabelled"
        )
        for name, axis in (("x", axes.x), ("y", axes.y))
        if not axis.label.strip()
    ]
    x, y, for_x, for_y = (_words(axis.label) for axis in (axes.x, axes.y, model.x, model.y))
    if _labels_swapped(axes, model):
        message = f"The axis labels are swapped: {quoted(axes.x.label)} is on the horizontal axis."
        faults.append(Finding(1 - 2 * _LABEL_COSTS, message, "Exchange them.", gist, "swapped labels"))
    elif x and x == y and for_x != for_y:
        message = f"Both axes are labelled {quoted(axes.x.label)}."
        faults.append(Finding(1 - _LABEL_COSTS, message, "Say what each one shows.", gist, "one label"))
    elif y and x & for_y and not x & for_x and not y & for_y:
        gist = "the axis labels may be swapped, so a person will look"
        faults.append(Finding(None, f"{quoted(axes.x.label)} is on the horizontal axis: {gist}.", gist=gist))
    return faults


def _labels_swapped(axes: Axes, model: Axes) -> bool:
    x, y, for_x, for_y = (_words(axis.label) for axis in (axes.x, axes.y, model.x, model.y))
    if x & for_y and y & for_x and (not x & for_x or y <= for_x):
        return True
    return bool(x and y and y <= for_x - for_y and not x & for_x)


def _words(label: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", label.lower())} - {
        "the",
        "and",
        "per",
        "number",
    }
