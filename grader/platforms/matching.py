"""Tell which row of a table is which student. Where two could be meant, neither is chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .people import Person, RosterRow, name_words, plain_id
from .supported import platform_named
from .wording import some

NOT_LISTED = "is in no row"


@dataclass(frozen=True)
class Matches:
    """The rows of a class's students, by id."""

    found: dict[str, RosterRow] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    """For each of the other students, why no row was chosen."""
    contested: set[int] = field(default_factory=set)
    """The numbers of the rows that one of those may own."""
    by_name: set[str] = field(default_factory=set)
    """The students for whom no id could be compared."""

    def unclaimed(self, rows: Iterable[RosterRow]) -> list[RosterRow]:
        """Return the rows of those who handed in nothing."""
        taken = {listed.row.number for listed in self.found.values()} | self.contested
        return [
            listed
            for listed in rows
            if listed.row.number not in taken
            if not platform_named(listed.person.platform).is_test_student(listed.person)
        ]


class Candidates(NamedTuple):
    """Those in a `Directory` who fit best."""

    places: list[int]
    by_name: bool = False
    """No id fits, only the name."""


class Directory:
    """People, each with their handles, to be looked up by whatever else is said of them."""

    def __init__(self, people: Iterable[tuple[Person, Sequence[str]]]) -> None:
        self.people: list[Person] = []
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, (person, handles) in enumerate(people):
            self.people.append(person)
            signs = {
                "id": map(plain_id, (person.username, person.email, person.number)),
                "handle": map(plain_id, handles),
                "key": [plain_id(person.key)],
                "mailbox": [plain_id(person.email.partition("@")[0])],
                "name": _spellings(person.name),
            }
            for kind, texts in signs.items():
                for text in filter(None, texts):
                    self._index[kind, text].add(place)
        self._platforms_with_keys = {person.platform for person in self.people if person.key}

    @classmethod
    def of_rows(cls, rows: Iterable[RosterRow]) -> "Directory":
        """Make the directory of a table."""
        return cls((listed.person, listed.handles) for listed in rows)

    def look_up(self, person: Person, handle: str = "") -> Candidates:
        """Find a person by the platform's key, or else by a handle, an id, the start of an address, or the name."""
        platform = platform_named(person.platform)
        if person.key and person.platform in self._platforms_with_keys:
            # One who is missing has left the course, and must not be taken for a namesake who stayed.
            places = self._having("key", person.key)
            places = [each for each in places if not platform.contradicts(person, self.people[each], by_key=True)]
            return Candidates(places)
        # A handle that a person typed may be any kind of id, and one student's number may be another's key.
        typed = "" if platform.has_download else handle
        if places := self._having("handle", handle, person.username):
            return Candidates(places)
        named = sorted(self._index.get(("name", "".join(name_words(person.name))), ()))
        # The username in a download is the platform's own, and no slip can have changed it.
        is_account = platform.has_download and bool(person.username)
        places = self._having("id", person.username, person.email, person.number)
        if len(places) == 1 and platform.contradicts(person, self.people[places[0]], by_key=False):
            return Candidates([])
        if places and named and set(places).isdisjoint(named) and not is_account:
            # The id is one person's and the name another's, so one of them is mistyped.
            return Candidates(places + named)
        if places := places or sorted({*self._having("id", typed), *self._having("key", typed)}):
            return Candidates(places)
        mailboxes = self._having("mailbox", person.username, typed)
        if places := [each for each in mailboxes if not _ids_differ(person, self.people[each])]:
            return Candidates(places)
        if len(named) == 1 and _ids_differ(person, self.people[named[0]]):
            named = []
        return Candidates(named, by_name=True)

    def _having(self, kind: str, *texts: str) -> list[int]:
        return sorted({place for text in texts for place in self._index.get((kind, plain_id(text)), ())})


def match(
    people: Mapping[str, Person], rows: Sequence[RosterRow], chosen: Mapping[str, RosterRow] | None = None
) -> Matches:
    """Find each student's row. `chosen` holds those that the instructor has named."""
    directory, matches = Directory.of_rows(rows), Matches()
    candidates: dict[str, list[RosterRow]] = {}
    for id, person in people.items():
        if chosen and id in chosen:
            candidates[id] = [chosen[id]]
            continue
        places, by_name = directory.look_up(person, id)
        candidates[id] = [rows[place] for place in places]
        if by_name:
            matches.by_name.add(id)
    all_claims = Counter(listed.row.number for own in candidates.values() for listed in own)
    claims_by_id = Counter(
        own[0].row.number for id, own in candidates.items() if len(own) == 1 and id not in matches.by_name
    )
    for id, own in candidates.items():
        # A claim by an id yields only to another such claim.
        rivals = all_claims if id in matches.by_name else claims_by_id
        if not own:
            matches.doubts[id] = NOT_LISTED
        elif len(own) > 1:
            matches.doubts[id] = f"could be {some([_in_row(listed) for listed in own[:4]])}"
        elif rivals[own[0].row.number] > 1:
            matches.doubts[id] = f"is one of several who could be {_in_row(own[0])}"
        else:
            matches.found[id] = own[0]
        if id in matches.doubts:
            matches.contested.update(listed.row.number for listed in own)
    return matches


def _in_row(listed: RosterRow) -> str:
    return f"{listed.person.label} in row {listed.row.number}"


def _spellings(name: str) -> list[str]:
    """Spell a name without spaces, as some downloads do, with the family name first or last."""
    words = name_words(name)
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def _ids_differ(one: Person, other: Person) -> bool:
    """Whether both have some kind of id, and not the same."""
    pairs = [(one.email, other.email), (one.number, other.number)]
    if not platform_named(one.platform).guesses_usernames:
        pairs.append((one.username.partition("@")[0], other.username.partition("@")[0]))
    return any(first and second and plain_id(first) != plain_id(second) for first, second in pairs)
