"""A doubt, or an earlier loss, reaches only the functions that use the code which it lies in."""

import pytest
from classroom import ipynb
from small_assignments import Small, gets, right

RUBRIC = """
from grader import Calls, Notebook, Question, Rubric, returns

notebook = Notebook("stats.ipynb", {})
rubric = Rubric(
    "Statistics",
    Question("mean", 1, "Mean", returns(Calls(notebook, "mean", [([1, 2, 6],)]))),
    Question("spread", 1, "Spread", returns(Calls(notebook, "spread", [([1, 2, 6],)])).after("mean")),
)
"""
NOTEBOOK = ipynb(
    "def mean(xs):\n    return sum(xs) / len(xs)",
    "POWER = 2",
    "def spread(xs):\n    centre = mean(xs)\n    return sum((x - centre) ** POWER for x in xs)",
    "pass",
)
WRONG_MEAN, WRONG_SPREAD = ("/ len(xs)", "/ 2"), ("POWER = 2", "POWER = 4")
STATISTICS = Small(
    "statistics",
    RUBRIC,
    {"stats.ipynb": NOTEBOOK},
    {
        "right": right(),
        "builds-on-it": gets("mean=fail spread=review", WRONG_MEAN, WRONG_SPREAD),
        "does-not-use-it": gets("mean=fail spread=fail", WRONG_MEAN, WRONG_SPREAD, ("= mean(xs)", "= sum(xs) / 3")),
        "stop-elsewhere": gets("spread=fail", WRONG_SPREAD, ('"pass"', "\"open('mine.txt')\"")),
        "stop-in-what-it-uses": gets("spread=review", ("POWER = 2", "POWER = 4; POWER = int(open('mine.txt').read())")),
    },
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return STATISTICS.grade(tmp_path_factory.mktemp("statistics"))


@pytest.mark.parametrize("student", STATISTICS.students)
def test_verdicts(graded, student):
    STATISTICS.assert_verdicts(graded, student)
