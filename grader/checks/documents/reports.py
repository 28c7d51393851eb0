"""A PDF report is a person's to mark. The aids here only tell them, and the student, what to look for."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from grader.checks.check import Check, Evidence
from grader.compare.numbers import Array
from grader.compare.written_numbers import numbers_in
from grader.execution import Report, Run
from grader.finding import Cause, Finding
from grader.intake import FileMissing
from grader.observation import Observation

Aid = Callable[[str, Callable[[Run], Observation]], str]
"""From the report's text, and a way to observe the student's code, to a sentence."""

_OTHER_DATA = " That says nothing if the code ran here on a stand-in for the data that the report is about."
_FEWEST_DIGITS = 2
# "Table 2 shows" starts a sentence, and "Table 2: ..." or "Table 2 Errors" a caption.
_CAPTION = (
    r"(?P<number>\d{1,2}(?:\.\d\d?)?|[IVX]{1,4})(?P<part>[a-hA-H]| ?\([a-h]\))?"
    r"(?P<rest>[ \t]*(?:[:–—-]|\.(?!\d)).*|[ \t]*$|[ \t]+[A-Z(].*)"
)
# A line break before "Table 1." in the middle of a sentence; a table's second page; an entry in a list of tables.
_MID_SENTENCE = re.compile(r"\b(?:in|of|see|and|to|from|by|with|on)\s*\Z")
_REPEAT = re.compile(r"(?i)^\W*cont(?:inued|'?d|\.)|\(cont|(?:\. ?){5}")


def report(run: Report, *aids: Aid, required: bool = True) -> Check:
    """Leave a report to a person, who alone reads what the aids say. If it is `required`, handing in none fails."""

    def judge(evidence: Evidence) -> Finding:
        paths = evidence.submission.candidates(run.entry)
        if len(paths) > 1:
            return Finding(None, "A person will find the report among your PDFs, and mark it.", files=tuple(paths[:8]))
        try:
            path = evidence.submission.locate(run.entry)
        except FileMissing as missing:
            return Finding(0 if required else None, str(missing), cause=Cause.MISSING_FILE)
        if evidence.submission.files[path] in evidence.starter.files.values():
            return Finding(0 if required else None, f"`{path}` is as it was handed out.", cause=Cause.NO_PROSE)
        finding = Finding(None, "A person will mark your report.", files=(path,))
        if not aids:
            return finding
        prose = evidence.seen(run).prose
        if "fault" in prose:
            return finding.but(message=f"{finding.message} `{path}` {prose['fault']}, so nothing in it was checked.")
        return finding.but(private=" ".join(filter(None, (aid(prose["text"], evidence.seen) for aid in aids))))

    return Check(judge, (run,) if aids else (), files=(run.entry,), manual=True)


def captions(tables: range, figures: range) -> Aid:
    """Count tables and figures by their captions. Two with one number are two; lettered parts of one are one."""

    def aid(text: str, observe: Callable[[Run], Observation]) -> str:
        said = []
        for noun, spelling, allowed in (("table", "tab(?:le|\\.)", tables), ("figure", "fig(?:ure|\\.)?", figures)):
            count = _count_captions(spelling, text)
            wanted = f"{allowed[0]}" if len(allowed) == 1 else f"{allowed[0]} to {allowed[-1]}"
            counted = f"1 {noun}" if count == 1 else f"{count} {noun}s"
            said.append(counted if count in allowed else f"{counted} (the handout asks for {wanted})")
        return f"By its captions it has {' and '.join(said)}."

    return aid


def _count_captions(spelling: str, text: str) -> int:
    found: Counter[tuple[str, str]] = Counter()
    for match in re.finditer(rf"(?m)^[ \t]*(?i:{spelling})[ \t]*{_CAPTION}", text):
        has_colon = ":" in match["rest"][:2]
        in_sentence = _MID_SENTENCE.search(text, max(match.start() - 20, 0), match.start())
        if not _REPEAT.search(match["rest"]) and (has_colon or not in_sentence):
            found[match["number"], (match["part"] or "").strip(" ()").lower()] += 1
    most: Counter[str] = Counter()
    for (number, _), count in found.items():
        most[number] = max(most[number], count)
    return most.total()


def shows_values(values: Callable[[Callable[[Run], Observation]], Mapping[str, Array]]) -> Aid:
    """Say how many of the numbers that the student's code computes stand in the text, at the text's own precision."""

    def aid(text: str, observe: Callable[[Run], Observation]) -> str:
        numbers = [number for number in numbers_in(text) if number.digits >= _FEWEST_DIGITS]
        try:
            computed = values(observe)
        except FileMissing:
            return ""

        def is_written(value: float) -> bool:
            return any(number.could_be(value) for number in numbers if abs(number.value - value) < 1)

        found = {name: sum(map(is_written, array.flat)) for name, array in computed.items()}
        counts = ", ".join(f"{count} of the {computed[name].size} in {name}" for name, count in found.items())
        caveat = "" if any(found.values()) else _OTHER_DATA
        return f"Of the values that your code returns, its text has {counts}.{caveat}" if found else ""

    return aid
