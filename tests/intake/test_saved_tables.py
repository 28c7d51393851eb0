"""Tables as people save them."""

import csv
import io
from datetime import date, datetime

import openpyxl
import pytest
from classroom import write
from hypothesis import given
from hypothesis import strategies as st

from grader.intake.tables import read_table
from grader.refusal import Refusal

CLEAN = "Student,Mark\nJosé,7.5\nbo,\n"


def workbook(*tabs):
    book = openpyxl.Workbook()
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def sheet_of(folder, content):
    return read_table(write(folder, {"marks.csv": content}) / "marks.csv", [("student",), ("mark",)], "a mark sheet")


def marks(sheet):
    return {row[sheet.column("student")]: sheet.number(row, sheet.column("mark")) for row in sheet.rows}


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "total": CLEAN + "-----,-----\nTotal\n",
    "old-mac": CLEAN.replace("\n", "\r"),
    "german": "sep=;\nSTUDENT;mark \nJosé;7,5\n;\nbo;\n",
    "title": 'Marks, week 5\n\n,Mark,Student\n,"7,5", Jose\u0301\n,Mark,Student\n,,="bo"',
    "xlsx": workbook([["Marks"], [], ["Student", "Mark"], ["José", 7.5], [], ["bo"]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_it_is_read_and_filled_however_it_was_saved(tmp_path, form):
    sheet = sheet_of(tmp_path, SAVED[form])
    assert marks(sheet) == {"José": 7.5, "bo": None}
    filled = sheet.filled({(sheet.rows[1].number, sheet.column("mark")): 0.25})
    assert marks(sheet_of(tmp_path, filled)) == {"José": 7.5, "bo": 0.25}


def test_filling_keeps_the_dialect(tmp_path):
    before = '"Student";Mark\r\n"a";7,5\r\n\r\nb\r\n"c";""'
    filled = sheet_of(tmp_path, before.encode("utf-16")).filled({(4, 1): 1.5, (5, 1): 10})
    assert filled == '"Student";Mark\r\n"a";7,5\r\n\r\nb;1,5\r\n"c";"10"'.encode("utf-16")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "It is empty"),
        ("Name,Mark\n", "starts with `Name | Mark`, and no row near the top has a column named `student`"),
        (CLEAN.encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (CLEAN.replace("7.5", "7,5"), "row 2 has more cells"),
        (CLEAN.replace("7.5", '"7.5'), "row 2: a quotation mark"),
        (CLEAN.replace("7.5", "nan"), "row 2: `nan` under `Mark` is not a number"),
        (CLEAN.replace("7.5", '"1,000"'), "a fraction or thousands"),
        ("Student,Mark,mark\na,1,2", "2 columns named"),
        (b"PK\x03\x04 cut short", "damaged"),
        (workbook(*[[["Student", "Mark"], ["a", 1]]] * 2), "could each be a mark sheet"),
    ],
    ids=range(10),
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, content, said):
    with pytest.raises(Refusal) as refusal:
        marks(sheet_of(tmp_path, content))
    assert said in str(refusal.value)


def test_a_workbook_tells_a_day_from_its_midnight(tmp_path):
    rows = [["Student", "Mark"], [20231234, date(2025, 3, 7)], ["b", datetime(2025, 3, 7)]]
    read = [row.cells for row in sheet_of(tmp_path, workbook(rows)).rows]
    assert read == [["20231234", "2025-03-07"], ["b", "2025-03-07 00:00:00"]]


@given(
    st.lists(st.lists(st.text('a",;\t\n ', max_size=4), min_size=3, max_size=3), min_size=1, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.integers(0, 2),
)
def test_filling_changes_one_cell(tmp_path_factory, rows, separator, quoting, column):
    def saved():
        csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(
            [["Student", "Mark", "Note"], *rows]
        )
        return text.getvalue()

    filled = sheet_of(tmp_path_factory.getbasetemp(), saved()).filled({(len(rows) + 1, column): 3})
    rows[-1][column] = "3"
    assert list(csv.reader(io.StringIO(filled.decode(), newline=""), delimiter=separator))[1:] == rows


def test_filling_keeps_windows_1252(tmp_path):
    before = "Student,Mark,Note\r\nZoë,,“Ça va” for 5 €\r\n"
    table = sheet_of(tmp_path, before.encode("cp1252"))
    assert table.rows[0].cells == ["Zoë", "", "“Ça va” for 5 €"]
    assert table.filled({(2, 1): 4}) == before.replace(",,", ",4,").encode("cp1252")


def test_no_row_that_could_be_a_mark_is_dropped_as_a_total(tmp_path):
    marks = ["555,average,3", "555,Total 2,1", "count,1,2", ",count,4"]
    path = write(tmp_path, {"m.csv": "\n".join(["student,question,mark", *marks, "Total,,10", "Average:,,2.5"])})
    table = read_table(path / "m.csv", [("student",), ("question",), ("mark",)], "a mark sheet")
    assert [",".join(row.cells) for row in table.rows] == marks


def test_digits_from_a_japanese_keyboard_are_digits(tmp_path):
    assert marks(sheet_of(tmp_path, "Student,Mark\na,\uff17\uff0e\uff15\n")) == {"a": 7.5}
