"""Check a figure by the data in it, never by its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import explain_exit, stopped, unreached
from grader.checks.notebooks.sections import no_heading, not_found
from grader.compare.figures import compare_figures, shows_anything
from grader.execution import Run
from grader.finding import Cause, Finding, quoted
from grader.observation import Axes, Figure, Observation, picture_type
from grader.sandbox.recorders.figure_data import DETAILS

_UNSAVED_COSTS = 0.5
_PICTURES = (".jpg", ".jpeg", ".png")
_DRAWINGS = (*_PICTURES, ".svg", ".pdf", ".html", ".gif")


@dataclass(frozen=True)
class _Options:
    saved_as: str | None
    axis_labels: bool
    same_scale: bool | None
    section: str | None


def figure(
    *runs: Run,
    saved_as: str | None = None,
    axis_labels: bool = False,
    same_scale: bool | None = None,
    section: str | None = None,
) -> Check:
    """Check that the student's figures visibly show all the data that the reference's show, in any style.

    With `saved_as`, only the figure that is saved under that name counts, as it was then. With `section`, only those
    of that section of a notebook do. With `axis_labels`, each axis that the reference labels needs a label.
    `same_scale` says whether an axis must be logarithmic exactly where the reference's is.
    """
    for run in runs:
        if section is not None and section not in run.section_ids:
            raise ValueError(f"{section!r} is not a section of a Notebook")
    options = _Options(saved_as, axis_labels, same_scale, section)
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run, options)),
        at_least_one(runs),
        watch=(DETAILS,),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run, options: _Options) -> Finding:
    seen, name = evidence.seen(run), options.saved_as
    models = _models(evidence.expected(run), run, options)
    figures = _candidates(seen, options)
    if name and _is_picture(seen, name) and all(each.saved_as is None for each in seen.figures):
        return Finding(None, f"`{name}` was not saved by matplotlib's `savefig`, so a person will look at it.")
    if not figures:
        return _no_figure(seen, run, options)
    if not any(each.axes for each in figures):
        return Finding(
            0,
            "The saved figure is empty.",
            advice="Save the figure after plotting, and before any `plt.figure()`, `clf()` or `close()`.",
            gist="the figure is empty",
            cause="empty",
            stack=figures[0].stack,
        )
    # One file holds one figure. Without a name, the panels may be spread over any number of them.
    groups = [[each] for each in figures if each.axes] if name else [figures]
    findings = [_judge_figures(group, models, seen, run, options) for group in groups]
    best = max(findings, key=lambda finding: (finding.credit or 0, finding.credit is None))
    if best.status != "pass":
        _raise_if_misread(figures, "the student's")
    return best


def _models(expected: Observation, run: Run, options: _Options) -> list[Axes]:
    """Return the reference's panels, and refuse a reference that gives the check nothing to ask for."""
    figures = _candidates(expected, options)
    _raise_if_misread(figures, "the reference's")
    models = [axes for each in figures for axes in each.axes if shows_anything(axes)]
    if not models:
        where = f" in {options.section}" if options.section else ""
        raise ValueError(f"the reference draws no figure{where} on `{run.command}`")
    if options.axis_labels and not any(axes.x.label or axes.y.label for axes in models):
        raise ValueError("axis_labels=True asks for the labels that the reference has, and it has none")
    return models


def _raise_if_misread(figures: Sequence[Figure], whose: str) -> None:
    for each in figures:
        for axes in each.axes:
            if axes.fault:
                raise RuntimeError(f"the grader failed to read {whose} figure: {axes.fault}")


def _candidates(observation: Observation, options: _Options) -> list[Figure]:
    """Return the figures that may be the one that is asked for."""
    figures, name = list(observation.figures), options.saved_as
    if options.section and options.section in observation.prose:
        cells = {cell.number for cell in observation.cells_in(options.section)}
        figures = [each for each in figures if each.cell in cells]
    if not name:
        return figures
    saved = [each for each in figures if each.saved_as is not None]
    if named := [each for each in saved if each.saved_as == name]:
        return named[-1:]
    return saved if _is_picture(observation, name) else figures


def _is_picture(observation: Observation, name: str) -> bool:
    head = observation.written.get(name, b"")
    return bool(picture_type(head) if PurePosixPath(name).suffix in _PICTURES else head)


def _no_figure(seen: Observation, run: Run, options: _Options) -> Finding:
    what = "No figure was drawn."
    if drawings := [name for name in seen.written if name.lower().endswith(_DRAWINGS)]:
        gist = "the figure is not drawn by matplotlib, so a person will look"
        return Finding(None, f"{quoted(drawings[0])} was not drawn by matplotlib, so a person will look.", gist=gist)
    if options.section:
        return not_found(what, seen, run, options.section, sure=True)
    if run.called_function and (early := stopped(seen, run)):
        return early.but(message=f"{what} {early.message}")
    advice = f"Plot the data, then save it as `{options.saved_as}`." if options.saved_as else "Plot the data."
    return unreached(what, seen, run, advice, "no figure is drawn")


def _judge_figures(
    figures: Sequence[Figure], models: Sequence[Axes], seen: Observation, run: Run, options: _Options
) -> Finding:
    panels = [axes for each in figures for axes in each.axes]
    faults = compare_figures(panels, models, axis_labels=options.axis_labels, same_scale=options.same_scale)
    # Among several figures, none is known to be the one at fault.
    stack = figures[0].stack if len({each.number for each in figures}) == 1 else ()
    if faults and faults[0].credit == 0:
        return _not_shown(faults[0].but(stack=stack), seen, run, options)
    if options.saved_as and not _is_picture(seen, options.saved_as):
        faults.insert(0, _unsaved(figures[0], seen, run, options.saved_as))
    if not faults:
        return Finding(1, stack=stack)
    if doubts := [fault for fault in faults if fault.credit is None]:
        return doubts[0].but(stack=doubts[0].stack or stack)
    return Finding(
        max(0, round(1 - sum(1 - (fault.credit or 0) for fault in faults), 6)),
        " ".join(fault.message for fault in faults),
        advice=" ".join(dict.fromkeys(fault.advice for fault in faults)),
        gist=faults[0].gist,
        cause=", ".join(fault.cause for fault in faults),
        stack=faults[0].stack or stack,
    )


def _not_shown(fault: Finding, seen: Observation, run: Run, options: _Options) -> Finding:
    """Return the finding for data that is not shown, with the reason if the run may not have come to it."""
    if options.section and options.section not in seen.prose:
        return no_heading(options.section)
    early = explain_exit(seen, run)
    if (
        early
        and not fault.cause
        and not any(each.saved_as == options.saved_as for each in seen.figures if each.saved_as)
    ):
        return fault.but(credit=early.credit, message=f"{fault.message} {early.message}", library=early.library)
    return fault


def _unsaved(shown: Figure, seen: Observation, run: Run, name: str) -> Finding:
    missing, gist, credit = f"No `{name}` was saved.", f"no `{name}` is saved", 1 - _UNSAVED_COSTS
    if shown.saved_as and shown.saved_as != name:
        who = f"Line {shown.stack[0].line}" if shown.stack else "Your program"
        message = f"{missing} {who} saves {quoted(shown.saved_as)}."
        return Finding(credit, message, advice="Change the name.", gist=gist, cause="other name", stack=shown.stack)
    if early := explain_exit(seen, run):
        early = early.but(message=f"{missing} {early.message}", cause=Cause.STOPPED)
        return early if early.credit is None else early.but(credit=credit)
    advice = f'Call `plt.savefig("{name}")` after plotting.'
    return Finding(credit, missing, advice=advice, gist=gist, cause="unsaved")
