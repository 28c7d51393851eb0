"""`table` reads the same numbers from a file, however a spreadsheet saved it."""

import pytest

from grader.checks.documents.table import _read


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
