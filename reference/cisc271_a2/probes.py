"""Hidden tables on which every valid treatment of outliers does nothing, or next to nothing.

All are drawn from one generator, in the order in which they stand here.
"""

import numpy as np

from grader import Data

from .air_quality import MISSING, air_quality, as_csv
from .answers import COLUMNS, THIRD

ROWS = 200
PREDICTED = 1
"""The position of the column that, in the linear tables, is a sum of others."""
NOISE = 1e-4
"""The misfit of that sum, in standard deviations."""
SCALE = 1000
# A power of two, so that scaling by it rounds nothing.
GAPPED_SCALE = 16
# Next to the borders of folds that are cut in blocks, where a slip of one row shows.
MOVED_ROWS = [39, 80, 119, 160]

_generator = np.random.RandomState(20271)


def file(table: np.ndarray) -> Data:
    """Make a file of the table under the real file's name, which the handout lets a function assume."""
    return Data(air_quality.name, as_csv(table))


def _related(widths: list[float], *, best: int) -> np.ndarray:
    """Make bounded, positive columns that share one factor, of which `best` has the least of its own."""
    own_share = np.where(np.arange(COLUMNS) == best, 0.1, 0.25)
    shared = _generator.uniform(size=(ROWS, 1))
    own = _generator.uniform(size=(ROWS, COLUMNS))
    unit = (1 - own_share) * shared + own_share * own
    unit = unit.clip(*np.percentile(unit, [6, 94], axis=0))  # So that clipping at a percentile does nothing.
    return np.asarray((0.1 + unit) * widths).round(4)


def _with_gaps(table: np.ndarray) -> np.ndarray:
    """Mark gaps as in the real file: each column has runs of them, some shared, and the third ends early."""
    table = table.copy()
    table[90:, THIRD] = MISSING
    table[120:126, [1, 3, 4, 6, 8, 9, 10]] = MISSING
    for column in range(COLUMNS):
        table[20 + 5 * column, column] = MISSING
        table[130 + 5 * column : 133 + 5 * column, column] = MISSING
    return table


def _linear() -> np.ndarray:
    """Make a table whose second column is a sum of all others but the third, in equal shares, and a trace of noise."""
    unit = 0.6 * _generator.uniform(size=(ROWS, 1)) + 0.4 * _generator.uniform(size=(ROWS, COLUMNS))
    # Rows that are least or greatest in all columns: then no scaling needs an intercept, and clipping does nothing.
    unit = unit.clip(0.1, 0.9)
    unit[9::16] = 0.1
    unit[13::16] = 0.9
    unit = (unit - 0.1) / 0.8
    # A moved row is in the middle of column 2, and far enough out in the others to bend a fit that includes it.
    for row in MOVED_ROWS:
        unit[row] = 0.5 + 0.13 * _generator.permutation([-1, 1] * 5 + [0])
    unit[:, PREDICTED] = np.delete(unit, [PREDICTED, THIRD], axis=1).mean(axis=1)
    unit[:, PREDICTED] += NOISE * unit[:, PREDICTED].std() * _generator.normal(size=ROWS)
    return np.asarray((0.1 + unit) * [4, 900, 400, 20, 900, 500, 800, 150, 1200, 1000, 30]).round(6)


def _scaled(table: np.ndarray) -> np.ndarray:
    table = table.copy()
    table[:, PREDICTED] *= SCALE
    return table


def _moved(table: np.ndarray, row: int) -> np.ndarray:
    table = table.copy()
    table[row, PREDICTED] += STEP
    return table


# The errors of columns 4, 5 and 6 are so far apart that their size tells which column was predicted.
plain = _related([4, 9, 400, 0.2, 6, 180, 800, 150, 1200, 1000, 30], best=8)
other = _related([40, 900, 400, 20, 700, 500, 6, 150, 1200, 1000, 30], best=6)
gapped = _with_gaps(plain)
gapped_scaled = _with_gaps(GAPPED_SCALE * plain)

linear = _linear()
STEP = float(linear[:, PREDICTED].std())
"""How far a row is moved."""
linear_tables = [linear, _scaled(linear), *(_moved(linear, row) for row in MOVED_ROWS)]

# So few rows that a test fold's errors are far from centred, and that every possible fold can be tried.
short = (100 + 900 * _generator.uniform(size=(15, COLUMNS))).round(2)
