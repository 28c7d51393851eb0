"""Tell constants apart by a digest of their values. The grader and the tests' process must agree on it."""

from collections.abc import Iterator
from typing import Any

from .tests.answers import digest

_MOST_ITEMS = 2000
_DEEPEST = 20
_SCALARS = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = ((list, "sequence"), (tuple, "sequence"), (set, "set"), (frozenset, "set"), (dict, "dict"))


def digest_of_constant(value: object) -> str:
    """Return a digest of a value that a short literal could spell, and an empty text for any other.

    Equal values have one digest, such as 1 and 1.0, or a dict in any order. A list has that of a tuple.
    """
    return _digest(value, depth=0, room=iter(range(_MOST_ITEMS)))


def _digest(value: Any, depth: int, room: Iterator[int]) -> str:
    """Return the digest of a value or of a part of one. Each part uses up an item of `room`."""
    kind = type(value)
    if next(room, None) is None or depth > _DEEPEST:
        return ""
    if any(kind is each for each in _SCALARS):
        is_whole = kind is int or kind is bool or (kind is float and value.is_integer())
        return digest(hex(int(value)) if is_whole else ascii(value))
    form = next((name for each, name in _CONTAINERS if kind is each), None)
    if form is None:
        return ""
    parts = []
    for item in value.items() if kind is dict else value:
        parts.append(_digest(item, depth + 1, room))
        if not parts[-1]:
            return ""
    return digest(form, parts if form == "sequence" else sorted(parts))
