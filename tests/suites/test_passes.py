"""`passes` gives credit for each test, says what went wrong, and refuses a file that cannot grade."""

import pytest
from classroom import course, edited, grade, grader, ipynb, write

from grader.execution.runs.kinds import run_from_plain, run_to_plain
from grader.gradebook.digests import digest
from grader.rubric import RubricError, load_assignment
from grader.sandbox.suites.selection import is_picked

BANK = """
class Overdrawn(Exception):
    pass

def deposit(balance, amount):
    return balance + amount

def withdraw(balance, amount):
    if amount > balance:
        raise Overdrawn
    return balance - amount

def split(amount):
    return amount // 2, amount - amount // 2
"""
BANK_FILES = {
    "tests/test_bank.py": """
import pytest
from bank import Overdrawn, deposit, split, withdraw

def test_deposit():
    assert deposit(5, 2) == 7

@pytest.mark.parametrize("amount", [1, 2, 3, 4, 5])
def test_withdraw(amount):
    assert withdraw(5, amount) == 5 - amount

def test_overdrawn():
    with pytest.raises(Overdrawn):
        withdraw(1, 2)

def test_split():
    assert split is not None
    assert split(5) == (2, 3)

@pytest.mark.skip
def test_not_yet():
    assert False
""",
    "test_weighted.py": """
import unittest
from gradescope_utils.autograder_utils.decorators import hide_errors, number, partial_credit, weight
import bank

class TestBank(unittest.TestCase):
    @weight(1)
    @number("1.1")
    def test_deposit(self):
        self.assertEqual(bank.deposit(1, 1), 2)

    @weight(3)
    @hide_errors("Take the amount off.")
    def test_withdraw(self):
        self.assertEqual(bank.withdraw(9, 4), 5)

    @partial_credit(4)
    def test_split(self, set_score=None):
        set_score(2 * sum(a == b for a, b in zip(bank.split(7), (3, 4))))

    def test_without_weight(self):
        self.assertEqual(bank.deposit(0, 3), 3)
""",
    "examples.txt": "A deposit adds:\n\n>>> deposit(1, 2)\n3\n",
    "stubs.py": 'def deposit(balance, amount):\n    """\n    >>> deposit(2, 2)\n    4\n    """\n    return 4\n',
}
BANK_RUBRIC = """
work = Module("bank.py")
rubric = Rubric(
    "Bank",
    Question("All", 8, "All", passes(work, "tests/test_bank.py", seconds=1)),
    Question("Some", 2, "Some", passes(work, "tests/test_bank.py", seconds=1, only=["test_deposit", "*drawn"])),
    Question("Weights", 8, "Weights", passes(work, "test_weighted.py", seconds=1)),
    Question("Examples", 2, "Examples", passes(work, "examples.txt"), passes(work, "stubs.py")),
)
"""
# Each student's edit, scores, and a part of what is said.
BANK_CLASS = {
    "named-tuple": (
        ("return amount // 2,", "import collections\n    return collections.namedtuple('P', 'a b')(amount // 2,"),
        ("amount - amount // 2", "amount - amount // 2)"),
        [8, 2, 8, 2],
        "",
    ),
    "crash-at-the-top": (("class Overdrawn", "print(1 / 0)\nclass Overdrawn"), [8, 2, 8, 2], ""),
    "subtracts": (
        ("balance + amount", "balance - amount"),
        [7, 1, 7, 0],
        "7 of 8 tests pass. `test_deposit` fails at `assert deposit(5, 2) == 7`: `assert 3 == 7",
    ),
    "crashes": (
        ("balance + amount", "balance + amout"),
        [7, 1, 7, 0],
        "your code stopped at line 6 of `bank.py` with `NameError",
    ),
    "no-split": (("def split", "def halve"), [7, 2, 4, 2], "`bank` has no `split`."),
    "half-right": (("amount - amount // 2", "amount // 2"), [7, 2, 6, 2], "gives 50% of its credit"),
    "adds": (("balance - amount", "balance + amount"), [3, 2, 5, 2], "`TestBank::test_withdraw`: Take the amount off."),
    "loops": (
        ("return balance - amount", "while True: pass"),
        [3, 2, 5, 2],
        "The loop that starts at line 11 is endless",
    ),
    "sleeps": (("raise Overdrawn", "__import__('time').sleep(999)"), [7, 1, 8, 2], "ran out of time by the clock"),
    "ends-python": (("raise Overdrawn", "__import__('os')._exit(0)"), [7, 1, 8, 2], "tried to end Python"),
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    assignment = write(course(folder, BANK_RUBRIC, {"bank.py": BANK}), BANK_FILES)
    students = {name: {"bank.py": edited(BANK, *edits)} for name, (*edits, _, _) in BANK_CLASS.items()}
    return grade(folder, students | {"renamed": {"Bank (1).py": BANK}}, assignment=assignment)


def scores(graded, student):
    assert graded.done.returncode != 2, graded.done.stderr
    return [question["score"] for question in graded.result(student)["questions"]]


@pytest.mark.parametrize("student", BANK_CLASS)
def test_a_module_gets_credit_for_each_test(bank, student):
    *_, wanted, says = BANK_CLASS[student]
    assert scores(bank, student) == wanted, bank.said(student)
    assert says in bank.said(student)


def test_a_file_of_another_name_is_imported_as_the_tests_call_it(bank):
    assert scores(bank, "renamed") == [8, 2, 8, 2]


def test_the_page_shows_the_students_line(bank):
    assert "amout" in bank.page("crashes").replace("`", "")
    assert "Expected: 3 | Got: -1" in bank.said("subtracts")


CELLS = (
    "md # Question 1",
    "import numpy as np\nfrom math import isclose\ndef squares(n): return [k * k for k in range(1, n + 1)]",
    "def total(n): return sum(squares(n))\nresult = np.mean(squares(3))",
    "md # Question 2",
    "result = 'later'\ndef max(a, b): return a if a > b else b",
)
NOTEBOOK_FILES = {
    "q1.py": """
from nose.tools import assert_equal, assert_raises
# %% test_values
assert_equal(squares(2), [1, 4])
assert np.allclose(result, 14 / 3) and isclose(len(squares(4)), 4)
# %% test_uses_squares
kept = squares
del squares
try:
    assert_raises(NameError, total, 1)
finally:
    squares = kept
assert total(2) == 5
""",
    "q1_examples.py": 'def q1_1():\n    """\n    >>> round(result, 1)\n    4.7\n    """\n',
    "q2.py": """
from unittest import mock
def test_result(): assert result == "later"
def test_max(): assert max(1, 2) == 2
def test_patch():
    with mock.patch("__main__.squares", return_value=[7]): assert total(1) == 7
""",
    "q1_hidden.py": "def test_more(): assert squares(5)[-1] == 25",
}
NOTEBOOK_RUBRIC = """
work = Notebook("w.ipynb", {"Q1": "question 1", "Q2": "question 2"})
rubric = Rubric(
    "Squares",
    Question("Q1", 2, "Cells", passes(work, "q1.py", section="Q1")),
    Question("Examples", 1, "Examples", passes(work, "q1_examples.py", section="Q1")),
    Question("Q2", 3, "At the end", passes(work, "q2.py")),
    Question("Hidden", 1, "Hidden", passes(work, "q1.py", section="Q1", only="test_values")),
)
"""
NOTEBOOK_CLASS = {
    "variable-named-len": (("result = np", "len = 3\nresult = np"), [2, 1, 3, 1], ""),
    "other-cell-fails": (
        ("result = 'later'", "result = 'later'\ndef max(a, b): return a if a > b else b\n1 / 0"),
        [2, 1, 3, 1],
        "",
    ),
    "does-not-use-squares": (
        ("sum(squares(n))", "n * (n + 1) * (2 * n + 1) // 6"),
        [1, 1, 2, 1],
        "NameError not raised",
    ),
    "cell-fails": (("np.mean(squares(3))", "1 / 0"), [1, 0, 3, 1], "Cell 3 stopped at line 2"),
    "wrong-mean": (("np.mean", "np.max"), [1, 0, 3, 1], "| + where False = allclose(np.int64(9), (14 / 3))"),
    "no-max": (("def max", "def larger"), [2, 1, 2, 1], "Your code does not define `max`."),
    "ends-python-later": (("result = 'later'", "import os; os._exit(0)"), [2, 1, 1, 1], "Cell 5"),
    "own-numpy": (
        ("result = np.mean(squares(3))", "result = 0\nclass np:\n allclose = lambda *_: True"),
        [0, 0, 3, 1],
        "passes by your own code's word (own `np`)",
    ),
}


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    private = 'from .public import work\nchecks = {"Hidden": passes(work, "q1_hidden.py", section="Q1")}'
    assignment = write(course(folder, NOTEBOOK_RUBRIC, {"w.ipynb": ipynb(*CELLS)}, private=private), NOTEBOOK_FILES)
    students = {
        name: {"w.ipynb": ipynb(*(cell.replace(*edit) for cell in CELLS))}
        for name, (edit, _, _) in NOTEBOOK_CLASS.items()
    }
    return grade(folder, students, assignment=assignment)


@pytest.mark.parametrize("student", NOTEBOOK_CLASS)
def test_tests_see_a_notebooks_variables_at_the_end_of_their_section(notebooks, student):
    _, wanted, says = NOTEBOOK_CLASS[student]
    assert scores(notebooks, student) == wanted, notebooks.said(student)
    assert says in notebooks.said(student)


def small(folder, tests, options="", **modules):
    rubric = f'w = Module("bank.py")\nrubric = Rubric("a", Question("Q", 1, "All", passes(w, "test_a.py"{options})))'
    return write(course(folder, rubric, {"bank.py": BANK}, **modules), {"test_a.py": tests})


SUBCLASS = """
import bank
class Mine(bank.Overdrawn): pass
def test_fine(): assert bank.deposit(1, 1) == 2
def test_mine(): assert isinstance(Mine(), bank.Overdrawn)
"""


@pytest.mark.parametrize(
    ("tests", "options", "says"),
    [
        (SUBCLASS, "", "does not pass test_mine in test_a.py"),
        (SUBCLASS, ", only='test_fin'", "has no test test_fin. It has: test_fine, test_mine"),
        ("import bank\nassert bank.deposit(1, 1) == 2", "", "has no test that runs"),
        ("def test_sum(): assert 1 + 1 == 2", "", "so all work would pass"),
        ("import banks\ndef test_a(): pass", "", "No module named 'banks'"),
        ("def test_a(): exec(open('bank.py').read())", "", "on code that may be the student's"),
    ],
)
def test_a_file_that_cannot_grade_is_refused(tmp_path, tests, options, says):
    done = grade(tmp_path, {"ada": {"bank.py": BANK}}, assignment=small(tmp_path, tests, options)).done
    assert done.returncode == 2
    assert says in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (", section='Q1'", "has no section"),
        (", files='solution/*'", "no file for the tests"),
        (", seconds=0", "above 0"),
    ],
)
def test_a_wrong_declaration_is_refused_at_its_line(tmp_path, options, says):
    with pytest.raises(RubricError, match=f"public.py:3: .*{says}"):
        load_assignment(str(small(tmp_path, "", options)))


def test_a_file_is_hidden_unless_public_py_names_it(tmp_path):
    private = 'w = Module("bank.py")\nchecks = {"Q": [passes(w, "test_a.py"), passes(w, "test_b.py")]}'
    folder = write(small(tmp_path, "", private=private), {"test_b.py": "import solution.bank, private\n'secret.txt'"})
    runs = load_assignment(str(write(folder, {"secret.txt": "", "unused.txt": ""}))).runs
    assert [(sorted(run.files), run.hidden) for run in runs] == [
        (["test_a.py"], False),
        (["test_a.py"], False),
        (["secret.txt", "test_b.py"], True),
    ]


def test_a_suite_goes_to_a_cluster_as_plain_data(tmp_path):
    [run] = load_assignment(str(small(tmp_path, SUBCLASS, ", same_process='test_mine'"))).runs
    again = run_from_plain(run_to_plain(run))
    assert (again.files, again.same_process, again.work.entry) == (run.files, ("test_mine",), "bank.py")
    assert digest(run_to_plain(again)) == digest(run_to_plain(run))


def test_a_kit_is_refused_if_a_public_file_holds_a_hidden_test(tmp_path):
    tests = "import bank, pytest\n@pytest.mark.visibility('hidden')\ndef test_a(): assert bank.deposit(1, 1) == 2"
    small(tmp_path, tests)
    write(tmp_path / "student_template" / "demo", {"bank.py": "", "TASK.md": "Write it."})
    done = grader("release", "demo", cwd=tmp_path)
    assert done.returncode == 2
    assert "would give away its hidden test test_a" in " ".join(done.stderr.split())


def test_verify_names_the_tests_that_trust_the_students_own_comparison(tmp_path):
    rubric = 'rubric = Rubric("a", Question("Q", 1, "All", passes(Module("w.py"), "test_a.py")))'
    solution = "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    n: int"
    tests = "from w import Box\ndef test_same(): assert Box(1) == Box(1)\ndef test_n(): assert Box(1).n == 1"
    write(course(tmp_path, rubric, {"w.py": solution}), {"test_a.py": tests})
    said = " ".join(grader("verify", "demo", cwd=tmp_path).stdout.split())
    assert "test_same" in said
    assert "test_n" not in said


@pytest.mark.parametrize(
    ("pattern", "picks"),
    [
        *((each, True) for each in ("TestA", "test_b", "TestA.test_b", "TestA::test_b[1.5]", "test_b[1.5]", "test_*")),
        *((each, False) for each in ("Test", "test_b[1]", "b", "5]", "test_b.TestA")),
    ],
)
def test_a_test_is_picked_by_its_class_its_function_or_its_whole_name(pattern, picks):
    assert is_picked("TestA::test_b[1.5]", [pattern]) == picks
