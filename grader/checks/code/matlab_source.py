"""What a check of the rubric's own can read in a MATLAB file."""

from dataclasses import dataclass

from grader.execution.languages import language_of
from grader.execution.languages.matlab import source as matlab
from grader.intake import Submission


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
    if language_of(path).name != "MATLAB":
        return None
    return MatlabSource(matlab.text_of(submission.files[path]))
