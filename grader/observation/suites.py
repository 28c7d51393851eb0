"""What is known of one test of a suite."""

from typing import Literal

from .events import Name, Plain

COLLECTING = ""
"""Stands as the name of a test for the import of its file."""


class Tested(Plain, frozen=True):
    """How one test went. If the student's code ended it, the step that holds this says how."""

    name: Name
    state: Literal["passed", "failed", "skipped", "begun", "withheld", "finished"]
    """The last three are only in a record: it has started, it waits for a hidden run, or its file is done with."""
    weight: float | None = None
    part: float | None = None
    """The share of its weight that it has awarded by itself."""
    hidden: bool = False
    """Its own file says that nothing of it may be shown."""
    in_place_of_errors: Name = ""
    """What is said of a hidden test that fails, together with its name."""
    message: Name = ""
    source: Name = ""
    """The line of the test at which it failed."""
    is_doomed: bool = False
    """The message is the grader's own sentence, and not an assertion's."""
    uses_work: bool = False
    operators: tuple[Name, ...] = ()
    """Each way in which the work's own code had a say in the verdict, such as its `__eq__`."""
    trusted: tuple[Name, ...] = ()
    """The work's methods that were given values, and the names that were taken from the work."""
    answers: tuple[tuple[Name, Name, Name, bool], ...] = ()
    """For each use of a helper of the handout: its name, digests of what it was asked and of what it answered, and
    whether the tests' own copy of the helper gave that answer too."""
    constants: tuple[tuple[Name, Name], ...] = ()
    """Each name that was read from the work, with a digest of its value if a literal could spell that."""
    built_ins: tuple[Name, ...] = ()
    """The names that the work might have defined, but that were taken from Python or from the test's imports."""
