"""A workbook that was parsed ahead gives pandas what parsing it in the run does."""

import datetime
import io

import openpyxl
import pytest
from classroom import ipynb

from grader import Notebook
from grader.execution import Executor
from grader.execution.shortcuts import switch
from grader.intake import Submission

READINGS = [
    "show(pd.read_excel('data.xlsx'))",
    "show(pd.read_excel('data.xlsx', header=[0, 1], index_col=0))\nshow(pd.read_excel('data.xlsx', header=None))",
    "show(pd.read_excel('data.xlsx', usecols='B:C', skiprows=1, na_values=[2]))",
    "show(pd.read_excel('data.xlsx', nrows=1))",
    "show(pd.read_excel('data.xlsx', sheet_name='other'))",
    "show(pd.read_excel('data.xlsx', engine_kwargs={'data_only': False}))",
    "show(pd.read_excel(io.BytesIO(open('data.xlsx', 'rb').read())))",
    "file = pd.ExcelFile('data.xlsx')\nfile.close()\nshow(pd.read_excel(file))",
    "book = openpyxl.load_workbook('data.xlsx')\nbook.active['A2'] = 'edited'\n"
    "show(pd.read_excel(book, engine='openpyxl'))",
    "book.save('data.xlsx')\nshow(pd.read_excel('data.xlsx'))",
]
START = "import io, openpyxl, pandas as pd\ndef show(table): print(table, table.dtypes)"
WITHOUT_THE_PARSER = (
    "import pandas as pd\nfrom pandas.io.excel._openpyxl import OpenpyxlReader as R\ndel R._convert_cell"
)


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["day", "count", None, "sum"])
    book.active.append([datetime.date(2020, 1, 2), 2, 1.5, "=B2+C2"])
    book.active.append([None, True, "#N/A", "text"])
    book.create_sheet("other").append([1, 2])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def executor():
    with Executor({"data.xlsx": workbook()}, [], confined=True) as executor:
        yield executor


def outcomes(executor, monkeypatch, off, *cells):
    monkeypatch.setenv(switch.OFF, off)
    run = Notebook("lab.ipynb")
    seen = executor.observe(Submission("ann", {"lab.ipynb": ipynb(*cells).encode()}), run)[run]
    return [(cell.ending, cell.output) for cell in seen.cells]


def test_each_way_of_reading_gives_the_same(executor, monkeypatch):
    with_shortcuts, without = (outcomes(executor, monkeypatch, off, START, *READINGS) for off in ("", "1"))
    assert with_shortcuts == without
    assert [ending for ending, _ in without].count("done") >= len(READINGS)
    assert "edited" in without[-1][1]


def test_the_run_does_not_parse_the_first_sheet(executor, monkeypatch):
    cells = WITHOUT_THE_PARSER, "pd.read_excel('data.xlsx');", "pd.read_excel('data.xlsx', 'other');"
    assert [ending for ending, _ in outcomes(executor, monkeypatch, "", *cells)] == ["done", "done", "crash"]
