"""Canvas: `doejane_LATE_123_456_lab1.py` is a name, a late mark, the user's id, the file's id and the file's name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from grader.intake import Submission

from .downloads import Attempt, Item, Sorted
from .people import HandIn, Person

_FILE = r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{{5}})_{_FILE}")
# A short number before two long ones ends a group's name, as in `team_2_81234_5567890_lab1.py`.
_IN_NAME = r"\d\d?_(?:LATE_|\d{4,}_(?:\d{4,}_|text\.html|link\.html))"
_NAMED = re.compile(rf"(?P<name>[^A-Z\s]*?)(?P<late>_LATE|_late)?_(?!{_IN_NAME})(?P<user>[1-9]\d*)_{_FILE}")
_UPLOADED_AGAIN = re.compile(r"([^/]+)-\d{1,2}(\.\w+)")


def sort(items: Sequence[Item]) -> Sorted:
    download = Sorted()
    attempts: dict[tuple[str, str], Attempt] = {}
    attachments = []
    for item in sorted(items, key=lambda item: item.name.endswith(("_text.html", "_link.html"))):
        found = _ANONYMOUS.fullmatch(item.name) or _NAMED.fullmatch(item.name)
        if not found or item.is_folder:
            download.unplaced.append(item)
            continue
        name, user, attachment = found["name"], found["user"], found["attachment"]
        # Canvas takes the first two numbers in a returned file's name for the ids, so the name must add none.
        letters = re.sub(r"[\d_]", "", name) or "student"
        feedback = f"{letters}_{user}_{attachment}_feedback.html" if attachment and user.isdigit() else ""
        person = Person("canvas", name, user, feedback_name=feedback)
        new = Attempt(f"{name}_{user}".lstrip("_"), f"{name}/{user}", person, HandIn(marked_late=False))
        attempt = attempts.setdefault((name, user), new)
        if found["late"]:
            attempt.handed_in = HandIn(marked_late=True)
        attempt.files.append((found["file"] or found["entry"], item))
        attempt.typed |= bool(found["entry"])
        attachments += [attachment] if attachment else []
    # In `ada_2025_3_hw.py` and `bo_2025_3_hw.py` the numbers are no ids, since ids do not repeat.
    for ids in (attachments, [user for _, user in attempts]):
        if 2 * sum(count for count in Counter(ids).values() if count > 1) > len(ids):
            return Sorted()
    download.attempts = list(attempts.values())
    return download


def with_first_names(submission: Submission) -> Submission:
    """Canvas calls a second `tools.py` `tools-1.py`. Undo that where another of the files asks for `tools`."""
    files, notes = dict(submission.files), list(submission.notes)
    for name in submission.files:
        if (found := _UPLOADED_AGAIN.fullmatch(name)) and (first := found[1] + found[2]) not in files:
            stem = re.escape(found[1])
            uses = {".py": rf"|(?:import|from) +{stem}\b", ".m": rf"|\b{stem}\("}.get(found[2], "")
            asked = re.compile(rf"\b{re.escape(first)}\b{uses}".encode())
            code = [data for path, data in files.items() if path != name and path.endswith((".py", ".ipynb", ".m"))]
            if any(map(asked.search, code)) and not any(name.encode() in data for data in code):
                files[first] = files.pop(name)
                notes.append(f"`{name}` was taken as `{first}`: Canvas numbers a file that is uploaded again.")
    return replace(submission, files=files, notes=tuple(notes))
