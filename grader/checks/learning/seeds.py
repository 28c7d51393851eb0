"""Tell which seed made a random split, by drawing it again in each of the usual ways."""

import random
from collections.abc import Iterator

import numpy as np

SEEDERS = (
    "numpy.random.seed",
    "numpy.random.default_rng",
    "numpy.random.RandomState",
    "numpy.random.SeedSequence",
    "numpy.random.PCG64",
    "numpy.random.MT19937",
    "random.seed",
    "random.Random",
    "pandas.DataFrame.sample",
    "pandas.Series.sample",
    "sklearn.model_selection.train_test_split",
    "sklearn.model_selection.ShuffleSplit",
    "sklearn.utils.shuffle",
)
"""The library functions that take a seed. Put them in a run's `watch=` to learn which seeds the student gives."""


def splits_from_seed(seed: int, *, rows: int, size: int) -> Iterator[np.ndarray]:
    """Yield the positions of the `size` rows that each usual way picks with this seed, from a table of so many `rows`.

    The ways are those of numpy's two generators, and so of pandas and scikit-learn, and those of `random`. Either part
    of the split may be the one that is drawn. A number that numpy takes as no seed yields nothing.

        any(set(drawn) == set(training) for drawn in splits_from_seed(42, rows=150, size=len(training)))
    """
    if not 0 <= seed < 2**32:
        return
    for make_generator in (np.random.RandomState, np.random.default_rng):
        for order in (make_generator(seed).permutation(rows), make_generator(seed).random(rows).argsort()):
            yield order[:size]
            yield order[-size:]
        yield np.flatnonzero(make_generator(seed).permutation(rows) < size)
    shuffled = list(range(rows))
    random.Random(seed).shuffle(shuffled)
    yield np.array(shuffled[:size])
    yield np.array(shuffled[-size:])
    yield from _samples(seed, rows, size)
    for the_others in _samples(seed, rows, rows - size):
        yield np.delete(np.arange(rows), the_others)
    yield np.array(random.Random(seed).sample(range(rows), rows)[:size])


def _samples(seed: int, rows: int, size: int) -> Iterator[np.ndarray]:
    yield np.random.default_rng(seed).choice(rows, size, replace=False)
    yield np.array(random.Random(seed).sample(range(rows), size), dtype=int)
