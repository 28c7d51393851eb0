"""The limits within which a run must stay."""

from dataclasses import astuple, dataclass

EACH_CALL = "each call"
"""Among a host's limits of time, the name of its `call_seconds`."""
EACH_TEST = "each test"
"""Among a suite's limits of time, the name of its `seconds`."""


class DefaultSeconds(float):
    """A limit of time that the rubric has not set. It grows with what the reference needs."""


RUN_SECONDS = DefaultSeconds(5)
SECTION_SECONDS = DefaultSeconds(10)
CALL_SECONDS = DefaultSeconds(3)


@dataclass(frozen=True)
class Limits:
    """What a run may use before it is stopped."""

    cpu: float = RUN_SECONDS
    """Seconds of processor time."""
    memory: int = 1024
    """Megabytes, on top of the libraries that are already loaded."""
    output: int = 1024
    """Kilobytes printed."""
    disk: int = 64
    """Megabytes written."""
    files: int = 1000
    threads: int = 64

    def __post_init__(self) -> None:
        whole = astuple(self)[1:]
        if not self.cpu > 0 or not all(isinstance(amount, int) and amount > 0 for amount in whole):
            raise ValueError("limits must be above 0, and all but cpu whole numbers")

    @property
    def wall(self) -> float:
        """Seconds by the clock, for code that sleeps or waits. Time spent queueing for a core does not count."""
        return 2 * self.cpu + 2
