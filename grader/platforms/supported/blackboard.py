"""Blackboard: `Lab 1_jdoe_attempt_2025-03-07-13-05-00_lab1.py`, and for each attempt a receipt that ends in `.txt`."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import webencodings

from grader.intake.tables import Table
from grader.platforms.downloads import Attempt, DownloadItem, SortedDownload
from grader.platforms.people import HandIn, Person
from grader.platforms.platform import GradeColumn, Platform, first_amount

# A head is `<assignment>_<username>`, and both may hold underscores.
_NAME = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>20\d\d(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_HEADING = re.compile(r"(?P<title>.*?) ?(?:\[(?P<facts>[^][]*)\])? ?\| ?(?P<id>\d+)")
# An earlier attempt's grade may follow in brackets.
_AWAITS_GRADE = re.compile(r"(?:needs (?:grading|marking)|in progress)\D*(?P<earlier>[\d.,]*).*", re.I)
_RECEIPT_BYTES = 2**20


@dataclass(frozen=True)
class _Receipt:
    """What Blackboard writes down of one attempt."""

    name: str = ""
    username: str = ""
    files: Mapping[str, str] = field(default_factory=dict)
    """From the name in the download to the one that the student gave."""


class Blackboard(Platform):
    """Blackboard's download of an assignment's files, and of its Grade Center."""

    name = "blackboard"
    title = "Blackboard"
    has_download = True
    has_gradebook = True

    def sort_download(self, items: Sequence[DownloadItem]) -> SortedDownload:
        files: dict[tuple[str, datetime], list[tuple[str, DownloadItem]]] = defaultdict(list)
        receipts: dict[tuple[str, datetime], _Receipt] = {}
        loose = {}
        for item in items:
            found = None if item.is_folder else _NAME.fullmatch(item.name)
            time = _time(found["time"]) if found else None
            if not found or not time:
                loose[item.name] = item
            elif found["file"]:
                files[found["head"], time].append((found["file"], item))
            else:
                receipts[found["head"], time] = _read_receipt(item)
        download = SortedDownload()
        if not receipts and not any("_attempt_" in item.name for item in items):
            return download
        present = {item.name for item in items}
        claims = Counter(name for receipt in receipts.values() for name in receipt.files)
        stamps = sorted({*files, *receipts})
        people = _people({head for head, _ in stamps}, {head: receipt for (head, _), receipt in receipts.items()})
        for head, time in stamps:
            person, listed = people[head], receipts.get((head, time), _Receipt()).files
            own = [(listed.get(item.name, name), item) for name, item in files[head, time]]
            # Blackboard mangles some names, and then only the receipt tells whose file it is.
            own += [(given, loose.pop(name)) for name, given in listed.items() if name in loose and claims[name] == 1]
            lost = [given for given in listed.values() if given not in dict(own)]
            download.attempts.append(Attempt(person.username, head, person, HandIn(time), files=own, lost=lost))
            download.notes += [
                f"The receipt of {person.label} lists `{given}`, which is not in the download."
                for name, given in listed.items()
                if name not in present and given in lost
            ]
        download.unplaced = list(loose.values())
        return download

    def is_own_gradebook(self, table: Table) -> bool:
        return table.has("username") and table.has_like(r"\|\s*\d+$")

    def grade_columns(self, table: Table) -> Iterator[GradeColumn]:
        for place, text in enumerate(table.header):
            found = _HEADING.fullmatch(text)
            if not found:
                continue
            facts = (found["facts"] or "").casefold()
            if "up to" in facts:  # A total is "up to" its maximum, and cannot be set.
                continue
            takes_points = not re.search("percentage|letter|text|complete", facts)
            yield GradeColumn(
                place, found["title"], id=found["id"], maximum=first_amount(facts), takes_points=takes_points
            )

    def grade_in(self, cell: str) -> tuple[str, bool]:
        if waiting := _AWAITS_GRADE.fullmatch(cell):
            return waiting["earlier"], True
        return super().grade_in(cell)


def _time(stamp: str) -> datetime | None:
    try:
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _read_receipt(item: DownloadItem) -> _Receipt:
    with item.opened() as file:
        text = webencodings.decode(file.read(_RECEIPT_BYTES), "utf-8")[0].replace("\r", "")
    # The student's comment comes before the list of files, and may imitate it.
    pairs = re.findall(r"^\s?Original filename: (.+)\n\s?Filename: (.+)", text.rpartition("\nFiles:")[2], re.M)
    files = {name.strip(): re.split(r"[/\\]", given)[-1].strip() for given, name in pairs}
    usable = {name: given for name, given in files.items() if given.strip(".")}
    if who := re.match(r"[^:\n]{1,20}: *(.{0,200}) \(([^()\n]+)\) *$", text, re.M):
        return _Receipt(name=who[1], username=who[2], files=usable)
    return _Receipt(files=usable)


def _people(heads: set[str], receipts: Mapping[str, _Receipt]) -> dict[str, Person]:
    """Find the person of each head: by the receipt, or else by taking off the title that all heads share."""
    usernames = {
        head: each.username for head, each in receipts.items() if each.username and head.endswith(f"_{each.username}")
    }
    titles = {head.removesuffix(username) for head, username in usernames.items()}
    shared = os.path.commonprefix(sorted(titles or heads))  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    people = {}
    for head in heads:
        username = usernames.get(head) or head.removeprefix(title) or head
        people[head] = Person(Blackboard.name, receipts.get(head, _Receipt()).name, username=username)
    return people
