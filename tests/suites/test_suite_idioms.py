"""Tests give across two processes the verdicts that they give in one, however they are written."""

import re
import subprocess
import sys

import pytest
from classroom import course, write
from suite_idioms import BESIDE, NEED_ANOTHER_PROGRAM, NEED_ONE_PROCESS, TESTS, WORK

from grader.execution import Executor
from grader.intake import Submission
from grader.rubric import load_assignment

IDIOMS = re.findall(r"(?m)^ *def ((?:doc)?test_\w+)", TESTS)
ACROSS = [name for name in IDIOMS if name not in NEED_ONE_PROCESS | NEED_ANOTHER_PROGRAM]
# Every function and method gives None, and every class is bare.
HOLLOW = "\n".join(
    [f"def {name}(*args, **options): pass" for name in re.findall(r"(?m)^(?:async )?def (\w+)", WORK)]
    + [f"class {name}(Exception): pass" for name in re.findall(r"(?m)^class (\w+)", WORK)]
)


def steps_of(folder, work, confined=True, options=""):
    """Return, for each idiom, the steps of its tests."""
    rubric = (
        f'rubric = Rubric("a", Question("Q", 1, "All", passes(Module("w.py"), "test_all.py", seconds=60{options})))'
    )
    assignment = load_assignment(str(write(course(folder, rubric, {"w.py": WORK}), {"test_all.py": TESTS, **BESIDE})))
    [run] = assignment.runs
    with Executor({}, (), confined) as executor:
        seen = executor.observe(Submission("a", {"w.py": work.encode()}), run)[run]
    assert seen.returned[0].test.state == "passed", seen.returned[0]
    return {name: [step for step in seen.returned if re.search(rf"\b{name}\b", step.test.name)] for name in IDIOMS}


def passing(steps):
    return {name for name, own in steps.items() if own and all(step.test.state == "passed" for step in own)}


@pytest.fixture(scope="module")
def across(tmp_path_factory):
    return steps_of(tmp_path_factory.mktemp("idioms"), WORK)


def test_every_idiom_passes_under_plain_pytest(tmp_path):
    write(tmp_path, {"w.py": WORK, "test_all.py": TESTS, **BESIDE})
    command = [sys.executable, "-m", "pytest", "-q", "--doctest-modules", "test_all.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{len(IDIOMS) + 2} passed" in done.stdout, done.stdout  # One has three sets of parameters.


@pytest.mark.parametrize("idiom", ACROSS)
def test_the_idiom_works_across_two_processes(across, idiom):
    assert idiom in passing(across), across[idiom]


def test_the_other_idioms_fail_for_the_reference_so_that_vetting_names_them(across):
    assert len(ACROSS) >= 40
    assert passing(across) == set(ACROSS)


def test_they_work_in_the_students_process_if_the_rubric_says_so(tmp_path):
    steps = steps_of(tmp_path, WORK, options=f", same_process={sorted(NEED_ONE_PROCESS)}")
    assert passing(steps) == set(IDIOMS) - NEED_ANOTHER_PROGRAM, [steps[name] for name in NEED_ONE_PROCESS]


def test_the_same_idioms_work_unconfined(tmp_path):
    steps = steps_of(tmp_path, WORK, confined=False)
    assert passing(steps) == set(ACROSS) | NEED_ANOTHER_PROGRAM


def test_no_idiom_passes_for_work_that_does_nothing(tmp_path):
    assert passing(steps_of(tmp_path, HOLLOW)) == set()
