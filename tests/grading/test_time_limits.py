"""A time-out stands only if it is the work's own doing, and its message says only what is known."""

import re
from dataclasses import dataclass, field

import pytest
from classroom import course, grade, grader, ipynb, write
from kits import released
from msgspec.structs import replace

from grader import Calls, Limits, Module, Notebook, Script
from grader.grading.time_limits import TimeKeeper
from grader.intake import Submission
from grader.observation import Cell, Observation, Place, Returned, TimeOut, Timing

WORK = """\
import time
def compute(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
def heavy():
    compute(0.9)
    return 1
def light():
    return 2
"""
PUBLIC = """
module = Module("work.py")
rubric = Rubric(
    "Time",
    Question("heavy", 1, "Default limit", returns(Calls(module, "heavy", [()]))),
    Question("light", 1, "Set limit", returns(Calls(module, "light", [()], seconds=0.4))),
)
"""
STUDENTS = {
    "over-the-default": WORK.replace("0.9", "3.3"),
    "over-the-set-limit": WORK.replace("0.9", "0").replace("return 2", "compute(60)"),
    "forgets-to-count": WORK.replace("0.9", "0").replace("return 2", "n = 0\n    while n < 2:\n        m = n + 1"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("time")
    students = {name: {"work.py": code} for name, code in STUDENTS.items()}
    return grade(work, students, assignment=course(work, PUBLIC, {"work.py": WORK}))


def test_a_default_limit_grows_with_the_reference(graded):
    assert graded.result("over-the-default")["score"] == 2


def test_slow_work_is_told_its_line_the_limit_and_the_references_time(graded):
    said = graded.said("over-the-set-limit")
    assert graded.lost("over-the-set-limit") == {"light"}
    assert re.search(r"line [45] of `work.py`. The limit is [\d.]+ s, and the reference solution takes less than", said)
    assert "endless" not in said


def test_a_loop_is_called_endless_when_the_source_proves_it(graded):
    assert graded.lost("forgets-to-count") == {"light"}
    assert "The loop that starts at line 11 is endless" in graded.said("forgets-to-count")


def test_a_kit_knows_how_long_the_reference_takes(tmp_path):
    course(tmp_path, PUBLIC, {"work.py": WORK})
    kit = write(released(tmp_path), {"work.py": STUDENTS["over-the-default"]})
    done = grader("check", cwd=kit, env={"GITHUB_ACTIONS": ""})
    assert done.returncode == 0, done.stdout


@dataclass
class Machine:
    """Stands in for an executor, on which each run needs so many seconds."""

    seconds: float
    slowness: float = 0.6
    limits: list[float] = field(default_factory=list)

    def observe(self, submission, run, others=(), shown=True):
        self.limits.append(run.limits.cpu)
        seen = Observation(timing=Timing({"": self.seconds}, self.slowness))
        if self.seconds > run.limits.cpu:
            seen = replace(seen, ending="time", stopped_at=(Place("a.py", 1),))
        return {run: seen}


@dataclass
class Reference:
    seconds: dict[str, float]
    slowness: float = 0.6

    def timing(self, run):
        return Timing(self.seconds, self.slowness)

    known_timing = timing


def observed(machine, reference, limits=None, code=b"work()"):
    run = Script("a.py", limits=limits)
    return TimeKeeper(machine, reference).observe(Submission("s", {"a.py": code}), run)[run]


@pytest.mark.parametrize(
    ("machine", "reference", "limits", "tried"),
    [
        pytest.param(Machine(4), Reference({}), None, [5], id="in time"),
        pytest.param(Machine(99), Reference({}), None, [5, 5], id="confirmed"),
        pytest.param(Machine(99, slowness=3.2), Reference({}), None, [5, 15], id="slow machine"),
        pytest.param(Machine(99, slowness=3.2), Reference({}), Limits(cpu=2), [2, 6], id="slow machine, set limit"),
        pytest.param(Machine(99), Reference({"": 3}), Limits(memory=99), [5, 15], id="slow reference"),
        pytest.param(Machine(99), Reference({"": 2}), Limits(cpu=5), [5, 5], id="a set limit stays"),
        pytest.param(Machine(99), Reference({"": 4}), Limits(cpu=5), [5, 8], id="unless the reference nears it"),
        pytest.param(Machine(99, slowness=1.25), Reference({"": 3}), None, [5, 30], id="reference timed elsewhere"),
        pytest.param(Machine(9), Reference({"": 7}), None, [35], id="no try is wasted"),
        pytest.param(Machine(7), None, None, [5, 60], id="the reference itself"),
        pytest.param(Machine(7), None, Limits(cpu=5), [5, 5], id="the reference, with a set limit"),
    ],
)
def test_the_limits_of_each_try(machine, reference, limits, tried):
    seen = observed(machine, reference, limits)
    assert machine.limits == tried
    assert seen.finished == (machine.seconds <= tried[-1])
    assert seen.finished or seen.time_out.limit == tried[-1]


def test_a_loop_that_is_proved_endless_gets_no_second_try():
    machine = Machine(99)
    assert observed(machine, Reference({}), code=b"while True: pass").time_out.endless_loop == Place("a.py", 1)
    assert machine.limits == [5]


def test_each_section_and_each_function_has_a_limit_of_its_own():
    notebook = Notebook("n.ipynb", {"A": "A", "B": "B"})
    calls = Calls(notebook, "f", [1])
    tries = []

    class Late:
        def observe(self, submission, run, others=(), shown=True):
            tries.append((run.time_limits(), others[0].seconds))
            cells = Cell(number=1, sections=("A",), ending="time"), Cell(number=2, sections=("B",))
            return {run: Observation(cells=cells), others[0]: Observation(returned=(Returned(),))}

    class Times(Reference):
        def timing(self, run):
            return Timing({"A": 4} if run is notebook else {"": 1})

    seen = TimeKeeper(Late(), Times({})).observe(Submission("s", {"n.ipynb": ipynb().encode()}), notebook, [calls])
    assert tries[1] == ({"": 10, "each call": 3, "A": 20, "B": 10}, 5)
    assert [cell.time_out for cell in seen[notebook].cells] == [TimeOut(limit=20, reference=4), None]
    assert Module("m.py").time_limits() == {"": 5, "each call": 3}
