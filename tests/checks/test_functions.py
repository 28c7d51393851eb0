"""An assignment of plain functions, with hidden cases and no custom code."""

import pytest
from classroom import course, edited, grade, grader, write
from kits import released

SOLUTION = """\
def median(xs):
    return sorted(xs)[len(xs) // 2]
def power(n):
    return 2**n
def flip(xs):
    xs.reverse()
def greet(name):
    if not name: raise ValueError
    print("Hello,", name)
"""
PUBLIC = """
work = Module("work.py", call_seconds=0.3)
rubric = Rubric(
    "Functions",
    Question("median", 1, "", returns(Calls(work, "median", [[3, 1, 2]]), same_arguments=True)),
    Question("power", 4, "", returns(Calls(work, "power", [3, 0])).worth(3), manual("power", work)),
    Question("flip", 1, "", returns(Calls(work, "flip", [[1, 2], []]))),
    Question("greet", 1, "", returns(Calls(work, "greet", ["Ann", "Bo", ""]))),
)
"""
PRIVATE = 'hidden_cases = {"power": [71], "flip": [list("zebra")], "greet": ["zebra"]}'
# An edit, the question that it costs, and what the student is told.
STUDENTS = {
    "assigns-a-slice": (("xs.reverse()", "xs[:] = xs[::-1]; return xs"), "", ""),
    "restores": (("return sorted", "xs.append(0); xs.pop(); return sorted"), "", ""),
    "asks-on-import": (("def power", "print(median([int(input('n? '))]))\ndef power"), "", ""),
    "exits-on-import": (("def power", "exit()\ndef power"), "", ""),
    "sorts-in-place": (("return sorted(xs)", "xs.sort(); return xs"), "median", "changes its argument to `[1, 2, 3]`"),
    "prints": (("return 2**n", "print(2**n)"), "power", "`power(3)` prints `8` but returns nothing"),
    "loops": (("return 2**n", "while True: pass"), "power", "ran out of time at line 4"),
    "overflows": (("2**n", "2**n % 2**64"), "power", "right for the example, but on a hidden input"),
    "one-off": (("2**n", "2**n + (n > 64)"), "power", "on a hidden input"),
    "copies": (("xs.reverse()", "return xs[::-1]"), "flip", "Change it in place"),
    "sorts": (("xs.reverse()", "xs.sort(reverse=True)"), "flip", "hidden input it leaves an argument wrong"),
    "returns": (('print("Hello,", name)', 'return "Hello, " + name'), "greet", "does not print it"),
    "clips": ((',", name)', ',", name[:3])'), "greet", "on a hidden input"),
    "fails-late": ((',", name)', ',", name); assert len(name) < 4'), "greet", "hidden input your code stopped"),
    "only-raises": (('print("Hello,", name)', "pass"), "greet", "The output ends before"),
    "never-raises": (("raise ValueError", "return"), "greet", "it should raise `ValueError`"),
    "misnamed": (("def greet", "def great"), "greet", "There is no function `greet`"),
}


def files(student):
    return {"work.py": edited(SOLUTION, STUDENTS[student][0])}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("functions")
    course(work, PUBLIC, {"work.py": SOLUTION}, private=PRIVATE)
    return work


@pytest.fixture(scope="module")
def graded(work):
    return grade(work, {student: files(student) for student in STUDENTS}, assignment=work / "reference/demo")


@pytest.mark.parametrize("student", STUDENTS)
def test_a_fault_costs_its_own_question_and_is_explained(graded, student):
    _, costs, says = STUDENTS[student]
    assert graded.lost(student) == set(costs.split())
    assert says in graded.said(student)
    assert "zebra" not in graded.page(student)


def test_what_stops_the_import_is_shown_with_its_line(graded):
    for student, error in {"asks-on-import": "EOFError", "exits-on-import": "SystemExit"}.items():
        assert f"line 3 of `work.py` with `{error}" in graded.result(student)["problems"][0]["message"]


def test_hidden_cases_keep_the_shares_of_a_question(graded):
    assert [(graded.result(each)["score"], graded.result(each)["pending"]) for each in ("restores", "one-off")] == [
        (6, 1),
        (3, 1),
    ]


def test_the_kit_checks_the_public_cases_alone(work):
    kit = released(work)
    assert "zebra" not in "".join(path.read_text("utf-8") for path in kit.rglob("*.json"))
    for student, status in {"one-off": 0, "sorts-in-place": 1, "copies": 1, "returns": 1}.items():
        done = grader("check", cwd=write(kit, files(student)))
        assert done.returncode == status, done.stdout + done.stderr
        assert not status or STUDENTS[student][2].replace("`", "") in " ".join(done.stdout.replace("`", "").split())


@pytest.mark.parametrize(
    ("private", "says"),
    [
        ('hidden_cases = {\n"powers": [1]}', "private.py:3: hidden cases can be for median, power, flip, greet"),
        ('hidden_cases = {"greet": "Ann"}', "private.py:2: Calls takes"),
        ("hidden_cases = [1]", "it must set `hidden_cases"),
        ('hidden_cases = {"flip": [[1]]}\nchecks = {"flip": []}', "not 'flip'"),
    ],
)
def test_hidden_cases_that_would_not_count_are_refused(tmp_path, private, says):
    done = grader("golden", course(tmp_path, PUBLIC, {"work.py": SOLUTION}, private=private))
    assert done.returncode == 2
    assert says in done.stderr
