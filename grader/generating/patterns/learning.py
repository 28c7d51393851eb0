"""Choose the pattern for some values by their type."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import is_list_of_rows, learn_array, learn_table
from .containers import Converted, learn_sequence, learn_set
from .mappings import learn_mapping
from .numbers import learn_number
from .pattern import Choice, Learner, Mixture, Pattern, Sample
from .text import learn_text


def kind_of(value: Any) -> object:
    """Return what two values must share to be learnt from together."""
    if isinstance(value, float) and not math.isfinite(value):
        return "not finite"
    if isinstance(value, np.ndarray):
        return type(value), value.ndim, value.dtype.kind in "iuf"
    if _is_table(value):
        return type(value), tuple(value.columns) if value.ndim == 2 else ()
    return type(value)


def _is_table(value: object) -> bool:
    return type(value).__module__.startswith("pandas") and type(value).__name__ in ("DataFrame", "Series")


def learn(learner: Learner, samples: Sequence[Sample], is_argument: bool) -> Pattern:
    """Learn what the values at one place have in common."""
    by_kind: dict[object, list[Sample]] = {}
    for sample in samples:
        by_kind.setdefault(kind_of(sample.value), []).append(sample)
    patterns = [_learn_one_kind(learner, group, is_argument) for group in by_kind.values()]
    if len(patterns) == 1:
        return patterns[0]
    return Mixture(patterns, weights=[len(group) for group in by_kind.values()])


def _learn_one_kind(learner: Learner, samples: Sequence[Sample], is_argument: bool) -> Pattern:
    values = [each.value for each in samples]
    first = values[0]
    kind = kind_of(first)
    if kind is bool:
        return Choice([False, True] if is_argument else values)
    if kind is int or kind is float:
        return learn_number(learner, samples, is_argument)
    if isinstance(kind, type) and issubclass(kind, np.signedinteger | np.floating):
        plain = [Sample(each.example, each.value.item()) for each in samples]
        return Converted(learn(learner, plain, is_argument), kind, f"a {kind.__name__}")
    if kind is str:
        return learn_text(learner, samples, is_argument)
    if (type(first) is np.ndarray and first.ndim) or all(map(is_list_of_rows, values)):
        return learn_array(learner, samples)
    if _is_table(first):
        return learn_table(learner, samples)
    if isinstance(first, list | tuple):
        return learn_sequence(learner, samples, is_argument)
    if isinstance(first, set | frozenset):
        return learn_set(learner, samples)
    if isinstance(first, dict):
        return learn_mapping(learner, samples)
    return Choice(values)
