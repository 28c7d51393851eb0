"""Find the generated cases that so many otherwise right students fail that they may lie outside the task."""

from collections import Counter
from collections.abc import Iterable, Iterator

from .result import Mark, Result

# In a small class a tenth is one student, and one or two who fail a case show only their own bug.
_FEWEST_STUDENTS = 4
_SHARE = 0.1


def missed_in(result: Result) -> set[str]:
    """Return the generated cases that this otherwise right work fails."""
    return {case for mark in result.questions for case in _missed(mark)}


def _missed(mark: Mark) -> Iterator[str]:
    if not mark.hints:  # The instructor has already said that a known mistake is one.
        for finding in mark.counted:
            yield from finding.missed


def held_cases(results: Iterable[Result]) -> frozenset[str]:
    """Return the cases that at least four, and more than a tenth, of a question's otherwise right students fail."""
    otherwise_right: Counter[str] = Counter()
    failures: Counter[tuple[str, str]] = Counter()
    for result in results:
        for mark in result.questions:
            missed = set(_missed(mark))
            failures.update((mark.id, case) for case in missed)
            if missed or mark.status == "pass":
                otherwise_right[mark.id] += 1
    return frozenset(
        case
        for (question, case), count in failures.items()
        if count >= _FEWEST_STUDENTS and count > _SHARE * otherwise_right[question]
    )
