"""Assignments whose solutions read today's date."""

import contextlib
import sqlite3

import pytest
from classroom import course, grade

RUBRIC = 'rubric = Rubric("Age", Question("Q", 1, "Days", returns(Calls(Module("age.py"), "days", [{}]))))'
SAME_EVERY_DAY = 'Code("import datetime; days(2001) - datetime.date.today().toordinal()")'
SOLUTION = "import datetime\ndef days(year): return (datetime.date.today() - datetime.date(year, 1, 1)).days\n"


@pytest.mark.parametrize(
    "year", ["date.today().year", "datetime.now().year", "pd.Timestamp.now().year", "int(time.strftime('%Y'))"]
)
def test_an_answer_that_changes_with_the_date_is_refused(tmp_path, year):
    imports = "import pandas as pd" if "pd" in year else "import time\nfrom datetime import date, datetime"
    solution = {"age.py": f"{imports}\ndef days(born): return 365 * ({year} - born)\n"}
    done = grade(tmp_path, {"ann": solution}, assignment=course(tmp_path, RUBRIC.format(2001), solution)).done
    assert done.returncode == 2
    assert "make the date an argument" in " ".join(done.stderr.split())


def test_a_regrade_on_another_day_runs_the_reference_again(tmp_path):
    assignment = course(tmp_path, RUBRIC.format(SAME_EVERY_DAY), {"age.py": SOLUTION})
    # Runs do not inherit the time zone, so only the grader's own date moves: these two are 26 hours apart.
    first = grade(tmp_path, {"ann": {"age.py": SOLUTION}}, assignment=assignment, env={"TZ": "WEST+12"})
    assert first.statuses("ann") == {"Q": "pass"}
    before = keys(first.out)
    second = grade(tmp_path, {}, assignment=assignment, env={"TZ": "EAST-14"})
    assert second.statuses("ann") == {"Q": "pass"}
    assert before
    assert before.isdisjoint(keys(second.out))


def keys(out):
    with contextlib.closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        return {key for (key,) in database.execute("SELECT key FROM observations")}
