"""Test files are compiled once for a class, and no student can tell."""

from classroom import course, grade, write

from grader.execution.shortcuts import switch

RUBRIC = """
    work = Module("w.py")
    rubric = Rubric("a", Question("Q", 3, "All", passes(work, "test_w.py")))
"""
SOLUTION = "def double(x): return 2 * x"
FILES = {
    "test_w.py": """
import inspect, os
from near import is_near
from w import double

def test_values(number): assert double(number) == 6
def test_near(): is_near(double(1.5), 3)
def test_own_file():
    def inner(): return double(0)
    assert inspect.getsourcefile(inner) == __file__ and os.path.exists(__file__) and inner() == 0
""",
    "conftest.py": "import pytest\n@pytest.fixture\ndef number(): return 3",
    "near.py": "def is_near(a, b):\n    assert abs(a - b) < 0.1",
}
STUDENTS = {f"s{n}": {"w.py": f"def double(x): return {n} * x"} for n in range(2, 7)}


def test_results_are_the_same_without_shortcuts(tmp_path):
    assignment = write(course(tmp_path, RUBRIC, {"w.py": SOLUTION}), FILES)
    on, off = (
        grade(tmp_path / name, STUDENTS, "--jobs", 1, assignment=assignment, env={switch.OFF: value})
        for name, value in (("on", ""), ("off", "1"))
    )
    assert [on.result(student) for student in STUDENTS] == [off.result(student) for student in STUDENTS]
    assert [on.result(student)["score"] for student in STUDENTS] == [3, 1, 1, 1, 1]
    assert "assert 18 == 6" in on.said("s6")
    assert "assert abs(a - b) < 0.1" in on.said("s6")
