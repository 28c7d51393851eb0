"""The events of a run's record, and the types that they are made of.

The sandbox writes one JSON line for each event. Its `event` field is the name of the class that reads it, so a class
here cannot be renamed without its writer.
"""

from typing import Annotated, Any, Literal

import msgspec

Ending = Literal["exit", "crash", "signal", "time", "wall", "memory", "output", "disk", "threads"]
"""How a run ended: by itself, by an error, by a signal, or at the limit of that name."""
Refusal = Literal["", "network", "processes", "files", "machine", "moves", "shell", "system"]
"""The kinds of things that the sandbox refuses, and a student's own machine allows."""

# The record is untrusted, so its texts and numbers are bounded.
Name = Annotated[str, msgspec.Meta(max_length=2000)]
Index = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Plain(msgspec.Struct, frozen=True, omit_defaults=True):
    """The base of data that is frozen, and can be written as JSON and read back."""


class Place(Plain, frozen=True):
    """A line of one of the student's files."""

    file: Name
    line: Index


Stack = tuple[Place, ...]
"""Lines of the student's code, innermost first."""


class Event(Plain, frozen=True, tag=True, tag_field="event", kw_only=True):
    """Something that happened in a run, and where."""

    stack: Stack = ()
    cell: Index = 0
    """In a notebook, the cell that was running."""


class Call(Event, frozen=True):
    """A call of a watched library function, with those of its arguments that are whole numbers."""

    name: Name
    integers: tuple[int, ...] = ()
    details: dict[Name, Any] = {}
    """For a model's method: its settings and arguments."""


class Print(Event, frozen=True):
    """A piece of output, recorded so that a line of it can be traced to the code that printed it."""

    first: Index
    """The line of output, counted from 0, on which this print began."""


class Crash(Event, frozen=True):
    """An error that the student's code did not catch."""

    kind: Name
    message: Name
    raised_in: Name = ""
    because: Name = ""
    """The message of the error that caused this one."""
    versions: dict[Name, Name] = {}
    bases: tuple[Name, ...] = ()
    """The classes of which the error is an instance."""
    library: Name = ""
    """The default library that lacks the name which the code asked for, or that the code was calling."""
    accidental: bool = False
    """No `raise` or `assert` in the work's own files made it."""
    version_in_doubt: bool = False
    """Set by the grader, if the error may come from that library's version and other versions did not show it."""
    refused: Refusal = ""
    """What the sandbox refused, if that is what led to the error."""


class Refused(Event, frozen=True):
    """The sandbox refused something, and the code may have caught the error and gone on without it."""

    kind: Refusal


class Redirected(Event, frozen=True):
    """A read of a missing path, which got the input with the same last part."""

    asked: Name
    given: Name


class UsedRandom(Event, frozen=True):
    """The run has drawn from a random generator that it had not seeded, or has used PyTorch's at all."""


class Warned(Event, frozen=True):
    """A warning that the code gave."""

    message: Name


class Drift(Event, frozen=True, kw_only=True):
    """Code that raises no error, but does something else than it did before pandas 3."""

    kind: Literal["chained assignment", "split frame"]
    versions: dict[Name, Name] = {}


class Exited(Event, frozen=True):
    """A script called `exit()`."""


class Stop(Event, frozen=True):
    """The sandbox ended the run at a limit. The stack is where the code had got to."""

    reason: Literal["time", "output"]
