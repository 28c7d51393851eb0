"""`grader grade`."""

import contextlib
import gc
import itertools
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from grader.execution import Observing, why_unconfinable
from grader.gradebook import Store, StoreError
from grader.gradebook.digests import digest_of, setting_of
from grader.gradebook.observation_cache import ObservationCache
from grader.gradebook.records import StudentRecord
from grader.grading import Goldens, GradedWork, Grader
from grader.platforms import Student
from grader.refusal import Refusal
from grader.reporting import Publisher, page_data, terminal
from grader.rubric import Assignment, load_assignment

from .class_list import ClassList, options_for, read_class_list
from .preparation import executor_for, in_parallel

_LOOK_AHEAD = 12
_WAYS_OUT = (
    "Grade on a Linux machine, in WSL 2, or in a container on a recent Linux kernel. "
    "Or pass --unconfined, which lets student code do all that you can."
)


@dataclass(frozen=True)
class Running:
    """Where and how student code runs."""

    jobs: int | None = None
    requirements: Path | None = None
    unconfined: bool = False
    cluster: str | None = None


@dataclass(frozen=True)
class _Executors:
    own: ObservationCache
    """For the reference and its variants."""
    students: ObservationCache
    at_a_time: int | None


def grade(
    name: str,
    submissions: Path,
    out: Path | None,
    data: Path | None,
    running: Running,
    options: Mapping[str, str],
    forget: bool,
) -> int:
    """`options` are those on the roster and on lateness."""
    started = time.monotonic()
    assignment = load_assignment(name, data)
    out = out or Path("graded", assignment.name)
    if out.resolve() == submissions.resolve():
        raise Refusal("--out must not be the folder of submissions.")
    options, known = options_for(assignment, out, options, forget)
    with read_class_list(assignment, submissions, out, options, known) as arrived:
        confined = _confined(assignment, arrived.students, running)
        private = [submissions, out, *filter(None, [data]), *arrived.sheets]
        with Store(out) as store, store.alone():
            store.reserve(assignment.name)
            with _executors(assignment, store, confined, private, running) as executors:
                publisher = _grade(assignment, arrived, store, executors, running.jobs)
            overview = publisher.catch_up()
    terminal.summary(overview, out, time.monotonic() - started, len(executors.students.ran))
    return int(any(row.fault for row in overview.attention))


def _confined(assignment: Assignment, students: Mapping[str, Student], running: Running) -> bool:
    """Of the runs on this machine. With a cluster those are only the instructor's own code."""
    reason = None if running.unconfined else why_unconfinable()
    if reason and not running.cluster and not _is_sample_class(assignment, students):
        raise Refusal(f"Student code cannot be confined here: {reason}. {_WAYS_OUT}")
    return not (running.unconfined or reason)


def _is_sample_class(assignment: Assignment, students: Mapping[str, Student]) -> bool:
    """Judged by content: the instructor's own code needs no confinement, wherever it lies."""
    samples = {sample.student: sample.files for sample in assignment.samples()}
    return all(name in samples and student.read().files == samples[name] for name, student in students.items())


@contextlib.contextmanager
def _executors(
    assignment: Assignment, store: Store, confined: bool, private: list[Path], running: Running
) -> Iterator[_Executors]:
    with contextlib.ExitStack() as stack:
        local = stack.enter_context(executor_for(assignment, confined, private, running.requirements))
        setting = setting_of(local, confined)
        own = ObservationCache(store, assignment, local, setting, "course")
        theirs: Observing = local
        at_a_time = running.jobs
        if running.cluster:
            from grader.execution.cluster.client import Cluster

            theirs = stack.enter_context(
                cluster := Cluster(running.cluster, local, lambda text: terminal.say(text, "yellow", stderr=True))
            )
            setting, at_a_time = setting_of(local, True), running.jobs or cluster.slots
        yield _Executors(own, ObservationCache(store, assignment, theirs, setting, "class"), at_a_time)


def _grade(
    assignment: Assignment, arrived: ClassList, store: Store, executors: _Executors, jobs: int | None
) -> Publisher:
    goldens = Goldens(assignment, executors.own)
    own, grader = (Grader(assignment, each, goldens) for each in (executors.own, executors.students))
    given = frozenset(assignment.inputs)
    # The servers that the first students need start side by side, and not one after another.
    own.prepare(assignment.solution)
    for student in itertools.islice(arrived.students.values(), _LOOK_AHEAD):
        with contextlib.suppress(OSError):  # It is reported when that student's turn comes.
            grader.prepare(student.read(given))
    aside = ThreadPoolExecutor()

    def begin() -> Publisher:
        list(aside.map(goldens.reference, assignment.runs))
        own.vet()
        reference, course = own.mark(assignment.solution), arrived.course(assignment, store.marked_questions())
        publisher = Publisher(store, course)
        store.begin(course, arrived.students, reference.result, page_data.exhibit(reference, goldens.reference))
        gc.freeze()  # What exists by now lasts, and need not be searched for garbage again and again.
        gc.set_threshold(20_000)  # Most of what a student's marking makes is gone before that.
        return publisher

    def keep(student: Student, work: GradedWork) -> None:
        exhibit = page_data.exhibit(work, goldens.reference)
        who = student.person, student.handed_in, arrived.schedule.lateness(student)
        entry = StudentRecord(
            work.result, *who, digest_of(work.submission), page_data.answers(work, exhibit), _fault(work)
        )
        with store.transaction():  # If the page cannot be made, the earlier grade stays.
            store.save(entry, exhibit)
            begun.result().student(student.id)

    def one(student: Student) -> None:
        seen = None
        if not begun.done():  # The reference leaves cores idle. A fault of this run is met again below.
            with contextlib.suppress(Exception):
                (seen := grader.observer(student.read(given)))(assignment.runs[0])
        begun.result()
        try:
            seen = seen or grader.observer(student.read(given))
            keep(student, grader.mark(seen.submission, seen=seen))
        except StoreError:
            raise
        except Exception as error:  # Whatever it is, the rest of the class is graded.
            keep(student, grader.not_marked(student.id, error))

    try:
        begun = aside.submit(begin)
        in_parallel(one, list(arrived.students.values()), "Grading", executors.at_a_time)
        publisher = begun.result()
    finally:
        aside.shutdown(wait=False, cancel_futures=True)
    store.finish()
    executors.students.forget_unused([row.student for row in store.rows() if not row.fault])
    executors.own.forget_unused([assignment.solution.student, *executors.own.ran])
    return publisher


def _fault(work: GradedWork) -> str:
    faults = [finding.private for mark in work.result.questions for finding in mark.counted if finding.error]
    return (faults[0].strip().splitlines() or ["no reason was given"])[-1] if faults else ""
