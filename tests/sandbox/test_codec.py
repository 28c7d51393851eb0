"""Values cross whole, both ways, and a forged record does no harm."""

import json
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.compare.findings import finding_for
from grader.compare.values import Standard
from grader.observation import decoded
from grader.sandbox import codec

OSLO = ZoneInfo("Europe/Oslo")
HOURS = pd.date_range("2023-10-29", periods=4, freq="h", tz=OSLO)  # The clocks go back within these.
PLAIN = [
    Decimal("1.10"),
    Fraction(2, 7),
    bytearray(b"ab"),
    date(1815, 12, 10),
    datetime(2023, 10, 29, 2, 30, tzinfo=OSLO, fold=1),
    datetime(2020, 1, 1, tzinfo=timezone(timedelta(hours=-3.5))),
    time(7, 5, tzinfo=UTC),
    timedelta(days=-2, microseconds=1),
    Counter("noon"),
    OrderedDict(b=1, a=2),
    defaultdict(list, a=[1]),
    deque([1, 2], maxlen=3),
    range(2, 20, 3),
    namedtuple("Point", "x y")(1, 2),
    np.uint8(200),
    np.float32(0.1),
    np.datetime64("2020-02", "M"),
    np.timedelta64(5, "ns"),
    pd.Timestamp("2021-03-04 05:06:07.000000008", tz=OSLO),
    pd.Timedelta("1 day 3 ns"),
    pd.Period("2021Q3"),
    pd.Interval(0, 2.5),
    np.dtype("float32"),
    pd.Int64Dtype(),
    pd.CategoricalDtype(["lo", "hi"], ordered=True),
    pd.DatetimeTZDtype(tz="UTC"),
    pd.NA,
    pd.NaT,
]
ARRAYS = [
    *(
        np.arange(6).astype(dtype).reshape(2, 3)
        for dtype in ("u1", ">i2", "f2", "f4", "c8", "?", "M8[D]", "m8[s]", "U3")
    ),
    np.array([2**64 - 1], "u8"),
    np.array([np.nan, np.inf], "f4"),
    np.array(3.5),
    np.zeros((0, 4), "i4"),
    np.asfortranarray(np.arange(3000.0).reshape(2, -1)),
    np.array([None, "a", (1, 2)], object),
    np.array([(1, "ab")], [("n", "i2"), ("s", "U2")]),
    np.ma.masked_less([1, 5], 2),
]
COLUMNS = [
    pd.array([1, None, 3, 4], "Int16"),
    pd.array([True, None, False, True], "boolean"),
    pd.array([0.5, None, 1, 2], "Float32"),
    pd.array(["a", None, "b", "c"], "string"),
    pd.Series(["a", None, "b", "c"]).array,
    np.array(["a", None, "b", "c"], object),
    np.array([Decimal("1.5"), date(2020, 1, 1), (1, 2), None], object),
    pd.Categorical(["lo", None, "hi", "lo"], ["lo", "mid", "hi"], ordered=True),
    pd.cut([1, 4, 6, 9], [0, 5, 10]),
    pd.to_datetime(["2020-01-01", None, "2020-01-03", "2021-01-01"]).array,
    pd.to_datetime(["2020-01-01 00:00:00.000000001+02:00", None, None, None]).array,
    HOURS.array,
    pd.to_timedelta([1, None, 3, 4], "h").array,
    pd.period_range("2020-01", periods=4, freq="M").array,
    pd.arrays.IntervalArray.from_breaks([0, 1, 2, 4, 8]),
    pd.arrays.SparseArray([0, 0, 1, 0]),
    np.array([1, 2, 3, 250], "u1"),
]
INDEXES = [
    pd.RangeIndex(4),
    pd.RangeIndex(10, 2, -2, name="countdown"),
    pd.Index([1990, 1990, 2001, 1985]),
    HOURS,
    pd.date_range("2020-01-01", periods=4, freq="MS"),
    pd.MultiIndex.from_product([["a", "b"], pd.to_datetime(["2020-01-01", "2020-01-02"])], names=["shop", None]),
    *(pd.Index(column, dtype=column.dtype) for column in COLUMNS if not isinstance(column, pd.arrays.SparseArray)),
]
SERIES = [
    *(pd.Series(column, dtype=column.dtype, name=("a", 1)) for column in COLUMNS),
    *(pd.Series([1.5, 2, 3, 4], index) for index in INDEXES),
]
FRAMES = [
    pd.DataFrame({n: pd.Series(column, dtype=column.dtype) for n, column in enumerate(COLUMNS)}).set_axis(HOURS),
    *(pd.DataFrame(np.eye(4), columns=index) for index in INDEXES),
    pd.DataFrame(),
    pd.DataFrame(index=["a"]),
    pd.DataFrame({"a": pd.Series([], dtype="f4")}),
]
EVERYTHING = [*PLAIN, *ARRAYS, *COLUMNS, *INDEXES, *SERIES, *FRAMES]


def sent(value):
    return json.loads(json.dumps(codec.encode(value), allow_nan=False))


def arrived(value):
    return codec.decode(sent(value), native=True)


def test_plain_values_and_arrays_arrive_as_they_were():
    for value in [*PLAIN, *ARRAYS]:
        assert repr(arrived(value)) == repr(value)


def test_tables_arrive_as_they_were():
    for series in SERIES:
        pd.testing.assert_series_equal(arrived(series), series, check_index_type=True)
    for frame in FRAMES:
        pd.testing.assert_frame_equal(arrived(frame), frame, check_index_type=True, check_column_type=True)


def test_an_argument_that_is_left_alone_is_encoded_as_it_came():
    for value in EVERYTHING:
        assert json.dumps(sent(arrived(value))) == json.dumps(sent(value))


def test_an_argument_can_be_changed_in_place():
    image = arrived(np.zeros((100, 100), "u1"))
    image += 1
    assert image.sum() == 10_000


@pytest.mark.parametrize("options", [{}, {"any_order": True}, {"same_types": True, "any_order": False}])
def test_every_value_equals_itself_in_the_grader(options):
    for value in EVERYTHING:
        assert Standard(**options).mismatch(decoded(sent(value)), decoded(sent(value))) is None, value


@given(st.sampled_from(EVERYTHING), st.sampled_from(EVERYTHING), st.sampled_from([None, True, False]))
def test_any_two_values_can_be_compared_and_shown(one, other, any_order):
    seen, expected = decoded(sent(one)), decoded(sent(other))
    if mismatch := Standard(any_order=any_order).mismatch(seen, expected):
        assert len(finding_for(mismatch, "It", seen, expected, "f()").message) < 500


def test_a_batch_of_images_crosses_and_more_is_never_cut():
    batch = np.random.default_rng(0).integers(0, 255, (32, 224, 224, 3), "u1")
    assert np.array_equal(decoded(codec.encode(batch)), batch)
    assert isinstance(decoded(codec.encode([batch] * 7)), codec.TooLarge)


def test_large_results_share_the_record_and_small_ones_always_fit():
    room = codec.Room()
    first, second, small = (decoded(room.encode(value)) for value in (bytes(25 * 2**20), bytes(25 * 2**20), [1]))
    assert (len(first), second.crowded_out, small) == (25 * 2**20, True, [1])


@pytest.mark.parametrize(
    "forged",
    [
        {"range": [0, {"int": hex(10**30)}, 1]},
        {"list": [{"range": [0, 10**6, 1]}] * 50},
        {"decimal": "1e999999999"},
        {"array": ["<f8", [10**12, 0], []]},
        {"frame": {"names": {"list": []}, "columns": [], "dtypes": [], "length": 10**12}},
        {"": 1},
    ],
)
def test_a_short_record_cannot_stand_for_a_huge_value(forged):
    assert isinstance(decoded(forged), codec.Other)


def places(data):
    """Yield each container of some JSON data, with each of its keys."""
    if isinstance(data, dict | list):
        for key in list(data) if isinstance(data, dict) else range(min(len(data), 6)):
            yield data, key
            yield from places(data[key])


JUNK = [None, -1, 2, 1.5, "x", "<U1", "|O", [], [0], {}, {"list": []}, {"list": [{"list": [1]}]}, {"float": "nan"}]


@given(st.sampled_from(EVERYTHING), st.sampled_from(JUNK), st.data())
def test_a_damaged_value_is_judged_without_an_exception(value, junk, data):
    record = [sent(value)]
    container, key = data.draw(st.sampled_from(list(places(record))))
    container[key] = junk
    seen, expected = decoded(record[0]), decoded(sent(value))
    if mismatch := Standard().mismatch(seen, expected):
        assert finding_for(mismatch, "It", seen, expected, "f()").message
