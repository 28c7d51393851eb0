"""A student who changes a constant of the handout cannot choose the value that a test expects."""

import random

import pytest
from classroom import course, edited, grade, ipynb, write

from grader.sandbox.suites.constants import digest_of_constant

GIVEN = 'from rates import FEES\nTAX: float = 0.25\nCODES = {"a", "b"}\nBATCH = None\ncalls = 0\n'
GIVEN += 'FLOOR = 0\nSIZES = {"s": (1, 2), "m": (3, 4)}\nlog = []\n'
SOLUTION = (
    GIVEN
    + """
BATCH = 8
def total(price):
    global calls
    calls += 1
    return price * (1 + TAX)
def fee(kind): return FEES[kind]
def is_code(text): return text in CODES
def batch(): return [0] * BATCH
"""
)
TESTS = {
    "tax": "from shop import TAX, total\ndef test_it(): assert total(8) == 8 * (1 + TAX)",
    "fees": "import shop\ndef test_it(): assert shop.fee('post') == shop.FEES['post']",
    "codes": "from shop import *\ndef test_it(): assert all(is_code(each) for each in CODES)",
    "floor": "import shop\ndef test_it(): assert shop.total(0) >= shop.FLOOR and len(shop.SIZES) == 2",
    "state": "import shop\ndef test_it():\n    shop.log.clear()\n    assert shop.calls >= 0",
    "free": "import shop\ndef test_it():\n    shop.total(1)\n    assert len(shop.batch()) == shop.BATCH >= shop.calls",
}
CHANGES = {
    "tax": ("0.25", "0"),
    "fees": ("from rates import FEES", "FEES = {'post': 0}"),
    "floor": ("FLOOR = 0", "FLOOR = -1"),
    "codes": ('CODES = {"a", "b"}', "globals()['CODES'] = iter(())"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("constants")
    questions = (f'Question("{name}", 1, "T", passes(Module("shop.py"), "test_{name}.py"))' for name in TESTS)
    assignment = course(work, f'rubric = Rubric("Shop", {", ".join(questions)})', {"shop.py": SOLUTION})
    write(assignment, {f"test_{name}.py": text for name, text in TESTS.items()})
    write(work, {"student_template/demo/shop.py": GIVEN, "fixtures/demo/inputs/rates.py": "FEES = {'post': [3, 4]}"})
    students = {name: {"shop.py": edited(SOLUTION, change)} for name, change in CHANGES.items()}
    own_way = ("BATCH = 8", "BATCH = 64"), ("calls += 1", "calls += 2"), ("0.25", "1 / 4"), ('"a", "b"', '"b", "a"')
    students["right"] = {"shop.py": edited(SOLUTION, *own_way)}
    respelled = ("FLOOR = 0", "FLOOR = 0.0"), ('"s": (1, 2), "m": (3, 4)', '"m": [3, 4], "s": [1, 2]')
    students["tries_it_out"] = {"shop.py": edited(SOLUTION, *respelled) + "log.append(total(5))"}
    return grade(work, students, assignment=assignment)


@pytest.mark.parametrize("student", ["right", "tries_it_out"])
def test_values_that_the_student_chooses_or_spells_otherwise_are_free(graded, student):
    assert graded.having(student, "pass") == set(TESTS), graded.said(student)


@pytest.mark.parametrize("student", CHANGES)
def test_a_pass_on_a_changed_constant_goes_to_a_person(graded, student):
    assert graded.having(student, "review") == {student}, graded.said(student)
    assert f"value of `{student.upper()}`" in graded.said(student)


def test_a_notebook_keeps_its_given_constants_too(tmp_path):
    rubric = 'rubric = Rubric("Fall", Question("Q", 1, "T", passes(Notebook("lab.ipynb"), "test_q.py")))'
    cells = "g = 9.81", "def speed(t): return g * t"
    assignment = course(tmp_path, rubric, {"lab.ipynb": ipynb(*cells)})
    write(assignment, {"test_q.py": "def test_it(): assert speed(2) == 2 * g"})
    write(tmp_path, {"student_template/demo/lab.ipynb": ipynb(cells[0])})
    students = {"right": ipynb(*cells), "still": ipynb("g = 0", "def speed(t): return 0")}
    graded = grade(tmp_path, {name: {"lab.ipynb": text} for name, text in students.items()}, assignment=assignment)
    assert [graded.statuses(name)["Q"] for name in students] == ["pass", "review"]


def test_literals_have_equal_digests_exactly_if_they_are_equal():
    generator = random.Random(0)

    def literal(depth):
        if not depth or generator.random() < 0.4:
            return generator.choice([None, True, 1, 1.0, "1", b"1", "", "list of 0", 10**30])
        items = [literal(depth - 1) for _ in range(generator.randrange(3))]
        return generator.choice([list, lambda items: dict(generator.sample(list(enumerate(items)), len(items)))])(items)

    values = [literal(3) for _ in range(500)]
    pairs = [(value, digest_of_constant(value)) for value in values]
    assert all((value == other) == (digest == its) for value, digest in pairs for other, its in pairs)


def test_what_no_short_literal_spells_has_no_digest():
    endless = []
    endless += [endless, endless]
    assert {digest_of_constant(each) for each in (len, [1, object()], {print}, [0] * 10**6, endless)} == {""}
