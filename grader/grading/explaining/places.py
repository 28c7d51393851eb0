"""Find where in the student's work to look, for a finding that names no line."""

import contextlib
import re
from collections.abc import Iterator, Mapping

from grader.checks import Cause, Check, Finding
from grader.execution import Run
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation, Place, Stack
from grader.rubric import Question
from grader.source.files import Source, cells_of, lines_of, sources

_MOST_CELLS = 8
# The start of a function or a class, in Python or in MATLAB.
_DEFINITION = r"\s*(?:def|class|function(?:[^=(%]*=)?)\s*\b{}\b"
_ANY_DEFINITION = re.compile(r"\s*(?:@|def\s.*:\s*(?:#.*)?$|def\s.*[(,]$|function\b)")


class Places:
    """Looks places up in one submission. It reads only the files and the public runs that were made."""

    def __init__(self, submission: Submission, public: Mapping[Run, Observation]) -> None:
        self._submission = submission
        self._public = public

    def vetted(self, finding: Finding, check: Check) -> Finding:
        """Drop a place that is no line of the submission. On a hidden run, code can give itself any file name."""
        if all(self._line(place, check) is not None for place in finding.stack):
            return finding
        return finding.but(stack=())

    def placed(self, finding: Finding, question: Question, check: Check) -> Finding:
        """Give a finding that costs points the nearest place that is known."""
        if finding.stack and not finding.stack[0].file:  # The observation of a call does not name its file.
            files = [source.file for source in self.trees(check)]
            finding = finding.but(stack=tuple(Place(file, finding.stack[0].line) for file in files[:1]))
        if finding.stack:
            is_definition = _ANY_DEFINITION.match(self._line(finding.stack[0], check) or "")
            if is_definition and len(finding.stack) == 1 and not finding.gist_advice and not finding.stopped:
                return finding.but(approximate=True)
            return finding
        if finding.stopped or finding.cause in (Cause.MISSING_FILE, Cause.MISSING_FUNCTION, Cause.NO_PROSE):
            return finding
        with contextlib.suppress(FileMissing, FileAmbiguous):
            stack = (
                self._function(finding, check)
                or self._cells(question, check)
                or self._end_of_script(check)
                or self._file(check)
            )
            return finding.but(stack=stack, approximate=bool(stack))
        return finding

    def trees(self, check: Check) -> Iterator[Source]:
        """Yield the files of code that a check's runs use."""
        for entry in _entries(check):
            with contextlib.suppress(FileMissing, FileAmbiguous):
                yield from sources(self._submission, entry)

    def _line(self, place: Place, check: Check) -> str | None:
        """Return the text of a line, or None if the submission has no such line."""
        for entry in _entries(check):
            with contextlib.suppress(FileMissing, FileAmbiguous):
                lines = lines_of(self._submission, entry, place.file)
                if 0 < place.line <= len(lines):
                    return lines[place.line - 1]
        return None

    def _function(self, finding: Finding, check: Check) -> Stack:
        """Return the definition of a function that the check calls: the one that the finding names, if it does."""
        runs = [run for run in check.runs if run.called_function]
        runs.sort(key=lambda run: run.called_function not in f"{finding.message} {finding.private}")
        for run in runs:
            definition = re.compile(_DEFINITION.format(re.escape(run.called_function)), re.IGNORECASE)
            found = [place for place, line in self._numbered_lines(run.host) if definition.match(line)]
            if found:
                return (found[-1],)  # A later definition replaces an earlier one.
        return ()

    def _numbered_lines(self, run: Run) -> Iterator[tuple[Place, str]]:
        with contextlib.suppress(FileMissing, FileAmbiguous):
            if run.has_cells:
                files = [f"cell {cell.number}" for cell in cells_of(self._submission, run.entry) if cell.is_code]
            else:
                files = [source.file for source in sources(self._submission, run.entry)]
            for file in files:
                for number, line in enumerate(lines_of(self._submission, run.entry, file), 1):
                    yield Place(file, number), line

    def _cells(self, question: Question, check: Check) -> Stack:
        """Return the cells of the question's section, the longest first."""
        hosts = [host for host in self._public if host.has_cells and host.entry in _entries(check)]
        for host in hosts:
            lengths = {cell.number: len(cell.source) for cell in cells_of(self._submission, host.entry)}
            numbers = [cell.number for cell in self._public[host].cells_in(question.id) if cell.has_code]
            if numbers:
                numbers.sort(key=lambda number: -lengths.get(number, 0))
                return tuple(Place(f"cell {number}", 1) for number in numbers[:_MOST_CELLS])
        return ()

    def _end_of_script(self, check: Check) -> Stack:
        """Return the last line that printed, since an answer that is missing belongs near it."""
        printed = [self._public[run].prints for run in check.runs if run in self._public]
        return next((prints[-1].stack[:1] for prints in printed if prints), ())

    def _file(self, check: Check) -> Stack:
        """Return the start of the one file of code or data that the check is about."""
        names = {*check.files, *(run.host.entry for run in check.runs if run.runs_code)}
        if len(names) != 1 or check.manual:
            return ()
        path = self._submission.locate(names.pop())
        if not path.lower().endswith((".py", ".m", ".csv", ".tsv", ".txt")):
            return ()
        return (Place(path, 1),)


def _entries(check: Check) -> list[str]:
    return list(dict.fromkeys([*(run.host.entry for run in check.runs), *check.files]))
