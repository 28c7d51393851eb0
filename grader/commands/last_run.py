"""What `grader grade` takes over from its last run into the same folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.gradebook import Store
from grader.gradebook.database import FILE
from grader.gradebook.records import AssignmentRecord
from grader.platforms import HandIn, Person
from grader.platforms.lateness import Lateness
from grader.refusal import Refusal
from grader.reporting.terminal import say

_PATH_OPTIONS = ("data", "requirements", "roster", "extensions", "holidays")
# How `AssignmentRecord.data` starts if --data was used. Format 1 of the store did not keep the option itself.
_REAL_DATA = "the instructor's"


@dataclass(frozen=True)
class LastRun:
    """What the output folder knows. It is empty for a new folder."""

    assignment: AssignmentRecord | None = None
    people: Mapping[str, Person] = field(default_factory=dict)
    """All who were ever graded there, by id."""
    times: Mapping[str, HandIn] = field(default_factory=dict)
    """Of those who are in the class now. Like `lateness` and `submissions`, it is only read for --only."""
    lateness: Mapping[str, Lateness] = field(default_factory=dict)
    submissions: Mapping[str, bytes] = field(default_factory=dict)
    """The digest of each student's files."""

    def options_with(self, given: Mapping[str, str]) -> dict[str, str]:
        """Add the last run's options to those that are given, so that a regrade drops no penalty or data unawares."""
        if not self.assignment:
            return dict(given)
        kept = {name: value for name, value in self.assignment.options.items() if name not in given}
        for name, value in kept.items():
            if name in _PATH_OPTIONS and not Path(value).exists():
                raise Refusal(f"The last run had --{name} {value}, which is gone. Give --{name} again, or --forget.")
        options = kept | dict(given)
        if self.assignment.data.startswith(_REAL_DATA) and "data" not in options:
            raise Refusal(f"The last run used {self.assignment.data}. Give --data again, or --forget.")
        if kept:
            listed = ", ".join(f"--{name} {value}" for name, value in kept.items())
            say(f"As in the last run: {listed}. To drop them, pass --forget.")
        return options


def read_last_run(assignment: str, out: Path, with_times: bool) -> LastRun:
    """Read the store in `out`, if there is one. It must be this assignment's."""
    if not (out / FILE).is_file():
        return LastRun()
    with Store(out) as store:
        store.reserve(assignment)
        times, lateness, submissions = {}, {}, {}
        if with_times:
            for grade in store.final_grades():
                times[grade.student], lateness[grade.student] = grade.handed_in, grade.lateness
                submissions[grade.student] = grade.record.submission
        record = store.assignment if store.begun else None
        return LastRun(record, store.people(), times=times, lateness=lateness, submissions=submissions)
