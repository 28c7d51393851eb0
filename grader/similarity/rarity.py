"""Weigh each feature by how few submissions have it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .features import Features, kinds_of

_RING = 6
_RING_SHARE = 1 / 8

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class Document:
    """One submission's features that count, numbered as the class numbers them."""

    ids: Ids
    """Each feature once, in ascending order."""
    first_lines: Ids
    """The line on which each first stands."""
    occurrences: Ids
    lines: Ids
    """The line of each occurrence."""
    features: Features


class Rarity:
    """The features of a class. One that the course gave, or that most of the class has, counts for nothing."""

    def __init__(self, submissions: Sequence[Features], given: Features) -> None:
        self.size = len(submissions)
        hashes, counts = np.unique(np.concatenate([np.unique(each.hashes) for each in submissions]), return_counts=True)
        counted = (counts <= max(self.size / 2, 2)) & ~np.isin(hashes, given.hashes)
        self._hashes = hashes[counted]
        self.counts = counts[counted]
        """How many submissions have each feature."""
        self.kinds = kinds_of(self._hashes)
        self.weights = self._falling_from(2)
        """From 1, for a feature that at most two have, down towards 0."""
        self._strengths = self._falling_from(min(max(self.size * _RING_SHARE, 2), _RING))
        """The same as evidence, for which a feature is no weaker because a ring of friends has it."""
        self.documents = [self._document(each) for each in submissions]

    def _falling_from(self, owners: float) -> NDArray[np.float64]:
        """Give 1 to the features that at most so many submissions have, and to the others less, by their logarithm."""
        size = max(self.size, 2) + 1
        return np.asarray(np.log(size / np.maximum(self.counts, owners)) / math.log(size / owners))

    def _document(self, features: Features) -> Document:
        positions = np.searchsorted(self._hashes, features.hashes)
        counted = positions < len(self._hashes)
        counted[counted] = self._hashes[positions[counted]] == features.hashes[counted]
        occurrences, lines = positions[counted].astype(np.int32), features.lines[counted]
        ids, first = np.unique(occurrences, return_index=True)
        return Document(ids, lines[first], occurrences, lines, features)

    def evidence(self, ids: Ids, lines: Ids) -> float:
        """Count the lines on which these features stand. Each line counts as much as its rarest feature."""
        if not len(ids):
            return 0.0
        rarest = np.zeros(lines.max() + 1)
        np.maximum.at(rarest, lines, self._strengths[ids])
        return float(rarest.sum())
