"""Whose work is compared, and who may be paired with whom."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from grader.intake import Submission
from grader.platforms import Person
from grader.platforms.people import name_words

REFERENCE = "(reference)"


@dataclass
class Entrant:
    """One piece of work: a student's, a group's, or the reference solution."""

    read: Callable[[], Submission]
    people: dict[str, Person] = field(default_factory=dict)
    """By id. The reference has none."""
    earlier: str = ""
    """The name of the past class that it comes from."""

    @property
    def is_current(self) -> bool:
        return bool(self.people) and not self.earlier

    @property
    def names(self) -> list[str]:
        """What `similarity.csv` calls each of its people."""
        if self.earlier:
            return [f"{id} ({self.earlier})" for id in self.people]
        return list(self.people) or [REFERENCE]

    @property
    def label(self) -> str:
        return " + ".join(self.names)

    def identities(self) -> Iterable[tuple[str, str]]:
        """Yield what it shares only with the same student's other work, or with that of their group."""
        for id, person in self.people.items():
            known_by = {"id": id, "email": person.email, "number": person.number, "username": person.username}
            known_by[f"group of {self.earlier}"] = person.group
            yield from ((kind, value.casefold()) for kind, value in known_by.items() if value)

    def handles(self) -> Iterable[str]:
        """Yield all by which its people may go in another year, in which a platform gives them other ids."""
        for id, person in self.people.items():
            yield from (each.casefold() for each in (id, person.email, person.number, person.username) if each)
            words = sorted(name_words(person.name))
            if len(words) > 1 and not any(map(str.isdigit, person.name)):  # Each year has a "Group 1".
                yield " ".join(words)


class Rivals:
    """Says with whom an entrant may be paired: not with itself or its group, and past years not with each other."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._entrants = entrants
        self._current = np.array([entrant.is_current for entrant in entrants])
        self._sharing: dict[tuple[str, str], list[int]] = {}
        self._by_handle: dict[tuple[bool, str], list[int]] = {}
        """By whether they are of this class, and a handle. Namesakes within one class are two people."""
        for number, entrant in enumerate(entrants):
            for handle in entrant.handles():
                self._by_handle.setdefault((entrant.is_current, handle), []).append(number)
            for identity in entrant.identities():
                self._sharing.setdefault(identity, []).append(number)

    def __call__(self, number: int) -> NDArray[np.bool_]:
        rivals = self._current | self._current[number]
        entrant = self._entrants[number]
        for identity in entrant.identities():
            rivals[self._sharing[identity]] = False
        for handle in entrant.handles():
            if same := self._by_handle.get((not entrant.is_current, handle)):
                rivals[same] = False
        return np.asarray(rivals)
