"""Who handed in what, and when: the part of `grader grade` that comes before any code runs."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.gradebook.digests import digest, digest_of
from grader.gradebook.records import AssignmentRecord, QuestionRecord
from grader.platforms import Class, Student, Wanted, read_class
from grader.platforms.deadlines import Schedule, read_schedule
from grader.platforms.resubmissions import with_resubmissions
from grader.platforms.wording import some
from grader.refusal import Refusal
from grader.reporting.pages import own_templates
from grader.rubric import Assignment, Rule
from grader.rubric.assignment import files_in

from .last_run import LastRun

_TABLE_OPTIONS = ("roster", "extensions", "holidays")
_WITHOUT_ONLY = "Grade the whole class, without --only."


@dataclass(frozen=True)
class ClassList:
    """The class, and the part of it that is to be graded now."""

    whole: Class
    students: Mapping[str, Student]
    """Those to grade: all of the class, unless --only names some."""
    schedule: Schedule
    options: Mapping[str, str]
    superseded: Mapping[str, tuple[bytes, ...]]
    """By student, the digests of the submissions that --only has replaced."""

    @property
    def tables(self) -> list[Path]:
        """The instructor's files about the students."""
        return list(_tables(self.options).values())

    def record(self, assignment: Assignment, marked: Sequence[str]) -> AssignmentRecord:
        """Sum the assignment and the class up for the store. `marked` are the questions that have hand marks."""
        questions = _questions(assignment)
        orphans = [
            f"The rubric has no {id} any more. Its marks by hand are kept, but do not count."
            for id in marked
            if all(id != question.id for question in questions)
        ]
        return AssignmentRecord(
            name=assignment.name,
            title=assignment.title,
            data=assignment.data_in_use,
            questions=questions,
            hints={mistake.name: mistake.hint for mistake in assignment.mistakes},
            templates=own_templates(assignment),
            options=dict(self.options),
            platform=self.whole.platform,
            unplaced=self.whole.unplaced,
            set_aside=self.whole.set_aside,
            absent=self.whole.absent,
            notes=(*self.whole.notes, *self.schedule.notes, *orphans),
            rubric=_digest_of_rubric(assignment),
            superseded=dict(self.superseded),
        )


@contextlib.contextmanager
def read_class_list(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    *,
    options: Mapping[str, str],
    last_run: LastRun,
    only: Sequence[str],
) -> Iterator[ClassList]:
    """Read the submissions, the roster and the deadlines. Students' files can be read until the block ends."""
    if len(assignment.files) > 1 and all((submissions / name).is_file() for name in assignment.files):
        raise Refusal(
            f"{submissions} looks like one student's work. "
            "SUBMISSIONS is a folder with one subfolder, archive or file for each student."
        )
    tables = _tables(options)
    roster = tables.get("roster")
    ours = [out, *tables.values()]
    wanted = Wanted(assignment.files, frozenset(assignment.inputs))
    with read_class(submissions, None if only else roster, ours, last_run.people, wanted) as whole:
        students = whole.students
        if only:
            earlier = _class_to_join(assignment, out, options, last_run)
            whole, students = with_resubmissions(earlier, whole, only, roster)
        schedule = read_schedule(
            assignment.late,
            whole.students,
            deadline=options.get("deadline"),
            timezone=options.get("timezone"),
            extensions=tables.get("extensions"),
            holidays=tables.get("holidays"),
            absent=whole.absent,
        )
        others = [id for id in whole.students if id not in students]
        if changed := [id for id in others if schedule.by_student[id] != last_run.lateness[id]]:
            raise Refusal(f"The terms of lateness have changed for {some(changed)} too. {_WITHOUT_ONLY}")
        superseded = last_run.assignment.superseded if last_run.assignment else {}
        if only:
            superseded = superseded | _superseded_by(students, last_run, superseded, wanted)
        else:
            _refuse_superseded(students, superseded, wanted, submissions)
        yield ClassList(whole, students, schedule, options, superseded)


def _superseded_by(
    students: Mapping[str, Student], last_run: LastRun, earlier: Mapping[str, tuple[bytes, ...]], wanted: Wanted
) -> dict[str, tuple[bytes, ...]]:
    """Return, for each student who is graded alone, the digests of all their other work that was graded before."""
    superseded = {}
    for id in sorted(students.keys() & last_run.submissions.keys()):
        graded = {*earlier.get(id, ()), last_run.submissions[id]}
        superseded[id] = tuple(sorted(graded - {digest_of(students[id].read(wanted.given))}))
    return superseded


def _refuse_superseded(
    students: Mapping[str, Student], superseded: Mapping[str, tuple[bytes, ...]], wanted: Wanted, submissions: Path
) -> None:
    """Refuse to grade the class from a download that would take a student back to work which they have replaced."""
    old = [id for id in superseded if id in students and digest_of(students[id].read(wanted.given)) in superseded[id]]
    if old:
        raise Refusal(
            f"{submissions} has the earlier work of {some(old)}, for whom --only has since graded a resubmission. "
            f"Put the resubmission in its place. To go back to the earlier work, grade it with `--only {old[0]}`."
        )


def _class_to_join(assignment: Assignment, out: Path, options: Mapping[str, str], last_run: LastRun) -> Class:
    """Return the class of the last run, provided that one student can be graded now as the others were then."""
    record = last_run.assignment
    if not record or not record.finished:
        raise Refusal(f"{out} holds no class whose grading came to its end. {_WITHOUT_ONLY}")
    if record.questions != _questions(assignment):
        raise Refusal(f"The rubric's questions have changed since the class was graded. {_WITHOUT_ONLY}")
    if record.rubric and record.rubric != _digest_of_rubric(assignment):
        raise Refusal(
            f"The rubric, its solution or its inputs have changed since the class was graded. {_WITHOUT_ONLY}"
        )
    for name in ("data", "requirements"):
        if record.options.get(name) != options.get(name):
            raise Refusal(f"--{name} is not as it was for the rest of the class. {_WITHOUT_ONLY}")
    students = {id: Student.without_files(id, last_run.people[id], time) for id, time in last_run.times.items()}
    return Class(record.platform, students, unplaced=record.unplaced, set_aside=record.set_aside, absent=record.absent)


def _questions(assignment: Assignment) -> tuple[QuestionRecord, ...]:
    return tuple(
        QuestionRecord(each.id, each.title, value=each.points, rule=isinstance(each, Rule))
        for each in assignment.questions
    )


def _digest_of_rubric(assignment: Assignment) -> bytes:
    return digest(files_in(assignment.folder), files_in(assignment.fixtures / "generated"), assignment.fixture_inputs)


def _tables(options: Mapping[str, str]) -> dict[str, Path]:
    return {name: Path(options[name]) for name in _TABLE_OPTIONS if name in options}
