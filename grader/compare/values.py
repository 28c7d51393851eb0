"""Find the first difference between a plain value and the reference's."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.observation import Origin
from grader.sandbox.codec import Drained, Named, Table

from . import times
from .distinct_values import InputColumns
from .doubts import Doubt
from .formatting import brief, code, counted, described
from .kinds import Kind, as_list, kind_of, largest_float, number_array, sort_key
from .mismatch import Field, Mismatch, first_sure
from .number_differences import compare, rounding_advice
from .numbers import Context, judge
from .pairing import Pairing, pair_up
from .rounded_answers import rounded_decimals
from .row_labels import Given
from .table_forms import as_plain, as_table
from .tables import TableComparer
from .tolerance import DEFAULT, DOUBLE, Tolerance
from .up_to import REMARKS, UpTo, adapted

_LENGTH = "the length is wrong"
# The most that rounding moves a number, in units of its last place, with room for the error of floats.
_HALF_A_UNIT = 0.501
_UNKNOWN_ORIGIN = Origin()

_Values = Callable[[], Iterable[Any]]
"""Gives values that are read only if they decide."""


@dataclass(frozen=True)
class Standard:
    """What counts as the same value."""

    tolerance: Tolerance = DEFAULT
    any_order: bool | None = None
    """None where the rubric is silent: then a sequence's order counts, and that of a table's rows is in doubt."""
    same_types: bool = False
    up_to: UpTo | None = None

    def __post_init__(self) -> None:
        if self.up_to not in (None, *REMARKS):
            raise ValueError(f"up_to is 'sign' or 'labels', not {self.up_to!r}")
        if self.up_to == "labels" and self.any_order:
            raise ValueError("with up_to='labels' the order tells which item has which label, so it cannot be free")

    def mismatch(
        self,
        seen: Any,
        expected: Any,
        *,
        given: _Values = tuple,
        other_answers: _Values = tuple,
        origin: Origin = _UNKNOWN_ORIGIN,
    ) -> Mismatch | None:
        """Return the first difference between two decoded values, or None if the student's is right.

        Two functions say more about the answer, and are called only if that decides. `given` returns the arguments
        and the files' bytes that it was computed from, which tell a table's labels from mere row numbers.
        `other_answers` returns the reference's answers on other inputs, which tell whether a tiny one means 0, and
        to how many decimals it rounds, if the answer's `origin` says that it may.
        """
        with np.errstate(all="ignore"):
            mismatch = self._first_mismatch(seen, expected, given, other_answers, origin)
            is_stated = self.tolerance.absolute is not None or self.tolerance.relative is not None
            if mismatch is None or mismatch.doubt or is_stated or origin.fewest_decimals is None:
                return mismatch
            decimals = rounded_decimals(itertools.chain([expected], other_answers()))
            if decimals is None:
                return mismatch
            decimals = max(decimals, origin.fewest_decimals)
            unrounded = replace(self, tolerance=replace(self.tolerance, absolute=_HALF_A_UNIT * 10.0**-decimals))
            remaining = unrounded._first_mismatch(seen, expected, given, other_answers, origin)
        return mismatch if remaining and not remaining.doubt else replace(mismatch, doubt=Doubt.UNROUNDED)

    def _first_mismatch(
        self, seen: Any, expected: Any, given: _Values, others: _Values, origin: Origin
    ) -> Mismatch | None:
        comparer = _Comparer(self, expected, given, others, origin)
        mismatch = comparer.whole(seen, expected)
        if not mismatch or not self.up_to:
            return mismatch
        nearest = adapted(expected, seen, self.up_to, any_order=bool(self.any_order))
        if nearest is expected:
            return mismatch
        mismatch = comparer.whole(seen, nearest)
        return mismatch and replace(mismatch, message=f"{mismatch.message} {REMARKS[self.up_to]}", expected=nearest)


class _Comparer:
    """Compares the parts of one answer."""

    def __init__(self, standard: Standard, answer: Any, given: _Values, others: _Values, origin: Origin) -> None:
        self.tolerance, self.any_order, self.same_types = standard.tolerance, standard.any_order, standard.same_types
        self._answer, self._given, self._other_answers = answer, given, others
        self._columns = InputColumns(given) if origin.takes_distinct else None

    @cached_property
    def context(self) -> Context:
        size = largest_float(self._answer)
        return Context(beside=size if size > DOUBLE.floor else largest_float(list(self._other_answers())))

    @cached_property
    def given(self) -> Given:
        return Given.among(self._given())

    def whole(self, seen: Any, expected: Any) -> Mismatch | None:
        """Compare the answers themselves. Only here does `any_order` free the items of a sequence."""
        return self.part(seen, expected, any_order=bool(self.any_order))

    def part(self, seen: Any, expected: Any, any_order: bool = False) -> Mismatch | None:
        """Compare two values, at any depth of the answers."""
        if type(seen) is type(expected) and type(seen) in (int, float, str, bool) and seen == expected:
            return None
        if wrong_type := self._of_types(seen, expected):
            return wrong_type
        if isinstance(expected, Table):
            table = as_table(seen, expected, self.tolerance.oriented)
            if table is None:
                return _other_type(seen, expected)
            return TableComparer(self, from_dict=isinstance(seen, dict)).mismatch(table, expected)
        if isinstance(seen, Table):
            seen = as_plain(seen, expected)
        if isinstance(seen, Named) and isinstance(expected, Named) and _have_moved_fields(seen, expected):
            return self._of_moved_fields(seen, expected)
        mismatch = self._of_contents(seen, expected, any_order)
        if mismatch and self.any_order is not False and self._columns and self._columns.explain_order(seen, expected):
            return self._of_order(mismatch, Doubt.DISTINCT_ORDER)
        return mismatch

    def _of_order(self, mismatch: Mismatch, doubt: Doubt) -> Mismatch | None:
        """Judge a difference in an order that counts only if the rubric says so."""
        if self.any_order is None:
            return replace(mismatch, doubt=doubt)
        return None if self.any_order else mismatch

    def _of_moved_fields(self, seen: Named, expected: Named) -> Mismatch | None:
        """Compare two named tuples field by field. Fields whose names only one has are paired in order."""
        own = dict(zip(seen.fields, seen, strict=True))
        renamed = (item for field, item in own.items() if field not in expected.fields)
        items = [own[field] if field in own else next(renamed) for field in expected.fields]
        in_items = map(self._within, map(Field, expected.fields), items, expected)
        message = f": the fields are in another order. Expected {code(list(expected.fields))}."
        in_order = self._of_order(Mismatch(message, "the order is wrong"), Doubt.FIELD_ORDER)
        return first_sure(itertools.chain(in_items, [in_order]))

    def _of_contents(self, seen: Any, expected: Any, any_order: bool) -> Mismatch | None:
        arrays = _as_arrays(seen, expected)
        if arrays and not (any_order and arrays[1].size > 1):
            return self._of_arrays(*arrays)
        own, wanted = _plain(seen), _plain(expected)
        if kind_of(own) != kind_of(wanted) or kind_of(wanted) == Kind.OTHER:
            return _other_type(seen, expected)
        if any_order and kind_of(wanted) == Kind.SEQUENCE:
            return self._of_unordered(own, wanted)
        return self._of_one_kind(own, wanted)

    def _of_types(self, seen: Any, expected: Any) -> Mismatch | None:
        if self.same_types and _type_of(seen) is not _type_of(expected):
            return _other_type(seen, expected)
        if isinstance(seen, Drained) and not isinstance(expected, Drained):
            advice = " Make a list of it with `list(...)`." if isinstance(expected, list) else ""
            return _other_type(seen, expected, advice)
        if self.same_types and isinstance(expected, np.ndarray) and _family(seen.dtype) != _family(expected.dtype):
            return Mismatch(
                f": you have an array of `{seen.dtype}`; expected `{expected.dtype}`.", "the dtype is wrong"
            )
        return None

    def _of_one_kind(self, seen: Any, expected: Any) -> Mismatch | None:
        match kind_of(expected):
            case Kind.NUMBER:
                return self._of_numbers([seen], [expected], alone=True)
            case Kind.TEXT | Kind.BYTES:
                return _of_texts(seen, expected)
            case Kind.MOMENT | Kind.TIME_OF_DAY:
                own, wanted = times.read(seen), times.read(expected)
                return None if own == wanted else _unequal(seen, expected, times.zone_remark(own, wanted))
            case Kind.DURATION:
                return None if times.same_duration(seen, expected) else _unequal(seen, expected)
            case Kind.SEQUENCE:
                return self._of_sequences(seen, expected)
            case Kind.SET:
                return self._of_unordered(list(seen), list(expected))
            case Kind.DICT:
                return self._of_dicts(seen, expected)
        return None if seen == expected else _unequal(seen, expected)

    def _of_arrays(self, seen: NDArray[Any], expected: NDArray[Any]) -> Mismatch | None:
        difference = compare(seen, expected, self.tolerance, self.context)
        if difference is None:
            return None
        return Mismatch(difference.message, difference.gist, doubt=difference.doubt)

    def _of_numbers(self, seen: Sequence[Any], expected: Sequence[Any], alone: bool = False) -> Mismatch | None:
        """Compare flat lists of numbers as the arrays that they could be, or with `alone` their only entries."""
        own, wanted = number_array(seen), number_array(expected)
        assert own is not None and wanted is not None
        verdicts = judge(own, wanted, self.tolerance, self.context)
        index = verdicts.first
        if index is None:
            return None
        if verdicts.doubtful[index]:
            mismatch = replace(_unequal(seen[index], expected[index]), doubt=verdicts.doubt)
        elif advice := rounding_advice(own, wanted, self.tolerance):
            mismatch = replace(_unequal(seen[index], expected[index], f" It seems {advice}."), gist=f"it is {advice}")
        else:
            mismatch = _unequal(seen[index], expected[index])
        return mismatch if alone else mismatch.within(index)

    def _are_number_lists(self, seen: Sequence[Any], expected: Sequence[Any]) -> bool:
        if self.same_types or len(seen) != len(expected):
            return False
        return set(map(kind_of, itertools.chain(seen, expected))) == {Kind.NUMBER}

    def _of_sequences(self, seen: Sequence[Any], expected: Sequence[Any]) -> Mismatch | None:
        # The numbers of a list are alike, as those of an array. A tuple's may be as unlike as a mass and a charge.
        if isinstance(expected, list) and self._are_number_lists(seen, expected):
            return self._of_numbers(seen, expected)
        first = first_sure(self._within(n, *pair) for n, pair in enumerate(zip(seen, expected, strict=False)))
        if len(seen) == len(expected):
            return first
        at = first.steps[0] if first else min(len(seen), len(expected))
        have, want = (code(each[at]) if at < len(each) else "nothing" for each in (seen, expected))
        return Mismatch(f": {_lengths(seen, expected)} At `[{at}]` you have {have}; expected {want}.", _LENGTH, at=at)

    def _within(self, step: Any, seen: Any, expected: Any) -> Mismatch | None:
        mismatch = self.part(seen, expected)
        return mismatch and mismatch.within(step)

    def _of_unordered(self, seen: Sequence[Any], expected: Sequence[Any]) -> Mismatch | None:
        if self._are_number_lists(seen, expected):
            own, wanted = sorted(seen, key=sort_key), sorted(expected, key=sort_key)
            if not self._of_numbers(own, wanted):
                return None
        return _of_pairing(pair_up(seen, expected, self.part), seen, expected, "the item")

    def _of_dicts(self, seen: dict[Any, Any], expected: dict[Any, Any]) -> Mismatch | None:
        own_keys, keys = list(seen), list(expected)
        own_items, items = list(seen.values()), list(expected.values())
        pairing = pair_up(own_keys, keys, self.part)
        in_keys = _of_pairing(pairing, own_keys, keys, "the key")
        in_items = (self._within(keys[wanted], own_items[own], items[wanted]) for own, wanted in pairing.pairs)
        return first_sure(itertools.chain([in_keys], in_items))


def _plain(value: Any) -> Any:
    """Return an array as a list, and a missing time as the NaN that any other missing value is."""
    value = as_list(value)
    return math.nan if times.is_not_a_time(value) else value


def _have_moved_fields(seen: Named, expected: Named) -> bool:
    """Tell whether two named tuples of one length have a field of the same name in different places."""
    if len(seen) != len(expected):
        return False
    wanted = set(expected.fields)
    return any(own != other and own in wanted for own, other in zip(seen.fields, expected.fields, strict=True))


def _type_of(value: Any) -> type:
    """Return the type that `same_types` asks for, to which every float is one, and a named tuple is a tuple."""
    if isinstance(value, Named):
        return tuple
    return float if isinstance(value, np.floating) else type(value)


def _family(dtype: np.dtype[Any]) -> str:
    """Signed integers are one type, since their default width depends on the system."""
    return "int" if dtype.name in ("int32", "int64") else dtype.name.partition("[")[0]


def _as_arrays(seen: Any, expected: Any) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """Where either side chose numpy, the container and the orientation are left open. Plain lists keep their form."""
    if not (isinstance(seen, np.ndarray) or isinstance(expected, np.ndarray)):
        return None
    own, wanted = number_array(seen), number_array(expected)
    if own is None or wanted is None:
        return None
    if isinstance(expected, np.ndarray) or (own.dtype.kind == "b") == (wanted.dtype.kind == "b"):
        return own, wanted
    return None


def _of_pairing(pairing: Pairing, seen: Sequence[Any], expected: Sequence[Any], noun: str) -> Mismatch | None:
    if not pairing.searched:
        return Mismatch(f": {_lengths(seen, expected)}", _LENGTH)
    if pairing.missing:
        message = f": {noun} {code(expected[pairing.missing[0]])} is missing."
        if len(pairing.missing) == len(pairing.extra) == 1:
            message += f" You have {code(seen[pairing.extra[0]])}, which is not expected."
        return Mismatch(message, "something is missing")
    if pairing.extra:
        return Mismatch(f": {noun} {code(seen[pairing.extra[0]])} is one too many.", "the result holds too much")
    return pairing.doubt and replace(pairing.doubt, steps=(), at=None)


def _unequal(seen: Any, expected: Any, remark: str = "") -> Mismatch:
    return Mismatch(f": you have {code(seen)}; expected {code(expected)}.{remark}")


def _other_type(seen: Any, expected: Any, advice: str = "") -> Mismatch:
    message = f": you have {described(seen)}; expected {described(expected)}.{advice}"
    return Mismatch(message, "the type of the result is wrong")


def _of_texts(seen: Any, expected: Any) -> Mismatch | None:
    if seen == expected:
        return None
    at = next(n for n in itertools.count() if seen[n : n + 1] != expected[n : n + 1])
    have, want = (f"`…{brief(each[at - 20 :])}`" if at > 40 else code(each) for each in (seen, expected))
    message = f": you have {have}; expected {want}."
    if seen.lower() == expected.lower():
        message += " They differ only in upper and lower case."
    elif seen[:0].join(seen.split()) == expected[:0].join(expected.split()):
        message += " They differ only in spaces or line breaks."
    elif at:
        message += f" They differ from character {at + 1}."
    return Mismatch(message, "the text is wrong", at=at)


def _lengths(seen: Sequence[Any], expected: Sequence[Any]) -> str:
    return f"you have {counted(len(seen), 'item')}; expected {len(expected)}."
