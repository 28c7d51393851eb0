"""Read the workbook in use and the .csv beside it, and make copies in which some rows have other targets."""

import functools
import io
import re
import zipfile
from collections.abc import Mapping

import numpy as np

from grader import Data

from .air_quality import CSV, MISSING, air_quality

Inputs = Mapping[str, bytes]

SHEET = "xl/worksheets/sheet1.xml"
# A cell of the target's column: what comes before its value, the number of its line, and the value.
TARGET_CELL = re.compile(rb'(<c r="C(\d+)"[^>]*><v>)([^<]+)')
READINGS = range(2, 15)
# Above every real target, so that the altered ones are positive too.
CEILING = 13


@functools.lru_cache(maxsize=1)
def table_of(workbook: bytes) -> np.ndarray:
    """Read the workbook as a table of the target and then the twelve features."""
    import pandas as pd

    return np.asarray(pd.read_excel(io.BytesIO(workbook), usecols=READINGS), dtype=float)


@functools.lru_cache(maxsize=1)
def csv_tables(archive: bytes) -> list[np.ndarray]:
    """Read the zip's rounded .csv in the same layout, twice: without its empty rows, and with them as gaps."""
    import pandas as pd

    text = _csv(archive)
    if not text:
        return []
    table = np.asarray(pd.read_csv(io.BytesIO(text), sep=";", decimal=",", usecols=READINGS), dtype=float)
    is_empty = np.isnan(table).all(axis=1)
    return [table[~is_empty], np.nan_to_num(table, nan=MISSING)]


@functools.lru_cache(maxsize=1)
def _csv(archive: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        return packed.read(CSV) if CSV in packed.namelist() else b""


def with_other_targets(inputs: Inputs, rows: np.ndarray) -> list[Data]:
    """Turn those rows' targets upside down, so that what fits them best changes. Gaps stay gaps."""
    workbook, text = inputs[air_quality.member], _csv(inputs[air_quality.name])
    targets = table_of(workbook)[:, 0].tolist()
    new_targets = {row: b"%r" % (CEILING - targets[row]) for row in rows.tolist() if targets[row] != MISSING}
    workbook = _altered_workbook(workbook, new_targets)
    if text.count(b"\n") >= len(targets):
        text = _altered_csv(text, new_targets)
    archive = _zipped({air_quality.member: workbook, CSV: text})
    return [Data(air_quality.member, workbook), Data(air_quality.name, archive)]


def _altered_workbook(workbook: bytes, targets: Mapping[int, bytes]) -> bytes:
    """Edit the sheet's XML in place, since writing it anew would take longer than the student's notebook."""

    def alter(cell: re.Match[bytes]) -> bytes:
        start, line, value = cell.groups()
        row = int(line) - 2  # Lines count from 1, and the first is the header.
        return start + targets.get(row, value)

    with zipfile.ZipFile(io.BytesIO(workbook)) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    files[SHEET] = TARGET_CELL.sub(alter, files[SHEET])
    return _zipped(files)


def _altered_csv(text: bytes, targets: Mapping[int, bytes]) -> bytes:
    header, *lines = text.split(b"\n")
    for row, target in targets.items():
        date, time, _, features = lines[row].split(b";", 3)
        lines[row] = b";".join([date, time, target.replace(b".", b","), features])
    return b"\n".join([header, *lines])


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack files with no time of day, so that a regrade knows the zip again."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()
