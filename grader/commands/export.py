"""`grader export`."""

import math
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.gradebook import FinalGrade, Store
from grader.platforms import HandIn, Person
from grader.platforms.deadlines import NO_DEADLINE
from grader.platforms.gradebooks import choose_column, read_gradebook
from grader.platforms.people import some
from grader.platforms.uploads import chosen_rows, plan, scale_for, scaled
from grader.refusal import Refusal
from grader.reporting import Publisher
from grader.reporting.terminal import say
from grader.reporting.text import points

_ARCHIVE = "feedback.zip"


@dataclass(frozen=True)
class Choices:
    column: str | None
    out_of: float | None
    matches: Sequence[str]
    replace: bool
    ignore_lateness: bool
    partial: bool


@dataclass
class _Export:
    people: dict[str, Person] = field(default_factory=dict)
    times: dict[str, HandIn] = field(default_factory=dict)
    scores: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The score and the maximum of each student who goes out."""
    held: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def export(folder: Path, gradebook: Path | None, out: Path | None, choices: Choices) -> None:
    out = out or folder / "upload"
    if gradebook and (out / gradebook.name).exists() and (out / gradebook.name).samefile(gradebook):
        raise Refusal(f"The filled copy would replace {gradebook}, which is kept as it is. Choose another --out.")
    if choices.out_of and math.isnan(choices.out_of):
        raise Refusal("--out-of must be a number.")
    with Store.open(folder) as store, store.exclusive():
        if not store.assignment.finished:
            raise Refusal(f"The last `grader grade` into {folder} did not finish. Run it again.")
        Publisher(store).catch_up()
        work = _from_store(store, choices)
        if not gradebook and not any(person.feedback_name for person in work.people.values()):
            raise Refusal("Give the gradebook that you exported from the platform: grader export DIR GRADEBOOK.")
        titles = (store.assignment.name, store.assignment.title)
        files = {gradebook.name: _fill(gradebook, titles, work, choices)} if gradebook else {}
        held = "".join(f"\n  {id} {why}" for id, why in sorted(work.held.items()))
        if held and not (choices.partial and work.scores):
            rest = f"\nPass --partial to export the other {len(work.scores)} now." if work.scores else ""
            raise Refusal(f"Nothing was written. Not ready, {len(work.held)} of {len(work.people)}:{held}{rest}")
        pages = _pages(store, work)
        _write(out, files, pages)
    say(f"Exported {len(work.scores)} of {len(work.people)} students.", "bold")
    for note in work.notes:
        say(note)
    if held:
        say(f"Left out, because they are not ready:{held}", "yellow")
    for name in files:
        say(f"Gradebook  {out / name}")
    say(f"Feedback   {out / _ARCHIVE if pages else folder / 'feedback'}")


def _from_store(store: Store, choices: Choices) -> _Export:
    work, unpenalised = _Export(), []
    for each in store.final_grades():
        work.people[each.student], work.times[each.student] = each.person, each.handed_in
        if why := _not_ready(each, choices):
            work.held[each.student] = why
        else:
            work.scores[each.student] = each.result.score, each.result.max_score
            unpenalised += [each.student] * each.lateness.unsettled
    work.notes += [NO_DEADLINE] * (NO_DEADLINE in store.assignment.notes)
    if unpenalised:
        work.notes.append(f"With no late penalty, though they are or may be late: {some(unpenalised)}.")
    return work


def _not_ready(each: FinalGrade, choices: Choices) -> str:
    if each.result.has_error:
        return "has an error of the grader's, and no mark (run `grader grade` again)"
    if each.flag:
        return f"is flagged: {each.flag}"
    if each.lateness.percent == 100:  # No marking could change it.
        return ""
    if each.result.pending:
        return f"has points pending: {points(each.result.pending)} wait for a person (`grader review`)"
    if each.undecided:
        return f"waits for a person to decide {some(list(each.undecided))} (`grader review`)"
    if each.lateness.unsettled and not choices.ignore_lateness:
        late = "is marked late, by an unknown amount" if each.handed_in.marked_late else "handed in at an unknown time"
        return f"{late} (give it in `grader grade --extensions`, or pass --ignore-lateness)"
    return ""


def _fill(path: Path, titles: Sequence[str], work: _Export, choices: Choices) -> bytes:
    gradebook = read_gradebook(path)
    sheet = gradebook.sheet
    column = choose_column(gradebook, choices.column, titles)
    tops = {most: scale_for(column, most, choices.out_of) for _, most in work.scores.values()}
    marks = {id: scaled(score, most, tops[most]) for id, (score, most) in work.scores.items()}
    chosen = chosen_rows(choices.matches, work.people, gradebook)
    upload = plan(gradebook, column, work.people, marks, work.times, chosen, choices.replace)
    work.held |= upload.held
    work.scores = {id: score for id, score in work.scores.items() if id not in upload.held and id not in upload.left}
    filled = f"Filled `{sheet.header[column.place]}` for {gradebook.platform.title()}"
    for most, top in tops.items():
        filled += f", out of {points(top)}" + f" (scaled from {points(most)})" * (top != most)
    unchecked = " The file does not state the column's maximum: check that it agrees." * (column.maximum is None)
    work.notes += [f"{filled}.{unchecked}", *upload.notes]
    return sheet.filled(upload.cells)


def _pages(store: Store, work: _Export) -> dict[str, Path]:
    """A group has one name in the archive, and gets its first member's page."""
    names = {id: work.people[id].feedback_name for id in work.scores}
    if any(names.values()) and (without := [id for id, name in names.items() if not name]):
        work.notes.append(f"The platform has no name under which to take feedback for: {some(without)}.")
    return {name: store.feedback_path(id) for id, name in reversed(names.items()) if name}


def _write(out: Path, files: Mapping[str, bytes], pages: Mapping[str, Path]) -> None:
    """All is written before anything is replaced, so a full disk leaves the last export whole."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as draft:
        for name, data in files.items():
            Path(draft, name).write_bytes(data)
        if pages:
            with zipfile.ZipFile(Path(draft, _ARCHIVE), "w", zipfile.ZIP_DEFLATED) as archive:
                for name, page in sorted(pages.items()):
                    archive.write(page, name)
        for path in list(Path(draft).iterdir()):
            path.replace(out / path.name)
