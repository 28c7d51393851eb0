"""Drawn arguments keep all that holds in every example, and still vary."""

import collections
import contextlib
import datetime
import graphlib
import math
import random
import re

import numpy as np
import pandas as pd
import pytest

from grader.generating.patterns.arguments import learn_arguments
from grader.generating.patterns.pattern import Draw, Rejected
from grader.sandbox import codec

Point = collections.namedtuple("Point", "x y")
DAYS = pd.date_range("2024-03-01", periods=4)
FRAME = pd.DataFrame(
    {"id": [4, 9, 2, 7], "day": DAYS, "kind": pd.Categorical(list("abab")), "mass": [1.5, None, 2.25, 8.0]}
)


def is_ascending(items):
    return list(items) == sorted(items)


def is_distinct(items):
    return len(set(items)) == len(items)


CASES = {
    "ascending": ([([1, 1, 5],), ([-2, 3],)], is_ascending),
    "descending": ([([9, 4, 4],), ([3, 1],)], lambda xs: is_ascending(xs[::-1]) and min(xs, default=0) >= 0),
    "distinct": ([((4, 1, 7),), ((2, 9),)], lambda xs: is_distinct(xs) and type(xs) is tuple),
    "one field": (
        [([("a", 3), ("b", 3), ("c", 1)],), ([("d", 2), ("a", 5)],)],
        lambda rows: is_distinct([name for name, _ in rows]) and {name for name, _ in rows} <= set("abcd"),
    ),
    "count": ([([5, 2, 5], 2), ([7, 1], 1)], lambda xs, k: 0 <= k <= len(xs)),
    "member": ([([15, 12, 15], 12), ([17, 11], 17)], lambda xs, x: x in xs),
    "length": ([([5, 2, 5], 3), ([7, 1], 2)], lambda xs, n: n == len(xs)),
    "bounds": ([(2, 9), (-4, 3)], lambda low, high: low <= high),
    "fixed size": ([([5, 2, 5],), ([7, 1, 3],)], lambda xs: len(xs) == 3),
    "sizes agree": ([("GATTA", "GACTA"), ("CCG", "ACG")], lambda a, b: len(a) == len(b) and set(a + b) <= set("ACGT")),
    "option": ([([1, 3, 1], "mean"), ([4, 2], "max")], lambda xs, how: how in ("mean", "max")),
    "form": ([("12:30 pm",), ("9:05 am",), ("3:45 pm",)], lambda text: re.fullmatch(r"\d+:\d\d [ap]m", text)),
    "words": ([("to be or to",), ("So so",)], lambda text: text == " ".join(text.split())),
    "shares": ([([0.25, 0.5, 0.25],), ([0.9, 0.1],)], lambda ps: math.isclose(sum(ps), 1) and min(ps) > 0),
    "permutation": ([([2, 0, 1],), ([1, 3, 0, 2],)], lambda xs: sorted(xs) == list(range(len(xs)))),
    "named": ([(Point(1, 2.5),), (Point(-3, 0.5),)], lambda point: type(point.x) is int and point.y > 0),
    "records": (
        [([{"name": "a", "age": 30}, {"name": "b", "age": 7}],), ([{"name": "c", "age": 12}],)],
        lambda people: all(list(each) == ["name", "age"] and each["age"] >= 0 for each in people),
    ),
    "invertible": ([({"a": 1, "b": 5},), ({"c": 2, "d": 0, "a": 3},)], lambda table: is_distinct(list(table.values()))),
    "graph": (
        [({"a": ["b", "c"], "b": ["c"], "c": []}, "a"), ({"x": ["a"], "a": []}, "x")],
        lambda graph, start: start in graph and set(graphlib.TopologicalSorter(graph).static_order()) == set(graph),
    ),
    "sets": ([({1, 2}, {2, 5, 7}), ({8}, {3, 4})], lambda a, b: type(a) is type(b) is set),
    "dates": (
        [([datetime.date(2024, 1, day) for day in days],) for days in ((1, 5, 9), (2, 3, 20, 30))],
        lambda days: is_ascending(days) and is_distinct(days),
    ),
    "grid": (
        [([[0, 1, 0], [1, 1, 0]],), ([[1, 0], [0, 0], [1, 1], [0, 1]],)],
        lambda grid: len(set(map(len, grid))) == 1 and set(np.ravel(grid)) <= {0, 1} and np.size(grid),
    ),
    "shapes": (
        [(np.arange(6.0).reshape(3, 2) ** 2 / 4, np.array([1, 0, 1])), (np.eye(5, 3) + 0.5, np.array([0, 1, 1, 0, 0]))],
        lambda X, y: len(X) == len(y) > X.shape[1] and set(y) <= {0, 1} and X.dtype == float,
    ),
    "covariance": (
        [(np.array([[2.0, 0.5], [0.5, 1.0]]),), (np.array([[4.0, 1, 0], [1, 3, -1], [0, -1, 2]]),)],
        lambda S: np.array_equal(S, S.T) and np.linalg.eigvalsh(S).min() > 0,
    ),
    "images": (
        [(np.full((2, 3, 3), 200, np.uint8),), (np.arange(60, dtype=np.uint8).reshape(4, 5, 3),)],
        lambda image: image.dtype == np.uint8 and image.shape[2] == 3 and image.size,
    ),
    "frame": (
        [(FRAME,), (FRAME[:3],)],
        lambda frame: frame.dtypes.equals(FRAME.dtypes) and is_distinct(list(frame["id"])) and is_ascending(frame.day),
    ),
    "series": (
        [(pd.Series([1.5, 4.0, 2.0, 2.0], DAYS, name="t"),), (pd.Series([3.0, 0.5], DAYS[:2], name="t"),)],
        lambda series: series.name == "t" and series.index.is_monotonic_increasing and series.index.is_unique,
    ),
    "optional argument": ([([1, 2],), ([3, 1, 2], True)], lambda xs, *flag: len(xs) == 2 + len(flag)),
}


def drawn(examples, count=150):
    forms, generator = learn_arguments(examples, frozenset({"mean"})), random.Random(1)
    assert all(form.describe(["a", "b"]) for form in forms)
    cases = []
    for _ in range(count):
        with contextlib.suppress(Rejected):
            cases.append(generator.choice(forms).draw(Draw(generator)))
    return cases


@pytest.mark.parametrize("name", CASES)
def test_what_holds_in_the_examples_holds_in_every_case(name):
    examples, holds = CASES[name]
    assert all(holds(*example) for example in examples)
    cases = drawn(examples)
    assert [case for case in cases if not holds(*case)] == []
    assert len({repr(codec.encode(case)) for case in cases}) >= 6


def test_what_does_not_hold_in_the_examples_is_tried():
    cases = drawn([([3, -1, 3], 20), ([2, 7], -5)])
    assert any(not items for items, _ in cases)
    assert any(len(items) > 1 and max(items) < 0 for items, _ in cases)
    assert any(not is_distinct(items) for items, _ in cases)
    assert any(value in items for items, value in cases)
