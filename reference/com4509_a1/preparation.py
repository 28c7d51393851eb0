"""Retrace Q4 and Q5: find how the student filled the gaps of their training rows, and scaled the features."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader import Search, Way, close

from .air_quality import MISSING
from .split import Split
from .ways import FILLS, ROWS, SCALES, Array, known


@dataclass(frozen=True)
class Prepared:
    """The data as the student has it after Q4 and, if `scaling` is known, after Q5."""

    ways: tuple[Way[object], ...]
    """How Q4 chose the rows, the columns and the values for the gaps."""
    rows: Array
    """The positions of the kept rows among the training rows."""
    y: Array
    fill: Array
    """The value for the gaps of each kept feature."""
    filled: Array
    """The kept features of the kept rows."""
    test_features: Array
    """The kept features of the test rows that have a target, with NaN for each gap."""
    test_y: Array
    scaling: Way[object] | None = None
    centre: Array | float = 0
    spread: Array | float = 1

    @cached_property
    def X(self) -> Array:
        """The design matrix of the training rows."""
        return design(self.filled, self.centre, self.spread)

    @cached_property
    def X_test(self) -> Array:
        """The design matrix of the test rows, when they are treated as the training rows are."""
        return design(self.test_filled_with(self.fill), self.centre, self.spread)

    def test_filled_with(self, values: Array | float) -> Array:
        return np.where(np.isnan(self.test_features), values, self.test_features)


def design(features: Array, centre: Array | float, spread: Array | float) -> Array:
    """Return a column of ones and the scaled features."""
    return np.column_stack([np.ones(len(features)), (features - centre) / spread])


def find_preparation(search: Search, table: Array, split: Split) -> Prepared | None:
    """Find the first way whose scaled features are stored, or else the first whose filled features are."""
    only_filled = None
    for data in _fillings(search, table, split):
        gappy = np.where(data.filled == data.fill, np.nan, data.filled)
        for scaling in SCALES:
            centre, spread = scaling.value(data.filled, gappy)
            if _is_stored(search, (data.filled - centre) / spread, data.y):
                return replace(data, scaling=scaling, centre=centre, spread=spread)
        # Unfilled rows are a step on everyone's way, so they alone are no evidence.
        if only_filled is None and (data.fill != MISSING).all() and _is_stored(search, data.filled, data.y):
            only_filled = data
    return only_filled


def _fillings(search: Search, table: Array, split: Split) -> Iterator[Prepared]:
    """Yield the outcome of each way to do Q4 that keeps as many rows as some stored table has."""
    training, test = table[split.training], table[split.test]
    test = test[test[:, 0] != MISSING]
    is_sparse = np.isnan(known(training[:, 1:])).mean(axis=0) > 0.5
    column_ways = [
        Way(~is_sparse),
        Way(np.ones_like(is_sparse), "A feature with over 20% of gaps is kept.", credit=0.75),
    ]
    lengths = {length for each in search.seen.variables if each.array.ndim == 2 for length in each.array.shape}
    for row_way, column_way, fill_way in itertools.product(ROWS, column_ways, FILLS):
        rows, columns = np.flatnonzero(row_way.value(training)), np.flatnonzero(column_way.value)
        if len(rows) not in lengths:
            continue
        features = training[rows, 1:]
        fill = fill_way.value(features, training[:, 1:], table[:, 1:])[columns]
        yield Prepared(
            ways=(row_way, column_way, fill_way),
            rows=rows,
            y=training[rows, 0],
            fill=fill,
            filled=np.where(features[:, columns] == MISSING, fill, features[:, columns]),
            test_features=known(test[:, 1:][:, columns]),
            test_y=test[:, 0],
        )


def _is_stored(search: Search, features: Array, y: Array) -> bool:
    """Tell whether a table has these features. Beside them it may have ones and the target, but no further feature."""
    for table in search.tables_with(features):
        others = table.array.shape[1] - features.shape[1]
        if others == 0 or sum(_is_no_feature(column, y) for column in table.array.T) >= others:
            return True
    return False


def _is_no_feature(column: Array, y: Array) -> bool:
    """Tell whether a column is ones, an old index, or the target in any unit."""
    is_constant = np.ptp(column) == 0
    is_index = not (column % 1).any() and len(np.unique(column)) == len(column)
    if is_constant or is_index:
        return True
    return close(_sorted_scores(column), _sorted_scores(y), relative=1e-5, absolute=1e-6)


def _sorted_scores(values: Array) -> Array:
    return np.sort((values - values.mean()) / values.std())
