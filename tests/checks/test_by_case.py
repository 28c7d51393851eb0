"""`returns(..., by_case=True)` gives the share of cases that are right."""

import pytest
from classroom import course, edited, grade

PUBLIC = """
work = Module("w.py")
boxes = [Code("b = Box(); b.put(2); b.total()"), Code("b = Box(); b.put(-1); b.put(4); b.total()")]
rubric = Rubric(
    "Shares",
    Question("sign", 8, "Sign", returns(Calls(work, "sign", [5, -2, 0, 9]), by_case=True)),
    Question("twice", 10, "Twice", returns(Calls(work, "twice", [1, 2]), by_case=True)),
    Question("stars", 3, "Stars", returns(Calls(work, "stars", [0, 1, 4]), by_case=True)),
    Question("box", 2, "Box", returns(Calls(work, "Box", boxes), by_case=True)),
)
"""
PRIVATE = "hidden_cases = {'twice': [30, 40, 50, -60613, -70]}"
SOLUTION = """
def sign(x):
    return (x > 0) - (x < 0)
def twice(x):
    return 2 * x
def stars(n):
    for row in range(n):
        print("*" * (row + 1))
class Box:
    def __init__(self):
        self.items = []
    def put(self, x):
        self.items.append(x)
    def total(self):
        return sum(self.items)
"""
STUDENTS = {
    "right": (("2 * x", "x + x"), {}),
    "forgets-zero": (("(x > 0) - (x < 0)", "1 if x > 0 else -1"), {"sign": 6}),
    "crashes-on-zero": (("(x > 0) - (x < 0)", "x // abs(x)"), {"sign": 6}),
    "stub": (("(x > 0) - (x < 0)", "None"), {"sign": 0}),
    "misnamed": (("def sign", "def signum"), {"sign": 0}),
    "pastes": (("2 * x", "{1: 2, 2: 4}.get(x)"), {"twice": 0}),
    "drops-the-sign": (("2 * x", "2 * abs(x)"), {"twice": 6}),
    "square": (("(row + 1)", "n"), {"stars": 2}),
    "one-row-more": (("range(n)", "range(n + 1)"), {"stars": 0}),
    "keeps-the-last": (("self.items.append(x)", "self.items = [x]"), {"box": 1}),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shares")
    assignment = course(folder, PUBLIC, {"w.py": SOLUTION}, private=PRIVATE)
    students = {name: {"w.py": edited(SOLUTION, edit)} for name, (edit, _) in STUDENTS.items()}
    return grade(folder, students, assignment=assignment)


@pytest.mark.parametrize("student", STUDENTS)
def test_the_score_is_the_share_of_right_cases(graded, student):
    scores = {each["id"]: each["score"] for each in graded.result(student)["questions"]}
    assert scores == {"sign": 8, "twice": 10, "stars": 3, "box": 2} | STUDENTS[student][1], graded.said(student)


def test_a_public_fault_is_shown_and_a_hidden_one_is_only_counted(graded):
    assert "`sign(0)`" in graded.said("forgets-zero")
    assert "3 of the 4 cases are right." in graded.said("forgets-zero")
    assert "3 of the 5 cases that count are right." in graded.said("drops-the-sign")
    assert "60613" not in graded.page("drops-the-sign") + graded.said("drops-the-sign")


def test_a_slow_function_loses_only_the_case_that_loops_wherever_that_stands(tmp_path):
    rubric = 'calls = Calls(Module("w.py"), "f", [0, 1, 2], seconds=1)\n'
    rubric += 'rubric = Rubric("T", Question("Q", 3, "", returns(calls, by_case=True)))'
    slow = "import time\ndef f(x):\n    end = time.process_time() + 0.4\n"
    slow += "    while x == {} or time.process_time() < end: pass\n    return x\n"
    students = {"first": {"w.py": slow.format(0)}, "last": {"w.py": slow.format(2)}}
    graded = grade(tmp_path, students, assignment=course(tmp_path, rubric, {"w.py": "def f(x): return x"}))
    assert [graded.result(each)["score"] for each in students] == [2, 2]
