"""Answers that may be right or wrong, and so go to a person, beside others that are surely one or the other."""

import functools

import pytest
from small_assignments import Small, gets, right

FIT = "return np.array([3500000.25, 0.004, -0.002])"
SHARES = "return [0.99991234, 0.00006, 0.00002766]"
MIDDLE = "return sum(times) / len(times)"
SERVER = Small(
    "server",
    """
    work = Module("log.py")
    times = [1712000000.125, 1712000090.5, 1712000700.75]
    calls = {"fit": [()], "shares": [()], "middle": [times], "spans": [times]}
    rubric = Rubric("Log", *(Question(f, 1, "", returns(Calls(work, f, cases))) for f, cases in calls.items()))
    """,
    {
        "log.py": f"""
        import numpy as np, pandas as pd
        def fit(): {FIT}
        def shares(): {SHARES}
        def middle(times): {MIDDLE}
        def spans(times): return pd.DataFrame({{"end": np.array(times) + 1 / 3}})
        """
    },
    {
        "rounded-shares": right((SHARES, "return [0.9999, 0.0001, 0.0]")),
        "other-sum": right((MIDDLE, "return sum(each / 3 for each in times[::-1])")),
        "whole-seconds": right((MIDDLE, "return round(np.mean(times))")),
        "slopes-lost": gets("fit=review", (FIT, "return [3500000.25, 0, 0]"), says="rounded to 0"),
        "slopes-wrong": gets("fit=fail", (FIT, "return [3500000.25, 0.4, 0]")),
        "minutes-off": gets("middle=review", (MIDDLE, "return times[0]"), says="whole unit"),
        "hours-off": gets("middle=fail", (MIDDLE, f"{MIDDLE} + 7200")),
        "column-off": gets("spans=review", ("+ 1 / 3", "+ 100 / 3"), says="whole unit"),
    },
)

WORDS = 'print("Words:", words)'
TOTAL = "total = sum(np.full(3000, 0.1234567))"
REPORT = Small(
    "report",
    """
    run = Script("report.py")
    rubric = Rubric("Report", *(Question(label, 1, "", printed(label, run)) for label in ("Words", "Json", "Total")))
    """,
    {
        "report.py": f"""
        import json, numpy as np
        words = ["fig", "it's"]
        {WORDS}
        print("Json:", json.dumps(words[:1]))
        {TOTAL}
        print("Total:", total)
        """
    },
    {
        "double-quotes": right((WORDS, 'print("Words:", json.dumps(words))')),
        "other-word": gets("Words=fail", (WORDS, 'print("Words:", json.dumps(["fog", "it\'s"]))')),
        "not-json": gets("Json=review", ("json.dumps(words[:1])", "words[:1]"), says="quotation marks"),
        "single": gets("Total=review", ("0.1234567)", "0.1234567, np.float32)"), says="float32"),
        "double-and-off": gets("Total=fail", ("0.1234567)", "0.12346 + 1e-9 / 3)")),
        "single-and-off": gets("Total=fail", ("0.1234567)", "0.124, np.float32)")),
    },
)

MONTHLY = "return sales.groupby(sales.day.dt.to_period('M')).sold.sum()"
GRID = "values='sold'"
SHOP = Small(
    "shop",
    """
    import pandas as pd
    work = Module("shop.py")
    days = pd.to_datetime(["2024-01-09", "2024-01-20", "2024-02-03", "2024-03-30"])
    sales = pd.DataFrame({"day": days, "town": list("abab"), "item": list("xxyy"), "sold": [3, 5, 2, 9]})
    functions = ("monthly", "grid", "best")
    rubric = Rubric("Shop", *(Question(f, 1, "", returns(Calls(work, f, [sales]))) for f in functions))
    """,
    {
        "shop.py": f"""
        def monthly(sales): {MONTHLY}
        def best(sales): return sales.nlargest(1, 'sold')
        def grid(sales): return sales.pivot_table(index='town', columns='item', {GRID}, aggfunc='sum')
        """
    },
    {
        "first-days": gets("monthly=review", (MONTHLY, "return sales.resample('MS', on='day').sold.sum()")),
        "numbers": gets("monthly=review", (MONTHLY, "return sales.groupby(sales.day.dt.month).sold.sum()")),
        "names": gets("monthly=review", (MONTHLY, "return sales.groupby(sales.day.dt.month_name()).sold.sum()")),
        "a-month-off": gets("monthly=fail", ("to_period('M')", "to_period('M') + 1")),
        "no-labels": gets("monthly=fail", (MONTHLY, f"{MONTHLY}.reset_index(drop=True)")),
        "counted": gets("monthly=fail", (MONTHLY, "return sales.resample('MS', on='day').sold.count()")),
        "row": gets("best=review", ("nlargest(1, 'sold')", "loc[sales.sold.idxmax()]"), says="as a series"),
        "other-row": gets("best=fail", ("nlargest(1, 'sold')", "loc[sales.sold.idxmin()]")),
        "two-levels": gets("grid=review", (GRID, "values=['sold']"), says="labels are written in another way"),
        "two-levels-counted": gets("grid=fail", (f"{GRID}, aggfunc='sum'", "values=['sold'], aggfunc='count'")),
    },
)

LEDGER = Small(
    "ledger",
    """
    run = Script("ledger.py")
    labels = ("Loss", "Gain", "Share", "Day", "Open", "Mean")
    rubric = Rubric(
        "Ledger",
        *(Question(label, 1, "", printed(label, run)) for label in labels),
        Question("all", 1, "", same_output(Script("bye.py"))),
    )
    """,
    {
        "ledger.py": """
        print("Loss: -7.25")
        print("Gain: 3.75")
        print("Share: 0.625")
        print("Day: 2025-06-30")
        print("Open: True")
        print("Mean: 45670.4")
        """,
        "bye.py": "print('Adi\u00f3s')",
    },
    {
        "currency": right(("-7.25", "-$7.25"), ("3.75", "$3.75")),
        "numpy-truth": right(("True", "np.True_")),
        "coloured": right(("bye.py", "Adi\u00f3s", "\\033[1mAdio\u0301s\\033[0m")),
        "signs-exchanged": gets("Loss=fail Gain=fail", ("-7.25", "$7.25"), ("3.75", "-$3.75")),
        "percentage": gets("Share=review", ("0.625", "62.5 %")),
        "other-percentage": gets("Share=fail", ("0.625", "37.5%")),
        "share-as-per-cent": gets("Share=review", ("0.625", "0.625%")),
        "denied": gets("Share=review", ("0.625", "not 0.625")),
        "sign-apart": gets("Gain=review", ("3.75", "- 3.75")),
        "thousands": gets("Gain=review", ("3.75", "3.75k")),
        "with-units": right(("3.75", "about - say - 3.75 kg"), ("45670.4", "45670.4 %")),
        "midnight": gets("Day=review", ("06-30", "06-30 00:00:00")),
        "noon": gets("Day=fail", ("06-30", "06-30 12:00:00")),
        "floored": gets("Mean=fail", ("45670.4", "45670.0")),
    },
)
ASSIGNMENTS = {each.name: each for each in (SERVER, REPORT, SHOP, LEDGER)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return functools.cache(lambda name: ASSIGNMENTS[name].grade(tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize(
    ("name", "student"), [(name, who) for name, each in ASSIGNMENTS.items() for who in each.students]
)
def test_verdict(graded, name, student):
    ASSIGNMENTS[name].assert_verdicts(graded(name), student)
