"""Tell whether a network's result differs only because it creates its layers in another order than the reference's.

Under a seed, that gives the layers other random weights. A call whose layers were not drawn in the order of their use
has a replay in which they are, so that the two networks can be compared on the same weights.
"""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import msgspec
import numpy as np

from grader.checks.functions.one_call import Call, judge_call
from grader.checks.functions.terms import Terms
from grader.compare.kinds import as_numbers, not_plain
from grader.compare.numbers import equal
from grader.finding import Finding
from grader.observation import Parameter, Returned, decoded


def judge_in_any_layer_order(call: Call, terms: Terms) -> Finding | None:
    """Judge a call as `judge_call` does, but not by weights that only the order of creation has made different."""
    own, wanted, fault = call.own, call.wanted, judge_call(call, terms)
    if not fault or not own.parameters or not wanted.parameters or _has_same_result(call, terms):
        return fault
    if _uses_same_layers_in_other_order(own, wanted):
        return fault
    replayed = replace(call, own=_replayed(own), reference=[_replayed(each) for each in call.reference])
    if (own.replay or wanted.replay) and _has_same_result(replayed, terms):
        return judge_call(replayed, terms)
    if not _is_reordered(own.parameters, wanted.parameters) or _differs_in_shape(own.result, wanted.result):
        return fault
    if _only_counts(wanted):
        return fault
    if _have_same_weights(replayed.own.parameters, replayed.wanted.parameters):
        return fault
    gist = "the layers are created in another order than the solution's, so a person will look"
    message = (
        f"{fault.message} The layers are created in another order than the solution's, "
        "so they start from other random weights. A person will look."
    )
    return fault.but(credit=None, message=message, gist=gist)


def _has_same_result(call: Call, terms: Terms) -> bool:
    return call.mismatch(terms.standard, call.own.result, call.wanted.result) is None


def _replayed(returned: Returned) -> Returned:
    """Return a call's outcome with its layers drawn in the order of use, if that is on record."""
    replay = returned.replay
    if replay is None or not_plain(decoded(replay.value)):
        return returned
    return msgspec.structs.replace(returned, value=replay.value, parameters=replay.parameters)


def _in_order_of_use(parameters: Sequence[Parameter]) -> list[Parameter]:
    return sorted(parameters, key=lambda each: (each.use is None, each.use))


def _names(parameters: Sequence[Parameter]) -> list[int]:
    return [each.name for each in parameters]


def _shapes(parameters: Sequence[Parameter]) -> list[tuple[int, ...]]:
    return [each.shape for each in parameters]


def _have_same_names(own: Sequence[Parameter], wanted: Sequence[Parameter]) -> bool:
    """Tell whether the names pair the parameters off, as they do where the task or the starter gives them."""
    return sorted(_names(own)) == sorted(set(_names(wanted)))


def _uses_same_layers_in_other_order(own: Returned, wanted: Returned) -> bool:
    """Tell whether each layer has the reference's name and weights. A replay would then undo a mix-up in `forward`."""
    if not _have_same_names(own.parameters, wanted.parameters) or _names(own.parameters) != _names(wanted.parameters):
        return False
    return _names(_in_order_of_use(own.parameters)) != _names(_in_order_of_use(wanted.parameters))


def _is_reordered(own: Sequence[Parameter], wanted: Sequence[Parameter]) -> bool:
    """Tell whether the network has the reference's layers, and creates them in another order."""
    if sorted(_shapes(own)) != sorted(_shapes(wanted)):
        return False
    if _shapes(own) != _shapes(wanted):
        return True
    if _have_same_names(own, wanted):
        return _names(own) != _names(wanted)
    own_uses, uses = [each.use for each in own], [each.use for each in wanted]
    # To leave a layer unused is no other order.
    return own_uses != uses and own_uses.count(None) == uses.count(None)


def _have_same_weights(own: Sequence[Parameter], wanted: Sequence[Parameter]) -> bool:
    """Tell whether each layer started with the weights of the reference's of its name, or else of its turn."""
    own, wanted = ([each for each in parameters if each.total is not None] for parameters in (own, wanted))
    if _have_same_names(own, wanted):
        own, wanted = (sorted(each, key=lambda parameter: parameter.name) for each in (own, wanted))
    else:
        own, wanted = _in_order_of_use(own), _in_order_of_use(wanted)
    own_totals, totals = (np.array([each.total for each in parameters], dtype=float) for parameters in (own, wanted))
    return bool(wanted) and _shapes(own) == _shapes(wanted) and equal(own_totals, totals)


def _only_counts(wanted: Returned) -> bool:
    """Tell whether a whole number is asked of a network that is never called, such as the number of its weights."""
    return isinstance(wanted.result, Integral) and all(each.use is None for each in wanted.parameters)


def _differs_in_shape(seen: Any, expected: Any) -> bool:
    """Tell whether an array is asked for and the result is none of that shape, which no weights explain."""
    own, wanted = as_numbers(seen), as_numbers(expected)
    return wanted is not None and (own is None or np.squeeze(own).shape != np.squeeze(wanted).shape)
