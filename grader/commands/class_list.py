"""Who handed in what, and when: the part of `grader grade` that comes before any code runs."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.gradebook import Store
from grader.gradebook.database import FILE
from grader.gradebook.records import AssignmentRecord, QuestionRecord
from grader.platforms import Class, Person, Student, Wanted, read_class
from grader.platforms.deadlines import Schedule, read_schedule
from grader.refusal import Refusal
from grader.reporting.pages import own_templates
from grader.reporting.terminal import say
from grader.rubric import Assignment, Rule

_SHEETS = ("roster", "extensions", "holidays")


@dataclass(frozen=True)
class ClassList:
    found: Class
    schedule: Schedule
    options: Mapping[str, str]

    @property
    def students(self) -> Mapping[str, Student]:
        return self.found.students

    @property
    def sheets(self) -> list[Path]:
        return list(_sheets(self.options).values())

    def course(self, assignment: Assignment, marked: Sequence[str]) -> AssignmentRecord:
        """`marked` are the questions that have marks by hand."""
        questions = tuple(
            QuestionRecord(each.id, each.title, each.points, isinstance(each, Rule)) for each in assignment.questions
        )
        orphans = [
            f"The rubric has no {id} any more. Its marks by hand are kept, but do not count."
            for id in marked
            if all(id != question.id for question in questions)
        ]
        return AssignmentRecord(
            assignment.name,
            assignment.title,
            assignment.data_in_use,
            questions,
            {mistake.name: mistake.hint for mistake in assignment.mistakes},
            own_templates(assignment),
            dict(self.options),
            self.found.platform,
            self.found.unplaced,
            self.found.set_aside,
            self.found.absent,
            (*self.found.notes, *self.schedule.notes, *orphans),
        )


def options_for(
    assignment: Assignment, out: Path, given: Mapping[str, str], forget: bool
) -> tuple[dict[str, str], dict[str, Person]]:
    """The options, with those of the last run, so that a regrade cannot drop penalties unawares; and who is who."""
    if not (out / FILE).is_file():
        return dict(given), {}
    with Store(out) as store:
        store.reserve(assignment.name)
        earlier, people = store.assignment.options if store.begun and not forget else {}, store.people()
    kept = {name: value for name, value in earlier.items() if name not in given}
    for name, path in _sheets(kept).items():
        if not path.is_file():
            raise Refusal(f"The last run had --{name} {path}, which is gone. Give --{name} again, or --forget.")
    if kept:
        listed = ", ".join(f"--{name} {value}" for name, value in kept.items())
        say(f"As in the last run: {listed}. To drop them, pass --forget.")
    return kept | dict(given), people


@contextlib.contextmanager
def read_class_list(
    assignment: Assignment, submissions: Path, out: Path, options: Mapping[str, str], known: Mapping[str, Person]
) -> Iterator[ClassList]:
    if len(assignment.files) > 1 and all((submissions / name).is_file() for name in assignment.files):
        raise Refusal(
            f"{submissions} looks like one student's work. "
            "SUBMISSIONS is a folder with one subfolder, archive or file for each student."
        )
    sheets = _sheets(options)
    wanted = Wanted(assignment.files, frozenset(assignment.inputs))
    with read_class(submissions, sheets.get("roster"), [out, *sheets.values()], known, wanted) as found:
        schedule = read_schedule(
            assignment.late,
            found.students,
            deadline=options.get("deadline"),
            timezone=options.get("timezone"),
            extensions=sheets.get("extensions"),
            holidays=sheets.get("holidays"),
            absent=found.absent,
        )
        yield ClassList(found, schedule, options)


def _sheets(options: Mapping[str, str]) -> dict[str, Path]:
    return {name: Path(options[name]) for name in _SHEETS if name in options}
