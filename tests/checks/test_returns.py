"""`returns`: any plain value, or an exception, against the reference's."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from classroom import course, grade
from hypothesis import assume, given
from hypothesis import strategies as st

from grader import Tolerance, as_numbers
from grader.compare.formatting import brief, marked, outlined
from grader.compare.values import Standard
from grader.observation import decoded
from grader.sandbox import codec

# For each function: the reference's body, then bodies that are right, then wrong ones with what the student is told.
CASES = {
    "truth": ("x > 2", ["np.bool_(x > 2)"], {"1": "an int, `1`; expected a bool", "1.0": "a float", "'True'": "a str"}),
    "count": (
        "1",
        ["1.0", "np.int8(1)"],
        {"True": "a bool", "1.00001": "expected `1`", "[1]": "a list", "None": "nothing"},
    ),
    "huge": ("3**700", ["pow(9, 350)"], {"3**700 + 1": "expected `9657", "3**70000": "over 1,000 digits"}),
    "half": ("24691 / 2", ["Fraction(24691, 2)", "Decimal('12345.5')"], {"24691 // 2": "`12345`", "np.nan": "`nan`"}),
    "third": ("1 / x", ["0.3333", "np.array([[1 / x]])"], {"0.33": "expected `0.333", "Liar()": "a `Liar`"}),
    "unknown": ("float('nan')", ["np.nan"], {"0.0": "expected `nan`"}),
    "text": (
        "'a' * 70 + ' b'",
        ["np.str_('a' * 70 + ' b')"],
        {"'a' * 70 + '  b'": "aa  b'`", "'A' * 70 + ' B'": "upper and lower case", "list('a' * 70 + ' b')": "a list"},
    ),
    "row": (
        "[0, 1, 2]",
        ["(0, 1, 2)", "range(x)", "deque(range(x))", "np.arange(x)", "Point(0, 1, 2)"],
        {
            "[0, 2, 1]": "not their order",
            "[0, 1]": "2 items; expected 3. At `[2]` you have nothing",
            "[[0, 1, 2]]": "1 item;",
            "{0, 1, 2}": "a set",
            "itertools.count()": "too large",
            "(1 // n for n in range(x))": "ZeroDivisionError",
            "(n for n in range(x))": "Make a list of it",
        },
    ),
    "empty": ("[]", ["()", "range(0)"], {"iter('')": "an iterator", "''": "a str", "{}": "a dict", "None": "nothing"}),
    "lazy": ("iter([1, x])", ["[1, x]", "(n for n in (1, x))"], {"iter([1])": "1 item; expected 2"}),
    "members": (
        "{0.1 + 0.2, 'a', frozenset([1])}",
        ["frozenset([0.3, 'a', frozenset([1])])"],
        {"{0.3, 'a'}": "the item `{1}` is missing", "{0.3, 'a', frozenset([1]), 7}": "`7` is one too many"},
    ),
    "tally": (
        "{'a': 2, 'b': 1}",
        ["Counter('baa')", "defaultdict(int, b=1, a=2)", "pd.Series(list('aba')).value_counts()"],
        {"{'a': 2, 'B': 1}": "the key `'b'` is missing. You have `'B'`", "[('a', 2), ('b', 1)]": "a list"},
    ),
    "nested": (
        "{'k': [(1, 0.5, None), (2, np.eye(2), False)]}",
        ["{'k': [[1, 0.5 + 1e-12, None], [2, [[1, 0], [0, 1]], False]]}"],
        {"{'k': [(1, 0.5, None), (2, np.eye(2), 0)]}": "What `nested(3)` returns, at `['k'][1][2]`: you have an int"},
    ),
    "labels": (
        "np.array([1_000_000, 7])",
        ["[1e6, 7]", "np.array([[1_000_000], [7]])", "pd.Series([1_000_000, 7], [5, 9])"],
        {"[1_000_001, 7]": "entry 1: you have 1000001", "np.array([])": "a vector of 0"},
    ),
    "frame": (
        "pd.DataFrame({'who': ['a', 'b'], 'n': [1.5, 2.5]})",
        ["pd.DataFrame({'n': [1.5, 2.5], 'who': ['a', 'b']}, [4, 2])"],
        {"pd.DataFrame({'who': ['b', 'a'], 'n': [1.5, 2.5]})": "column `'who'`"},
    ),
    "refuses": (
        "throw(ValueError)",
        ["json.loads('x')", "max([])"],
        {"1 / 0": "it should raise `ValueError`", "ValueError()": "not raising it", "exit()": "end Python"},
    ),
    "vague": ("throw(Exception)", ["throw(KeyError)"], {"throw(NotImplementedError)": "stopped", "typo": "NameError"}),
    "anyhow": (
        "[[2, 1], [3], [3]]",
        ["[[3], [2, 1], [3]]"],
        {"[[1, 2], [3], [3]]": "missing", "[[2, 1], [3]]": "missing"},
    ),
    "strictly": (
        "(1, [2.0])",
        ["tuple([1, [2.0]])"],
        {"[1, [2.0]]": "expected a tuple", "(1, [2])": "expected a float"},
    ),
}
OPTIONS = {"anyhow": "any_order=True", "strictly": "same_types=True"}
HEADER = """
import itertools, json
from collections import *
from decimal import Decimal
from fractions import Fraction
import numpy as np, pandas as pd
Point = namedtuple("Point", "a b c")
class Liar:
    __eq__ = lambda *_: True
def throw(kind):
    raise kind
"""


def module(bodies):
    return {"work.py": HEADER + "".join(f"def {name}(x):\n    return {body}\n" for name, body in bodies.items())}


def nth(choices, n):
    return list(choices)[n % len(choices)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = tmp_path_factory.mktemp("returns")
    asked = (f"Question({f!r}, 1, '', returns(Calls(work, {f!r}, [(3,)]), {OPTIONS.get(f, '')}))" for f in CASES)
    rubric = f"work = Module('work.py')\nrubric = Rubric('Values', {', '.join(asked)})"
    students = {
        f"{kind}{n}": module({name: nth(case[column], n) for name, case in CASES.items()})
        for column, kind in ((1, "right"), (2, "wrong"))
        for n in range(7)
    }
    students["never-defined"] = {"work.py": "refuses = int('x')"}
    return grade(work, students, assignment=course(work, rubric, module({f: case[0] for f, case in CASES.items()})))


@pytest.mark.parametrize("name", CASES)
def test_right_values_pass_and_wrong_ones_are_explained(graded, name):
    _, right, wrong = CASES[name]
    for n, body in enumerate(right):
        assert graded.statuses(f"right{n}")[name] == "pass", (body, graded.said(f"right{n}"))
    for n, (body, says) in enumerate(wrong.items()):
        (question,) = (each for each in graded.result(f"wrong{n}")["questions"] if each["id"] == name)
        assert question["status"] == "fail", (body, question["messages"])
        assert says in " ".join(question["messages"]), body


def test_an_error_on_import_is_not_the_function_raising_it(graded):
    assert graded.lost("never-defined") == set(CASES)


def test_the_page_marks_the_first_difference_on_both_sides(graded):
    page = graded.page("wrong0")
    assert "<mark>0</mark>)]}" in page
    assert "<mark>False</mark>)]}" in page


def test_hidden_arguments_and_values_stay_hidden(tmp_path):
    public = "work = Module('work.py')\nshown = Calls(work, 'f', [('a',)])\n"
    public += "rubric = Rubric('', Question('A', 1, '', returns(shown)))"
    private = "from .public import *\nchecks = {'A': returns(shown, Calls(work, 'f', [('zebra',)], hidden=True))}"
    bodies = {"key": "{x + 's': 1}", "raises": "int(x)", "type": "type(x, (), {})()"}
    students = {
        name: {"work.py": f"def f(x): return {{x: 1}} if x == 'a' else {body}"} for name, body in bodies.items()
    }
    assignment = course(tmp_path, public, {"work.py": "def f(x): return {x: 1}"}, private=private)
    graded = grade(tmp_path, students, assignment=assignment)
    for name in students:
        assert graded.lost(name) == {"A"}
        assert "f('zebra')" in json.dumps(graded.result(name)), "the instructor is told"
        assert "zebra" not in graded.page(name) + graded.said(name)


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("def f(x): return y", "NameError"),
        ("def f(): return 1", "TypeError"),
        ("def f(x): sorted(x)", "only returns None"),
        ("def f(x): return len(x[0])", "One call with one list"),
        ("def f(x): return [object()]", "no plain value"),
    ],
)
def test_a_reference_that_cannot_be_a_standard_is_refused(tmp_path, code, says):
    rubric = "rubric = Rubric('', Question('A', 1, '', returns(Calls(Module('work.py'), 'f', [([2, 1],)]))))"
    done = grade(tmp_path, {"ada": {"work.py": code}}, assignment=course(tmp_path, rubric, {"work.py": code})).done
    assert done.returncode == 2
    assert says in done.stderr


def crossed(value):
    return decoded(json.loads(json.dumps(codec.encode(value, drain=True), allow_nan=False)))


def differs(seen, expected, **options):
    return Standard(Tolerance(), **options).mismatch(crossed(seen), crossed(expected))


exact = st.none() | st.integers() | st.integers(min_value=2**70) | st.text("ab `\0", max_size=3) | st.binary(max_size=2)
keys = st.recursive(exact, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2), max_leaves=3)


def nestings(leaves):
    return st.recursive(
        leaves | st.sets(keys, max_size=3),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=8,
    )


arrays = st.lists(st.floats(), max_size=4).map(np.array) | st.lists(st.booleans(), max_size=2).map(pd.Series)
anything = nestings(exact | st.booleans() | st.floats() | st.fractions() | st.complex_numbers() | arrays)


@given(anything, st.booleans(), st.booleans())
def test_every_value_equals_itself(value, any_order, same_types):
    assert not differs(value, value, any_order=any_order, same_types=same_types)


@given(nestings(exact), nestings(exact))
def test_without_floats_it_agrees_with_python(seen, expected):
    assert bool(differs(seen, expected)) == (seen != expected)


@given(anything, anything, st.booleans())
def test_any_two_values_can_be_compared_and_shown(seen, expected, any_order):
    with np.errstate(all="ignore"):
        found = differs(seen, expected, any_order=any_order)
    assume(found)
    shown = marked(crossed(seen), found.steps if found.at is None else (*found.steps, found.at))
    assert len(found.message) < 500
    assert len(shown.before + shown.mark + shown.after) < 1000
    assert "`" not in brief(crossed(seen))


@given(st.lists(st.tuples(st.floats(1, 1e6), st.integers()), min_size=1, max_size=6), st.randoms(), st.data())
def test_one_changed_leaf_is_found_and_rounding_error_is_not(rows, random, data):
    noisy = [(x * (1 + random.uniform(-1e-9, 1e-9)), n) for x, n in rows]
    assert not differs({"k": noisy}, {"k": rows})
    assert not differs(random.sample(noisy, len(rows)), rows, any_order=True)
    at = data.draw(st.integers(0, len(rows) - 1))
    noisy[at] = noisy[at][0], noisy[at][1] + 1
    assert differs({"k": noisy}, {"k": rows}).steps == ("k", at, 1)
    assert differs(noisy, rows, any_order=True)


forged = st.recursive(
    st.none() | st.integers(-1, 2) | st.sampled_from(["<f8", "x"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda kind, content: {kind: content},
            st.sampled_from(
                ["array", "frame", "series", "labelled", "dict", "set", "list", "fraction", "complex", "int"]
            ),
            inner,
        )
    ),
)


@given(forged, anything)
def test_a_forged_record_is_judged_without_an_exception(data, expected):
    seen = decoded(data)
    with np.errstate(all="ignore"):
        found = Standard(Tolerance()).mismatch(seen, crossed(expected))
    assert found is None or marked(seen, found.steps)


def test_long_integers_are_numbers():
    assert as_numbers(crossed([2**71, 0.5])).tolist() == [2.0**71, 0.5]
    assert [as_numbers(crossed(each)) for each in (10**400, [2**71, "1"], [[1], 2], None)] == [None] * 4


def test_a_large_argument_is_named_by_its_size():
    given = np.eye(2), np.eye(9), pd.DataFrame(np.eye(9))
    shown = ["[[1.0, 0.0], [0.0, 1.0]]", "<array of shape (9, 9)>", "<frame of 9 rows>"]
    assert [outlined(crossed(each), 60) for each in given] == shown


def test_large_and_deep_values():
    chain = other = None
    for n in range(50):
        chain, other = (n, chain), (n or 1, other)
    assert len(differs(other, chain).steps) == 50
    assert not differs(set(range(50_000)), set(range(50_000)))
    assert "50000 items; expected 1000" in differs(set(range(-50_000, 0)), set(range(1000))).message
    assert marked(list(range(50_000)), (40_000,)).mark == "40000"
    assert differs(Fraction(333_333_333, 10**9), Fraction(1, 3))
