"""Tell which wrong answers are alike, and give each group of them the instructor's comment."""

import re
from collections.abc import Iterable

import msgspec

from grader.finding import Finding, quoted
from grader.grading.result import Mark

from .hand_marks import Comment

_PLACE = re.compile(r" (?:at|on|in) line \d+(?: of `[^`]*`)?")
_LONGEST = 500


def wrong_answer(mark: Mark) -> str:
    """Return what is said of a wrong answer that no known mistake explains, in words that others may share."""
    finding = _unexplained(mark)
    if not finding or finding.unanswered:
        return ""
    return _PLACE.sub("", f"{finding.message} {finding.private}".strip())[:_LONGEST]


def failing_case(mark: Mark) -> str:
    """Return the smallest input on which such an answer fails, and what comes of it."""
    finding = _unexplained(mark)
    if not finding or not finding.case or finding.not_attempted:
        return ""
    return f"{quoted(finding.case, _LONGEST)} {finding.outcome or 'fails'}"


def with_group_comment(mark: Mark, comments: Iterable[Comment]) -> Mark:
    """Add to a mark the comment on its group, if the question's `comments` have one."""
    by_group = {comment.group: comment.text for comment in comments if comment.group}
    text = by_group.get(failing_case(mark) or wrong_answer(mark)) if by_group else None
    if not text:
        return mark
    replace = msgspec.structs.replace
    finding = _unexplained(mark)
    parts = []
    for part in mark.findings:
        parts.append(replace(part, finding=part.finding.but(comment=text)) if part.finding is finding else part)
    return replace(mark, findings=tuple(parts), messages=(*mark.messages, text))


def _unexplained(mark: Mark) -> Finding | None:
    if mark.status not in ("fail", "partial") or mark.hints or (mark.by_hand and mark.by_hand.overridden):
        return None
    return next(each for each in mark.counted if each.status in ("fail", "partial"))
