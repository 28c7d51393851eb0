"""Name the markers, and share the work among them."""

import getpass
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from grader.gradebook import Store
from grader.gradebook.shares import SharedBy, Shares, unit_of
from grader.refusal import Refusal

# A marker's name becomes part of the name of their sheet.
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_LONGEST_NAME = 60
_UNITS = {"question": "questions", "section": "sections", "evenly": "students"}


def login_name() -> str:
    """Return the name that the history gives to a marker who has given none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unnamed"


def share_work(store: Store, markers: str, by: SharedBy | None) -> Shares:
    """Share the answers that need a person, and store the shares. Asking for the stored ones again changes nothing.

    `markers` is as typed: `Ann,Bo`, or with questions or sections of their own, `Ann=Q1+Q2,Bo`.
    """
    asked = _parsed(markers)
    claimed = [unit for units in asked.values() for unit in units]
    with store.transaction():
        stored = store.shares()
        if stored and _satisfies(stored, asked, by):
            return stored
        if by is None:
            by = _guessed(store, claimed)
        if by == "evenly" and claimed:
            raise Refusal("What follows `=` in --markers are questions or sections, so --share cannot be `evenly`.")
        shares = Shares(markers=tuple(asked), by=by, owners=_dealt(_work(store, by), asked, by))
        store.save_shares(shares)
    return shares


def describe_share(store: Store, shares: Shares) -> dict[str, str]:
    """Say, for each marker, what their share is and how much of it is left."""
    units: dict[str, dict[str, None]] = {marker: {} for marker in shares.markers}
    left: Counter[str] = Counter()
    for row in store.rows():
        for cell in row.cells:
            if cell.waits or cell.by_hand:
                marker = shares.owner(row, cell.id)
                units[marker][unit_of(shares.by, row, cell.id) or "no section"] = None
                left[marker] += cell.waits or cell.doubt
    described = {}
    for marker, own in units.items():
        what = f"{len(own)} of the students" if shares.by == "evenly" else ", ".join(own) or "nothing yet"
        described[marker] = f"{what}; answers left: {left[marker]}"
    return described


def _parsed(markers: str) -> dict[str, list[str]]:
    """Return each marker's name, with the questions or sections that were asked for them."""
    asked: dict[str, list[str]] = {}
    for entry in filter(str.strip, markers.split(",")):
        name, _, units = (part.strip() for part in entry.partition("="))
        if not name or len(name) > _LONGEST_NAME or _NOT_IN_A_NAME.search(name):
            raise Refusal(f"{name!r} cannot be a marker's name: it must be short, and fit in the name of a file.")
        if name.casefold() in map(str.casefold, asked):
            raise Refusal(f"--markers names {name} twice.")
        asked[name] = [unit.strip() for unit in units.split("+") if unit.strip()]
    if not asked:
        raise Refusal("--markers takes names with commas between them, such as Ann,Bo.")
    return asked


def _satisfies(stored: Shares, asked: Mapping[str, Sequence[str]], by: SharedBy | None) -> bool:
    """Say whether the stored shares are what is asked for."""
    if set(stored.markers) != set(asked) or by not in (None, stored.by):
        return False
    for marker, units in asked.items():
        owned = {unit for unit, owner in stored.owners.items() if owner == marker}
        gets_no_more = units and not all(asked.values())
        if not owned.issuperset(units) or (gets_no_more and owned != set(units)):
            return False
    return True


def _guessed(store: Store, claimed: Sequence[str]) -> SharedBy:
    """Choose how to share, from what was asked for by name."""
    if not claimed:
        return "evenly"
    if any(question.id in claimed for question in store.assignment.questions):
        return "question"
    return "section" if any(row.section for row in store.rows()) else "question"


def _work(store: Store, by: SharedBy) -> dict[str, int]:
    """Count the answers that wait in each question, section or student."""
    work: Counter[str] = Counter()
    for row in store.rows():
        for cell in row.cells:
            work[unit_of(by, row, cell.id)] += cell.waits or cell.doubt
    if by == "section" and not any(work):
        raise Refusal(
            "No student has a section. Run `grader grade` with a --roster that has a column `section`, "
            "or share the work another way."
        )
    return dict(work)


def _dealt(work: Mapping[str, int], asked: Mapping[str, Sequence[str]], by: SharedBy) -> dict[str, str]:
    """Give each marker what was asked for them, and the rest, largest first, to whoever has least."""
    owners: dict[str, str] = {}
    for marker, units in asked.items():
        for unit in units:
            if unit not in work:
                raise Refusal(f"There is no {by} {unit!r}. The {_UNITS[by]} are {', '.join(filter(None, work))}.")
            if owners.setdefault(unit, marker) != marker:
                raise Refusal(f"--markers gives {unit} to both {owners[unit]} and {marker}.")
    # Whoever was given a share by name gets no more, unless everybody was.
    free = [marker for marker, units in asked.items() if not units] or list(asked)
    loads = {marker: (sum(work[unit] for unit in asked[marker]), len(asked[marker])) for marker in free}
    for unit in sorted(work.keys() - owners.keys(), key=lambda unit: (-work[unit], unit)):
        marker = min(free, key=loads.__getitem__)
        owners[unit] = marker
        answers, count = loads[marker]
        loads[marker] = (answers + work[unit], count + 1)
    return owners
