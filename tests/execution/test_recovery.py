"""Properties of recovering a student's choices, and of values that cross the sandbox's edge."""

import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader import Observation, Search, overlap, probe_targets, recover_folds
from grader.observation import Variable, decoded
from grader.sandbox import codec

seeds = st.integers(0, 2**32 - 1)


def errors(x, y, folds, leak=False):
    for test in folds:
        train = np.arange(len(x)) if leak else np.delete(np.arange(len(x)), test)
        yield np.mean((y[test] - np.polyval(np.polyfit(x[train], y[train], 1), x[test])) ** 2)


@given(seeds, st.integers(7, 13), st.integers(2, 7))
def test_any_folds_are_recovered_and_a_leak_is_not(seed, rows, k):
    generator = np.random.default_rng(seed)
    x, folds = generator.uniform(-2, 2, rows), np.array_split(generator.permutation(rows), k)
    sound, leaky = (np.array([list(errors(x, y, folds, leak)) for y in probe_targets(rows)]) for leak in (False, True))
    assert recover_folds(sound) == [sorted(fold) for fold in folds]
    assert recover_folds(leaky) is None


@given(seeds, st.booleans())
def test_a_split_with_duplicate_rows_is_recovered(seed, target_apart):
    generator = np.random.default_rng(seed)
    table = generator.normal(size=(60, 4))
    table[:9, 1:] = -200
    table[:5, 0] = -200
    table[20] = table[21, ::-1]
    parts = np.split(generator.permutation(60), [42])
    arrays = [each for rows in parts for each in ([table[rows, 1:], table[rows, 0]] if target_apart else [table[rows]])]
    search = Search(Observation(variables=tuple(Variable("v", 1, array) for array in arrays)))
    found = [subset.rows for subset in search.subsets_of(table[:, 1:], table[:, 0])]
    assert [table[rows].tolist() for rows in found] == [table[rows].tolist() for rows in parts]
    assert overlap(table, *found) == 0
    assert overlap(table, found[0], found[0]) > 0


plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=6,
)


@given(plain)
def test_plain_values_cross_unchanged(value):
    assert decoded(json.loads(json.dumps(codec.encode(value), allow_nan=False))) == value


@given(st.dictionaries(st.sampled_from(["array", "frame", "series", "dict", "set", "float", "x"]), plain, max_size=2))
def test_a_forged_value_is_read_without_an_exception(forged):
    assert not callable(decoded(json.loads(json.dumps(forged))))
