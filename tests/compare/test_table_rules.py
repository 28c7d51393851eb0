"""Tables: their labels, their order, their cells, and what the page shows of them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.compare.values import Standard
from grader.observation import decoded
from grader.sandbox import codec

RAIN = pd.DataFrame({"town": list("abcab"), "year": [1998, 1998, 1999, 2001, 2001], "mm": [5.5, 0.5, 7.25, 3.0, 9.5]})
WET = RAIN[RAIN.mm > 4]
BY_YEAR = RAIN.groupby("year").mm.sum()
BARE = BY_YEAR.rename_axis(None)
MONTHS = pd.Series([1.5, 2.5, 4.5], range(1, 4))
TALLY = pd.Series([3, 3, 1]).value_counts()
TIED = pd.DataFrame({"who": list("pqr"), "score": [9, 9, 4]})
NOON = pd.Series(pd.to_datetime(["2022-06-01 12:00"], utc=True))


def crossed(value):
    return decoded(codec.encode(value))


def differs(seen, expected, inputs=(RAIN,), **options):
    return Standard(**options).mismatch(crossed(seen), crossed(expected), given=lambda: map(crossed, inputs))


def verdict(*values, **options):
    mismatch = differs(*values, **options)
    return "right" if mismatch is None else mismatch.doubt or "wrong"


CASES = {
    "renumbered": (WET.reset_index(drop=True), WET, "right"),
    "not renumbered": (WET, WET.reset_index(drop=True), "right"),
    "a filtered column as a list": (WET.mm.tolist(), WET.mm, "right"),
    "columns in another order": (WET[["mm", "town", "year"]], WET, "right"),
    "a dict of columns": (WET.to_dict("list"), WET, "right"),
    "a dict of dicts": (WET.to_dict(), WET, "right"),
    "categories": (WET.astype({"town": "category"}), WET, "right"),
    "another missing value": (pd.Series([1, None], dtype="Int64"), pd.Series([1.0, np.nan]), "right"),
    "zero for missing": (pd.Series([1, 0]), pd.Series([1.0, np.nan]), "wrong"),
    "a dict in any order": (BY_YEAR[::-1].to_dict(), BY_YEAR, "right"),
    "a series for a dict": (BY_YEAR, BY_YEAR.to_dict(), "right"),
    "a frame of one column": (BY_YEAR.to_frame(), BY_YEAR, "right"),
    "other years": (BY_YEAR.rename(lambda year: year + 1), BY_YEAR, "wrong"),
    "other years without a name": (BARE.rename(lambda year: year + 1), BARE, "wrong"),
    "no years": (BY_YEAR.to_numpy(), BY_YEAR, "wrong"),
    "other values counted": (TALLY.rename({3: 2}), TALLY, "wrong"),
    "years as a column": (BY_YEAR.reset_index(), BY_YEAR, "labels as columns"),
    "years as labels": (BY_YEAR, BY_YEAR.reset_index(), "labels as columns"),
    "the old index as a column": (WET.reset_index(), WET, "labels as columns"),
    "other columns": (pd.DataFrame([[1]], columns=[2001]), pd.DataFrame([[1]], columns=[2002]), "wrong"),
    "an array for numbered columns": (np.eye(2), pd.DataFrame(np.eye(2)), "right"),
    "an array for named columns": (WET[["mm"]].to_numpy(), WET[["mm"]], "wrong"),
    "reversed": (WET[::-1], WET, "row order"),
    "reversed and changed": (WET[::-1].assign(mm=1.0), WET, "wrong"),
    "no rows": (WET[:0], WET, "wrong"),
    "another zone": (NOON.dt.tz_convert("Asia/Tokyo"), NOON, "wrong"),
    "no zone": (NOON.dt.tz_localize(None), NOON, "wrong"),
    "dates for midnights": (NOON.dt.date, NOON.dt.tz_localize(None).dt.normalize(), "right"),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(name):
    seen, expected, outcome = CASES[name]
    assert verdict(seen, expected) == outcome


def test_what_integers_mean_depends_on_the_inputs():
    renumbered = MONTHS.reset_index(drop=True)
    assert verdict(renumbered, MONTHS, inputs=[RAIN]) == "right"
    assert verdict(renumbered, MONTHS, inputs=[b"mm\n1\n2\n3\n4\n"]) == "right"
    assert verdict(renumbered, MONTHS, inputs=[MONTHS]) == "wrong"
    assert verdict(renumbered, MONTHS, inputs=[0.05]) == "row labels"
    assert verdict(renumbered + 1, MONTHS, inputs=[0.05]) == "wrong"


def test_the_rubric_settles_the_order():
    assert verdict(WET[::-1], WET, any_order=True) == "right"
    assert verdict(WET[::-1], WET, any_order=False) == "wrong"
    assert verdict(WET.assign(mm=WET.mm.to_numpy()[::-1]), WET, any_order=True) == "wrong"
    assert verdict(TIED.iloc[[1, 0, 2]], TIED, any_order=False) == "tied rows"


def test_same_types_asks_for_dtypes_and_the_order_of_columns():
    assert "dtype" in differs(WET, WET.astype({"town": "category"}), same_types=True).message
    assert "another order" in differs(WET[["mm", "town", "year"]], WET, same_types=True).message
    assert verdict(BY_YEAR.reset_index(), BY_YEAR, same_types=True) == "wrong"


def test_the_message_names_the_row_and_the_column():
    table = RAIN.groupby("town").sum()
    mismatch = differs(table.replace(7.25, 7.0), table)
    assert mismatch.message.startswith(", row `'c'`, column `'mm'`: you have `7.0`; expected `7.25`.")
    assert [[shown.cells[row][column] for row, column in shown.marked] for shown in mismatch.tables] == [
        ["7.0"],
        ["7.25"],
    ]


def test_a_difference_deep_in_a_large_table_is_shown():
    table = pd.DataFrame(np.arange(60_000).reshape(3000, 20))
    own, _ = differs(table.replace(41_017, -1), table).tables
    ((row, column),) = own.marked
    assert (own.cells[row][0], own.cells[0][column], own.cells[row][column]) == ("2051", "17", "-1")
    assert (own.size, len(own.cells) < 15) == ("3000 rows, 20 columns", True)


rows = st.lists(st.tuples(st.sampled_from("xyz"), st.integers(0, 3), st.floats(1, 9)), min_size=1, max_size=6)
tables = st.builds(
    lambda rows, keys: pd.DataFrame(rows, columns=list("abc")).set_index(keys) if keys else pd.DataFrame(rows),
    rows,
    st.sampled_from([[], ["a"], ["b"], ["a", "b"]]),
)


@given(tables, st.integers(0, 99))
def test_shuffled_rows_are_equal_or_in_doubt_but_never_wrong(table, seed):
    shuffled = table.sample(frac=1, random_state=seed)
    shuffled.iloc[:, -1] *= 1 + 1e-10
    assert verdict(shuffled, table, any_order=True) == "right"
    assert verdict(shuffled, table) in ("right", "row order")


@given(tables, st.sampled_from([None, True, False]), st.data())
def test_no_changed_cell_or_dropped_row_goes_unseen(table, any_order, data):
    row, column = (data.draw(st.integers(0, length - 1)) for length in table.shape)
    changed = table.copy()
    changed.iloc[row, column] += "!" if isinstance(table.iloc[row, column], str) else 1
    assert verdict(changed, table, any_order=any_order) == "wrong"
    assert verdict(table.iloc[np.arange(len(table)) != row], table, any_order=any_order) == "wrong"
