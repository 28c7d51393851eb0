"""Line up the matching parts of two submissions."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from .rarity import Document, Rarity

_LARGEST_GAP = 3
_LEAST_WEIGHT = 1.0
"""Two lines match if they share as much as one feature that no third submission has."""
_MOST_PLACES = 8
"""A feature that stands on more lines than this says nothing of which belong together."""


@dataclass(frozen=True)
class Match:
    """A line of each submission, and how unusual it is that they agree."""

    first: int
    second: int
    weight: float
    owners: int
    """How many submissions have the rarest feature that the two lines share."""


Passage = list[Match]
"""Matches that follow each other in both submissions."""


def passages_of(one: Document, other: Document, rarity: Rarity) -> list[Passage]:
    """Return the matching passages, in the order of the first submission."""
    passages: list[Passage] = []
    for match in sorted(_matches(one, other, rarity), key=lambda match: match.first):
        if passages and _follows(passages[-1][-1], match, one, other):
            passages[-1].append(match)
        else:
            passages.append([match])
    return passages


def _follows(last: Match, match: Match, one: Document, other: Document) -> bool:
    first_gap = match.first - one.features.last_lines.get(last.first, last.first)
    second_gap = match.second - other.features.last_lines.get(last.second, last.second)
    return 0 < first_gap <= _LARGEST_GAP and 0 < second_gap <= _LARGEST_GAP


def _matches(one: Document, other: Document, rarity: Rarity) -> list[Match]:
    """Pair each line with at most one other, the most alike first."""
    shared = np.intersect1d(one.ids, other.ids, assume_unique=True)
    in_one, in_other = _lines_by_feature(one, shared), _lines_by_feature(other, shared)
    common: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for feature, lines in in_one.items():
        if max(len(lines), len(in_other[feature])) <= _MOST_PLACES:
            for first in lines:
                for second in in_other[feature]:
                    common[first, second].append(feature)
    candidates = [
        Match(first, second, round(float(rarity.weights[ids].sum()), 6), owners=int(rarity.counts[ids].min()))
        for (first, second), ids in common.items()
    ]
    matches = []
    taken_in_one, taken_in_other = set(), set()
    for match in sorted(candidates, key=lambda match: (-match.weight, match.first, match.second)):
        if match.weight >= _LEAST_WEIGHT and match.first not in taken_in_one and match.second not in taken_in_other:
            matches.append(match)
            taken_in_one.add(match.first)
            taken_in_other.add(match.second)
    return matches


def _lines_by_feature(document: Document, ids: np.ndarray) -> dict[int, set[int]]:
    wanted = np.isin(document.occurrences, ids)
    lines: defaultdict[int, set[int]] = defaultdict(set)
    for feature, line in zip(document.occurrences[wanted].tolist(), document.lines[wanted].tolist(), strict=True):
        lines[feature].add(line)
    return lines
