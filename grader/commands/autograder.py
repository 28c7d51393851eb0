"""`grader release --gradescope`: write the autograder zip, once it is proved on the reference."""

import io
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from grader.gradescope import contents
from grader.gradescope.results import automatic_points
from grader.gradescope.settings import Settings, unpacked
from grader.gradescope.timing import judged
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.reporting.text import points
from grader.rubric import Assignment, Rule, load_assignment
from grader.rubric.assignment import files_in

from . import bundle
from .autograde import require_full_marks
from .preparation import vetted_grader


def release_autograder(
    name: str,
    *,
    out: Path | None,
    data: Path | None,
    visibility: str,
    minutes: int,
    zone: str | None,
    holidays: Path | None,
) -> int:
    assignment = load_assignment(name, data)
    if zone and not assignment.late:
        raise Refusal("--late needs a `late=` policy in the rubric.")
    if holidays and not zone:
        raise Refusal("--holidays needs --late.")
    path = contents.destination(assignment, out)
    settings = Settings(
        assignment=assignment.name,
        visibility=visibility,
        real_data=bool(data),
        zone=zone,
        holidays=f"holidays{holidays.suffix}" if holidays else None,
    )
    files = contents.course_files(assignment) | contents.own_files(assignment, settings, minutes)
    files["constraints.txt"] = bundle.engine_pins().encode()
    if holidays and settings.holidays:
        files[settings.holidays] = holidays.read_bytes()
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        engine, source = Path(scratch, "engine"), Path(scratch, "source")
        bundle.write_engine(engine, without=["flask"], also=bundle.pytorch_pins(assignment))
        archive = contents.zipped(files | {f"engine/{name}": data for name, data in files_in(engine).items()})
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        _prove(source)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(archive)
    say(f"{assignment.title}: the autograder is {path}. It holds the solution, so give it only to Gradescope.", "bold")
    _advise(assignment, settings, minutes)
    return 0


def _prove(source: Path) -> None:
    """Grade the reference with nothing but the zip's files, so that a fault shows now and not in a student's result."""
    settings, assignment = unpacked(source)
    if assignment.late:
        now = datetime.now(UTC)
        judged(assignment.late, settings, source, due=now, handed_in=now)
    with vetted_grader(assignment) as (_, reference):
        require_full_marks(reference.result)


def _advise(assignment: Assignment, settings: Settings, minutes: int) -> None:
    """Say what to set on Gradescope."""
    automatic = sum(map(automatic_points, assignment.questions))
    say(f"Set the autograder's points to {points(automatic)}, and its timeout to {minutes} minutes or more.")
    manual = {
        each.id: round(each.points - automatic_points(each), 2)
        for each in assignment.questions
        if not isinstance(each, Rule)
    }
    if listed := ", ".join(f"{id} ({points(amount)})" for id, amount in manual.items() if amount):
        say(f"Enable manual grading, and add to the outline: {listed}.")
    say(f"Expected values come from {assignment.data_in_use}.")
    if recorded := bundle.record_pins(assignment):
        say(f"The library versions are recorded in {recorded}. Commit it: `grade` now keeps to them.")
    if assignment.late and not settings.zone:
        say("No --late was given, so the assignment's late penalty is not applied.", "yellow")
