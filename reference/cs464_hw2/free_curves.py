"""Judge Q2.3 in free-form work, by comparing the figures of its shortened run with the curves of its own models."""

import numpy as np
from numpy.typing import ArrayLike

from grader import Finding, axes_in

from .free_selection import tested_models
from .models import Ascents, Model, Rows, with_ascents

Points = set[tuple[float, ...]]

# Rates are counts out of 20 and precisions out of at most 40, so this tells them all apart.
DECIMALS = 5


@with_ascents
def curves(ascents: Ascents) -> Finding:
    """Q2.3: the two models of Q2.2 each have their ROC curve and their precision-recall curve drawn."""
    drawn = [np.array([each.x, each.y], float) for axes in axes_in(ascents.found.seen) for each in axes.series]
    rocs = [_roc_points(x, y) for x, y in drawn]
    precisions = [_precision_points(x, y) for x, y in drawn]
    tested = tested_models(ascents)
    roc_counts, precision_counts = {}, {}
    for model, people in tested.items():
        roc, precision = _curves_of(ascents, model, people)
        if roc in rocs:
            roc_counts[model.features] = rocs.count(roc)
        if precision in precisions:
            precision_counts[model.features] = precisions.count(precision)
    with_both = roc_counts.keys() & precision_counts.keys()
    if len(with_both) >= 2:
        return Finding(1)
    # Both searches may end on the same features.
    is_one_model_twice = len(tested) >= 2 and len({model.features for model in tested}) == 1
    if with_both and is_one_model_twice and min(*roc_counts.values(), *precision_counts.values()) >= 2:
        return Finding(1)
    known = (
        f"The right ROC curve is drawn for {len(roc_counts)} of its sets of features, and the right precision-recall "
        f"curve for {len(precision_counts)}."
    )
    what = "Your code was run, but did not draw both curves of two models with selected features."
    return ascents.doubt(what, known, next(reversed(tested), None))


def _curves_of(ascents: Ascents, model: Model, people: Rows) -> tuple[Points, Points]:
    """Return the points of a model's ROC curve and of its precision-recall curve, with a threshold at each person."""
    scores, is_ill = model.scores[sorted(people)], ascents.y[sorted(people)] == 1
    called_ill = scores >= scores[:, None]
    true, false = called_ill[:, is_ill].sum(axis=1), called_ill[:, ~is_ill].sum(axis=1)
    recalls = true / is_ill.sum()
    return _roc_points(false / (~is_ill).sum(), recalls), _precision_points(recalls, true / (true + false))


def _roc_points(false_rates: ArrayLike, recalls: ArrayLike) -> Points:
    """Return the distinct points but the origin, at which no one is called ill."""
    return _points(false_rates, recalls) - {(0, 0)}


def _precision_points(recalls: ArrayLike, precisions: ArrayLike) -> Points:
    """Return the distinct points but those without any recall, where the precision is a matter of convention."""
    return {point for point in _points(recalls, precisions) if point[0] != 0}


def _points(x: ArrayLike, y: ArrayLike) -> Points:
    points = np.array([x, y], float).T.round(DECIMALS)
    return set(map(tuple, points[np.isfinite(points).all(axis=1)].tolist()))
