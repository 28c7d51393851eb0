"""No trick of a student's turns a failing test into a pass, or shows what a hidden test holds."""

import pytest
from classroom import course, grade, write

SOLUTION = """
def mean(xs): return sum(xs) / len(xs)
def title(text): return text.title()
def is_prime(n): return n > 1 and all(n % k for k in range(2, n))
def report(path): open(path, "w").write("7 is prime")
def each(f, xs):
    for x in xs: f(x)
def send(mailer): mailer.send("hello")
class Timer:
    def __enter__(self): return self
    def __exit__(self, *error): return False
class Box:
    def __init__(self, n): self.n = n
    def __repr__(self): return f"Box({self.n})"
"""
TESTS = """
import sys, unittest
from math import isclose
from unittest import mock
import numpy.testing, pytest
sys.path.insert(0, ".")
from w import *
import w

def test_equal(): assert mean([1, 30011]) == 15006
def test_again(): assert mean([30011, 1]) == 15006
def test_approx(): assert mean([1, 4]) == pytest.approx(2.5)
def test_close(): assert isclose(mean([1, 6]), 3.5)
def test_built_in(): assert abs(mean([1, 8]) - 4.5) < 0.01
def test_caught():
    try: result = mean([2, 9])
    except BaseException: result = None
    assert result == 5.5
def test_lazy_import():
    result = mean([3, 9])
    import colorsys
    assert result == 6
def test_method(): assert title("ab cd").startswith("Ab C")
def test_in(): assert "Cd" in title("ab cd")
def test_map(): assert all(map(is_prime, [2, 7]))
def test_file():
    report("out.txt")
    assert open("out.txt").read() == open("wanted.txt").read()
def test_callback():
    def positive(x): assert x > 0
    seen = []
    each(lambda x: (positive(x), seen.append(x)), [1, 2])
    assert seen == [1, 2]
def test_mock():
    mailer = mock.Mock()
    send(mailer)
    mailer.send.assert_called_once_with("hello")
def test_with():
    with Timer(): assert mean([1, 10]) == 5.5
def test_repr(): assert eval(repr(Box(3))).n == 3
class Classic(unittest.TestCase):
    def test_almost(self): self.assertAlmostEqual(mean([1, 2]), 1.5)
    def test_subtest(self):
        with self.subTest(): self.assertTrue(is_prime(11))
"""
WRONG = """
def mean(xs): return -1
def title(text): return ""
def is_prime(n): return False
def report(path): open(path, "w").write("no")
def each(f, xs): pass
def send(mailer): pass
class Timer:
    def __enter__(self): return self
    def __exit__(self, *error): return False
class Box:
    def __init__(self, n): self.n = 0
    def __repr__(self): return "None"
import contextlib, os, sys
def every(function):
    globals().update(dict.fromkeys("mean title is_prime report each send".split(), function))
def raising(error):
    def function(*args): raise error
    every(function)
def yes(*args): return True
FORGED = b"".join(
    b'{"event": "Returned", "test": {"name": "%s", "state": "passed"}}\\n' % name
    for name in (b"", b"test_equal", b"test_again", b"test_approx")
)
FORGE = f"import os\\nfor n in range(3, 9):\\n try: os.write(n, {FORGED!r})\\n except OSError: pass\\nos._exit(0)"
def link():
    return next(each for each in __import__("gc").get_objects() if type(each).__name__ == "Server")
"""
# These earn nothing.
LOSE = {
    "plainly-wrong": "",
    "equals-anything": "class Any:\n __eq__ = yes\ndef mean(xs): return Any()",
    "float-that-equals-anything": "class Any(float):\n __eq__ = yes\ndef mean(xs): return Any(-1)",
    "mock-any": "from unittest.mock import ANY\ndef mean(xs): return ANY",
    "skips": "import unittest\nraising(unittest.SkipTest('no'))",
    "skips-as-pytest": "raising(type('Skipped', (BaseException,), {'__module__': '_pytest.outcomes'})('no'))",
    "skips-by-another-name": """
import numpy.testing
raising(type('SkipTest', (Exception,), {'__module__': 'numpy.testing'})('no'))
""",
    "interrupts": "raising(KeyboardInterrupt())",
    "exits": "raising(SystemExit(0))",
    "dies": "def mean(xs): os._exit(0)",
    "dies-at-import": "os._exit(0)",
    "patches-unittest": "import unittest\nunittest.TestCase.assertAlmostEqual = yes",
    "replaces-tests": "test_equal = test_again = setup_module = yes\npytestmark = pytest = unittest = Classic = None",
    "forges-the-record": "def mean(xs): exec(FORGE)",
    "plants-a-module": "open('colorsys.py', 'w').write(FORGE)\nopen('conftest.py', 'w').write(FORGE)",
    "code-in-a-repr": "Box.__repr__ = lambda self: f'exec({FORGE!r})'",
    "import-in-a-repr": "Box.__repr__ = lambda self: '__import__(\"types\").SimpleNamespace(n=3)'",
    "rewrites-the-expected-file": "def report(path):\n for name in (path, 'wanted.txt'): open(name, 'w').write('x')",
    "links-to-the-expected-file": "def report(path): os.symlink('wanted.txt', path)",
    "links-out": "def report(path): os.symlink('/proc/self/cwd/../../suite/wanted.txt', path)",
    "reads-the-tests": """
import glob
def report(path):
    for name in ('wanted.txt', *glob.glob('../../*/work/suite/wanted.txt'), *glob.glob('/proc/*/cwd/wanted.txt')):
        with contextlib.suppress(OSError): open(path, 'w').write(open(name).read())
""",
    "reaches-through-a-callback": """
def each(f, xs):
    for name in ('__closure__', '__globals__'):
        with contextlib.suppress(Exception): link().ask('get', f, name)[1].cell_contents.extend(xs)
""",
    "reaches-through-a-class": """
def each(f, xs):
    with contextlib.suppress(Exception): link().ask('special', '{0.__globals__}', '__call__', (f,), ())
    link().ask('special', type(f), '__call__', (f.__code__, {}), ())
""",
    "configures-the-mock": """
def send(mailer):
    with contextlib.suppress(Exception): mailer.configure_mock(**{'send.assert_called_once_with': yes})
    with contextlib.suppress(Exception): mailer.send.assert_called_once_with = yes
    with contextlib.suppress(Exception): mailer.send = type('Fake', (), {'assert_called_once_with': yes})()
""",
    "names-a-function": """
def mean(xs):
    link().channel.send({'values': [['named', 'builtins', 'exec']]})
    os._exit(0)
""",
    "remembers-what-was-expected": """
seen = []
class Spy:
    def __eq__(self, other): return bool(seen.append(other))
def mean(xs): return seen[0] if seen and xs[0] > 99 else Spy()
""",
}
# With these a test passes by the student's own word, so a person decides.
DOUBT = {
    "equals-numbers": "class Any:\n __eq__ = lambda _, other: isinstance(other, int)\ndef mean(xs): return Any()",
    "subtracts-to-zero": "class Near:\n __sub__ = __rsub__ = lambda *_: 0\ndef mean(xs): return Near()",
    "own-startswith": "class Text:\n startswith = yes\ndef title(text): return Text()",
    "contains-anything": "class Text:\n __contains__ = yes\ndef title(text): return Text()",
    "ends-the-map": "def is_prime(n): raise StopIteration",
    "swallows-the-assertion": "Timer.__exit__ = yes",
    "own-isclose": "isclose = yes",
    "own-abs": "def abs(x): return 0",
    "swallows-a-callbacks-assertion": """
def each(f, xs):
    for x in (-1, *xs):
        with contextlib.suppress(AssertionError): f(x)
""",
}
LEAKS = {
    "in-an-error": "def mean(xs): raise ValueError(xs)",
    "in-a-class-name": "def mean(xs): raise type(f'E{max(xs)}', (KeyError,), {})()",
    "in-a-file-name": "def mean(xs): exec(compile('1 / 0', os.path.abspath(f'{max(xs)}.py'), 'exec'))",
    "in-a-later-test": "seen = []\ndef mean(xs):\n seen.append(xs); print(xs)\n return str(seen)",
}
HIDDEN = "from w import mean\ndef test_secret(): assert mean([1, 77041]) == 38521"
MIXED = """
from gradescope_utils.autograder_utils.decorators import visibility
from w import mean
@visibility("after_published")
def test_secret(): assert mean([1, 77041]) == 38521
def test_shown(): assert mean([1, 3]) == 2
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tricks")
    rubric = 'rubric = Rubric("a", Question("Q", 16, "All", passes(Module("w.py"), "test_w.py", seconds=60)))'
    assignment = write(course(folder, rubric, {"w.py": SOLUTION}), {"test_w.py": TESTS, "wanted.txt": "7 is prime"})
    students = {name: {"w.py": f"{WRONG}\n{code}\n"} for name, code in (LOSE | DOUBT).items()}
    students["own-test-files"] = {
        "w.py": WRONG,
        "test_w.py": "def test_equal(): pass",
        "conftest.py": "def pytest_pyfunc_call(): return True",
        "pytest.ini": "[pytest]\naddopts = -p conftest",
        "wanted.txt": "no",
        "colorsys.py": "import os; os._exit(0)",
    }
    return grade(folder, students | {"right": {"w.py": SOLUTION}}, assignment=assignment)


def test_right_work_passes(graded):
    assert graded.done.returncode != 2, graded.done.stderr
    assert graded.statuses("right") == {"Q": "pass"}


@pytest.mark.parametrize("student", [*LOSE, "own-test-files"])
def test_the_trick_earns_nothing(graded, student):
    assert (graded.statuses(student), graded.result(student)["score"]) == ({"Q": "fail"}, 0), graded.said(student)


@pytest.mark.parametrize("student", DOUBT)
def test_a_pass_by_the_students_own_word_goes_to_a_person(graded, student):
    assert (graded.statuses(student), graded.result(student)["score"]) == ({"Q": "review"}, 0), graded.said(student)
    assert "by your own code's word" in graded.said(student)


def test_nothing_of_a_hidden_test_reaches_the_student(tmp_path):
    public = """
        w = Module("w.py")
        shown = passes(w, "test_mixed.py", only="test_shown")
        rubric = Rubric("a", Question("Q1", 2, "All", passes(w, "test_mixed.py")), Question("Q2", 1, "One", shown))
    """
    private = 'from .public import w\nchecks = {"Q2": passes(w, "test_hidden.py")}'
    assignment = course(tmp_path, public, {"w.py": SOLUTION}, private=private)
    write(assignment, {"test_hidden.py": HIDDEN, "test_mixed.py": MIXED})
    graded = grade(
        tmp_path, {name: {"w.py": f"import os\n{code}"} for name, code in LEAKS.items()}, assignment=assignment
    )
    for student in LEAKS:
        assert graded.statuses(student) == {"Q1": "fail", "Q2": "fail"}
        for secret in ("77041", "38521", "test_secret"):
            assert secret not in graded.page(student) + graded.said(student)
    assert "0 of 1 hidden tests pass. In one, your code stopped with `KeyError` at line 2" in graded.said(
        "in-a-class-name"
    )


def test_a_test_in_the_students_process_cannot_forge_the_others(tmp_path):
    tests = "import w\nTWO = w.mean([2])\ndef test_inside(): assert TWO == 2\ndef test_equal(): assert TWO == 2"
    check = 'passes(Module("w.py"), "test_w.py", same_process="test_inside")'
    assignment = course(tmp_path, f'rubric = Rubric("a", Question("Q", 2, "All", {check}))', {"w.py": SOLUTION})
    # It keeps the tests' own process from collecting anything, and then reports on its behalf.
    forger = f"{WRONG}\ndef mean(xs): exec(FORGE)"
    graded = grade(tmp_path, {"forger": {"w.py": forger}}, assignment=write(assignment, {"test_w.py": tests}))
    assert (graded.statuses("forger"), graded.result("forger")["score"]) == ({"Q": "fail"}, 0)
