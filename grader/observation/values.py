"""The values that a run returned or stored."""

from typing import Annotated, Any

import msgspec

from grader.sandbox import codec
from grader.sandbox.runners.functions import fingerprint

from .events import Event, Index, Name, Plain
from .steps import Step
from .suites import Tested


class Parameter(Plain, frozen=True):
    """One tensor of weights of a PyTorch network."""

    name: int
    """A checksum of its name, since a kit's goldens must not tell of the solution's code."""
    shape: tuple[Index, ...]
    total: float | None
    """The sum of its weights when it was first used, or else after the call. None if it was gone by then."""
    use: Index | None = None
    """Its place in the order in which the parameters were first used."""


class Replay(Plain, frozen=True):
    """What a call gives if its network's layers get their random weights in the order in which they are used."""

    value: Any
    parameters: tuple[Parameter, ...]


class Origin(Plain, frozen=True):
    """What the code behind a value does that a task may not ask for."""

    fewest_decimals: int | None = None
    """The fewest to which it may round. None if it rounds nothing, or only to whole numbers."""
    takes_distinct: bool = False
    """It calls `unique` or `drop_duplicates`."""


class Returned(Step, frozen=True):
    """The outcome of one of the rubric's calls. Its stack is the last line that ran, if known, and the definition."""

    batch: Index = 0
    value: Any = None
    output: str = ""
    arguments: Any = None
    """As the call left them, if it changed them."""
    test: Tested | None = None
    """If the step is a test of a suite, and no single call."""
    parameters: tuple[Parameter, ...] = ()
    """Those of the networks that its case has created or called so far, in the order of creation."""
    needs_replay: bool = False
    """Its layers were not created in the order of their use, and the case is short enough to make twice."""
    replay: Replay | None = None
    origin: Origin = Origin()
    """Only the reference's code is searched for this."""

    @property
    def result(self) -> Any:
        return decoded(self.value)


class Use(Event, frozen=True):
    """A call that the notebook itself made of a tracked function. Tables among the arguments are fingerprints."""

    function: Name
    arguments: tuple[Any, ...]
    value: Any

    @property
    def rows(self) -> int | None:
        """The length of its first argument, if that was a table."""
        length = str(next(iter(self.arguments), "")).partition(" ")[0]
        return int(length) if length.isdecimal() and len(length) < 10 else None

    def is_on(self, table: Any) -> bool:
        """Tell whether its first argument had all the columns of this table, in any order of rows.

        Past 1,000 rows only the length is compared.
        """
        return set(fingerprint(table).split()) <= set(str(next(iter(self.arguments), "")).split())

    @property
    def result(self) -> Any:
        return decoded(self.value)


class Stored(Event, frozen=True):
    """Where the numbers of a variable lie in the run's file of arrays."""

    name: Name
    shape: Annotated[tuple[Index, ...], msgspec.Meta(max_length=8)]
    offset: Index


class Variable(Plain, frozen=True):
    """Numbers that a variable held, somewhere within it, after a cell."""

    name: str
    cell: int
    array: Any


def decoded(value: Any) -> Any:
    """Turn a recorded value back into a Python value. The record is untrusted, so this never raises."""
    try:
        return codec.decode(value, native=False)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, SyntaxError):
        return codec.Other("value that cannot be read")
