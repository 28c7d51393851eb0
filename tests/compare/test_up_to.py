"""Answers that are right up to a sign or the names of labels, and the digests of values."""

import numpy as np
import pandas as pd
import pytest

from grader.compare.values import Standard
from grader.observation import decoded
from grader.observation.summaries import digests_of
from grader.sandbox import codec

M = np.array([[0.6, -0.8, 0.1], [0.8, 0.6, 0.2], [0.3, 0.5, -0.9]])
VALUES = np.array([1.0, 2.0, 4.0])
FRAME = pd.DataFrame(M, index=list("abc"), columns=["PC1", "PC2", "PC3"])
CENTRES = np.array([[0.5, 1.5], [7.5, 2.5], [4.5, 9.5]])
LABELS = np.array([0, 1, 2, 2, 0])
PEOPLE = pd.DataFrame({"name": list("abc"), "group": [0, 1, 0]})


def crossed(value):
    return decoded(codec.encode(value))


def mismatch(seen, expected, up_to, **options):
    return Standard(up_to=up_to, **options).mismatch(crossed(seen), crossed(expected))


@pytest.mark.parametrize(
    ("seen", "expected", "is_right"),
    [
        (-M[0], M[0], True),
        ((-M[:, :1]).tolist(), M[:, 0], True),
        ([-1, 0, 2], (1, 0, -2), True),
        (M[0] * [1, -1, 1], M[0], False),
        (M * [1, -1, -1], M, True),
        ((M.T * [1, -1, 1]).T.tolist(), M.tolist(), True),
        ((M.T * [1, -1, 1]).T * [-1, 1, 1], M, False),
        (-M.astype("float32"), M, True),
        (M.T, M, False),
        (abs(M), M, False),
        (-2 * M, M, False),
        (-3.0, 3.0, False),
        ((VALUES, M * [-1, 1, 1]), (VALUES, M), True),
        ((-VALUES, M), (VALUES, M), False),
        ((4.0, -M[0]), (4.0, M[0]), True),
        ((-4.0, -M[0]), (4.0, M[0]), False),
        ({"axes": -M, "share": VALUES}, {"share": VALUES, "axes": M}, True),
        ((FRAME * [1, -1, 1])[["PC3", "PC2", "PC1"]], FRAME, True),
        ((-FRAME.PC1).to_dict(), FRAME.PC1, True),
        (-FRAME, M, True),
        (-FRAME.abs(), FRAME, False),
        ([1j, -1], np.array([-1j, 1]), True),
        (["a", "b"], [1.0, 2.0], False),
        ([], [], True),
    ],
)
def test_up_to_sign(seen, expected, is_right):
    assert (mismatch(seen, expected, "sign") is None) == is_right


def test_rows_may_have_any_sign_and_any_order():
    assert mismatch([-M[2], M[0], -M[1]], M, "sign", any_order=True) is None
    assert mismatch([-M[2], M[0], -M[0]], M, "sign", any_order=True)


@pytest.mark.parametrize(
    ("seen", "expected", "is_right"),
    [
        ([2, 0, 1, 1, 2], LABELS, True),
        (list("xyzzx"), LABELS, True),
        (np.array([3.0, 1.0, 2.0, 2.0, 3.0]), list("xyzzx"), True),
        (pd.Series([5, 6, 7, 7, 5]), LABELS, True),
        ([True, False, True], [0, 1, 0], True),
        ([0, 1, 1, 1, 0], LABELS, False),
        ([0, 1, 2, 3, 0], LABELS, False),
        ([0, 0, 0, 0, 0], LABELS, False),
        ([2, 2, 1, 0, 0], LABELS, False),
        ([0, 1, 2, 2], LABELS, False),
        ([None, 1, 2, 2, None], LABELS, False),
        ([[0], [1], [2], [2], [0]], LABELS.tolist(), False),
        ({"b": 0, "a": 1, "c": 1}, {"a": 0, "b": 1, "c": 0}, True),
        ({"b": 0, "a": 1, "c": 0}, {"a": 0, "b": 1, "c": 0}, False),
        ([[2, 2], [0, 1]], np.array([[1, 1], [0, 2]]), True),
        (([2, 0, 1, 1, 2], CENTRES[[1, 2, 0]]), (LABELS, CENTRES), True),
        (([2, 0, 1, 1, 2], CENTRES), (LABELS, CENTRES), False),
        ((3, [2, 0, 1, 1, 2]), (3, LABELS), True),
        ((4, [2, 0, 1, 1, 2]), (3, LABELS), False),
        (PEOPLE.assign(group=list("uvu")), PEOPLE, True),
        (PEOPLE.assign(name=list("xyz")), PEOPLE, False),
        ([0.25, 0.5], [0.5, 0.25], False),
        ([[7, 8, 9], [1, 2]], [[1, 2], [7, 8, 9]], True),
        ([[1, 2], [4, 5, 6]], [[1, 2], [7, 8, 9]], False),
        ([[1, 7], [2, 8]], [[1, 2], [7, 8]], False),
        ([[1, 2], [1, 2]], [[1, 2], [7, 8]], False),
        ([np.array([7.0, 8.0]), (1, 2)], [[1, 2], [7, 8]], True),
        ({1: {"c"}, 2: {"a", "b"}}, {0: {"a", "b"}, 1: {"c"}}, True),
        ({1: {"a"}, 2: {"c", "b"}}, {0: {"a", "b"}, 1: {"c"}}, False),
        ([[[9, 9]], [[1, 2], [1, 3]]], [[(1, 2), (1, 3)], [(9, 9)]], True),
        ([[(4, 2), (4, 3)], [(9, 9)]], [[(1, 2), (1, 3)], [(9, 9)]], False),
    ],
)
def test_up_to_labels(seen, expected, is_right):
    assert (mismatch(seen, expected, "labels") is None) == is_right


def test_labels_are_right_exactly_if_they_group_alike():
    random = np.random.default_rng(5)
    for _ in range(400):
        seen, expected = random.integers(0, 3, (2, 4))
        alike = ((seen[:, None] == seen) == (expected[:, None] == expected)).all()
        assert (mismatch(seen.tolist(), expected.tolist(), "labels") is None) == alike


def test_a_difference_is_told_in_the_students_own_labels():
    found = mismatch(list("aabba"), [0, 0, 1, 1, 1], "labels")
    assert (found.steps, "you have `'a'`; expected `'b'`" in found.message) == ((4,), True)


@pytest.mark.parametrize(
    ("seen", "expected", "is_right"),
    [
        (2.6755 + 1e-15, 2.6755 - 1e-15, True),
        (np.float32(1 / 3), 1 / 3, True),
        (0.3333, 1 / 3, True),
        (0.33, 1 / 3, False),
        (123457.0, 123457, True),
        (123456, 123457, False),
        (1234, 1234.4, False),
        (2e-19, 3e-19, False),
        (0, 3e-19, False),
        ((0.0, 1.5), np.array([1e-17, 1.5]), True),
        ([2, 1], [1, 2], False),
        (True, 1, False),
        ({2021: 4, 2020: 3}, pd.Series([3, 4], pd.Index([2020, 2021], name="year")), True),
        (pd.Series([4, 3], [2020, 2021]), pd.Series([3, 4], pd.Index([2020, 2021], name="year")), False),
        (pd.Series([3, 4], ["a", "b"]), [3, 4], True),
        (PEOPLE.iloc[::-1, ::-1], PEOPLE, True),
        (PEOPLE.assign(group=[1, 0, 0]), PEOPLE, False),
        (pd.Timestamp("2024-03-01").date(), np.datetime64("2024-03-01T00:00"), True),
    ],
)
def test_digests(seen, expected, is_right):
    assert (digests_of(crossed(expected), "x")[0] in digests_of(crossed(seen), "x")) == is_right
