"""A run of a notebook, cell by cell."""

import dataclasses
import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from grader.execution.jobs import Job
from grader.execution.languages import PYTHON
from grader.execution.limits import CALL_SECONDS, EACH_CALL, SECTION_SECONDS, Limits
from grader.execution.raw_output import RawOutput, timing_of
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Cell, Observation, Timing
from grader.source.cells import SavedCell
from grader.source.files import cells_of, root_of, sources
from grader.source.handout import Alignment, HandoutCell, read_handout, section_ids
from grader.source.outline import Outline, Section, outline

from .calls import CALLS_IN_ALL, Calls, calls_of, job_with_calls, make_calls
from .context import RunContext
from .readings import Readings
from .run import Host, Run

# A line that is no comment, and no blank for the student to fill, such as `pass` or `total = ...`.
_LINE_OF_CODE = re.compile(r"(?m)^[ \t]*(?!(?:pass|(?:\w+ *= *)?\.\.\.)[ \t\r]*(?:#|$))[^\s#]")


class Notebook(Host):
    """The saved notebook's cells, run from the top.

    `sections` maps ids to their headings. `provided` is the instructor's code, whose functions take the place of the
    student's copies. Calls that the notebook makes of the functions in `track` are recorded with their results, and
    those of the library functions in `watch` with their whole-number arguments. `limits.cpu` holds for each section.

    With a `handout`, as `grader import` writes one, the sections are those that its cells mark. `cell_seed` seeds
    `random` and `numpy.random` before each cell, or is assigned to `seed_variable` if one is named.
    """

    has_cells: ClassVar[bool] = True

    sections: dict[str, Section]
    breaks: re.Pattern[str]
    provided: str
    track: tuple[str, ...]
    handout: tuple[HandoutCell, ...]
    cell_seed: int | None
    seed_variable: str

    def __init__(
        self,
        entry: str,
        sections: Mapping[str, Section | str] | None = None,
        *,
        breaks: str = "",
        provided: str = "",
        track: Sequence[str] = (),
        watch: Sequence[str] = (),
        limits: Limits | None = None,
        call_seconds: float = CALL_SECONDS,
        exact_paths: bool = False,
        handout: Path | None = None,
        cell_seed: int | None = None,
        seed_variable: str = "",
        name: str = "notebook",
    ) -> None:
        self.handout = read_handout(handout.name, handout.read_bytes()) if handout else ()
        self.cell_seed = cell_seed
        self.seed_variable = seed_variable
        sections = {**dict.fromkeys(section_ids(self.handout), ""), **(sections or {})}
        self.sections = {id: Section(each) if isinstance(each, str) else each for id, each in sections.items()}
        self.breaks = re.compile(breaks or "(?!)", re.I)
        compile(provided, "<provided>", "exec")  # So that a slip in it is reported when the rubric is loaded.
        self.provided = provided
        self.track = tuple(track)
        self.call_seconds = call_seconds
        super().__init__(
            entry=entry,
            name=name,
            hidden=False,
            limits=limits or Limits(cpu=SECTION_SECONDS, memory=2048),
            data=(),
            stdin="",
            watch=tuple(watch),
            exact_paths=exact_paths,
        )

    @property
    def provided_code(self) -> str:
        return self.provided

    @property
    def section_ids(self) -> Collection[str]:
        return self.sections.keys()

    @property
    def command(self) -> str:
        return "Restart and run all"

    def time_limits(self) -> dict[str, float]:
        return super().time_limits() | {id: each.seconds or self.limits.cpu for id, each in self.sections.items()}

    def _attributes_for(self, seconds: Mapping[str, float]) -> dict[str, object]:
        sections = {id: dataclasses.replace(each, seconds=seconds[id]) for id, each in self.sections.items()}
        return super()._attributes_for(seconds) | {"sections": sections}

    def runtime(self, submission: Submission) -> Runtime:
        return PYTHON.runtime(sources(submission, self.entry), notebook=True)

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        path = context.submission.locate(self.entry)
        root = root_of([path])
        file = path.removeprefix(root)
        saved = cells_of(context.submission, self.entry)
        parts = outline(saved, self)
        if self.handout:
            saved = tuple(Alignment(self.handout, saved).restored())
        cells = [cell for cell in saved if cell.is_code and cell.source.strip()]
        calls = calls_of(context)
        readings = Readings(context)
        variables = [
            {"name": name, "after_cell": self._last_cell(section, cells, parts)} for name, section in readings.asked
        ]
        job = self._job(cells, parts, calls, {**context.settings, "entry": file, "variables": variables})
        public, observed = make_calls(job, calls, context.on(context.files(root)))
        return {self: _observation(public, cells, parts, file), **observed, **readings.observed(public)}

    def _last_cell(self, section: str, cells: Sequence[SavedCell], parts: Outline) -> int:
        """Return the number of the cell with which a section ends, or without one the notebook. 0 is before the first.

        The code of a section whose heading is missing lies before that of the next section.
        """
        numbers = [cell.number for cell in cells]
        if not section:
            return max(numbers, default=0)
        own = [number for number in numbers if section in parts.sections_of[number]]
        if own:
            return max(set(own) - parts.beyond or own)
        order = list(self.sections)
        later = set(order[order.index(section) + 1 :])
        before = itertools.takewhile(lambda number: later.isdisjoint(parts.sections_of[number]), numbers)
        return max(before, default=0)

    def _job(
        self, cells: Sequence[SavedCell], parts: Outline, calls: Sequence[Calls], request: Mapping[str, object]
    ) -> Job:
        seconds = self._seconds_by_section(parts)
        own = {
            "kind": "notebook",
            "cells": [
                {"number": cell.number, "sections": parts.sections_of[cell.number] or [""], "source": cell.source}
                for cell in cells
            ],
            "seconds": seconds,
            "provided": self.provided,
            "track": self.track,
            "cell_seed": self.cell_seed,
            "seed_variable": self.seed_variable,
            "functions": [batch.function for batch in calls],
            "call_seconds": self.call_seconds,
            "large_values": not self.hidden,
        }
        steps = {f"cell {number}": sum(seconds[id] for id in ids or [""]) for number, ids in parts.sections_of.items()}
        job = job_with_calls(self, calls, {**request, **own}, steps=steps)
        limits = dataclasses.replace(job.limits, cpu=job.limits.cpu + 2 * sum(seconds.values()))
        return dataclasses.replace(job, limits=limits)

    def _seconds_by_section(self, parts: Outline) -> dict[str, float]:
        """Return the time of each section that has code, and under `""` that of the cells before the first heading."""
        seconds = {"": self.limits.cpu}
        with_code = {id for ids in parts.sections_of.values() for id in ids}
        current = ""
        for id, section in self.sections.items():
            if id in with_code:
                current = id
                seconds[id] = section.seconds or self.limits.cpu
            elif id not in parts.prose:  # Its heading is missing, so its code lies in the section before.
                seconds[current] += section.seconds or self.limits.cpu
        return seconds


def _observation(public: RawOutput, saved: Sequence[SavedCell], parts: Outline, file: str) -> Observation:
    """Return what the notebook did. A cell that was never reached ends as the run did."""
    ran = {cell.number: cell for cell in public.only(Cell)}
    cells = [
        replace(
            ran.get(cell.number) or Cell(number=cell.number, ending=public.ending),
            sections=parts.sections_of[cell.number],
            has_code=bool(_LINE_OF_CODE.search(cell.source)),
        )
        for cell in saved
    ]
    stdout = "".join(cell.output.removesuffix("\n") + "\n" for cell in cells if cell.output)
    return replace(
        public.observation(),
        entry=file,
        cells=tuple(cells),
        prose=parts.prose,
        stdout=stdout,
        timing=_timing(public, cells),
    )


def _timing(public: RawOutput, cells: Sequence[Cell]) -> Timing:
    """Return the time of each section. A call that the notebook itself makes took at most as long as its cell."""
    seconds = {EACH_CALL: public.seconds / CALLS_IN_ALL}
    for cell in cells:
        own = public.step_seconds.get(f"cell {cell.number}", 0)
        seconds[EACH_CALL] = max(own, seconds[EACH_CALL])
        for id in cell.sections or [""]:
            seconds[id] = seconds.get(id, 0) + own
    return timing_of(seconds)
