"""The one meaning of "equal" for numbers."""

from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.compare.number_differences import compare
from grader.compare.numbers import Context, Tolerance, equal
from grader.compare.text import compare_line
from grader.compare.tolerance import DEFAULT, UNROUNDED


def verdict(seen, expected, tolerance=DEFAULT, **context):
    difference = compare(seen, expected, tolerance, Context(**context))
    if difference is None:
        return "right"
    return "doubt" if difference.doubt else "wrong"


@pytest.mark.parametrize(
    ("seen", "expected", "outcome"),
    [
        (98_765_432, 98_765_433, "wrong"),
        (98_765_432.0, 98_765_433.0, "wrong"),
        (np.float32(3e7), 30_000_001, "wrong"),
        (7.000000000000001, 7, "right"),
        (2**62 + 1, 2**62, "wrong"),
        (np.uint64(2**63 + 1), np.uint64(2**63), "wrong"),
        (float("inf"), 10**400, "wrong"),
        (np.uint8(250), -6, "wrong"),
        (5678, 5678.3, "wrong"),
        (5678.0, 5678.3, "wrong"),
        (2.0, 2.00003, "right"),
        (4_567_000.0, 4_567_123.4, "right"),
        (6.022e23, 6.02214076e23, "right"),
        ([250.5, 0.1], [250.46, 0.123], "right"),
        ([250.46, 0.1], [250.46, 0.123], "wrong"),
        ([1.0, 0.0], [0.99998, 0.00002], "wrong"),
        (0.0, 9.11e-31, "doubt"),
        (1.0, 9.11e-31, "wrong"),
        (9.109e-31, 9.1093837e-31, "right"),
        (1.5e-7, 1.55e-7, "wrong"),
        ([2e-6, 0.0], [2e-6, 3e-9], "wrong"),
        ([5.5, 0.0], [5.5, 4e-16], "right"),
        ([3e9 + 0.5, 0.0], [3e9 + 0.5, 5e-7], "right"),
        ([3e20, 7.0], [3e20, 0.5], "wrong"),
        (1e-17, 0, "right"),
        (np.float32(0.70002), np.float32(0.7), "right"),
        (0.70002, float(np.float32(0.7)), "right"),
        (0.70002, 0.7, "wrong"),
        (np.float16(0.703), 0.7, "wrong"),
        (np.nan, np.nan, "right"),
        (-np.inf, np.inf, "wrong"),
        (1e308, np.inf, "wrong"),
        (2.5 + 0j, 2.5, "right"),
        (2.5, 2.5 + 1e-16j, "right"),
        (2.5, 2.5 + 0.01j, "wrong"),
        (0.7071 + 0.7071j, np.exp(0.25j * np.pi), "right"),
        (Decimal("1234567.89"), Decimal("1234567.88"), "wrong"),
        (0.1 + 0.2, Decimal("0.30"), "right"),
        (1234567.89, Decimal("1234567.88"), "wrong"),
        (Decimal(1) / 3 * 3, Decimal(1) / 7 * 7, "right"),
        (Fraction(10**9 + 1, 10**9), Fraction(1), "wrong"),
    ],
)
def test_verdict(seen, expected, outcome):
    assert verdict(seen, expected) == outcome


def test_a_long_decimal_counts_to_nearly_its_last_digit():
    with localcontext(prec=50):
        root = Decimal(2).sqrt()
    assert verdict(Decimal(2).sqrt(), root) == "wrong"


def test_a_stated_floor_settles_a_tiny_answer():
    assert verdict(0.0, 9.11e-31, Tolerance(absolute=0)) == "wrong"
    assert verdict(0.0, 9.11e-31, Tolerance(absolute=1e-8)) == "right"


@pytest.mark.parametrize(
    ("expected", "outcome"), [(1.2e-16, "right"), (0.0, "right"), (4e-11, "doubt"), (1e-30, "doubt")]
)
def test_a_tiny_number_means_zero_only_if_it_could_be_the_noise_of_its_neighbours(expected, outcome):
    assert verdict(-3e-17, expected, beside=1.0) == outcome


def test_a_relative_tolerance_leaves_counts_exact():
    assert verdict(1001, 1000, Tolerance(relative=0.01)) == "wrong"
    assert verdict(1001, 1000, Tolerance(absolute=1)) == "right"
    assert verdict(86, 85.6, Tolerance(digits=2)) == "right"


@pytest.mark.parametrize(
    ("seen", "expected", "right"),
    [
        ("n = 45678.0", "n = 45678", True),
        ("n = 45680", "n = 45678", False),
        ("20! = 2432902008176640001", "20! = 2432902008176640000", False),
        ("[nan 1.0]", "[NaN 1.]", True),
        ("root (2+0j)", "root 2.0", True),
        ("root (2+1j)", "root (2-1j)", False),
        ("r = 0.051234", "r = 0.0512", True),
        ("r = 0.0513", "r = 0.0512", False),
        ("cost 19.994", "cost 19.99", False),
        ("x 765432", "x 765432.4", True),
        ("x 7.654e+05", "x 765432.4", True),
        ("x 0.000001", "x 1.4e-06", False),
        ("3.5 g", "3.5 kg", False),
        ("5m in 1.50s at 1.6e-19J", "5.0 m in 1.5 s at 1.6e-19 J", True),
        ("6m", "5m", False),
    ],
)
def test_printed_numbers_follow_the_same_rules(seen, expected, right):
    assert (compare_line(seen, expected, DEFAULT) is None) == right


FORMS = [np.array, np.ndarray.tolist, lambda a: a.astype(complex), lambda a: a.astype(object), lambda a: a[None]]
floats = arrays(float, array_shapes(max_dims=3, max_side=3))
moderate = arrays(float, array_shapes(max_side=3), elements=st.floats(0.5, 50) | st.floats(-50, -0.5))


@given(floats, st.sampled_from(FORMS), st.sampled_from(FORMS))
def test_an_array_equals_itself_in_any_form(array, one, other):
    assert equal(one(array), other(array))


@given(moderate, st.integers(-40, 40), st.data())
def test_no_changed_entry_goes_unseen_at_any_scale(array, power, data):
    array = array * 10.0**power
    changed = array.copy()
    index = data.draw(st.integers(0, array.size - 1))
    changed.flat[index] += 0.002 * np.abs(array).max()
    assert compare(changed, array).index == index
    assert equal(array * (1 + 1e-15), array, UNROUNDED)


@given(st.integers(-(10**30), 10**30), st.integers(-3, 3))
def test_counts_are_equal_only_if_they_are_the_same(count, step):
    assert equal(count + step, count) == (step == 0)


@given(moderate, st.integers(-30, 30), st.integers(5, 9))
def test_a_rounding_passes_at_any_scale(array, power, digits):
    array = array * np.pi * 10.0**power
    rounded = np.vectorize(lambda number: float(f"{number:.{digits}g}"))(array)
    assume(not ((rounded == np.round(array)) & (np.abs(array) < 1e13)).any())
    assume(not (array == np.round(array))[np.abs(array) < 1e14].any())
    assert equal(rounded, array)
