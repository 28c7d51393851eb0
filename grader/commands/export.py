"""`grader export`: fill a platform's gradebook, and pack the feedback for it."""

import contextlib
import math
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.atomic import replacing
from grader.gradebook import FinalGrade, Store
from grader.gradebook.digests import digest
from grader.gradebook.records import AssignmentRecord
from grader.platforms import HandIn, Person
from grader.platforms.deadlines import NO_DEADLINE
from grader.platforms.gradebooks import choose_column, read_gradebook
from grader.platforms.rosters import Roster
from grader.platforms.supported import platform_named
from grader.platforms.uploads import chosen_rows, plan_upload, scale_for, scaled, times_in
from grader.platforms.wording import some
from grader.refusal import Refusal
from grader.reporting import Publisher
from grader.reporting.terminal import say
from grader.reporting.text import points

_ARCHIVE = "feedback.zip"
# How `AssignmentRecord.data` starts, in every format of the store, if the real data was not given.
_STAND_IN = "a made-up stand-in"


@dataclass(frozen=True)
class ExportOptions:
    """The command's options, under their own names."""

    column: str | None = None
    out_of: float | None = None
    matches: Sequence[str] = ()
    replace: bool = False
    ignore_lateness: bool = False
    allow_stand_in: bool = False
    partial: bool = False


@dataclass
class _Export:
    """A class on its way out. Students are named by their ids."""

    people: dict[str, Person] = field(default_factory=dict)
    times: dict[str, HandIn] = field(default_factory=dict)
    scores: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The score and the maximum of each student who goes out."""
    group_feedback: dict[str, bytes] = field(default_factory=dict)
    """For each member of a group, a digest of what their feedback says."""
    held: dict[str, str] = field(default_factory=dict)
    """Why each of the students who are not ready is not."""
    notes: list[str] = field(default_factory=list)


def export(folder: Path, gradebook_path: Path | None, out: Path | None, options: ExportOptions) -> None:
    """Write the filled gradebook and the archive of feedback into `out`, or refuse and write nothing."""
    out = out or folder / "upload"
    if gradebook_path and (out / gradebook_path.name).exists() and (out / gradebook_path.name).samefile(gradebook_path):
        raise Refusal(f"The filled copy would replace {gradebook_path}, which is kept as it is. Choose another --out.")
    if options.out_of and math.isnan(options.out_of):
        raise Refusal("--out-of must be a number.")
    with Store.open(folder) as store, store.exclusive():
        assignment = store.assignment
        if not assignment.finished:
            raise Refusal(f"The last `grader grade` into {folder} did not finish. Run it again.")
        Publisher(store).catch_up()
        work = _read_store(store, options)
        gradebook = read_gradebook(gradebook_path) if gradebook_path else None
        if not gradebook and not any(person.feedback_name for person in work.people.values()):
            raise Refusal("Give the gradebook that you exported from the platform: grader export DIR GRADEBOOK.")
        _check_how_it_was_graded(assignment, gradebook, work, options)
        files = {}
        if gradebook:
            files[gradebook.table.path.name] = _fill(gradebook, (assignment.name, assignment.title), work, options)
        held = "".join(f"\n  {id} {why}" for id, why in sorted(work.held.items()))
        if held and not (options.partial and work.scores):
            rest = f"\nPass --partial to export the other {len(work.scores)} now." if work.scores else ""
            raise Refusal(f"Nothing was written. Not ready, {len(work.held)} of {len(work.people)}:{held}{rest}")
        recipients = _recipients(work)
        _write(out, files, {name: (work.people[id], store.feedback_path(id)) for name, id in recipients.items()})
    say(f"Exported {len(work.scores)} of {len(work.people)} students.", "bold")
    for note in work.notes:
        say(note)
    if held:
        say(f"Left out, because they are not ready:{held}", "yellow")
    for name in files:
        say(f"Gradebook  {out / name}")
    say(f"Feedback   {out / _ARCHIVE if recipients else folder / 'feedback'}")


def _read_store(store: Store, options: ExportOptions) -> _Export:
    """Part the students who are ready from those who are not."""
    work, unpenalised = _Export(), []
    for grade in store.final_grades():
        id, result = grade.student, grade.result
        work.people[id], work.times[id] = grade.person, grade.handed_in
        if grade.person.group:
            work.group_feedback[id] = digest(repr(result.questions), result.late_message)
        if why := _why_not_ready(grade, options):
            work.held[id] = why
            continue
        work.scores[id] = result.score, result.max_score
        if grade.lateness.unsettled:
            unpenalised.append(id)
    if unpenalised:
        work.notes.append(f"With no late penalty, though they are or may be late: {some(unpenalised)}.")
    return work


def _why_not_ready(grade: FinalGrade, options: ExportOptions) -> str:
    """Say what a student's mark waits for, if anything."""
    if grade.result.has_error:
        return "has an error of the grader's, and no mark (run `grader grade` again)"
    if grade.flag:
        return f"is flagged: {grade.flag}"
    if grade.lateness.percent == 100:  # No marking could change it.
        return ""
    if grade.result.pending:
        return f"has points pending: {points(grade.result.pending)} wait for a person (`grader review`)"
    if grade.undecided:
        return f"waits for a person to decide {some(list(grade.undecided))} (`grader review`)"
    if grade.lateness.unsettled and not options.ignore_lateness:
        late = "is marked late, by an unknown amount" if grade.handed_in.marked_late else "handed in at an unknown time"
        return f"{late} (give it in `grader grade --extensions`, or pass --ignore-lateness)"
    return ""


def _check_how_it_was_graded(
    assignment: AssignmentRecord, gradebook: Roster | None, work: _Export, options: ExportOptions
) -> None:
    """Refuse marks that come from a forgotten option of `grade`, or note that the instructor has allowed them."""
    refusals = []
    if assignment.data.startswith(_STAND_IN):
        work.notes.append(f"The marks were made on {assignment.data}.")
        if not options.allow_stand_in:
            refusals.append(f"{work.notes[-1]} Run `grader grade` with --data, or pass --allow-stand-in.")
    if NO_DEADLINE in assignment.notes:
        work.notes.append(NO_DEADLINE)
        has_times = any(each.time for each in work.times.values()) or (gradebook and times_in(gradebook))
        if has_times and not options.ignore_lateness:
            refusals.append(f"{NO_DEADLINE} Run `grader grade` with --deadline, or pass --ignore-lateness.")
    if refusals:
        raise Refusal("\n".join(["Nothing was written.", *refusals]))


def _fill(gradebook: Roster, titles: Sequence[str], work: _Export, options: ExportOptions) -> bytes:
    """Return the filled gradebook, and take out of `work.scores` those whose marks are not in it."""
    column = choose_column(gradebook, options.column, titles)
    scales = {most: scale_for(column, most, options.out_of) for _, most in work.scores.values()}
    upload = plan_upload(
        gradebook,
        column,
        people=work.people,
        marks={id: scaled(score, most, scales[most]) for id, (score, most) in work.scores.items()},
        times=work.times,
        chosen=chosen_rows(options.matches, work.people, gradebook),
        replace=options.replace,
    )
    work.held |= upload.held
    work.scores = {id: score for id, score in work.scores.items() if id not in upload.held and id not in upload.left}
    note = f"Filled `{gradebook.table.header[column.place]}` for {gradebook.platform.title}"
    for most, out_of in scales.items():
        note += f", out of {points(out_of)}"
        if out_of != most:
            note += f" (scaled from {points(most)})"
    note += "."
    if column.maximum is None:
        note += " The file does not state the column's maximum: check that it agrees."
    work.notes += [note, *upload.notes]
    return gradebook.table.filled(upload.cells)


def _recipients(work: _Export) -> dict[str, str]:
    """Choose, for each name in the archive, the student whose page it gets.

    All of a group see the one file, so it gets a page only if that says nothing of one member alone.
    """
    sharers = defaultdict(list)
    for id, person in work.people.items():
        sharers[person.feedback_name].append(id)
    nameless = [id for id in sharers.pop("", []) if id in work.scores]
    recipients, differing = {}, []
    for name, ids in sharers.items():
        ready = [id for id in ids if id in work.scores]
        if ready == ids and len({work.group_feedback.get(id) for id in ids}) == 1:
            recipients[name] = ids[0]
        else:
            differing += ready
    if sharers and nameless:
        work.notes.append(
            f"The platform has no name under which feedback would open for: {some(nameless)}. Hand theirs out yourself."
        )
    if differing:
        work.notes.append(
            f"A group shares one file of feedback, and the members' differ for: {some(differing)}. "
            "Hand theirs out yourself."
        )
    return recipients


def _write(out: Path, files: Mapping[str, bytes], pages: Mapping[str, tuple[Person, Path]]) -> None:
    """Write all before anything is replaced, so that a full disk leaves the last export whole."""
    out.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as drafts:
        for name, data in files.items():
            drafts.enter_context(replacing(out / name)).write_bytes(data)
        if pages:
            with zipfile.ZipFile(drafts.enter_context(replacing(out / _ARCHIVE)), "w", zipfile.ZIP_DEFLATED) as archive:
                for name, (person, page) in sorted(pages.items()):
                    archive.writestr(name, platform_named(person.platform).feedback_file(name, page.read_bytes()))
