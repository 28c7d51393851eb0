"""Observe a notebook, cell by cell, and then the calls of its functions."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

import msgspec

from grader.execution.jobs import Execute, Job
from grader.execution.raw_output import RawOutput
from grader.observation import Cell, Observation
from grader.source.cells import SavedCell
from grader.source.outline import Outline, outline

from .calls import call, job_for
from .run import Calls, Notebook, Run


def observe_notebook(
    run: Notebook, cells: Sequence[SavedCell], calls: Sequence[Calls], request: Mapping[str, object], execute: Execute
) -> dict[Run, Observation]:
    parts = outline(cells, run)
    public, observed = call(_job(run, cells, parts, calls, request), calls, execute)
    return {run: _notebook(public, cells, parts, str(request["entry"])), **observed}


def _job(
    run: Notebook, cells: Sequence[SavedCell], parts: Outline, calls: Sequence[Calls], request: Mapping[str, object]
) -> Job:
    seconds = _seconds(run, parts)
    code = [
        {"number": cell.number, "sections": parts.sections_of[cell.number] or [""], "source": cell.source}
        for cell in cells
        if cell.is_code and cell.source.strip()
    ]
    steps = {f"cell {number}": sum(seconds[id] for id in ids or [""]) for number, ids in parts.sections_of.items()}
    own = {
        "kind": "notebook",
        "cells": code,
        "seconds": seconds,
        "provided": run.provided,
        "track": run.track,
        "functions": [batch.function for batch in calls],
        "call_seconds": run.call_seconds,
        "large_values": not run.hidden,
    }
    job = job_for(run, calls, {**request, **own}, steps)
    return dataclasses.replace(
        job, limits=dataclasses.replace(job.limits, cpu=job.limits.cpu + 2 * sum(seconds.values()))
    )


def _seconds(run: Notebook, parts: Outline) -> dict[str, float]:
    """The code of a section without a heading lies in the one before, which therefore gets its time."""
    seconds, current = {"": run.limits.cpu}, ""
    used = {id for ids in parts.sections_of.values() for id in ids}
    for id, section in run.sections.items():
        current = id if id in used else current
        seconds[current] = seconds.get(current, 0) + (section.seconds or run.limits.cpu) * (
            id in used or id not in parts.prose
        )
    return seconds


def _notebook(channels: RawOutput, saved: Sequence[SavedCell], parts: Outline, entry: str) -> Observation:
    replace = msgspec.structs.replace
    ran = {cell.number: cell for cell in channels.only(Cell)}
    cells = [
        replace(
            ran.get(cell.number) or Cell(number=cell.number, ending=channels.ending),  # The run never got this far.
            sections=parts.sections_of[cell.number],
            has_code=bool(re.search(r"(?m)^[ \t]*[^\s#]", cell.source)),
        )
        for cell in saved
        if cell.is_code and cell.source.strip()
    ]
    stdout = "".join(cell.output.removesuffix("\n") + "\n" for cell in cells if cell.output)
    return replace(channels.observation(), entry=entry, cells=tuple(cells), prose=parts.prose, stdout=stdout)
