"""How long a run took, and what is known of a time-out."""

from .events import Place, Plain


class Timing(Plain, frozen=True, eq=False):
    """The processor time that a run needed.

    All timings are equal, so that two runs that did the same are equal however long each took.
    """

    seconds: dict[str, float] = {}
    """By the name of the limit that they count against. What was too short to measure is left out."""
    slowness: float | None = None
    """How many times as long as the standard machine this one took for fixed work. Unknown for a short run."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Timing)

    def __hash__(self) -> int:
        return 0


class TimeOut(Plain, frozen=True):
    """What the grader found out about a run or a step that ran out of time."""

    limit: float
    """The seconds of processor time that it had in the end."""
    reference: float | None = None
    """What the reference needed for the same. None if this is the reference."""
    call_limit: float | None = None
    """In a notebook, the limit on one call of a graded function, if that may be the one that was met."""
    endless_loop: Place | None = None
    """The loop in which it was stopped, if the source shows that the loop cannot end."""
