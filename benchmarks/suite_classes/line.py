"""A queue and some functions on words, in plain Python."""

import textwrap

from . import TEST_COUNT, SuiteClass

_TESTS = """
import unittest
import pytest
from line import Empty, Line, greet, most_common, tally

@pytest.fixture
def line():
    line = Line()
    line.join("a")
    line.join("b")
    return line

def test_order(line):
    assert [line.serve(), line.serve()] == ["a", "b"]

def test_serving_shortens(line):
    line.serve()
    assert len(line) == 1

def test_empty():
    with pytest.raises(Empty):
        Line().serve()

def test_lines_are_apart(line):
    assert len(Line()) == 0

@pytest.mark.parametrize("n", [0, 1, 5])
def test_length(n):
    line = Line()
    for k in range(n):
        line.join(k)
    assert len(line) == n

class TestWaiting:
    def test_names(self, line):
        assert line.names() == ["a", "b"]
    @pytest.mark.parametrize("name, minutes", [("a", 0), ("b", 2.5)])
    def test_wait(self, line, name, minutes):
        assert line.wait(name, 2.5) == pytest.approx(minutes)
    def test_stranger(self, line):
        with pytest.raises(ValueError):
            line.wait("z", 1)

def test_greeting(capsys):
    greet("Ada")
    assert capsys.readouterr().out == "Hello, Ada\\n"

@pytest.mark.parametrize("text, word", [("a", "a"), ("a b b", "b"), ("b a", "a"), ("c c a b", "c")])
def test_most_common(text, word):
    assert most_common(text) == word

class TestTally(unittest.TestCase):
    def test_nothing(self):
        self.assertEqual(tally(""), {})
    def test_once(self):
        self.assertEqual(tally("a b"), {"a": 1, "b": 1})
    def test_twice(self):
        self.assertEqual(tally("a b a"), {"a": 2, "b": 1})
    def test_capitals(self):
        self.assertEqual(tally("A a"), {"a": 2})
"""

_METHODS = """
def __len__(self):
    return len(self.waiting)
def join(self, name):
    self.waiting.append(name)
def names(self):
    return list(self.waiting)
def wait(self, name, minutes):
    return self.waiting.index(name) * minutes
def serve(self):
    if not self.waiting:
        raise Empty
    return self.waiting.pop(0)
"""
_WITH_LIST = "class Line:\n    def __init__(self):\n        self.waiting = []" + textwrap.indent(_METHODS, "    ")
_LINES = (
    _WITH_LIST,
    "from collections import deque\n\n" + _WITH_LIST.replace("[]", "deque()").replace("pop(0)", "popleft()"),
    "from dataclasses import dataclass, field\nfrom typing import List\n\n@dataclass\nclass Line:\n"
    "    waiting: List[str] = field(default_factory=list)" + textwrap.indent(_METHODS, "    "),
)
_TALLIES = (
    """
def tally(text):
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts
""",
    """
from collections import Counter

def tally(text: str) -> dict[str, int]:
    return Counter(text.lower().split())
""",
    """
import re

def tally(text):
    words = re.findall(r"\\w+", text.lower())
    return {word: words.count(word) for word in words}
""",
)
_REST = """
def most_common(text):
    counts = tally(text)
    return max(sorted(counts), key=counts.get)

def greet(name):
    print("Hello,", name)
"""
_ENDINGS = ("", 'print(tally("to be or not to be"))\n', 'if __name__ == "__main__":\n    greet("me")\n')
_MISTAKES = (
    ("raise Empty", "return None", 1),
    ("Hello,", "Hi", 1),
    ("sorted(counts)", "counts", 1),
    (".lower()", "", 1),
    ("index(name) *", "index(name) +", 2),
)
_CRASHES = (("key=counts.get", "key=count.get", 4), ("def greet(name):", "def greet(name)", TEST_COUNT))


def _work(line: str, tally: str, ending: str) -> str:
    return f"class Empty(Exception):\n    pass\n\n{line}{tally}{_REST}\n{ending}"


LINE = SuiteClass("line", _TESTS, _work, (_LINES, _TALLIES, _ENDINGS), _MISTAKES, _CRASHES)
