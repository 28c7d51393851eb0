"""What a run that follows loops records of them."""

from typing import Annotated

import msgspec

from .events import Event, Index, Name

Snapshot = Annotated[dict[Name, float | Name], msgspec.Meta(max_length=200)]
"""The numbers that a loop could see, by name. An array is given as the name of one of the observation's `variables`."""


class Looped(Event, frozen=True, kw_only=True):
    """One execution of a loop, from its start to its end. `stack` holds the loop's first line."""

    key: Name
    """Names the loop in the code."""
    number: Index
    """Counts the starts of all loops in one process."""
    outer: tuple[Name, Index] | None = None
    """The `key` and `number` of the loop within which it ran."""
    planned: Index | None = None
    """How many turns it would take as it is written, if that is known at its start."""
    is_window: bool = False
    """A vector changed at each of its first turns, and `turns` holds all that it could see."""
    is_search: bool = False
    """A shortened loop ran within it."""
    turns: Annotated[tuple[Snapshot, ...], msgspec.Meta(max_length=8)] = ()
    """A snapshot before each of its first turns."""
    last: Snapshot = {}
    """The numbers and short arrays with which it ended."""
    ended: bool = True
    """False if the run was stopped within it."""
