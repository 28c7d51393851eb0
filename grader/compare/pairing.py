"""Pair the items of two collections whose order does not count."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .kinds import sort_key
from .mismatch import Mismatch

_MOST_TRIES = 2500

Compare = Callable[[Any, Any], Mismatch | None]


@dataclass
class Pairing:
    """Positions in the student's collection and in the expected one."""

    pairs: list[tuple[int, int]] = field(default_factory=list)
    missing: list[int] = field(default_factory=list)
    """Expected items without a partner, sorted by value. Among very many, only the first is surely missing."""
    extra: list[int] = field(default_factory=list)
    """The student's items without one, sorted by value."""
    doubt: Mismatch | None = None
    """Set if some pair is not surely equal."""
    searched: bool = True
    """False if the lengths differ and so many items are unlike that no partners were sought for them."""


def pair_up(seen: Sequence[Any], expected: Sequence[Any], compare: Compare) -> Pairing:
    """Give each expected item an equal partner.

    Identical items find each other by key. The rest are sorted, so that a right partner is mostly the first one left.
    """
    alike: defaultdict[Any, deque[int]] = defaultdict(deque)
    for position, item in enumerate(seen):
        alike[sort_key(item)].append(position)
    pairing, unpaired = Pairing(), []
    for position, item in enumerate(expected):
        key = sort_key(item)
        same = alike.get(key)
        if same and not compare(seen[same[0]], item):
            pairing.pairs.append((same.popleft(), position))
        else:
            unpaired.append((key, position))
    waiting = deque(position for _, position in sorted(unpaired))
    left = deque(position for key in sorted(alike) for position in alike[key])
    many = len(left) * len(waiting) > _MOST_TRIES
    pairing.searched = not many or len(seen) == len(expected)
    while waiting and pairing.searched and not (many and pairing.missing):
        wanted = waiting.popleft()
        for own in itertools.islice(left, _MOST_TRIES):
            mismatch = compare(seen[own], expected[wanted])
            if mismatch is None or mismatch.doubt:
                pairing.pairs.append((own, wanted))
                pairing.doubt = pairing.doubt or mismatch
                left.remove(own)
                break
        else:
            pairing.missing.append(wanted)
    pairing.missing += waiting
    pairing.extra = list(left)
    return pairing
