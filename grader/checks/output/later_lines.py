"""Judge the lines below an answer in words, which may go on with it or may be the reference's own remarks."""

import re
from collections import defaultdict, deque

from grader.compare.printed_values import Span, line_start
from grader.compare.text import compare_line, largest_printed, skeleton
from grader.compare.tolerance import Tolerance
from grader.finding import Finding, quoted

from .lines import line_spans, lines_of, lines_of_listing
from .reading import Answer
from .same_output import side_by_side

# Under a second, or with many decimals. A rounder time is more likely an answer, such as that of a fall.
_MEASURED = r"(?:\b0\.[0-9]+|[0-9]\.[0-9]{3,})(?:e-[0-9]+)?"
# A line that tells how long the program ran, or when, differs from run to run.
_TIMING = re.compile(
    r"\b(?:took|elapsed|time taken|run ?time|(?:cpu|wall|execution|running|training|fit) time"
    r"|(?:done|finished|completed|ran|trained) in)\b"
    rf"|\b(?:time|seconds)\b.*{_MEASURED}|{_MEASURED} ?(?:s|secs?|seconds)\b|[0-9] ?[mµ]s\b"
    r"|[0-9]:[0-9]{2}:[0-9]{2}",
    re.IGNORECASE,
)
_OPTION = (
    "a line below the answer has other numbers. In the solution, start the answer below its label if that line "
    "counts, or print a blank line before it if not"
)


def judge_later_lines(label: str, answer: Answer, wanted: Answer, tolerance: Tolerance) -> Finding | None:
    """Ask a person if a line below a right answer has the words of the reference's, but other numbers."""
    lines = lines_of(wanted.text[slice(*span_going_on(wanted))])
    if not lines:
        return None
    own_lines = lines_of(answer.text[answer.span[1] :].partition("\n")[2])
    shared = set(own_lines).intersection(lines)
    by_words: defaultdict[str, deque[str]] = defaultdict(deque)
    for own in own_lines:
        if own not in shared:
            by_words[skeleton(own)].append(own)
    beside = largest_printed(wanted.text)
    for line in lines:
        alike = by_words[skeleton(line)]
        if line in shared or not alike or _TIMING.search(line):
            continue
        own = alike.popleft()
        if compare_line(own.lower(), line.lower(), tolerance, beside):
            return Finding(
                None,
                f"{label} begins as expected, but then you printed {quoted(own)}; expected {quoted(line)}.",
                advice="A person will decide whether that line is a part of the answer.",
                gist="a later line differs, so a person will look",
                comparison=side_by_side(own, line),
                option=_OPTION,
            )
    return None


def span_going_on(wanted: Answer) -> Span:
    """Find the lines below the reference's answer that a listing would take in. A bare value has none."""
    if not wanted.said or (wanted.value and not wanted.rest_of_line):
        return 0, 0
    spans = line_spans(wanted.text)
    own = sum(start < wanted.span[1] for start, _ in spans)
    later = spans[own : lines_of_listing(wanted.text, spans, own)]
    return (line_start(wanted.text, later[0][0]), later[-1][1]) if later else (0, 0)
