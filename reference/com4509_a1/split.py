"""Retrace Q3: find the student's training and test rows among their variables."""

import itertools
from typing import NamedTuple

import numpy as np

from grader import Search, close, overlap, splits_from_seed

from .air_quality import MISSING
from .ways import Array

TRAINING_SHARE, HELD_OUT_SHARE = 0.7, 0.3
MOST_SUBSETS = 32


class Split(NamedTuple):
    """The positions, in the whole table, of the training rows and of the test rows."""

    training: Array
    test: Array

    @property
    def total(self) -> int:
        return len(self.training) + len(self.test)


def is_share(part: int, whole: int, share: float) -> bool:
    """Tell whether a part is this share of the whole, as nearly as in a split that draws each row on its own."""
    return abs(part / whole - share) <= 0.02


def find_split(search: Search, table: Array) -> Split | None:
    """Look for two stored tables that divide the rows, or one with 70% of them, or else such positions or a mask."""
    count, targets = len(table), table[:, 0]
    # The rows that have a target are a subset too, but no part of a split.
    known_targets = np.sort(targets[targets != MISSING])
    subsets = [
        subset.rows
        for subset in search.subsets_of(table[:, 1:], targets, MISSING)
        if not np.array_equal(np.sort(targets[subset.rows]), known_targets)
    ]
    if split := _dividing_pair(table, subsets):
        return split
    trainings = [rows for rows in subsets if is_share(len(rows), count, TRAINING_SHARE)]
    tests = [rows for rows in subsets if is_share(len(rows), count, HELD_OUT_SHARE)]
    if trainings and tests:
        return Split(trainings[0], tests[0])
    if trainings:
        return Split(trainings[0], np.delete(np.arange(count), trainings[0]))
    picked = [subset.rows for subset in search.positions_in(count)]
    return _dividing_pair(table, picked) or _split_by_mask(search, count)


def _split_by_mask(search: Search, count: int) -> Split | None:
    """Find the one mask that sets 70% of the rows apart from the others. It holds both sides of a split."""
    splits = {}
    for pick in search.positions_in(count):
        if pick.variable.array.size == count:
            sides = sorted([pick.rows, np.delete(np.arange(count), pick.rows)], key=len, reverse=True)
            if is_share(len(sides[0]), count, TRAINING_SHARE):
                splits[sides[0].tobytes()] = Split(*sides)
    return next(iter(splits.values())) if len(splits) == 1 else None


def _dividing_pair(table: Array, subsets: list[Array]) -> Split | None:
    """Find two subsets that divide all rows, or all that have a target.

    Looking at the rows with and without some gap divides the table too, so the pair nearest to 70% is taken.
    """
    totals = len(table), (table[:, 0] != MISSING).sum()
    pairs = itertools.starmap(Split, itertools.permutations(subsets[:MOST_SUBSETS], 2))
    splits = [split for split in pairs if len(split.training) >= len(split.test) and split.total in totals]
    splits.sort(key=lambda split: round(abs(len(split.training) / split.total - TRAINING_SHARE), 2))
    return next((split for split in splits if not overlap(table, *split)), None)


def is_drawn_from(seed: int, table: Array, split: Split) -> bool:
    """Tell whether this seed gives the training rows. Their sums are compared, since some rows are there twice."""
    wanted = np.sort(table[split.training].sum(axis=1))
    draws = splits_from_seed(seed, rows=len(table), size=len(split.training))
    return any(close(np.sort(table[rows].sum(axis=1)), wanted, relative=1e-5) for rows in draws)
