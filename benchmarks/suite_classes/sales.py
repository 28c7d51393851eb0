"""A lab on a table of sales, with pandas and numpy."""

from . import TEST_COUNT, SuiteClass

_TESTS = """
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from sales import best_shops, by_month, clean, rescale, with_revenue

@pytest.fixture
def sales():
    generator = np.random.default_rng(0)
    return pd.DataFrame({
        "day": pd.date_range("2024-01-01", periods=200),
        "shop": generator.choice(["north", "south", "east", "west"], 200),
        "units": generator.integers(1, 20, 200),
        "price": generator.uniform(1, 9, 200).round(2),
    })

@pytest.fixture
def untidy():
    return pd.DataFrame({"shop": [" North", "south ", "EAST", "south"], "units": [1, np.nan, 3, 4]})

def test_clean_drops_gaps(untidy):
    assert len(clean(untidy)) == 3

def test_clean_names(untidy):
    assert list(clean(untidy)["shop"])[0] == "north"

def test_clean_keeps_columns(untidy):
    assert list(clean(untidy).columns) == ["shop", "units"]

def test_clean_renumbers(untidy):
    assert list(clean(untidy).index) == [0, 1, 2]

def test_revenue(sales):
    expected = sales.assign(revenue=sales.units * sales.price)
    assert_frame_equal(with_revenue(sales), expected)

def test_revenue_leaves_its_argument(sales):
    with_revenue(sales)
    assert "revenue" not in sales

def test_revenue_of_nothing(sales):
    assert with_revenue(sales.head(0)).empty

@pytest.mark.parametrize("month", [1, 2, 7])
def test_month(sales, month):
    assert by_month(sales)[month] == sales.units[sales.day.dt.month == month].sum()

def test_months(sales):
    assert_series_equal(by_month(sales), sales.groupby(sales.day.dt.month).units.sum(), check_names=False)

@pytest.mark.parametrize("count", [1, 2, 3])
def test_best_shops(sales, count):
    assert best_shops(sales, count) == list(sales.groupby("shop").units.sum().nlargest(count).index)

@pytest.mark.parametrize("rows", [2, 10, 200])
def test_rescale(sales, rows):
    scaled = rescale(sales[["units", "price"]].to_numpy()[:rows])
    np.testing.assert_allclose([scaled.min(axis=0), scaled.max(axis=0)], [[0, 0], [1, 1]], atol=1e-12)

def test_rescale_keeps_shape():
    assert rescale(np.arange(6.0).reshape(3, 2)).shape == (3, 2)

def test_rescale_middle():
    assert rescale(np.array([[0.0], [1], [4]]))[1, 0] == pytest.approx(0.25)

def test_rescale_refuses_constants():
    with pytest.raises(ValueError):
        rescale(np.ones((3, 1)))
"""

_CLEANS = (
    """
def clean(table):
    table = table.dropna().copy()
    table["shop"] = table["shop"].str.strip().str.lower()
    return table.reset_index(drop=True)
""",
    """
def clean(table):
    kept = table[table.units.notna()].reset_index(drop=True)
    return kept.assign(shop=[name.strip().lower() for name in kept.shop])
""",
)
_MONTHS = (
    """
def by_month(sales):
    return sales.groupby(sales["day"].dt.month)["units"].sum()
""",
    """
def by_month(sales: pd.DataFrame) -> pd.Series:
    months = sales.assign(month=sales["day"].dt.month)
    return months.groupby("month").agg({"units": "sum"})["units"]
""",
)
_REST = """
def with_revenue(sales):
    result = sales.copy()
    result["revenue"] = result["units"] * result["price"]
    return result

def best_shops(sales, count):
    totals = sales.groupby("shop")["units"].sum()
    return totals.sort_values(ascending=False).head(count).index.tolist()

def rescale(matrix):
    spread = np.ptp(matrix, axis=0)
    if not spread.all():
        raise ValueError("a column is constant")
    return (matrix - matrix.min(axis=0)) / spread
"""
_MISTAKES = (
    (".lower()", ".upper()", 1),
    (".reset_index(drop=True)", "", 1),
    ("sales.copy()", "sales", 1),
    ("ascending=False", "ascending=True", 3),
    ("not spread.all()", "False", 1),
)
_CRASHES = (('result["price"]', 'result["prize"]', 3), ("def rescale(matrix):", "def rescale(matrix)", TEST_COUNT))


def _work(clean: str, by_month: str) -> str:
    return f"import numpy as np\nimport pandas as pd\n{clean}{by_month}{_REST}"


SALES = SuiteClass("sales", _TESTS, _work, (_CLEANS, _MONTHS), _MISTAKES, _CRASHES)
