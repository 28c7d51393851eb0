"""The air quality data: where the real file is, and a seeded stand-in with its columns, scales and gaps."""

import datetime
import io
import zipfile

import numpy as np

from grader import Dataset

MISSING = -200
ROWS = 9357
CSV = "AirQualityUCI.csv"

# Name, mean, standard deviation, correlation with the day's pollution, decimals.
_COLUMNS = [
    ("CO(GT)", 2.15, 1.45, 0.96, 1),
    ("PT08.S1(CO)", 1100, 217, 0.92, 2),
    ("NMHC(GT)", 219, 204, 0.92, 0),
    ("C6H6(GT)", 10.1, 7.45, 0.97, 6),
    ("PT08.S2(NMHC)", 939, 267, 0.96, 2),
    ("NOx(GT)", 247, 213, 0.83, 1),
    ("PT08.S3(NOx)", 835, 257, -0.78, 2),
    ("NO2(GT)", 113, 48, 0.73, 1),
    ("PT08.S4(NO2)", 1456, 346, 0.66, 2),
    ("PT08.S5(O3)", 1023, 398, 0.89, 2),
    ("T", 18.3, 8.8, 0.02, 3),
    ("RH", 49.2, 17.3, 0.05, 3),
    ("AH", 1.03, 0.4, 0.05, 6),
]
# The zip's .csv has fewer decimals than its workbook, and ends in rows that are empty.
_CSV_DECIMALS = (1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 4)
_EMPTY_ROWS = 114
# How many of the real rows have each pattern of gaps, with an x for each missing column.
_GAPS = {
    "..x..........": 6114,
    "x.x..x.x.....": 1195,
    ".............": 827,
    "x.x..........": 428,
    "..x..x.x.....": 364,
    ".xxxx.x.xxxxx": 291,
    ".....x.x.....": 36,
    "xxxxxxxxxxxxx": 31,
    ".x.xx.x.xxxxx": 26,
    "x............": 24,
    ".xxxxxxxxxxxx": 12,
    "xxxxx.x.xxxxx": 5,
    "..x....x.....": 3,
    ".x.xxxxxxxxxx": 1,
}


def _table() -> np.ndarray:
    """Make log-normal readings that all follow the day's pollution, and mark the real patterns of gaps in them."""
    generator = np.random.RandomState(4509)  # Its stream is the same in every numpy.
    pollution = generator.normal(size=ROWS)
    columns = []
    for _, mean, deviation, correlation, decimals in _COLUMNS:
        normal = correlation * pollution + (1 - correlation**2) ** 0.5 * generator.normal(size=ROWS)
        spread = np.log1p((deviation / mean) ** 2) ** 0.5
        columns.append((mean * np.exp(spread * normal - spread**2 / 2)).round(decimals))
    gaps = np.repeat([[mark == "x" for mark in pattern] for pattern in _GAPS], list(_GAPS.values()), axis=0)
    return np.where(generator.permutation(gaps), MISSING, np.column_stack(columns))


def stand_in() -> bytes:
    """Return a zip like the real one, with the table as a workbook and as a .csv."""
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("AirQualityUCI")
    header = ["Date", "Time", *(name for name, *_ in _COLUMNS)]
    sheet.append(header)
    lines = [";".join(header) + ";;"]
    for hour, row in enumerate(_table().tolist()):
        time = datetime.datetime(2004, 3, 10, 18) + datetime.timedelta(hours=hour)
        sheet.append([time.date(), time.time(), *row])
        fields = (f"{x:.10g}".replace(".", ",") for x in map(round, row, _CSV_DECIMALS))
        lines.append(f"{time:%d/%m/%Y;%H.%M.%S};" + ";".join(fields) + ";;")
    lines += [";" * (len(header) + 1)] * _EMPTY_ROWS
    workbook, packed = io.BytesIO(), io.BytesIO()
    book.save(workbook)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(CSV, "\r\n".join(lines) + "\r\n")
        archive.writestr("AirQualityUCI.xlsx", workbook.getvalue())
    return packed.getvalue()


air_quality = Dataset(
    "AirQualityUCI.zip",
    stand_in,
    url="https://archive.ics.uci.edu/static/public/360/air+quality.zip",
    sha256="c92d102bb35cd4c0b42c0b6a1336c4065ccdca7069f80a6890ee1b7e3124bd5d",
    member="AirQualityUCI.xlsx",
    credit="Air Quality: S. De Vito, 2008, UCI Machine Learning Repository, doi:10.24432/C59K5F. Terms: see there.",
)
