"""`table` reads the same numbers from a file, however a spreadsheet saved it."""

import pytest

from grader.checks.documents.table import _compare, _read


@pytest.mark.parametrize(
    "data",
    [
        b"day,net\n1,2500.5\n2,-3.125\n",
        b'Day,Net\r\n1,"2,500.5"\r\n2,(3.125)\r\n',
        b"day;net\n1;2.500,5\n2;-3,125\n",
        "Gewinn in €\n\nday;net\n1;2\xa0500,5\n2;3,125-\n".encode("cp1252"),
        "net\tday\n2500.5\t1\n−3.125\t2\n".encode("utf-16"),
    ],
)
def test_the_same_rows_are_read(data):
    assert [(row.key, *row.cells) for row in _read(data, "net.csv", ("day", "net"))] == [(1, 2500.5), (2, -3.125)]


@pytest.mark.parametrize(("time", "credit"), [("1700000000.25", 1), ("1.70000000025e9", 1), ("1700000900.125", 0.5)])
def test_a_timestamp_is_not_right_to_a_millionth(time, credit):
    columns = "event", "time"
    reference = _read(b"event,time\n1,1700000000.25\n2,5.5\n", "t.csv", columns)
    rows = _read(f"event,time\n1,{time}\n2,5.5\n".encode(), "t.csv", columns)
    assert _compare(rows, reference, columns).credit == credit
