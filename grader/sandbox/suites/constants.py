"""Tell constants apart by a digest of their values. The grader and the tests' process must agree on it."""

import hashlib
import itertools
from collections.abc import Iterator
from typing import Any

_MOST_ITEMS = 2000
_DEEPEST = 20
_SCALARS = (type(None), bool, int, float, complex, str, bytes)


def digest_of_constant(value: object) -> str:
    """Return a digest of a value that a short literal could spell, and an empty text for any other."""
    parts = list(itertools.islice(_parts(value, depth=0), _MOST_ITEMS))
    if len(parts) == _MOST_ITEMS or "" in parts:
        return ""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _parts(value: Any, depth: int) -> Iterator[str]:
    """Describe a value and all that it holds. What no literal gives is described by an empty text."""
    kind = type(value)
    if any(kind is each for each in _SCALARS):
        yield hex(value) if kind is int else ascii(value)
    elif kind is set:
        yield from ("set", *sorted(map(digest_of_constant, itertools.islice(value, _MOST_ITEMS))))
    elif depth < _DEEPEST and any(kind is each for each in (list, tuple, dict)):
        yield f"{kind.__name__} of {len(value)}"
        for item in value.items() if kind is dict else value:
            yield from _parts(item, depth + 1)
    else:
        yield ""
