"""Tell which row of a table is which student. Where two could be meant, neither is chosen."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.intake.tables import TableRow

from .people import Person, some

NOT_LISTED = "is in no row"
_FOLDERS = ("folder", "repositories")


@dataclass(frozen=True)
class Entry:
    """Someone's row in a table."""

    row: TableRow
    person: Person
    handles: tuple[str, ...] = ()
    """Other names that their work may go by: a folder's, a repository's, a GitHub account's."""


@dataclass(frozen=True)
class Matches:
    found: dict[str, Entry]
    doubts: dict[str, str]
    """For each of the other students, why no row was chosen."""
    contested: set[int]
    """The numbers of the rows that one of those may own."""
    by_name: set[str]
    """The students for whom no id could be compared."""

    def unclaimed(self, entries: Iterable[Entry]) -> list[Entry]:
        """The rows of those who handed in nothing. Canvas lists a student of its own, for trying things."""
        taken = {entry.row.number for entry in self.found.values()} | self.contested
        return [entry for entry in entries if entry.row.number not in taken and entry.person.name != "Student, Test"]


class Directory:
    """People, to be looked up by whatever a table says of them."""

    def __init__(self, people: Iterable[tuple[Person, Sequence[str]]]) -> None:
        self.people: list[Person] = []
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, (person, handles) in enumerate(people):
            self.people.append(person)
            marks = [("id", _plain(each)) for each in (person.username, person.email, person.number)]
            marks += [("handle", _plain(each)) for each in handles]
            marks += [("key", _plain(person.key)), ("mailbox", _plain(person.email.partition("@")[0]))]
            marks += [("name", spelling) for spelling in _spellings(person.name)]
            for mark in marks:
                if mark[1]:
                    self._index[mark].add(place)
        self._keyed = {person.platform for person in self.people if person.key}

    def look_up(self, person: Person, handle: str = "") -> tuple[list[int], bool]:
        """The places of those who fit best, and whether only the name fits."""
        if person.key and person.platform in self._keyed:
            # One who is missing has left the course, and must not be taken for a namesake who stayed.
            fits = self._having("key", person.key)
            return [place for place in fits if not _is_group(person, self.people[place])], False
        is_folder = person.platform in ("", *_FOLDERS)
        ids = [person.username, person.email, person.number]
        for kind, texts in (
            ("handle", [handle, person.username]),
            ("id", [*ids, handle * is_folder]),
            ("key", [handle * is_folder]),
        ):
            if fits := self._having(kind, *texts):
                return [place for place in fits if len(fits) > 1 or not _is_mistyped(person, self.people[place])], False
        mailboxes = self._having("mailbox", person.username, handle * is_folder)
        if fits := [place for place in mailboxes if not _differ(person, self.people[place])]:
            return fits, False
        named = sorted(self._index.get(("name", "".join(_words(person.name))), ()))
        return [place for place in named if len(named) > 1 or not _differ(person, self.people[place])], True

    def _having(self, kind: str, *texts: str) -> list[int]:
        return sorted({place for text in texts for place in self._index.get((kind, _plain(text)), ())})


def match(people: Mapping[str, Person], entries: Sequence[Entry], chosen: Mapping[str, Entry] | None = None) -> Matches:
    """`chosen` holds the rows that the instructor has named."""
    directory = Directory((entry.person, entry.handles) for entry in entries)
    fits: dict[str, list[Entry]] = {}
    by_name = set()
    for id, person in people.items():
        places, only_name = directory.look_up(person, id)
        fits[id] = [entries[place] for place in places]
        if chosen and id in chosen:
            fits[id] = [chosen[id]]
        elif only_name:
            by_name.add(id)
    sure = Counter(rows[0].row.number for id, rows in fits.items() if len(rows) == 1 and id not in by_name)
    claims = Counter(entry.row.number for rows in fits.values() for entry in rows)
    matches = Matches({}, {}, set(), by_name)
    for id, rows in fits.items():
        if not rows:
            matches.doubts[id] = NOT_LISTED
        elif len(rows) > 1:
            matches.doubts[id] = "could be " + some([f"{e.person.label} in row {e.row.number}" for e in rows[:4]])
        elif (claims if id in by_name else sure)[rows[0].row.number] > 1:
            matches.doubts[id] = f"is one of several who could be {rows[0].person.label} in row {rows[0].row.number}"
        else:
            matches.found[id] = rows[0]
            continue
        matches.contested.update(entry.row.number for entry in rows)
    return matches


def _plain(id: str) -> str:
    """Brightspace puts # before an id, Excel drops its leading zeros, and pandas may add a decimal one."""
    id = id.strip().removeprefix("#").casefold()
    return number[1] if (number := re.fullmatch(r"0*(\d{1,30})(?:[.,]0)?", id)) else id


def _words(name: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name[:200].casefold()))
    return "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in bare).split()


def _spellings(name: str) -> Iterator[str]:
    """The family name may come first or last, and Canvas leaves out the spaces."""
    words = _words(name)
    return ("".join(words[start:] + words[:start]) for start in range(len(words)))


def _differ(one: Person, other: Person) -> bool:
    pairs = [(one.email, other.email), (one.number, other.number)]
    if one.platform not in _FOLDERS:
        pairs.append((one.username.partition("@")[0], other.username.partition("@")[0]))
    return any(first and second and _plain(first) != _plain(second) for first, second in pairs)


def _is_group(work: Person, listed: Person) -> bool:
    """Moodle names a group's folder like a student's, with a number that may also be some participant's."""
    if work.platform != "moodle" or not listed.name or _words(work.name) == ["participant"]:
        return False
    shorter, longer = sorted((set(_words(work.name)), set(_words(listed.name))), key=len)
    return not shorter <= longer


def _is_mistyped(work: Person, listed: Person) -> bool:
    """On Gradescope students type their own number, and a slip may make it a classmate's."""
    if work.platform != "gradescope" or _plain(work.email) in filter(
        None, map(_plain, (listed.email, listed.username))
    ):
        return False
    return bool(work.name and listed.name) and not set(_words(work.name)) & set(_words(listed.name))
