"""Cut out of a student's code the lines that their findings point at."""

import contextlib
import functools
import re
from collections.abc import Sequence

from grader.finding import Finding
from grader.gradebook.records import Excerpt
from grader.grading import GradedWork
from grader.intake import FileAmbiguous, FileMissing
from grader.source.files import lines_of

_AROUND = 2
_OF_A_REGION = 8
_LONGEST_LINE = 240
_FUNCTION = re.compile(r"\s*(?:def|class|function(?:[^=(%]*=)?)\s*\b(\w+)")


def excerpts(work: GradedWork) -> list[Excerpt]:
    """Return the code at the place of each finding that does not pass."""

    @functools.cache
    def lines_in(file: str) -> list[str]:
        for entry in [*(run.entry for run in work.public), file]:
            with contextlib.suppress(FileMissing, FileAmbiguous):
                if lines := lines_of(work.submission, entry, file):
                    return lines
        return []

    findings = [*work.result.problems, *(each for mark in work.result.questions for each in mark.counted)]
    found = []
    for finding in findings:
        if finding.stack and finding.credit != 1:
            lines = lines_in(finding.stack[0].file)
            if 0 < finding.stack[0].line <= len(lines):
                found.append(_excerpt(finding, lines))
    return list(dict.fromkeys(found))


def _excerpt(finding: Finding, lines: Sequence[str]) -> Excerpt:
    place = finding.stack[0]
    if finding.approximate:
        first, last = place.line, place.line + _OF_A_REGION - 1
    else:
        first, last = place.line - _AROUND, place.line + _AROUND
    numbers = range(max(1, first), min(len(lines), last) + 1)
    filled = [number for number in numbers if lines[number - 1].strip()] or [place.line]
    shown = tuple((number, lines[number - 1][:_LONGEST_LINE]) for number in range(filled[0], filled[-1] + 1))
    region = _region(finding, lines[place.line - 1]) if finding.approximate else ""
    return Excerpt(place.file, place.line, shown, region=region)


def _region(finding: Finding, first_line: str) -> str:
    """Name the function, the cells or the file to look in."""
    place, *others = finding.stack
    if others:
        rest = sorted((each.file for each in others), key=lambda file: (len(file), file))
        return f"{place.file}; see also {', '.join(rest)}"
    if place.line == 1:  # The whole cell or file is meant, though it may start with a function.
        return place.file
    if function := _FUNCTION.match(first_line):
        return f"`{function[1][:80]}`, from line {place.line} of {place.file}"
    return f"{place.file}, from line {place.line}"
