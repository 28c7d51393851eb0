"""What is noted about the student's code while one test runs, beside whether the test passes."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from .answers import Answers


class Doomed(BaseException):
    """Ends a test that cannot pass. It fails even if it catches this."""


@dataclass
class Notes:
    """The notes on one test."""

    operators: set[str] = field(default_factory=set)
    """Each way in which the student's own code had a say in a verdict, such as its `__eq__`."""
    trusted: set[str] = field(default_factory=set)
    """The student's methods that were given values, and the names that were taken from the student's code."""
    built_ins: set[str] = field(default_factory=set)
    """The names that were looked for in the student's code, and then taken from Python or the test's own imports."""
    constants: dict[str, str] = field(default_factory=dict)
    """The digest of the first value that was read under each name of the student's modules."""
    answers: Answers = field(default_factory=Answers)
    """What the handout's helpers answered."""
    uses_work: bool = False
    has_revealed: bool = False
    """The student's code was shown a value with which the test compared."""
    doom: str = ""
    called: Any = ()
    """Where the student's function that was called last has ended."""
    error: BaseException | None = None
    """The last error that the student's code raised."""
    about_error: Any = None


class Witness:
    """Holds the notes on the test that is running."""

    def __init__(self) -> None:
        self.notes = Notes()
        self.is_collecting = False
        self.changed_helpers: set[str] = set()
        """The helpers whose values the work's process has changed behind the tests, in this test or before."""

    def doom(self, reason: str) -> NoReturn:
        """Fail the test, whatever it catches."""
        self.notes.doom = self.notes.doom or reason
        raise Doomed(reason)
