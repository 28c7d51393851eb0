"""`grader release`: write a student kit, once it is proved on the reference and searched for leaks."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from grader.grading import Grader, Result
from grader.grading.time_limits import for_a_kit
from grader.kit import destination
from grader.kit.checking import self_check
from grader.kit.documents import documents
from grader.kit.leaks import refuse_leaks
from grader.kit.manifest import ENGINE, GOLDENS, HOME, MANIFEST, Manifest, Points, digest, inputs_folder, rubric_folder
from grader.kit.public_files import only_for_private, public_files
from grader.kit.public_goldens import public_goldens
from grader.kit.released import load_kit
from grader.kit.work import paths_in
from grader.refusal import Refusal
from grader.reporting.pages import own_templates
from grader.reporting.terminal import say
from grader.rubric import Assignment, Question, Rule, load_assignment
from grader.rubric.assignment import TASK, files_in
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

from . import bundle
from .preparation import vetted_grader

_FOR_INSTRUCTORS = ("flask", "hypothesis", "uv")


def release(name: str, out: Path | None, data: Path | None) -> int:
    assignment = load_assignment(name, data)
    out = out or Path("kits", assignment.name)
    earlier = destination.earlier_files(assignment, out)
    shipped = public_files(assignment)
    warnings = only_for_private(assignment, shipped)
    with vetted_grader(assignment) as (grader, _):
        starter = grader.observer(assignment.starter)
        warnings += _starter_warnings(assignment, grader.grade(starter, hints=False).result)
        trials = (assignment.solution, grader.goldens.reference), (assignment.starter, starter)
        goldens, readers = public_goldens(grader, trials)
        manifest = _manifest(grader)
    files = _joined(
        assignment.starter.files,
        assignment.inputs,
        documents(assignment, manifest, bundle.portable_pins(assignment)),
        {GOLDENS: msgspec.json.encode(goldens)},
        _under(rubric_folder(assignment.name), shipped),
        _under(inputs_folder(assignment.name), assignment.inputs),
        _under(f"{HOME}/student_template/{assignment.name}", assignment.starter_to_compare),
        _under(f"{HOME}/reports", {name: text.encode() for name, text in own_templates(assignment).items()}),
    )
    others = {path.relative_to(out).as_posix(): path for path in paths_in(out)}
    left = {name: path.read_bytes() for name, path in others.items() if name not in earlier}
    refuse_leaks(assignment, shipped, left | files)
    if left := {name: data for name, data in left.items() if name not in files}:
        warnings.append(f"{out} also holds {', '.join(list(left)[:8])}. Remove what students should not get.")
    with tempfile.TemporaryDirectory(prefix="grader-") as scratch:
        engine, trial = Path(scratch, "engine"), Path(scratch, "kit").resolve()
        bundle.write_engine(engine, without=(*_FOR_INSTRUCTORS, *DEFAULT_LIBRARIES))
        files |= _under(ENGINE, files_in(engine))
        manifest = msgspec.structs.replace(manifest, files={name: digest(files[name]) for name in sorted(files)})
        files[MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n"
        destination.write_files(trial, files)
        _prove(assignment, trial)
    destination.replace_kit(out, earlier, files)
    say(f"{assignment.title}: the kit is in {out}", "bold")
    say("The reference passes its self-check, and no solution, private check or hidden input was found in it.")
    say(f"Students can read all of it: {', '.join(shipped)}; the goldens of: {', '.join(goldens[0]) or 'no run'}.")
    if recorded := bundle.record_pins(assignment):
        say(f"The library versions are recorded in {recorded}. Commit it: `grade` now keeps to them.")
    for warning in (*warnings, *_advice(assignment, readers)):
        say(warning, "yellow")
    return 0


def _under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _joined(*parts: Mapping[str, bytes]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name, data in (item for part in parts for item in part.items()):
        if files.setdefault(name, data) != data:
            raise Refusal(
                f"The kit would have two files named {name}. Rename the starter's or the input; a task goes in {TASK}."
            )
    return files


def _manifest(grader: Grader) -> Manifest:
    assignment = grader.assignment
    runs = dict.fromkeys(
        each
        for question in assignment.questions
        for check in question.public
        for run in check.runs
        for each in (run.host, run)
    )
    timings = {run.name: for_a_kit(run, grader.goldens.timing(run)) for run in runs}
    return Manifest(
        assignment=assignment.name,
        data=assignment.data_in_use,
        archive=assignment.archive,
        points={question.id: _points(question) for question in assignment.questions},
        hand_in=tuple(assignment.files),
        labels={run.name: assignment.labels[run] for run in runs},
        outputs=tuple(sorted({name for run in runs for name in grader.goldens.reference(run).written})),
        versions=bundle.versions(assignment),
        timings={name: timing for name, timing in timings.items() if timing.seconds},
        starter=tuple(assignment.starter.files),
    )


def _points(question: Question) -> Points:
    shares = list(zip(question.checks, question.shares(), strict=True))
    hidden = sum(share for check, share in shares if check in question.private and not check.manual)
    return Points(hidden, round(question.points - sum(share for check, share in shares if not check.manual), 6))


def _starter_warnings(assignment: Assignment, result: Result) -> list[str]:
    """Warn of a starter that holds a worked example, and refuse one that is the solution."""
    earned = [mark.id for mark in result.questions if mark.max_score and mark.status == "pass"]
    solution = assignment.solution.files
    copied = [
        name
        for name, data in assignment.starter.files.items()
        if name in assignment.files and solution.get(name) == data
    ]
    if earned and (copied or not any(mark.lost > 0 and mark.max_score for mark in result.questions)):
        raise Refusal(
            f"The starter in {assignment.template} already answers {', '.join(earned)}"
            f"{f', and its {copied[0]} is the solution' if copied else ''}. Take the answers out, and release again."
        )
    return [f"The starter already answers {', '.join(earned)}."] if earned else []


def _prove(assignment: Assignment, root: Path) -> None:
    """Check the reference by the same path as `grader check`, with nothing but the kit."""
    kit, python = load_kit(root), bundle.environment(assignment)
    outcome = self_check(kit, assignment.solution, python).outcome
    if outcome.status:
        fault = next(verdict for verdict in outcome.verdicts if verdict.is_fault)
        raise Refusal(f"No kit was written, since the reference fails its self-check. {fault.id}: {fault.text}")


def _advice(assignment: Assignment, readers: list[Question]) -> Iterator[str]:
    if exposed := [each.id for each in readers if not each.private and not isinstance(each, Rule)]:
        yield (
            f"The expected values of {', '.join(exposed)} can be read in the kit, and no hidden check follows them, "
            "so pasting them earns the points. Add a hidden input in private.py."
        )
    if not assignment.starter.files:
        yield f"The kit has no starter files. They go in {assignment.template}."
    if not (assignment.template / TASK).is_file():
        yield f"The README only lists the questions. Describe the task in {assignment.template / TASK}."
