"""The steps of a greedy search for features, and the sets on which it may stop."""

from collections.abc import Sequence

Subset = frozenset[int]

# Accuracies that differ by less are equal.
TIE = 1e-9


def steps_from(subset: Subset, columns: Subset, *, adding: bool) -> list[Subset]:
    """List the sets with one of the columns more, or with one fewer as long as one is left."""
    if adding:
        return [subset | {column} for column in columns - subset]
    return [subset - {column} for column in subset if len(subset) > 1]


def stops_on(path: Sequence[Subset], scores: Sequence[float]) -> set[Subset]:
    """Return the best sets on a path, and each at which the accuracy stops rising before it has ever fallen."""
    stops = {subset for subset, own in zip(path, scores, strict=True) if own >= max(scores) - TIE}
    for subset, own, following in zip(path, scores, [*scores[1:], 0], strict=True):
        if following <= own + TIE:
            stops.add(subset)
        if following < own - TIE:
            break
    return stops
