"""Put the history of hand marks into words."""

from collections.abc import Iterator, Sequence

from grader.gradebook import Store
from grader.gradebook.hand_marks import Comment, HandMark
from grader.gradebook.history import Action, CommentChange, History
from grader.reporting.spreadsheet import csv_lines
from grader.reporting.text import points, signed

_HEADER = ("action", "time", "marker", "how", "student", "question", "old score", "new score", "was", "became")


def when(action: Action) -> str:
    """Write the time of an action on this machine's clock."""
    return f"{action.time.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def history_sheet(store: Store) -> Iterator[str]:
    """Yield every change as a line of CSV, oldest first. That of a reusable comment has no student."""
    history = History(store.database)
    mark_changes, comment_changes = history.between(1, history.latest())
    rows: list[tuple[Action, list[str | float | None]]] = []
    for comment in comment_changes:
        rows.append((comment.action, ["", comment.question, None, None, *map(_worded, (comment.old, comment.new))]))
    for change in mark_changes:
        was = described(change.old, comments_after(change.action.id - 1, change.old, history))
        became = described(change.new, comments_after(change.action.id, change.new, history))
        cells = [change.student, change.question, change.old_score, change.new_score, was, became]
        rows.append((change.action, list(cells)))
    rows.sort(key=lambda row: row[0].id)
    return csv_lines(_HEADER, ([action.id, when(action), action.marker, action.source, *rest] for action, rest in rows))


def comments_after(action: int, hand: HandMark | None, history: History) -> list[Comment]:
    """Return a mark's reusable comments as they were worded just after an action."""
    ids = hand.decision.comments if hand else ()
    return [comment for id in ids if (comment := _wording_after(action, history.of_comment(id)))]


def described(hand: HandMark | None, comments: Sequence[Comment]) -> str:
    """Write a hand mark on one line."""
    if not hand:
        return "no mark"
    decision, parts = hand.decision, []
    if decision.override:
        parts.append(f"override {points(decision.points or 0)}: “{decision.reason}”")
    elif decision.points is not None:
        parts.append(f"{points(decision.points)} of {points(hand.basis.pending)}")
    parts += map(_worded, comments)
    if decision.note:
        parts.append(f"“{decision.note}”")
    return "; ".join(parts)


def _wording_after(action: int, changes: Sequence[CommentChange]) -> Comment | None:
    return next((change.new for change in reversed(changes) if change.action.id <= action and change.new), None)


def _worded(comment: Comment | None) -> str:
    if not comment:
        return "no comment"
    if comment.group:
        return f"“{comment.text}” for the group: {comment.group}"
    return f"“{comment.text}” ({signed(comment.points)})"
