"""A helper's bug is charged once."""

import pytest
from classroom import course, edited, grade, ipynb

PUBLIC = """
work = Module("w.py")
def question(name, *cases, **options):
    return Question(name, 4, name, returns(Calls(work, name, list(cases)), **options))
rubric = Rubric(
    "Helpers",
    question("count_primes", 5, 12),  # Before its helper.
    question("prime", 1, 2, 9, 11),
    question("share", 12),
    question("step", 6, 7),
    question("chain", 1, 2, 4, 6, by_case=True),
    question("even", 0, 3, 4),
    question("odd", 0, 3, 4),
    question("swap", ([1, 2, 3], 0, 2)),
    question("flip", [1, 2, 3, 4]),
    question("load", Data("a.txt", "1 2")),
    question("total", Data("b.txt", "3 4 5")),
)
"""
PRIVATE = "hidden_cases = {'count_primes': [61]}"
SOLUTION = """\
def prime(n):
    return n > 1 and all(n % k for k in range(2, n))
def count_primes(n):
    return sum(prime(k) for k in range(n))
def share(n):
    return count_primes(n) / n
def step(n):
    return 3 * n + 1 if n % 2 else n // 2
def chain(n):
    length = 1
    while n != 1 and length < 50:
        n, length = step(n), length + 1
    return length
def even(n):
    return True if n == 0 else odd(n - 1)
def odd(n):
    return False if n == 0 else even(n - 1)
def swap(xs, i, j):
    xs[i], xs[j] = xs[j], xs[i]
def flip(xs):
    for i in range(len(xs) // 2):
        swap(xs, i, len(xs) - 1 - i)
def load(path):
    return open(path).read().split()
def total(path):
    return sum(map(int, load(path)))
"""
ONE_IS_PRIME = ("n > 1 and", "n > 0 and")
COUNT = "sum(prime(k) for k in range(n))"
WRONG_STEP = ("3 * n + 1 if", "3 * n - 1 if")
WRONG_LOAD = ("read().split()", "read().split()[1:]")
STUDENTS = {
    "helper-only": ([ONE_IS_PRIME], {"prime": 0}),
    "helper-crashes": ([("n > 1 and", "m > 1 and")], {"prime": 0}),
    "asks-otherwise": ([ONE_IS_PRIME, (COUNT, "sum(prime(n=k) for k in range(-3, n))")], {"prime": 0}),
    "helper-as-a-default": (
        [ONE_IS_PRIME, ("def count_primes(n)", "def count_primes(n, counts=prime)"), ("sum(prime(k)", "sum(counts(k)")],
        {"prime": 0},
    ),
    "both": ([ONE_IS_PRIME, (COUNT, "sum(prime(k) for k in range(n + 1))")], {"prime": 0, "count_primes": 0}),
    "pastes": ([ONE_IS_PRIME, (COUNT, "{5: 2, 12: 5}.get(n, prime(n))")], {"prime": 0, "count_primes": 0}),
    "bug-that-nothing-charged": ([("n > 1 and", "n != 1 and")], {"count_primes": 0}),
    "in-a-chain": ([WRONG_STEP], {"step": 0}),
    "by-case": ([WRONG_STEP, ("    length = 1\n", "    length = 1 + (n == 2)\n")], {"step": 0, "chain": 3}),
    "one-base-case": ([("True if n == 0", "None if n == 0")], {"even": 0}),
    "only-each-other": (
        [("True if n == 0 else odd(n - 1)", "not odd(n)"), ("False if n == 0 else even(n - 1)", "not even(n)")],
        {"even": 0, "odd": 0},
    ),
    "in-place": ([("xs[i], xs[j] = xs[j], xs[i]", "xs[i] = xs[j]")], {"swap": 0}),
    "reads-a-file": ([WRONG_LOAD], {"load": 0}),
    # It would get the right total only if the reference's `load` read out the reference's source for it.
    "asks-for-the-source": (
        [
            ("open(path).read().split()", "[]"),
            ("sum(map(int, load(path)))", "12 if 'def' in load('w.py') else 0"),
        ],
        {"load": 0, "total": 0},
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("helpers")
    assignment = course(folder, PUBLIC, {"w.py": SOLUTION}, private=PRIVATE)
    students = {name: {"w.py": edited(SOLUTION, *edits)} for name, (edits, _) in STUDENTS.items()}
    return grade(folder, students, assignment=assignment)


@pytest.mark.parametrize("student", STUDENTS)
def test_only_the_functions_with_a_bug_of_their_own_lose(graded, student):
    questions = graded.result(student)["questions"]
    assert not graded.having(student, "review", "error"), graded.said(student)
    assert {each["id"]: each["score"] for each in questions if each["score"] < 4} == STUDENTS[student][1]


def test_the_student_is_told_why(graded):
    assert "only through `prime`, which has already cost points in prime" in graded.said("helper-only")


def test_in_another_module(tmp_path):
    public = """
    rubric = Rubric(
        "Modules",
        Question("A", 1, "Half", returns(Calls(Module("tools.py", name="tools"), "half", [3]))),
        Question("B", 1, "Halves", returns(Calls(Module("w.py"), "halves", [[1, 5]]))),
    )
    """
    files = {
        "tools.py": "def half(x): return x / 2",
        "w.py": "import tools\ndef halves(xs): return [tools.half(x) for x in xs]",
    }
    students = {"ann": files | {"tools.py": "def half(x): return x // 2"}}
    graded = grade(tmp_path, students, assignment=course(tmp_path, public, files))
    assert graded.statuses("ann") == {"A": "fail", "B": "pass"}


def test_in_a_notebook(tmp_path):
    public = """
    work = Notebook("n.ipynb", {"A": "one", "B": "two"})
    rubric = Rubric(
        "Notebook",
        Question("A", 1, "Centre", returns(Calls(work, "centre", [[1.0, 3.0]]))),
        Question("B", 1, "Spread", returns(Calls(work, "spread", [[1.0, 2.0, 6.0]]))),
    )
    """
    centre = "import numpy as np\ndef centre(xs):\n    return np.array(xs) - np.mean(xs)"
    spread = "def spread(xs):\n    return np.mean(centre(xs) ** 2)"
    assignment = course(tmp_path, public, {"n.ipynb": ipynb("md # One", centre, "md # Two", spread)})
    wrong = edited(centre, ("np.mean", "np.sum"))
    own_way = edited(spread, ("centre(xs)", "centre(np.sort(xs)[::-1])"))
    students = {"ann": {"n.ipynb": ipynb("md # One", wrong, "md # Two", own_way)}}
    assert grade(tmp_path, students, assignment=assignment).statuses("ann") == {"A": "fail", "B": "pass"}
