"""Judge the reading of a variable: that it is there, and what may lie behind a fault in it."""

import ast
import difflib
from collections.abc import Callable, Iterator

from grader.checks.check import Check, Evidence, worst_over_runs
from grader.checks.crashes import explain_step, troubles
from grader.checks.notebooks.sections import not_found
from grader.execution import Notebook
from grader.execution.runs.readings import Reading
from grader.execution.runs.run import made_once
from grader.finding import Cause, Finding, quoted
from grader.observation import Returned, Stack
from grader.source.files import sources

_Compare = Callable[[Evidence, Reading, Returned, Returned], Finding | None]
"""Says what is wrong with the student's reading, given the reference's."""

STORE_PLAIN_VALUES = "Store what it holds, such as a number, a list, an array or a frame, in a variable of its own"


def check_of_reading(reading: Reading, compare: _Compare) -> Check:
    """Make the check that takes a reading, and has `compare` judge its value."""
    run = made_once(reading, origin=reading.host)
    return Check(
        lambda evidence: worst_over_runs([run], lambda _: _judge(evidence, run, compare)),
        (run,),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Reading, compare: _Compare) -> Finding:
    [own], [wanted] = evidence.seen(run).returned, evidence.expected(run).returned
    if wanted.ending != "done":
        raise ValueError(f"the reference has no variable `{run.variable}`{_where(run)}")
    if own.ending == "missing":
        finding: Finding | None = _missing(evidence, run)
    elif own.ending != "done":
        finding = explain_step(own, f"Before `{run.variable}` could be read, your code", run)
        finding = finding and finding.but(cause=Cause.STOPPED)
    else:
        finding = compare(evidence, run, own, wanted)
    if finding is None:
        return Finding(1)
    if not finding.stack:
        finding = finding.but(stack=_last_change(evidence, run))
    return _with_circumstances(finding, evidence, run, is_set=own.ending == "done")


def _where(run: Reading) -> str:
    return f" at the end of {run.section}" if run.section else ""


def _missing(evidence: Evidence, run: Reading) -> Finding:
    names = set(_changed_names(evidence, run))
    if run.variable not in names:
        alike = difflib.get_close_matches(run.variable, sorted(names), n=1, cutoff=0.7)
        alike += [name for name in sorted(names) if name.lower() == run.variable.lower()]
        advice = f"You have {quoted(alike[0])}: change the name." if alike else "Store your answer under that name."
    elif run.host.has_cells:
        advice = f"Set it outside any function{f', under the heading of {run.section}' if run.section else ''}."
    else:
        advice = "Set it outside any function, and not under `if __name__ == '__main__':`."
    gist = f"there is no variable `{run.variable}`"
    message = f"There is no variable `{run.variable}`{_where(run)}."
    return Finding(0, message, advice=advice, gist=gist, cause="missing variable")


def _with_circumstances(finding: Finding, evidence: Evidence, run: Reading, is_set: bool) -> Finding:
    """Add to a fault what may lie behind it: code that stopped, no code at all, or a section without a clear end."""
    host, section = run.host, run.section
    seen = evidence.seen(host)
    if not section or not isinstance(host, Notebook):
        early = next(troubles(seen, host), None)
    elif _has_no_clear_end(evidence, run) and _changed_names(evidence, run).count(run.variable) > 1:
        advice = f"It is not clear where {section} ends, so a person will look. Give each question its own heading."
        return finding.but(credit=None, advice=advice, gist="", cause="")
    elif any(cell.ending != "done" for cell in seen.cells_in(section)):
        early = not_found("", seen, host, section)
    elif section in seen.prose and not any(cell.has_code for cell in seen.cells_in(section)):
        return not_found(finding.message, seen, host, section).but(gist=finding.gist)
    else:
        early = None
    if early is None:
        return finding
    message = f"{finding.message} {early.message.strip()}"
    if is_set and early.credit is not None:
        return finding.but(message=message)
    return early.but(message=message, cause=Cause.STOPPED)


def _has_no_clear_end(evidence: Evidence, run: Reading) -> bool:
    """Tell whether a later question's code may have run before the reading: a heading is missing, or within a cell."""
    seen = evidence.seen(run.host)
    order = list(run.host.section_ids)
    later = order[order.index(run.section) + 1 :]
    if any(section not in seen.prose for section in (run.section, *later[:1])):
        return True
    return any(not set(later).isdisjoint(cell.sections) for cell in seen.cells_in(run.section))


def _last_change(evidence: Evidence, run: Reading) -> Stack:
    """Return the last line before the reading at which the student's code sets the variable, if any does."""
    source = sources(evidence.submission, run.entry)[0]
    places = [source.place(line) for name, line in sorted(_changes(evidence, run)) if name == run.variable]
    if run.section:
        cells = {f"cell {cell.number}" for cell in evidence.seen(run.host).cells_in(run.section)}
        places = [place for place in places if place.file in cells]
    return tuple(places[-1:])


def _changed_names(evidence: Evidence, run: Reading) -> list[str]:
    return [name for name, _ in _changes(evidence, run)]


def _changes(evidence: Evidence, run: Reading) -> Iterator[tuple[str, int]]:
    """Yield the variable and the line of each place where the student's code sets it, or changes it in place."""
    tree = sources(evidence.submission, run.entry)[0].tree
    for node in ast.walk(tree) if tree else ():
        target: ast.expr | None = None
        if isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            target = node
        elif isinstance(node, ast.Call) and _works_in_place(node):
            target = node.func
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id, target.lineno


def _works_in_place(call: ast.Call) -> bool:
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    if method in ("append", "extend", "insert", "remove", "pop", "reverse", "sort", "update", "add"):
        return True
    return any(keyword.arg == "inplace" for keyword in call.keywords)
