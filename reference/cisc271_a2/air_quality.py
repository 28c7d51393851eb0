"""The layout of `airquality.csv`, and a seeded stand-in with its scales and its share of gaps."""

import numpy as np

from grader import Dataset

MISSING = -200
HEADER = "CO(GT),PT08.S1(CO),NMHC(GT),C6H6(GT),PT08.S2(NMHC),NOx(GT),PT08.S3(NOx),NO2(GT),PT08.S4(NO2),PT08.S5(O3),T"

_ROWS = 9357
_MEANS = np.array([2.2, 1100, 219, 10.1, 939, 247, 835, 113, 1456, 1023, 18.3])
_DEVIATIONS = np.array([1.5, 217, 204, 7.4, 267, 213, 257, 48, 346, 398, 8.8])
_WITH_POLLUTION = np.array([0.93, 0.92, 0.9, 0.96, 0.99, 0.83, -0.78, 0.73, 0.66, 0.89, 0.02])
# Instruments fail together: their columns, and the share of hours that they miss.
_OUTAGES = [([0], 0.18), ([2], 0.9), ([5, 7], 0.175), ([1, 3, 4, 6, 8, 9, 10], 0.039)]


def as_csv(table: np.ndarray) -> bytes:
    """Write a table with the real file's header, byte-order mark and line ends."""
    lines = [HEADER, *(",".join(f"{value:.12g}" for value in row) for row in table.tolist())]
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8-sig")


def stand_in() -> bytes:
    """Make log-normal readings that all follow the day's pollution, with outages after the first row."""
    generator = np.random.RandomState(271)
    pollution = generator.normal(size=(_ROWS, 1))
    own = generator.normal(size=(_ROWS, len(_MEANS)))
    spread = np.log1p((_DEVIATIONS / _MEANS) ** 2) ** 0.5
    normal = _WITH_POLLUTION * pollution + (1 - _WITH_POLLUTION**2) ** 0.5 * own
    table = (_MEANS * np.exp(spread * normal - spread**2 / 2)).round(1)
    for columns, share in _OUTAGES:
        gaps = generator.uniform(size=_ROWS) < share
        gaps[0] = False
        table[np.flatnonzero(gaps)[:, None], columns] = MISSING
    return as_csv(table)


air_quality = Dataset(
    "airquality.csv",
    stand_in,
    credit="The course's file: columns 3 to 13 of Air Quality, S. De Vito, 2008, UCI, doi:10.24432/C59K5F.",
)
