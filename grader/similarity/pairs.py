"""Score pairs of submissions, and flag those that are alike in enough rare ways."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .features import Function, Kind
from .rarity import Document, Rarity

FLAGGED_FROM = 0.5
_NEIGHBOURS = 8
_LISTED_FROM = 0.25
# Each submission is taken to have this many more features of its own, so that two with next to none are not alike.
_PADDING = {Kind.TOKENS: 4, Kind.FLOW: 4, Kind.TEXT: 16}
_ROWS_AT_A_TIME = 500
_DENSE_FROM = 1 / 16
"""The share of the class from which a feature is cheaper to multiply in a dense matrix."""

_FUNCTION_SHARE = 0.8
_FUNCTION_EVIDENCE = 0.55
"""Of the evidence that a whole submission needs."""
_FUNCTION_OWNERS = 8
_FUNCTION_FEATURES = 12


@dataclass(frozen=True)
class Pair:
    """Two submissions, by their numbers."""

    first: int
    second: int
    score: float
    """From 0 to 1."""
    too_short: bool = False
    """They are alike, but in too few rare lines to tell that from chance."""
    function: str = ""
    """The name of the one function in which they are alike, if they are not as a whole."""

    @property
    def flagged(self) -> bool:
        return self.score >= FLAGGED_FROM


def lines_needed(class_size: int) -> float:
    """Return the evidence that a flag needs, in lines. A larger class has more pairs that could be alike by chance."""
    return 10 + 1.5 * math.log10(class_size)


def is_too_short(document: Document, rarity: Rarity) -> bool:
    """Say whether even an exact copy of this submission could not be told from chance."""
    return rarity.evidence(document.ids, document.first_lines) < lines_needed(rarity.size)


def find_pairs(rarity: Rarity, rivals: Callable[[int], NDArray[np.bool_]]) -> list[Pair]:
    """Return the pairs of interest, best first. `rivals` says with which submissions one may be paired."""
    pairs: dict[tuple[int, int], Pair] = {}
    for first, second, likeness in _nearest(rarity, rivals):
        if (first, second) not in pairs:
            pairs[first, second] = _weighed(first, second, likeness, rarity)
    for pair in _shared_functions(rarity, rivals):
        whole = pairs.get((pair.first, pair.second))
        if whole is None or (not whole.flagged) or (whole.function and whole.score < pair.score):
            pairs[pair.first, pair.second] = pair
    return sorted(pairs.values(), key=lambda pair: (-pair.score, pair.first, pair.second))


def _weighed(first: int, second: int, likeness: float, rarity: Rarity) -> Pair:
    """Score a pair by its likeness. With too little rare evidence the score stays below that of a flag."""
    one, other = rarity.documents[first], rarity.documents[second]
    shared, in_one, in_other = np.intersect1d(one.ids, other.ids, assume_unique=True, return_indices=True)
    evidence = min(
        rarity.evidence(shared, one.first_lines[in_one]), rarity.evidence(shared, other.first_lines[in_other])
    )
    sufficiency = evidence / lines_needed(rarity.size)
    if sufficiency >= 1:
        return Pair(first, second, round(likeness, 3))
    score = min(likeness, FLAGGED_FROM - 0.01) * sufficiency
    return Pair(first, second, round(score, 3), too_short=likeness >= FLAGGED_FROM)


def _nearest(rarity: Rarity, rivals: Callable[[int], NDArray[np.bool_]]) -> Iterator[tuple[int, int, float]]:
    """Yield each submission's nearest neighbour, and the next few that are at all like it."""
    tokens, flow, text = (_Cosines(rarity, kind) for kind in Kind)
    for start in range(0, rarity.size, _ROWS_AT_A_TIME):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        code = tokens.of(rows)
        both_have_flow = flow.present[rows, None] & flow.present
        code = np.where(both_have_flow, (code + 2 * flow.of(rows)) / 3, code)
        # A small class shows less of what is common, so its honest pairs look more alike.
        likenesses = np.maximum(code, text.of(rows)) * rarity.size / (rarity.size + 1)
        for number, likeness in enumerate(likenesses.round(4), start):
            likeness[~rivals(number)] = 0
            nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS].tolist()
            for rank, other in enumerate(nearest):
                if likeness[other] >= _LISTED_FROM or (rank == 0 and likeness[other] > 0):
                    yield min(number, other), max(number, other), float(likeness[other])


class _Cosines:
    """The cosines between submissions, by the weighted features of one kind.

    The shorter of two counts for more than in a true cosine, since padding a copy is the easiest disguise.
    """

    def __init__(self, rarity: Rarity, kind: Kind) -> None:
        weights = np.where(rarity.kinds == kind, rarity.weights, 0).astype(np.float32)
        matrix = _rows([document.ids for document in rarity.documents], weights)
        squares = np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel()
        self.present = squares > 0
        self._lengths = np.sqrt(squares + _PADDING[kind])
        is_common = rarity.counts > max(_DENSE_FROM * rarity.size, 2)
        self._common = matrix[:, np.flatnonzero(is_common & (weights > 0))].toarray()
        self._rare = matrix[:, np.flatnonzero(~is_common & (weights > 0) & (rarity.counts > 1))]
        self._rare_transposed = self._rare.T.tocsr()

    def of(self, rows: slice) -> NDArray[np.float32]:
        products = self._common[rows] @ self._common.T + (self._rare[rows] @ self._rare_transposed).toarray()
        shorter = np.minimum(self._lengths[rows, None], self._lengths)
        longer = np.maximum(self._lengths[rows, None], self._lengths)
        return np.asarray(products / (shorter * np.sqrt(shorter * longer)))


def _rows(ids: list[NDArray[np.int32]], weights: NDArray[np.float32]) -> sparse.csr_matrix:
    """Make a matrix with a row for each list of features, and their weights in it."""
    columns = np.concatenate([np.empty(0, np.int32), *ids])
    starts = np.cumsum([0, *map(len, ids)])
    matrix = sparse.csr_matrix((weights[columns], columns, starts), shape=(len(ids), len(weights)))
    matrix.eliminate_zeros()
    return matrix


def _shared_functions(rarity: Rarity, rivals: Callable[[int], NDArray[np.bool_]]) -> Iterator[Pair]:
    """Yield the pairs in which nearly all of one's function, and much that is rare, stands in the other's work too."""
    functions: list[tuple[int, Function]] = []
    for number, document in enumerate(rarity.documents):
        if not is_too_short(document, rarity):
            functions += [(number, function) for function in document.features.functions]
    bodies = [_body(rarity.documents[number], function, rarity) for number, function in functions]
    is_rare = ((rarity.counts > 1) & (rarity.counts <= _FUNCTION_OWNERS)).astype(np.float32)
    whole = _rows([document.ids for document in rarity.documents], is_rare)
    shared = (_rows([ids for ids, _ in bodies], is_rare) @ whole.T).tocoo()
    enough = shared.data >= _FUNCTION_FEATURES
    for row, other in zip(shared.row[enough].tolist(), shared.col[enough].tolist(), strict=True):
        (number, function), (ids, lines) = functions[row], bodies[row]
        if not rivals(number)[other]:
            continue
        found = np.isin(ids, rarity.documents[other].ids, assume_unique=True)
        squares = rarity.weights[ids] ** 2
        share = squares[found].sum() / squares.sum()
        evidence = rarity.evidence(ids[found], lines[found])
        if share >= _FUNCTION_SHARE and evidence >= _FUNCTION_EVIDENCE * lines_needed(rarity.size):
            score = FLAGGED_FROM + (share - _FUNCTION_SHARE) / 2
            if not is_too_short(rarity.documents[other], rarity):
                yield Pair(min(number, other), max(number, other), round(float(score), 3), function=function.name)


def _body(document: Document, function: Function, rarity: Rarity) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return a function's tokens and their first lines. Its flow depends on its callers, so that is left out."""
    inside = (document.lines >= function.first_line) & (document.lines <= function.last_line)
    inside &= rarity.kinds[document.occurrences] == Kind.TOKENS
    ids, first = np.unique(document.occurrences[inside], return_index=True)
    return ids, document.lines[inside][first]


def clusters_of(pairs: list[Pair]) -> list[list[int]]:
    """Return the sets of three or more submissions that flagged pairs connect, the largest first."""
    cluster_of: dict[int, list[int]] = {}
    for pair in pairs:
        if not pair.flagged:
            continue
        one = cluster_of.setdefault(pair.first, [pair.first])
        other = cluster_of.setdefault(pair.second, [pair.second])
        if one is not other:
            smaller, larger = sorted((one, other), key=len)
            larger += smaller
            cluster_of.update(dict.fromkeys(smaller, larger))
    distinct = {id(cluster): sorted(cluster) for cluster in cluster_of.values() if len(cluster) > 2}
    return sorted(distinct.values(), key=lambda cluster: (-len(cluster), cluster))
