"""An assignment whose answers depend on today's date, graded on two days."""

import contextlib
import sqlite3

from classroom import course, grade

RUBRIC = 'rubric = Rubric("Age", Question("Q", 1, "Days", returns(Calls(Module("age.py"), "days", [2001]))))'
SOLUTION = "import datetime\ndef days(year): return (datetime.date.today() - datetime.date(year, 1, 1)).days\n"


def test_a_regrade_on_another_day_runs_the_reference_again(tmp_path):
    assignment = course(tmp_path, RUBRIC, {"age.py": SOLUTION})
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
