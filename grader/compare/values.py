"""Find the first difference between a plain value and the reference's."""

import cmath
import contextlib
import itertools
from collections import defaultdict, deque
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from grader.sandbox.codec import Drained, Listed, Other, Table

from .formatting import Steps, as_labelled, as_list, brief, code
from .numbers import Tolerance, compare
from .printed_values import Array

_KINDS: dict[Any, str] = {
    type(None): "nothing",
    bool: "True or False",
    int | float | Fraction | complex: "a number",
    str: "text",
    bytes: "bytes",
    list | tuple | np.ndarray: "a sequence",
    set | frozenset: "a set",
    dict: "a dict",
}
_TYPES = {
    Drained: "an iterator or view",
    Listed: "a range or deque",
    np.ndarray: "an array",
    int: "an int",
    Table: "a table",
    type(None): "`None`",
}
_LENGTH = "the length is wrong"
_MOST_TRIES = 10_000


@dataclass(frozen=True)
class Mismatch:
    message: str
    """It goes on from the name of the value, so it starts with a comma or a colon."""
    gist: str = ""
    steps: Steps = ()
    at: int | None = None
    """Where in the text or sequence at `steps` the two part ways."""

    def within(self, step: Any) -> "Mismatch":
        return replace(self, steps=(step, *self.steps))


@dataclass(frozen=True)
class Standard:
    """What counts as the same value."""

    tolerance: Tolerance
    any_order: bool = False
    same_types: bool = False

    def mismatch(self, seen: Any, expected: Any) -> Mismatch | None:
        if self.same_types and type(seen) is not type(expected):
            return _other_type(seen, expected)
        if isinstance(seen, Drained) and not isinstance(expected, Drained):
            other = _other_type(seen, expected)
            advice = " Make a list of it with `list(...)`."
            return replace(other, message=other.message + advice * isinstance(expected, list))
        if isinstance(expected, Table):
            expected, seen = _comparable(expected, seen)
        elif isinstance(seen, Table):
            seen = as_labelled(seen) if isinstance(expected, dict) else _unlabelled(seen)
        if not self.any_order and (arrays := _arrays(seen, expected)):
            return self._of_arrays(*arrays)
        seen, expected = as_list(seen), as_list(expected)
        if not (kind := _kind(expected)) or _kind(seen) != kind:
            return _other_type(seen, expected)
        inner = replace(self, any_order=False) if self.any_order else self
        if isinstance(expected, dict):
            return inner._of_dicts(seen, expected)
        if isinstance(expected, set | frozenset) or (self.any_order and isinstance(expected, list | tuple)):
            return inner._pair_up(seen, expected, "the item")[1]
        if isinstance(expected, list | tuple):
            return self._of_sequences(seen, expected)
        if isinstance(expected, str | bytes):
            return _of_texts(seen, expected)
        right = self._same_number(seen, expected) if kind == "a number" else seen == expected
        return None if right else Mismatch(f": you have {code(seen)}; expected {code(expected)}.")

    def _same_number(self, seen: Any, expected: Any) -> bool:
        if seen == expected:
            return True
        with contextlib.suppress(OverflowError, ValueError):
            if isinstance(expected, int) or (isinstance(expected, Fraction) and isinstance(seen, int | Fraction)):
                # The reference's 0 may be an empty sum, and the student's the rounding error of another formula.
                return isinstance(seen, float) and abs(Fraction(seen) - expected) <= (self.tolerance.absolute or 1e-8)
            own, wanted = complex(seen), complex(expected)
            if not cmath.isfinite(wanted):
                return cmath.isnan(own) and cmath.isnan(wanted)
            if not compare(own, wanted, self.tolerance):
                return True
            # 1234 for 1234.4 has four digits, but is what `//` gives, and not a rounding that anyone chose.
            rounded = not (own.imag or wanted.imag or own.real.is_integer())
            return rounded and not compare(np.array(own.real), np.array(wanted.real), self.tolerance)
        return False

    def _of_arrays(self, seen: Any, expected: Any) -> Mismatch | None:
        own, wanted = seen.astype(float), expected.astype(float)
        if own.squeeze().shape == wanted.squeeze().shape:
            aligned = own.reshape(wanted.shape)
            both = np.isnan(aligned) & np.isnan(wanted)
            aligned[both] = wanted[both] = 0
            own = aligned.reshape(own.shape)
        whole = expected.dtype.kind != "f"
        exact = replace(self.tolerance, relative=0, digits=30)
        if difference := compare(own, wanted, exact if whole else self.tolerance):
            message = difference.message.partition(" It seems")[0] if whole else difference.message
            return Mismatch(message, "" if whole and difference.index is not None else difference.gist)
        if whole and seen.dtype.kind != "f":  # Past 2 ** 53, floats cannot tell integers apart.
            return self._of_sequences(*(each.astype(int).ravel().tolist() for each in (seen, expected)))
        return None

    def _of_sequences(self, seen: Any, expected: Any) -> Mismatch | None:
        pairs = enumerate(zip(seen, expected, strict=False))
        first = next((found.within(n) for n, pair in pairs if (found := self.mismatch(*pair))), None)
        if len(seen) != len(expected):
            at = first.steps[0] if first else min(len(seen), len(expected))
            have, want = (code(each[at]) if at < len(each) else "nothing" for each in (seen, expected))
            return Mismatch(
                f": {_lengths(seen, expected)} At `[{at}]` you have {have}; expected {want}.", _LENGTH, (), at
            )
        return first

    def _of_dicts(self, seen: Any, expected: Any) -> Mismatch | None:
        keys, wrong = self._pair_up(seen, expected, "the key")
        found = (each.within(key) for own, key in keys if (each := self.mismatch(seen[own], expected[key])))
        return wrong or next(found, None)

    def _pair_up(self, seen: Any, expected: Any, noun: str) -> tuple[list[Any], Mismatch | None]:
        """Equal items find each other by key. The rest are sorted, so that a right partner is the first one left."""
        alike: defaultdict[Any, list[Any]] = defaultdict(list)
        for own in seen:
            alike[_order(own)].append(own)
        pairs, unpaired = [], []
        for item in expected:
            if (same := alike.get(_order(item))) and not self.mismatch(same[-1], item):
                pairs.append((same.pop(), item))
            else:
                unpaired.append(item)
        left = deque(own for key in sorted(alike) for own in alike[key])
        if len(seen) != len(expected) and len(left) * len(unpaired) > _MOST_TRIES:
            return [], Mismatch(f": {_lengths(seen, expected)}", _LENGTH)
        for item in sorted(unpaired, key=_order):
            at = next((n for n, own in enumerate(left) if not self.mismatch(own, item)), None)
            if at is None:
                instead = (
                    f" You have {code(left[0])}, which is not expected." if len(left) == len(unpaired) == 1 else ""
                )
                return [], Mismatch(f": {noun} {code(item)} is missing.{instead}", "something is missing")
            pairs.append((left[at], item))
            del left[at]
        if left:
            return [], Mismatch(f": {noun} {code(left[0])} is one too many.", "the result holds too much")
        return pairs, None


def as_numbers(result: object) -> Array | None:
    if (array := _numeric(result)) is None:
        with contextlib.suppress(ValueError, TypeError, OverflowError):  # numpy keeps long integers as objects.
            entries = np.asarray(result, object)
            if all(isinstance(entry, int | float | Fraction) for entry in entries.flat):
                return entries.astype(float)
    return None if array is None else array.astype(float)


def not_plain(value: Any) -> Other | None:
    """A part of the value that nothing can equal."""
    if isinstance(value, Table):
        value = value.columns
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return next(filter(None, map(not_plain, value)), None)
    return value if isinstance(value, Other) else None


def _numeric(value: Any) -> Any:
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array if array.dtype.kind in "biuf" else None


def _arrays(seen: Any, expected: Any) -> tuple[Any, Any] | None:
    """Where either side chose numpy, the container and the orientation are left open. Plain lists keep their form."""
    if not (isinstance(seen, np.ndarray) or isinstance(expected, np.ndarray)):
        return None
    own, wanted = _numeric(seen), _numeric(expected)
    if own is None or wanted is None:
        return None
    truths = {own.dtype.kind == "b", wanted.dtype.kind == "b"}
    return (own, wanted) if isinstance(expected, np.ndarray) or len(truths) == 1 else None


def _comparable(expected: Table, seen: Any) -> tuple[Any, Any]:
    """The reference's labels are part of its answer. Columns that are only numbered have none."""
    if expected.labels or not all(name.isdecimal() for name in expected.names or ()):
        return as_labelled(expected), as_labelled(seen) if isinstance(seen, Table) else seen
    return _unlabelled(expected), _unlabelled(seen) if isinstance(seen, Table) else seen


def _unlabelled(table: Table) -> Any:
    if (array := _numeric(table)) is not None:
        return array
    return table.columns[0] if table.names is None else list(zip(*map(as_list, table.columns), strict=False))


def _kind(value: Any) -> str:
    return next((name for kind, name in _KINDS.items() if isinstance(value, kind)), "")


def _other_type(seen: Any, expected: Any) -> Mismatch:
    def described(value: Any) -> str:
        if isinstance(value, Other):
            return f"a `{brief(value, 100)[1:-1]}`"
        name = _TYPES.get(type(value), f"a {type(value).__name__}")
        return name if value is None else f"{name}, {code(value)}"

    return Mismatch(f": you have {described(seen)}; expected {described(expected)}.", "the type of the result is wrong")


def _of_texts(seen: Any, expected: Any) -> Mismatch | None:
    if seen == expected:
        return None
    at = next(n for n in itertools.count() if seen[n : n + 1] != expected[n : n + 1])
    start = at - 20 if at > 40 else 0
    have, want = (f"`{'…' * bool(start)}{brief(each[start:])}`" for each in (seen, expected))
    if seen.lower() == expected.lower():
        how = "They differ only in upper and lower case."
    elif seen[:0].join(seen.split()) == expected[:0].join(expected.split()):
        how = "They differ only in spaces or line breaks."
    else:
        how = f"They differ from character {at + 1}." if at else ""
    return Mismatch(f": you have {have}; expected {want}. {how}".rstrip(), "the text is wrong", (), at)


def _lengths(seen: Any, expected: Any) -> str:
    return f"you have {len(seen)} item{'s' * (len(seen) != 1)}; expected {len(expected)}."


def _order(value: Any) -> tuple[str, Any]:
    """A sort key for values of any kinds, which rounding errors hardly move."""
    value = as_list(as_labelled(value) if isinstance(value, Table) else value)
    kind = _kind(value)
    if isinstance(value, float | complex):
        return kind, -cmath.inf if cmath.isnan(value) else float(f"{value.real:.12g}")
    if isinstance(value, dict | set | frozenset):
        return kind, tuple(sorted(map(_order, value.items() if isinstance(value, dict) else value)))
    if isinstance(value, list | tuple):
        return kind, tuple(map(_order, value))
    return kind, value if kind and value is not None else 0
