"""Read the workbook in use and the .csv beside it."""

import functools
import io
import zipfile
from collections.abc import Mapping

import numpy as np

from .air_quality import CSV, MISSING

Inputs = Mapping[str, bytes]

READINGS = range(2, 15)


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
