"""Goldens: what the reference does on each run, observed by the same path as a student's work."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from grader.checks.crashes import troubles
from grader.execution import Calls, Notebook, Observing, Run
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import UNTIMED, Observation, Origin, Timing
from grader.rubric import Alternative, Assignment, RubricError
from grader.source.files import cells_of
from grader.source.outline import outline

from .observer import Observer
from .origins import origin_of
from .time_limits import TimeKeeper


class Goldens:
    """Observes the reference, and each variant of it, only when first asked."""

    def __init__(self, assignment: Assignment, executor: Observing) -> None:
        self._folder = assignment.folder / "solution"
        self._goldens: dict[Run, Observation] = {}
        self.solution = Observer(assignment, TimeKeeper(executor, reference=None), assignment.solution)
        executor = TimeKeeper(executor, reference=self)
        self.variants = {
            variant: Observer(assignment, executor, assignment.submission(variant.name, variant), shown=False)
            for variant in assignment.variants
        }
        self.alternatives = [seen for variant, seen in self.variants.items() if isinstance(variant, Alternative)]
        self.to_recognise = {mistake: self.variants[mistake] for mistake in assignment.mistakes}
        """The work by which each known mistake is recognised: its variant, or as much of that as `until` asks for."""
        for mistake in assignment.mistakes:
            if mistake.until:
                shorter = _until(self.variants[mistake].submission, mistake.until, assignment.runs)
                self.to_recognise[mistake] = Observer(assignment, executor, shorter, shown=False)

    def reference(self, run: Run) -> Observation:
        """Return what the reference does on a run. Refuse the rubric if it stops early there."""
        if run in self._goldens:
            return self._goldens[run]
        golden = self.solution(run)
        if early := next(troubles(golden, run), None):
            problem = early.message.replace("Your program", "it")
            raise RubricError(
                f"{self._folder / self.solution.submission.locate(run.entry)}: on `{run.command}` {problem}"
            )
        origin = origin_of(self.solution.submission, run)
        if origin != Origin():
            returned = tuple(msgspec.structs.replace(each, origin=origin) for each in golden.returned)
            golden = msgspec.structs.replace(golden, returned=returned)
        return self._goldens.setdefault(run, golden)

    def timing(self, run: Run) -> Timing:
        """Return how long the reference takes for a run."""
        if isinstance(run, Calls) and run.helpers:  # These are made for one student, and have no golden.
            return UNTIMED
        try:
            return self.solution(run).timing
        except (FileMissing, FileAmbiguous):  # A check may run a file that only students have.
            return UNTIMED

    def known_timing(self, run: Run) -> Timing:
        """Return the same, but wait for no run."""
        golden = self.solution.observed.get(run)
        return golden.timing if golden else UNTIMED


def _until(submission: Submission, section: str, runs: Iterable[Run]) -> Submission:
    """Return the submission without the code that its notebooks have after a section."""
    files = dict(submission.files)
    for run in runs:
        if isinstance(run, Notebook) and section in run.sections:
            path = submission.locate(run.entry)
            sections_of = outline(cells_of(submission, run.entry), run).sections_of
            last = max((number for number, ids in sections_of.items() if section in ids), default=math.inf)
            document = json.loads(files[path])
            for number in sections_of:
                if number > last:
                    document["cells"][number - 1]["source"] = []
            files[path] = json.dumps(document).encode()
    return Submission(submission.student, files, given=submission.given)


def golden_folder(assignment: Assignment) -> Path:
    return assignment.fixtures / "goldens"


def _stem(assignment: Assignment, run: Run) -> Path:
    return golden_folder(assignment) / ("public" if run in assignment.public_runs else "hidden") / run.name


def storable(golden: Observation, pictures: bool = False) -> Observation:
    """Return a golden without what differs from machine to machine, and what tells of the solution's own code."""
    replace = msgspec.structs.replace
    return replace(
        golden,
        stderr="",
        prints=(),
        exited_at=(),
        returned=tuple(replace(each, stack=each.stack[-1:]) for each in golden.returned),
        figures=tuple(replace(each, picture=each.picture if pictures else None, stack=()) for each in golden.figures),
        written={name: head[:4] for name, head in golden.written.items()},
        variables=(),
        uses=(),
        cells=(),
        prose={},
        calls=(),
        timing=UNTIMED,
    )


def write_golden(assignment: Assignment, run: Run, golden: Observation) -> list[Path]:
    """Write the output as it was printed, and beside it the rest. Return the paths."""
    rest = msgspec.structs.replace(storable(golden), stdout="")
    text, data = (_stem(assignment, run).with_suffix(suffix) for suffix in (".txt", ".json"))
    text.parent.mkdir(parents=True, exist_ok=True)
    data.write_bytes(_compact(msgspec.json.format(msgspec.json.encode(rest), indent=1)) + b"\n")
    if not golden.stdout:
        return [data]
    text.write_bytes(golden.stdout.encode())
    return [text, data]


def _compact(text: bytes) -> bytes:
    """Put each list of numbers on one line."""
    return re.sub(rb"\[\n[-+.,e\d\s]+\]", lambda match: b" ".join(match[0].split()), text)


def read_golden(assignment: Assignment, run: Run) -> Observation | None:
    stem = _stem(assignment, run)
    try:
        rest = msgspec.json.decode(stem.with_suffix(".json").read_bytes(), type=Observation)
        text = stem.with_suffix(".txt")
        return msgspec.structs.replace(rest, stdout=text.read_text("utf-8") if text.exists() else "")
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return None
