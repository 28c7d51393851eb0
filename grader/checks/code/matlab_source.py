"""What a check of the rubric's own can read in a MATLAB file."""

from dataclasses import dataclass

from grader.intake import Submission
from grader.source import matlab
from grader.source.files import is_matlab, matlab_text


@dataclass(frozen=True)
class MatlabSource:
    """The text of a student's MATLAB file."""

    code: str

    def texts(self) -> list[str]:
        """List what each quoted text says, and the words after each command."""
        return matlab.texts(self.code)

    def uses(self) -> list[tuple[str, int]]:
        """List each use of a function that the file does not define, with its line."""
        return matlab.uses(self.code)

    def unsuppressed(self) -> list[tuple[str, int]]:
        """List each variable that is printed because no semicolon ends its assignment, with its line."""
        return matlab.unsuppressed(self.code)


def matlab_source(submission: Submission, entry: str) -> MatlabSource | None:
    """Return the student's file for this entry, or None if it is in another language."""
    path = submission.locate(entry)
    if not is_matlab(path):
        return None
    return MatlabSource(matlab_text(submission.files[path]))
