"""Faults known from other autograders, where no test of a single feature pins them down."""

import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from classroom import course, grade, grader, ipynb, write
from kits import public_findings, released, small_course

from grader.execution import Executor
from grader.grading import Grader
from grader.grading.vetting import grade_reference
from grader.intake import Submission
from grader.rubric import load_assignment

NOTEBOOK = """
notebook = Notebook("hw1.ipynb", {"A": "part a"}, limits=Limits(cpu=2, memory=200), call_seconds=0.3)
rubric = Rubric(
    "Pitfalls",
    Question("half", 1, "A number", returns(Calls(notebook, "half", [(n,) for n in range(50)]))),
    Question("motto", 1, "A text", returns(Calls(notebook, "motto", [()]))),
    Rule("banned", 1, "Banned", banned("numpy.linalg.inv", notebook)),
)
"""
HALF = "def half(n): return n / 2"
MOTTO = "def motto(): return 'Measure twice, then think once more, and cut'"


def work(*cells, name="hw1.ipynb"):
    return {name: ipynb("md # Part A", *cells)}


RIGHT = {
    "cells-doubled-and-bare": {"hw1.ipynb": re.sub(r', "metadata": .*', "}", ipynb(HALF, HALF, MOTTO, MOTTO))},
    "own-name-in-the-file": work(HALF, MOTTO, name="HW1_ann.ipynb"),
    "warns": work(f"import warnings\nwarnings.warn('old', DeprecationWarning)\n{HALF}", MOTTO),
    "exits-at-the-end": work(HALF, MOTTO, "exit()"),
}
# The files, the questions lost, and what the page must show.
WRONG = {
    "cell-deleted": (work(MOTTO), {"half"}, "no function <code>half"),
    "grows-a-list-first": (
        work(f"x = []\nwhile True: x.append([1] * 99)\n{HALF}\n{MOTTO}"),
        {"half", "motto"},
        "ran out",
    ),
    "loops-on-every-case": (work("def half(n):\n    while True: pass", MOTTO), {"half"}, "out of time"),
    "trailing-space": (work(HALF, MOTTO.replace("cut'", "cut '")), {"motto"}, "and cut<mark> "),
    "late-difference": (work(HALF, MOTTO.replace("and", "then")), {"motto"}, "more, <mark>t"),
    "empty-for-a-number": (work("def half(n): return []", MOTTO), {"half"}, "a list"),
    "banned-under-an-alias": (
        work("from numpy.linalg import inv as f\nf([[2]])", HALF, MOTTO),
        {"banned"},
        "linalg.inv",
    ),
}


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return course(tmp_path_factory.mktemp("course"), NOTEBOOK, work(HALF, MOTTO))


@pytest.fixture(scope="module")
def graded(tmp_path_factory, assignment):
    two = work(HALF, name="hw1_a.ipynb") | work(MOTTO, name="hw1_b.ipynb")
    students = RIGHT | {name: case[0] for name, case in WRONG.items()} | {"two-notebooks": two}
    return grade(tmp_path_factory.mktemp("pitfalls"), students, assignment=assignment)


@pytest.mark.parametrize("student", RIGHT)
def test_right_work_keeps_its_marks(graded, student):
    assert graded.result(student)["score"] == 2, graded.said(student)


@pytest.mark.parametrize("student", WRONG)
def test_wrong_work_is_shown_its_fault(graded, student):
    _, lost, shows = WRONG[student]
    assert graded.lost(student) == lost, graded.said(student)
    assert shows in graded.page(student)


def test_two_renamed_notebooks_are_left_to_a_person(graded):
    assert graded.statuses("two-notebooks")["half"] == "review"
    assert "`hw1_a.ipynb` and `hw1_b.ipynb`" in graded.said("two-notebooks")


@pytest.fixture
def executor(assignment, tmp_path):
    loaded = load_assignment(str(assignment))
    with Executor(loaded.inputs, loaded.watch, confined=False, within=tmp_path) as made:
        yield made


def test_a_loop_does_not_wait_out_each_of_fifty_cases(assignment, executor):
    loaded = load_assignment(str(assignment))
    looping = work("def half(n):\n    print('entered')\n    while True: pass")
    seen = Grader(loaded, executor).observer(Submission("s", {name: text.encode() for name, text in looping.items()}))
    calls = next(run for run in loaded.runs if getattr(run, "function", "") == "half")
    assert {each.ending for each in seen(calls).returned} == {"time"}
    assert 1 <= seen(calls).stdout.count("entered") <= 3


def test_a_work_folder_that_cannot_be_made_is_no_zero(assignment, executor, tmp_path):
    loaded = load_assignment(str(assignment))
    grader = Grader(loaded, executor)
    grade_reference(grader)
    for scratch in tmp_path.iterdir():
        shutil.rmtree(scratch)
    result = grader.grade(grader.observer(loaded.solution)).result
    assert [mark.status for mark in result.questions[:2]] == ["error", "error"]


def test_shell_lines_in_a_notebook_do_nothing_even_unconfined(assignment, tmp_path):
    """A stand-in for pip shows whether an installer would have been started."""
    pip = write(tmp_path, {"pip": f"#!/bin/sh\ntouch {tmp_path}/installed\n"}) / "pip"
    pip.chmod(0o755)
    student = work(f"!{pip} install anything", HALF, MOTTO)
    assert grade(tmp_path, {"s": student}, "--unconfined", assignment=assignment).result("s")["score"] == 2
    assert not (tmp_path / "installed").exists()


CLOCK = 'rubric = Rubric("Clock", Question("A", 1, "When", manual("At", Script("main.py"))))'


def test_students_run_side_by_side_and_nothing_is_built_for_them(tmp_path):
    naps = "import time\nstart = time.time()\ntime.sleep(2)\nprint('At:', start, time.time())\n"
    assignment = course(tmp_path, CLOCK, {"main.py": "print('At: noon')"})
    students = {name: {"main.py": f"{naps}# {name}"} for name in "ab"}
    graded = grade(
        tmp_path, students, "--jobs", 2, assignment=assignment, env={"XDG_CACHE_HOME": str(tmp_path / "cache")}
    )
    spans = [graded.result(name)["questions"][0]["findings"][0]["finding"]["prose"].split() for name in students]
    assert max(float(start) for start, _ in spans) < min(float(end) for _, end in spans)
    assert not list(tmp_path.glob("cache/*/environments/*"))


def test_raw_bytes_leave_json_and_junit_reports_valid(tmp_path):
    kit = released(small_course(tmp_path))
    write(kit, {"mean.py": r"import sys; sys.stdout.buffer.write(b'Q1: \xff\x00\x1b<&')"})
    command = [sys.executable, "-m", "pytest", "--junitxml", tmp_path / "junit.xml"]
    assert subprocess.run(command, cwd=kit, capture_output=True).returncode == 1
    failures = [each.get("message") for each in ElementTree.parse(tmp_path / "junit.xml").iter("failure")]
    assert any("<&" in message for message in failures)
    assert grader("check", "--json", tmp_path / "own.json", cwd=kit).returncode == 1
    assert "<&" in public_findings(tmp_path / "own.json")["Q1"][0]["message"]
