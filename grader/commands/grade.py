"""`grader grade`: from a class's submissions to the output folder."""

import contextlib
import gc
import itertools
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.gradebook import Store, StoreError
from grader.gradebook.digests import digest_of
from grader.gradebook.records import StudentRecord
from grader.grading import Goldens, GradedWork, Grader
from grader.grading.held_cases import held_cases, missed_in
from grader.grading.judging import reason_for_error
from grader.grading.older_libraries import OlderLibraries
from grader.grading.vetting import vet
from grader.platforms import Student
from grader.refusal import Refusal
from grader.reporting import Publisher, page_data, terminal
from grader.rubric import Assignment, load_assignment

from .class_list import ClassList, read_class_list
from .executors import Executors, RunOptions, can_confine, open_executors, warn
from .head_start import HeadStart
from .last_run import read_last_run
from .preparation import in_parallel


def grade(
    name: str,
    submissions: Path,
    out: Path | None,
    *,
    running: RunOptions,
    options: Mapping[str, str],
    forget: bool,
    only: Sequence[str],
) -> int:
    """Grade a class, or `only` some of it, and return the exit status. `options` are those that `out` keeps."""
    started = time.monotonic()
    assignment = load_assignment(name, Path(options["data"]) if "data" in options else None)
    out = out or Path("graded", assignment.name)
    if out.resolve() == submissions.resolve():
        raise Refusal("--out must not be the folder of submissions.")
    last_run = read_last_run(assignment.name, out, with_times=bool(only))
    if not forget:
        options = last_run.options_with(options)
    if "data" in options and not assignment.real_data:
        assignment = load_assignment(name, Path(options["data"]))
    if "requirements" in options:
        running = replace(running, requirements=Path(options["requirements"]))
    with read_class_list(assignment, submissions, out, options=options, last_run=last_run, only=only) as class_list:
        confined = can_confine(assignment, class_list.students, running)
        private = [submissions, out, *class_list.tables]
        if assignment.real_data:
            private.append(assignment.real_data)
        with Store(out) as store, store.exclusive():
            store.reserve(assignment.name)
            with open_executors(assignment, store, running, confined=confined, private=private) as executors:
                publisher = _ClassGrading(assignment, class_list, store, executors).run()
            overview = publisher.catch_up()
    terminal.summary(overview, out, time.monotonic() - started, len(executors.students.ran))
    return 1 if any(row.fault for row in overview.attention) else 0


class _ClassGrading:
    """One pass over a class: vet the rubric, grade and save each student, and note whose marks moved."""

    def __init__(self, assignment: Assignment, class_list: ClassList, store: Store, executors: Executors) -> None:
        self._class_list = class_list
        self._store = store
        self._executors = executors
        self._goldens = Goldens(assignment, executors.course)
        self._reference_grader = Grader(assignment, executors.course, self._goldens)
        self._grader = Grader(assignment, executors.students, self._goldens)
        self._older_libraries = OlderLibraries(self._grader, executors.students, executors.open_older, warn)
        self._reference_grader.prepare(assignment.solution)  # Its libraries load while the templates are compiled.
        self._record = class_list.record(assignment, store.marked_questions())
        self._publisher = Publisher(store, self._record)
        self._waiting: list[tuple[Student, GradedWork]] = []
        """Work that fails generated cases which the rest of the class may yet put in doubt."""

    def run(self) -> Publisher:
        students = list(self._class_list.students.values())
        with HeadStart(self._grader, students, self._executors.at_a_time) as head_start:
            reference = vet(self._reference_grader, self._executors.reseeded)
            pages = page_data.page_data_of(reference, self._goldens.reference)
            self._store.begin(self._record, self._class_list.whole.students, reference.result, pages)
            gc.freeze()  # What exists by now lasts, and need not be searched for garbage again and again.
            in_parallel(
                lambda student: self._grade(student, head_start), students, "Grading", self._executors.at_a_time
            )
            if self._waiting:
                self._settle_waiting(head_start)
        self._store.finish()
        graded = [row.student for row in self._store.rows() if not row.fault]
        self._executors.forget_unused(graded=[id for id in graded if id in self._class_list.students])
        return self._publisher

    def _grade(self, student: Student, head_start: HeadStart) -> None:
        with self._noting_faults(student):
            work = self._graded(student, head_start)
            if missed_in(work.result):
                self._waiting.append((student, work))
            else:
                self._save(student, work)

    def _graded(self, student: Student, head_start: HeadStart) -> GradedWork:
        seen = head_start.observer(student)
        work = self._grader.grade(seen)
        return work if self._executors.is_pinned else self._older_libraries.reconsider(work, seen)

    def _settle_waiting(self, head_start: HeadStart) -> None:
        """Find the cases to hold from the whole class, with those who were graded earlier, and save those who wait."""
        waiting = {student.id: work.result for student, work in self._waiting}
        saved = (each.record.automatic for each in self._store.final_grades())
        others = (result for result in saved if result.student not in waiting)
        held = self._grader.held = held_cases(itertools.chain(waiting.values(), others))

        def settle(entry: tuple[Student, GradedWork]) -> None:
            student, work = entry
            with self._noting_faults(student):
                self._save(
                    student, work if held.isdisjoint(missed_in(work.result)) else self._graded(student, head_start)
                )

        in_parallel(settle, self._waiting, "Weighing generated cases", self._executors.at_a_time)

    @contextlib.contextmanager
    def _noting_faults(self, student: Student) -> Iterator[None]:
        try:
            yield
        except StoreError:
            raise
        except Exception as error:  # Whatever it is, the rest of the class is graded.
            self._save(student, self._grader.not_graded(student.id, error))

    def _save(self, student: Student, work: GradedWork) -> None:
        pages = page_data.page_data_of(work, self._goldens.reference)
        record = StudentRecord(
            automatic=work.result,
            person=student.person,
            handed_in=student.handed_in,
            lateness=self._class_list.schedule.lateness(student),
            submission=digest_of(work.submission),
            answers=page_data.answer_digests(work, pages),
            fault=_fault(work),
        )
        with self._store.transaction():  # If the page cannot be made, the earlier grade stays.
            self._store.save(record, pages)
            self._publisher.student(student.id)


def _fault(work: GradedWork) -> str:
    """Say why the grader failed on this work, if it did."""
    for mark in work.result.questions:
        for finding in mark.counted:
            if finding.error:
                return reason_for_error(finding)
    return ""
