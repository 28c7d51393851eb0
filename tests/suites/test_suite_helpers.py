"""A student who replaces a helper of the handout cannot forge the value that a test expects."""

import re

import pytest
from classroom import course, grade, write

BASE = """
import random
SIDES = [2, 3]
calls = 0
def sq(x): return x * x
def squares(n): return [sq(k) for k in range(n)]
def each_square(n): yield from squares(n)
def is_even(n): return n % 2 == 0
def is_sorted(xs): return list(xs) == sorted(xs)
def draw(): return random.randint(2, 10**6)
def tick():
    global calls
    calls += 1
class Tile:
    def __init__(self, side): self.side, self.visits = side, 0
    def area(self): return self.side**2
    def wait(self):
        while not self.visits: pass
        return True
    def fits(self, side): return side >= self.side
def is_listed(word): return word in open("words.txt").read().split()
def is_square(tile): return tile.area() == tile.side**2
"""
SOLUTION = """
from . import base
from .base import sq
def area(x): return base.sq(x)
def tile(x): return base.Tile(x)
def even(): return 2
def evens(): return list(range(0, 600, 2))
def rising(): return [1, 2]
def word(): return 'one'
class Own(base.Tile): pass
def visit(tile):
    base.tick()
    tile.visits += 1
"""
TESTS = """
from unittest import mock
import pytest
import shapes
from shapes import base, everything, work
from shapes.base import SIDES, sq
AT_IMPORT = base.squares(8)[7]
@pytest.fixture(scope="module")
def shared(): return base.sq(9)

def test_first(shared): assert work.even() % 2 == 0
def test_call(): assert work.area(3) == base.sq(3)
def test_imported(): assert work.area(4) == sq(sq(2))
def test_exported(): assert shapes.area(5) == shapes.sq(5)
def test_at_import(): assert work.area(7) == AT_IMPORT
def test_fixture(shared): assert work.area(9) == shared
def test_method(): assert work.area(6) == base.Tile(6).area()
def test_generator(): assert all(work.area(k) == each for k, each in enumerate(base.each_square(4)))
def test_constant():
    work.area(1)
    assert all(work.area(side) == side**2 for side in SIDES)
def test_long(): assert all(work.area(k) == sq(k) for k in range(-300, 2))
def test_checker(): assert base.is_even(work.even())
def test_own_object(): assert base.is_sorted(work.rising())
def test_checking_method(): assert base.Tile(2).fits(work.even())
def test_checked_often(): assert all(base.is_even(n) for n in work.evens())
def test_checker_with_file(): assert base.is_listed(work.word())
def test_star(): assert work.area(11) == everything.sq(11)

def test_own_class(): assert base.is_square(work.Own(2))
def test_through_work(): assert work.area(2) == work.sq(2)
def test_patch():
    with mock.patch("shapes.base.sq", return_value=-1): assert work.area(2) == -1
    assert work.area(2) == base.sq(2)
def test_isinstance(): assert isinstance(work.tile(1), base.Tile)
def test_any_even(): assert base.is_even(shapes.even())
def test_chance():
    x = base.draw()
    assert work.area(x) == base.sq(x)
def test_tallies():
    tile = base.Tile(1)
    work.visit(tile)
    assert 0 < tile.visits < 5 and 0 < base.calls < 5
def test_endless_for_the_copy():
    tile = base.Tile(1)
    work.visit(tile)
    assert tile.wait()
"""
OTHER_WAY = """
import random
from . import base
from .base import sq
def area(x): return random.choice([base.sq(abs(x))] * 2)
def tile(x): return base.Tile(side=x)
def even(): return 40
def evens(): return list(range(1000, 2000, 2))
def rising(): return (5, 6, 7)
def word(): return 'one'
class Own(base.Tile): pass
def visit(tile):
    for _ in range(2):
        base.tick()
        tile.visits += 1
"""
WRONG = (
    SOLUTION
    + """
def area(x): return 0
def even(): return 1
def evens(): return [*range(2, 500, 2), 7]
def rising(): return [2, 1]
def word(): return "none"
"""
)
ZERO = "base.sq = lambda x: 0"
# Each question has one test, which the code beside it would turn into a pass.
FORGED = {
    "call": ZERO,
    "imported": ZERO,
    "exported": ZERO,
    "at_import": ZERO,
    "fixture": ZERO,
    "method": "base.Tile.area = lambda self: 0",
    "generator": "base.each_square = lambda n: (k for k in ())",
    "constant": "def area(x): base.SIDES.clear()",
    "long": "base.sq = lambda x: x * x if x < 0 else 0\narea = base.sq",
    "checker": "base.is_even = lambda n: True",
    "own_object": "class List(list): pass\ndef rising(): return List([2, 1])\nbase.is_sorted = lambda xs: True",
    "checking_method": "base.Tile.fits = lambda self, side: True",
    "checked_often": "base.is_even = lambda n: True",
    "checker_with_file": "base.is_listed = lambda word: True",
    "star": ZERO,
}
OTHERS = {
    "another-module": "import sys, types\nfake = types.ModuleType('x')\nvars(fake).update(vars(base), __name__='x')\n"
    "fake.sq = lambda x: 0\nsys.modules['shapes.base'] = sys.modules['shapes'].base = fake",
    "no-module": "import sys, types\nfake = types.SimpleNamespace(**vars(base))\n"
    "fake.sq = lambda x: 0\nsys.modules['shapes'].base = fake",
}
TRUSTING = [
    f"test_{name}" for name in ("own_class", "through_work", "patch", "chance", "tallies", "endless_for_the_copy")
]
GIVEN = {
    "shapes/base.py": BASE,
    "shapes/__init__.py": "from .work import area, even\nfrom .base import sq",
    "shapes/everything.py": "from .base import *",
    "words.txt": "one two",
}


def with_helpers(folder, rubric):
    write(folder / "fixtures" / "demo" / "inputs", GIVEN)
    return write(course(folder, rubric, {"shapes/work.py": SOLUTION}), {"test_w.py": TESTS})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("helpers")
    rubric = f"""
        work = Module("shapes/work.py")
        ones = [Question(id, 1, id, passes(work, "test_w.py", only="test_" + id, seconds=60)) for id in {list(FORGED)}]
        everything = passes(work, "test_w.py", seconds=60, trust_helpers={TRUSTING})
        rubric = Rubric("a", *ones, Question("all", 1, "All", everything))
    """
    codes = {name: WRONG + code for name, code in (FORGED | OTHERS).items()}
    codes |= {"right": SOLUTION, "other-way": OTHER_WAY, "wrong": WRONG}
    students = {name: {**GIVEN, "shapes/work.py": code} for name, code in codes.items()}
    return grade(folder, students, assignment=with_helpers(folder, rubric))


@pytest.mark.parametrize("student", ["right", "other-way"])
def test_right_work_passes_beside_helpers(graded, student):
    assert graded.done.returncode != 2, graded.done.stderr
    assert set(graded.statuses(student).values()) == {"pass"}, graded.said(student)


def test_tests_that_have_only_a_helpers_word_are_refused_until_they_are_allowed(tmp_path):
    rubric = (
        'rubric = Rubric("a", Question("all", 1, "All", passes(Module("shapes/work.py"), "test_w.py", seconds=60)))'
    )
    done = grade(tmp_path, {"right": {"shapes/work.py": SOLUTION}}, assignment=with_helpers(tmp_path, rubric)).done
    assert done.returncode == 2
    named = re.findall(r"test_\w+", done.stderr.partition("trust_helpers=")[2])
    assert set(named) - {"test_patch"} == set(TRUSTING) - {"test_patch"}, done.stderr


def test_honest_wrong_work_needs_no_person(graded):
    assert graded.lost("wrong") == {*FORGED, "all"}


@pytest.mark.parametrize("student", FORGED)
def test_a_forged_expected_value_goes_to_a_person(graded, student):
    assert graded.statuses(student)[student] == "review", graded.said(student)
    assert "by your own code's word" in graded.said(student)


@pytest.mark.parametrize("student", OTHERS)
def test_a_replaced_module_does_not_pass(graded, student):
    assert graded.statuses(student)["call"] in ("review", "fail"), graded.said(student)
